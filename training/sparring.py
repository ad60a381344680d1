"""Bots that take one side in some rows of a self-play batch."""

from collections.abc import Sequence

import numpy as np

from salle.agents.agent import Agent
from salle.envs.batching import Batch
from salle.envs.kernels import NOBODY
from salle.envs.records import Doubles, Ints

_MEMORY = 0.995  # of a bot's running score, for each game
_LEAST_WEIGHT = 0.01  # so that a beaten bot is not forgotten
_GUESTS = 4
_BEATEN = 0.4  # the running score at which a guest makes way for another


class Sparring:
    """Each game's bot is drawn afresh, and those that are doing best are drawn most.

    Beside the bots there are guests: variations on them, replaced once beaten. Without those, a
    policy learns the bots' openings by heart, and loses to any other.

    Each step moves every row once, so a bot is asked once a step however long its turn is.
    """

    def __init__(self, games: Batch, bots: Sequence[Agent], share: float, seed: int):
        self._games, self._regulars = games, bots
        self._luck = np.random.default_rng(seed)
        self.scores = np.full(len(bots) + _GUESTS, 0.5)
        self.bots = [*bots, *(self._invite() for _ in range(_GUESTS))]
        rows = np.arange(len(games))
        self._side = np.where(rows < share * len(games), rows % 2, NOBODY)
        self._bot = rows // 2 % len(self.bots)

    def play(self, actions: Ints) -> Ints:
        """Fill in the bots' actions. Returns the rows that are left for the network."""
        games = self._games
        self._replace_bots(np.flatnonzero(games.done & (self._side != NOBODY)))
        is_bots_turn = games.side == self._side
        for index, bot in enumerate(self.bots):
            rows = np.flatnonzero(is_bots_turn & (self._bot == index))
            if len(rows):
                seen = games.observation[rows], games.action_mask[rows]
                actions[rows] = bot.act_batch(*seen, self._luck.random(len(rows)))
        return np.flatnonzero(~is_bots_turn)

    def _replace_bots(self, finished: Ints) -> None:
        if not len(finished):
            return
        rewards = self._games.reward[finished, self._side[finished]]
        for bot, reward in zip(self._bot[finished], rewards, strict=True):
            self.scores[bot] += (1 - _MEMORY) * ((reward + 1) / 2 - self.scores[bot])
        for guest in range(len(self._regulars), len(self.bots)):
            if self.scores[guest] < _BEATEN:
                self.bots[guest], self.scores[guest] = self._invite(), 0.5
        self._bot[finished] = self._draw(self.scores, len(finished))

    def _invite(self) -> Agent:
        [index] = self._draw(self.scores[: len(self._regulars)], 1)
        return self._regulars[int(index)].varied(self._luck)

    def _draw(self, scores: Doubles, count: int) -> Ints:
        weights = scores**2 + _LEAST_WEIGHT
        return self._luck.choice(len(weights), count, p=weights / weights.sum())
