"""The stages of a study that follow training, each with its share of the budget."""

import logging
from typing import Any

from salle.agents.loading import YARDSTICK, load
from salle.agents.neural.policy import load_level
from salle.eval.design.ablation.experiments import Lab
from salle.eval.design.ablation.observed_play import Survey
from salle.eval.design.ablation.pipeline import Inquiry
from salle.eval.design.ablation.shortlist import shortlist
from salle.eval.design.budget import Allowance
from salle.eval.design.findings.game_shape import battlefield, comebacks
from salle.eval.design.findings.player_strength import (
    WEAK_LEVEL,
    among_weak_players,
    exploitability,
    scores_in,
)
from salle.eval.design.findings.strategy_guide import Reader, fit_guide
from salle.eval.design.findings.text import findings_of
from salle.eval.design.journal import Journal
from salle.eval.intervals import Estimate
from salle.eval.workers import Workers

_WEIGHTS = {"survey": 5, "portrait": 4, "screen": 23, "weak": 5, "counter": 9, "prove": 54}
_MAPPED_SHARE = 8  # surveyed games, for each that is played again for the map
_logger = logging.getLogger("salle")


def analyse(
    lab: Lab, allowance: Allowance, journal: Journal, balance: dict[str, Estimate], workers: Workers
) -> tuple[dict[str, Any], Survey]:
    """`balance` is the trained player's own. It stands if there is no time for adaptations."""
    parts, inquiry = allowance.divided(*_WEIGHTS.values()), Inquiry(lab, journal)

    _logger.info("Watching the player")
    part = next(parts)
    planned = lab.plan_survey(part)
    survey = lab.survey(part, journal.stage("survey", part.part(0), lambda _: planned))
    portrait = journal.stage("portrait", next(parts), lambda part: _portrait(lab, survey, part))

    inquiry.screen(next(parts))
    chosen = shortlist(lab.candidates, inquiry.screening)
    weak = journal.stage("weak", next(parts), lambda part: among_weak_players(lab, chosen, part))
    _logger.info("Training a counter to the player")
    counter = journal.stage("counter", next(parts), lambda part: exploitability(lab, part))
    inquiry.prove(chosen, next(parts), workers)

    balance = inquiry.balance or balance
    return {
        "findings": findings_of(inquiry, balance, weak),
        "tactics": inquiry.rows(),
        **inquiry.summary(),
        "balance": balance,
        "counter": counter,
        **portrait,
    }, survey


def _portrait(lab: Lab, survey: Survey, allowance: Allowance) -> dict[str, Any]:
    guide, game = fit_guide(survey), lab.game
    reader, places = Reader(game, guide), battlefield(survey, 1 + survey.games // _MAPPED_SHARE)
    pairings = (
        (lab.policy, load_level(WEAK_LEVEL, game)),
        (reader, lab.policy),
        (reader, load(YARDSTICK, game)),
    )
    skill, *scores = scores_in(lab, pairings, allowance)
    return {
        "skill": {"against": WEAK_LEVEL, **skill},
        "comebacks": comebacks(survey),
        "battlefield": places,
        "guide": guide | {"scores": dict(zip(("the player", YARDSTICK), scores, strict=True))},
    }
