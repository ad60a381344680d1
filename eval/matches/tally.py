"""The running totals of a match, which take the same memory however many games it has."""

import numpy as np

from salle.agents.arena import FORFEIT, scores_of
from salle.envs.game import Game
from salle.envs.records import Array
from salle.eval.intervals import estimate_from_sums
from salle.eval.matches.results import MatchTotals


class Tally:
    def __init__(self, game: Game):
        self._game, self._pairs, self._length = game, 0, 0
        self._outcomes = np.zeros(3, np.int64)
        self._endings = np.zeros(len(game.endings), np.int64)
        self._sums = np.zeros((3, 2))  # of scores and their squares: for the pair, and each side

    def add(self, results: Array) -> None:
        """Count more results of `play_pairs`."""
        scores, finished = scores_of(results), results["ending"] != FORFEIT
        self._pairs += len(results)
        self._length += int(results["length"][finished].sum(dtype=np.int64))
        self._outcomes += [(scores > 0.5).sum(), (scores == 0.5).sum(), (scores < 0.5).sum()]
        self._endings += np.bincount(results["ending"][finished], minlength=len(self._endings))
        samples = scores.mean(axis=1), *scores.T
        self._sums += [(each.sum(), np.square(each).sum()) for each in samples]

    def summary(self) -> MatchTotals:
        """The first agent's result. The pair is the sample, since its games share their luck."""
        games, finished = 2 * self._pairs, int(self._endings.sum())
        overall, *sides = (estimate_from_sums(self._pairs, *sums) for sums in self._sums)
        endings = dict(zip(self._game.endings, self._endings.tolist(), strict=True))
        endings["forfeit"] = games - finished
        wins, draws, losses = self._outcomes.tolist()
        return {
            "games": games,
            "wins": wins,
            "draws": draws,
            "losses": losses,
            **overall,
            "mean_length": self._length / max(1, finished),
            "sides": dict(zip(self._game.sides, sides, strict=True)),
            "endings": {name: count for name, count in endings.items() if count},
        }
