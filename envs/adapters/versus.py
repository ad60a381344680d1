"""A batch in which opponents play one side of each game, and the caller plays the other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from salle.envs.batching import Batch
from salle.envs.core.chance import check_seed, derive
from salle.envs.errors import InputError
from salle.envs.game import Game, Player
from salle.envs.memories import Memories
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

    Rows take the two sides in turn, unless `side` fixes one.
    """

    def __init__(
        self,
        game: Game,
        size: int,
        opponents: Sequence[Player],
        seed: int | None = None,
        side: int | str | None = None,
    ):
        self.game = game
        self._games = Batch(game, size, seed)
        self._rows = np.arange(size)
        self.side: Ints = self._rows % 2 if side is None else np.full(size, game.side_index(side))
        self.opponents: list[Player] = []
        self.opponent_of_row: Ints = np.zeros(size, np.int64)
        self.assign(opponents, self._rows)
        self._begin(seed)

    def restart(self, seed: int | None) -> None:
        """Deal every row a new game, against the same opponents."""
        self._games = Batch(self.game, len(self), seed)
        self._begin(seed)

    def assign(self, opponents: Sequence[Player], rows: Ints) -> None:
        """Share these rows evenly among new opponents, two by two, so that each has both sides."""
        if not opponents:
            raise InputError("At least one opponent is needed.")
        shares = np.arange(len(rows)) // 2 % len(opponents)
        self.opponent_of_row[rows] = len(self.opponents) + shares
        everyone = [*self.opponents, *opponents]
        in_use, self.opponent_of_row = np.unique(self.opponent_of_row, return_inverse=True)
        self.opponents = [everyone[index] for index in in_use]

    def __len__(self) -> int:
        return len(self._rows)

    def step(self, actions: Any) -> None:
        seats = self.seat.copy()
        self._games.step(actions)
        self._memories.forget(self._games.done.nonzero()[0])
        self.reward[:] = self.done[:] = self.cut_off[:] = self.ending[:] = 0
        self._note_endings(self._rows, seats)
        self._play_opponents(self._rows, seats)

    def _begin(self, seed: int | None) -> None:
        games, size = self._games, len(self)
        self._rng = np.random.default_rng(derive(check_seed(seed), _OPPONENTS))
        self._memories = Memories()
        self.observation: Floats = games.observation
        self.action_mask: Mask = games.action_mask
        self.seat: Ints = games.seat
        self.reward: Floats = np.zeros((size, 2), np.float32)
        self.done: Bools = np.zeros(size, bool)
        self.cut_off: Bools = np.zeros(size, bool)
        self.ending: Ints = np.zeros(size, np.int64)
        # For the rows that are done: the end of the game, from the seat that acted last.
        self.final_observation: Floats = np.zeros_like(self.observation)
        self.final_mask: Mask = np.zeros_like(self.action_mask)
        self._play_opponents(self._rows, None)

    def _play_opponents(self, rows: Ints, seats: Ints | None) -> None:
        games = self._games
        idle_games = np.zeros(len(self), int)
        while len(rows := rows[games.side[rows] != self.side[rows]]):
            actions = np.empty(len(rows), np.int64)
            assigned = self.opponent_of_row[rows]
            for index in np.unique(assigned):
                theirs = rows[assigned == index]
                opponent = self._memories.of(self.opponents[index], theirs, games.seat[theirs])
                actions[assigned == index] = opponent.act_batch(
                    games.observation[theirs],
                    games.action_mask[theirs],
                    self._rng.random(len(theirs)),
                )
            games.step(actions, rows)
            self._memories.forget(rows[games.done[rows]])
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
            self.cut_off[ended] = games.cut_off[ended]
            self.ending[ended] = games.results["ending"][ended]
            self.reward[ended] = games.reward[ended]
            finals = games.final_observation(ended, seats[ended])
            self.final_observation[ended], self.final_mask[ended] = finals
