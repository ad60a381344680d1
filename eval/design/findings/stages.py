"""The stages of a study that follow training, each with its share of the budget."""

import logging

from salle.agents.loading import load
from salle.agents.neural.policy import load_level
from salle.agents.registry import BASELINE_BOT
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.shortlist import shortlist
from salle.eval.design.budget import WorkBudget
from salle.eval.design.findings.game_shape import battlefield, comebacks
from salle.eval.design.findings.player_strength import (
    WEAK_LEVEL,
    among_weak_players,
    exploitability,
    scores_in,
)
from salle.eval.design.findings.results import Analysis, Portrait
from salle.eval.design.findings.strategy_guide import GuideFollower, fit_guide
from salle.eval.design.findings.text import findings_of
from salle.eval.design.journal import Journal
from salle.eval.intervals import Estimate
from salle.eval.workers import Workers

_WEIGHTS = {"survey": 5, "portrait": 4, "screen": 23, "weak": 5, "counter": 9, "prove": 54}
_MAPPED_SHARE = 8  # surveyed games, for each that is played again for the map
_logger = logging.getLogger("salle")


def analyse(
    experiments: Experiments,
    budget: WorkBudget,
    journal: Journal,
    balance: dict[str, Estimate],
    workers: Workers,
) -> tuple[Analysis, ObservedPlay]:
    """`balance` is the trained player's own. It stands if there is no time for adaptations."""
    parts, pipeline = budget.divided(*_WEIGHTS.values()), Pipeline(experiments, journal)

    _logger.info("Watching the player")
    part = next(parts)
    planned = experiments.plan_survey(part)
    survey = experiments.survey(part, journal.stage("survey", part.part(0), lambda _: planned))
    portrait: Portrait = journal.stage(
        "portrait", next(parts), lambda part: _portrait(experiments, survey, part)
    )

    pipeline.screen(next(parts))
    chosen = shortlist(experiments.candidates, pipeline.screening)
    weak = journal.stage(
        "weak", next(parts), lambda part: among_weak_players(experiments, chosen, part)
    )
    _logger.info("Training a counter to the player")
    counter = journal.stage("counter", next(parts), lambda part: exploitability(experiments, part))
    pipeline.prove(chosen, next(parts), workers)

    balance = pipeline.balance or balance
    return {
        "findings": findings_of(pipeline, balance, weak),
        "tactics": pipeline.rows(),
        **pipeline.summary(),
        "balance": balance,
        "counter": counter,
        **portrait,
    }, survey


def _portrait(experiments: Experiments, survey: ObservedPlay, budget: WorkBudget) -> Portrait:
    guide, game = fit_guide(survey), experiments.game
    reader, places = (
        GuideFollower(game, guide),
        battlefield(survey, 1 + survey.games // _MAPPED_SHARE),
    )
    pairings = (
        (experiments.policy, load_level(WEAK_LEVEL, game)),
        (reader, experiments.policy),
        (reader, load(BASELINE_BOT, game)),
    )
    skill, *scores = scores_in(experiments, pairings, budget)
    return {
        "skill": {"against": WEAK_LEVEL, **skill},
        "comebacks": comebacks(survey),
        "battlefield": places,
        "guide": {**guide, "scores": dict(zip(("the player", BASELINE_BOT), scores, strict=True))},
    }
