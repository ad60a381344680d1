"""A batch in which opponents play one side of each game, and the caller plays the other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from salle.envs.batching import Batch
from salle.envs.core.chance import check_seed, derive
from salle.envs.errors import InputError
from salle.envs.game import Game, Player
from salle.envs.records import Bools, Floats, Ints, Mask

MAX_IDLE_GAMES = 1000
_OPPONENTS = 1 << 41  # a key that no row has


def never_asked(game: Game) -> InputError:
    return InputError(
        f"In {MAX_IDLE_GAMES} games of {game.name} in a row, the learner's side had no choice to "
        "make, so there is nothing to learn."
    )


class Versus:
    """Every row always waits on the caller. It has the attributes of a `Batch`.

    Rows take the two sides in turn, unless `side` fixes one, and are shared evenly among the
    `opponents`. That list may be changed between steps.
    """

    def __init__(
        self,
        game: Game,
        size: int,
        opponents: Sequence[Player],
        seed: int | None = None,
        side: int | str | None = None,
    ):
        if not opponents:
            raise InputError("At least one opponent is needed.")
        seed = check_seed(seed)
        self.game = game
        self.opponents = list(opponents)
        self._games = games = Batch(game, size, seed)
        self._rng = np.random.default_rng(derive(seed, _OPPONENTS))
        self._rows = np.arange(size)
        self.side: Ints = self._rows % 2 if side is None else np.full(size, game.side_index(side))
        self.observation: Floats = games.observation
        self.action_mask: Mask = games.action_mask
        self.seat: Ints = games.seat
        self.reward: Floats = np.zeros((size, 2), np.float32)
        self.done: Bools = np.zeros(size, bool)
        self.truncated: Bools = np.zeros(size, bool)
        # For the rows that are done: the end of the game, from the seat that acted last.
        self.final_observation: Floats = np.zeros_like(self.observation)
        self.final_mask: Mask = np.zeros_like(self.action_mask)
        self._play_opponents(self._rows, None)

    def __len__(self) -> int:
        return len(self._rows)

    def step(self, actions: Any) -> None:
        seats = self.seat.copy()
        self._games.step(actions)
        self.reward[:] = self.done[:] = self.truncated[:] = 0
        self._note_endings(self._rows, seats)
        self._play_opponents(self._rows, seats)

    def _play_opponents(self, rows: Ints, seats: Ints | None) -> None:
        games = self._games
        idle_games = np.zeros(len(self), int)
        while len(rows := rows[games.side[rows] != self.side[rows]]):
            actions = np.empty(len(rows), np.int64)
            assigned = rows // 2 % len(self.opponents)
            for index in np.unique(assigned):
                theirs = rows[assigned == index]
                actions[assigned == index] = self.opponents[index].act_batch(
                    games.observation[theirs],
                    games.action_mask[theirs],
                    self._rng.random(len(theirs)),
                )
            games.step(actions, rows)
            if seats is not None:
                self._note_endings(rows, seats)
            idle_games[rows] += games.done[rows]
            if idle_games.max() > MAX_IDLE_GAMES:
                raise never_asked(self.game)

    def _note_endings(self, rows: Ints, seats: Ints) -> None:
        """A second ending in one step is dropped: the caller never moved in that game."""
        games = self._games
        ended = rows[games.done[rows] & ~self.done[rows]]
        if len(ended):
            self.done[ended] = True
            self.truncated[ended] = games.truncated[ended]
            self.reward[ended] = games.reward[ended]
            finals = games.final_observation(ended, seats[ended])
            self.final_observation[ended], self.final_mask[ended] = finals
