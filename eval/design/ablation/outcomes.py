"""Who wins, and how."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from salle.envs.game import Game
from salle.eval.design.ablation.paired_games import PairedGames
from salle.eval.design.ablation.results import Outcome


def outcomes_of(game: Game, played: PairedGames) -> list[Outcome]:
    results = played.results
    kinds = np.stack([results["ending"], results["reward"]], axis=1)
    return [
        {
            "winner": game.sides[int(reward < 0)] if reward else None,
            "ending": game.endings[int(ending)],
            "score": round((abs(reward) + 1) / 2, 4),
            "share": games / len(results),
        }
        for (ending, reward), games in zip(
            *(each.tolist() for each in np.unique(kinds, axis=0, return_counts=True)), strict=True
        )
    ]


def averaged(runs: Sequence[Sequence[Outcome]]) -> list[Outcome]:
    """The commonest first. Each run counts alike, as it does in the balance."""
    shares: dict[tuple[str | None, str, float], float] = defaultdict(float)
    for each in (each for run in runs for each in run):
        shares[each["winner"], each["ending"], each["score"]] += each["share"] / len(runs)
    return [
        {"winner": winner, "ending": ending, "score": score, "share": share}
        for (winner, ending, score), share in sorted(shares.items(), key=lambda each: -each[1])
    ]
