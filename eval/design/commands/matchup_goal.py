"""Measuring every matchup within a budget, for the goal that bounds them all."""

from itertools import combinations

import numpy as np

from salle.agents.arena import effort_of, scores_of
from salle.agents.loading import load
from salle.agents.registry import BASELINE_BOT
from salle.envs.game import Game
from salle.envs.records import Doubles
from salle.eval.builds.ring import Ring
from salle.eval.design.budget import WorkBudget
from salle.eval.intervals import CONFIDENCE, Estimate, estimate

MOST_GAMES = 40_000  # of each pairing
_FIRST_PAIRS = 128  # in a small game
_DECISIONS = 0.5  # of a network's that take as long as a bot's turn


class Matchups:
    """The baseline bot plays them, so that they agree with `salle matchups`."""

    def __init__(self, game: Game, budget: WorkBudget, seed: int):
        ring = Ring(game, load(BASELINE_BOT, game))
        builds, done, more = ring.roster.builds, 0, max(2, _FIRST_PAIRS // effort_of(game))
        scores: dict[tuple[str, str], list[Doubles]] = {
            pair: [] for pair in combinations(builds, 2)
        }
        while more >= 1:
            for (name, rival), parts in scores.items():
                played = ring.play(builds[name], builds[rival], more, seed, done)
                parts.append(scores_of(played).mean(axis=1))
                budget.charge(decisions=int(_DECISIONS * len(game.seats) * played["length"].sum()))
            done += more
            affordable = int(done * budget.left / max(budget.spent, 1e-9))
            more = min(affordable, 4 * done, MOST_GAMES // 2 - done) * (4 * affordable > done)
        self.games, self.cost_of_a_game = 2 * done, budget.spent / (2 * done)
        confidence, self.figures = 1 - (1 - CONFIDENCE) / len(scores), dict[str, Estimate]()
        for (name, rival), parts in scores.items():
            own = np.concatenate(parts)
            self.figures[f"{name} against {rival}"] = estimate(own, confidence)
            self.figures[f"{rival} against {name}"] = estimate(1 - own, confidence)
