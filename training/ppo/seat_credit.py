"""Credit that follows the seat, for games in which the seats take turns.

Each decision is linked to the same seat's next one in that game, or to the game's reward for its
side. A decision with neither yet is open: it waits for the next rollout rather than borrow a value
from a seat that knows other things.
"""

import numpy as np

from salle.envs.batching import Batch
from salle.envs.jit.decorators import kernel
from salle.envs.records import Floats, Ints
from salle.training.ppo.credit import FINAL, OPEN, Credit, Judgement


class SeatCredit(Credit):
    def __init__(self, games: Batch, capacity: int):
        self._games, self._size = games, 0
        self._sides = np.array(games.game.side_of_seat)
        self._latest = np.full((len(games), len(self._sides)), OPEN)  # each seat's open decision
        self._successors = np.zeros(capacity, np.int64)
        self._values, self._rewards = np.zeros((2, capacity), np.float32)

    def note_decisions(self, rows: Ints, values: Floats) -> None:
        new, seats = self._size + np.arange(len(rows)), self._games.seat[rows]
        previous = self._latest[rows, seats]
        self._successors[previous[previous != OPEN]] = new[previous != OPEN]
        self._latest[rows, seats], self._successors[new], self._values[new] = new, OPEN, values
        self._size += len(rows)

    def note_step(self) -> None:
        rows, seats = np.nonzero(self._games.done[:, None] & (self._latest != OPEN))
        last = self._latest[rows, seats]
        self._successors[last], self._latest[rows, seats] = FINAL, OPEN
        self._rewards[last] = self._games.reward[rows, self._sides[seats]]

    def judge(self, gae_lambda: float) -> Judgement:
        successors, values = self._successors[: self._size], self._values[: self._size]
        advantages = np.zeros(self._size, np.float32)
        _estimate_advantages(successors, self._rewards, values, gae_lambda, advantages)
        return Judgement(np.flatnonzero(successors != OPEN), advantages, advantages + values)

    def keep_open_decisions(self, most: int) -> Ints:
        is_open = self._latest != OPEN
        kept: Ints = self._latest[is_open]
        self._size = len(kept)
        self._successors[: self._size], self._values[: self._size] = OPEN, self._values[kept]
        self._latest[is_open] = np.arange(self._size)
        return kept


@kernel
def _estimate_advantages(
    successors: Ints, rewards: Floats, values: Floats, gae_lambda: float, advantages: Floats
) -> None:
    for index in range(len(successors) - 1, -1, -1):
        successor = successors[index]
        if successor == FINAL:
            advantages[index] = rewards[index] - values[index]
        elif successor != OPEN:
            td_error = values[successor] - values[index]
            advantages[index] = td_error + gae_lambda * advantages[successor]
