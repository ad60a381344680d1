"""What kind of game trained players find it: how much skill counts, and how to play it."""

from salle.agents.loading import load
from salle.agents.neural.policy import load_level
from salle.agents.registry import BASELINE_BOT
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.budget import WorkBudget
from salle.eval.design.findings.game_shape import comebacks
from salle.eval.design.findings.player_strength import WEAK_LEVEL, scores_in
from salle.eval.design.findings.results import Portrait
from salle.eval.design.findings.strategy_guide import GuideFollower, fit_guide


def portrait_of(experiments: Experiments, survey: ObservedPlay, budget: WorkBudget) -> Portrait:
    guide, game = fit_guide(survey), experiments.game
    reader = GuideFollower(game, guide)
    pairings = (
        (experiments.policy, load_level(WEAK_LEVEL, game)),
        (reader, experiments.policy),
        (reader, load(BASELINE_BOT, game)),
    )
    scores = scores_in(experiments, pairings, budget)
    against = dict(zip(("the player", BASELINE_BOT), scores[1:], strict=False))
    return {
        "skill": {"against": WEAK_LEVEL, **scores[0]} if scores else None,
        "comebacks": comebacks(survey),
        "guide": {**guide, "scores": against},
    }
