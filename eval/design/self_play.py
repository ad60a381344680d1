"""What a player's games against itself say about the rules."""

from collections import Counter

import numpy as np

from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.ablation.paired_games import balance_of
from salle.eval.design.ablation.pipeline import fairness_of
from salle.eval.design.results import ActionUse, SelfPlay
from salle.eval.intervals import estimate


def self_play(survey: ObservedPlay) -> SelfPlay:
    game, results = survey.playbook.game, survey.played.results
    balance = {name: estimate(each) for name, each in balance_of(survey.played).items()}
    lengths = results["length"]
    example = [event for _, events in survey.story_of(0) for event in events]
    return {
        "games": survey.games,
        **fairness_of(game, balance),
        "endings": dict(Counter(game.endings[each] for each in sorted(results["ending"]))),
        "length": {
            "mean": float(lengths.mean()),
            "median": float(np.median(lengths)),
            "counts": np.bincount(lengths).tolist(),
        },
        "usage": _usage(survey),
        "example": survey.playbook.transcript(example),
    }


def _usage(survey: ObservedPlay) -> list[ActionUse]:
    """How often each action is on offer, and taken, in each kind of decision."""
    game = survey.playbook.game
    decisions = list(game.decisions)
    offered = np.stack(
        [survey.offered[survey.decision == each].sum(0) for each in range(len(decisions))]
    )
    used = np.zeros_like(offered)
    np.add.at(used, (survey.decision, survey.action), 1)
    return [
        {
            "action": game.action_names[action],
            "kind": game.action_kinds[action],
            "decision": decisions[decision],
            "offered": int(offered[decision, action]),
            "used": int(used[decision, action]),
            "rate": float(used[decision, action] / offered[decision, action]),
        }
        for action, decision in np.argwhere(offered.T)
    ]
