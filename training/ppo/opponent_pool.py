"""Bots that take one side in some rows of a self-play batch."""

from collections.abc import Sequence

import numpy as np

from salle.agents.agent import Agent
from salle.envs.batching import Batch
from salle.envs.core.kernels import NOBODY
from salle.envs.memories import Memories
from salle.envs.records import Ints

_MEMORY = 0.995  # of a bot's running score, for each game
_LEAST_WEIGHT = 0.01  # so that a beaten bot is not forgotten


class OpponentPool:
    """Each game's bot is drawn afresh, and those that are doing best are drawn most.

    Each step moves every row once, so a bot is asked once a step however long its turn is.
    """

    def __init__(self, games: Batch, bots: Sequence[Agent], share: float, seed: int):
        self._games, self._bots = games, bots
        self._rng = np.random.default_rng(seed)
        rows = np.arange(len(games))
        self._side = np.where(rows < share * len(games), rows % 2, NOBODY)
        self._bot = rows // 2 % len(bots)
        self._memories = Memories()
        self.scores = np.full(len(bots), 0.5)

    def play(self, actions: Ints) -> Ints:
        """Fill in the bots' actions. Returns the rows that are left for the network."""
        games = self._games
        self._replace_bots(np.flatnonzero(games.done & (self._side != NOBODY)))
        is_bots_turn = games.side == self._side
        for index, bot in enumerate(self._bots):
            rows = np.flatnonzero(is_bots_turn & (self._bot == index))
            if len(rows):
                seen = games.observation[rows], games.action_mask[rows]
                player = self._memories.of(bot, rows, games.seat[rows])
                actions[rows] = player.act_batch(*seen, self._rng.random(len(rows)))
        return np.flatnonzero(~is_bots_turn)

    def _replace_bots(self, finished: Ints) -> None:
        if not len(finished):
            return
        self._memories.forget(finished)
        rewards = self._games.reward[finished, self._side[finished]]
        for bot, reward in zip(self._bot[finished], rewards, strict=True):
            self.scores[bot] += (1 - _MEMORY) * ((reward + 1) / 2 - self.scores[bot])
        weights = self.scores**2 + _LEAST_WEIGHT
        self._bot[finished] = self._rng.choice(
            len(weights), len(finished), p=weights / weights.sum()
        )
