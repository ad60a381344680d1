"""Many games stepped in one compiled call."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from salle.envs.core.kernels import NOBODY
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.many_games import ManyGames, whole_numbers
from salle.envs.records import Floats, Ints

_NO_ACTIONS = np.empty(0, np.int64)


class Batch(ManyGames):
    """Many games of one rule set, in which each row is one game's pending decision.

    A finished game is replaced at once, so when a row is `done`, its observation already belongs to
    the next game. Each step rewrites `observation`, `action_mask`, `seat` and `results` in place,
    so copy whatever you keep.

    Args:
        game: The rules, from `load_game`.
        size: The number of rows.
        seed: The seed of all the deals. With None, each copy of the batch deals its own games.
        first_row: The number of the first row. A row's games depend on the seed and on its number,
            and not on the size of the batch.
        flag_truncation: Whether a game that is cut off counts as `truncated`, not `terminated`.
        dtype: The type of `observation`: float32, or float16 for half the memory.

    Attributes:
        observation: What the seat to act knows, by row and column.
        action_mask: 1 for each action that it may play, as int8, by row and action.
        seat: The index of that seat in `game.seats`, by row.
        results: A record for each row's latest step, with the fields `ending` (an index into
            `game.endings`), `truncated` (whether it was cut off), `length`, `first_side`, `reward`
            and `turned`.

    Raises:
        InputError: The size, the seed or the type is not valid.
    """

    _BUFFERS = ("observation", "action_mask", "seat", "results")

    def __init__(
        self,
        game: Game,
        size: int,
        seed: int | None = None,
        first_row: int = 0,
        *,
        flag_truncation: bool = False,
        dtype: DTypeLike = np.float32,
    ):
        super().__init__(game, size, seed, first_row, flag_truncation, dtype)
        self._side_of_seat = np.array(game.side_of_seat)
        if seed is not None:
            self._deal()

    @property
    def side(self) -> Ints:
        """The side that each row's seat is on now."""
        sides = self._side_of_seat[self.seat]
        if self.game.changes_sides:
            sides ^= self._states["result"]["turned"] >> self.seat & 1
        return sides

    @property
    def reward(self) -> Floats:
        """The reward of each row's latest step, by row and side. It is 0 unless a game ended."""
        reward = self.results["reward"]
        return np.stack([reward, 0 - reward], axis=1)

    def _fortune(self) -> Floats:
        """By row, the luck so far in the game of the latest step. It is for no seat to see."""
        running, finished = self.game.fortune_of(self._states), self.game.fortune_of(self._finals)
        return np.where(self.done[:, None], finished, running)

    def step(self, actions: Any, rows: Any = None) -> None:
        """Play one action in each row.

        Args:
            actions: A whole number for each row that is to move.
            rows: The rows to move, in rising order. By default all of them move.

        Raises:
            IllegalActionError: An action is not legal. None of them is played.
            InputError: The actions or the rows have the wrong shape or type.
        """
        rows = self._all_rows if rows is None else self._check_rows(rows)
        actions = whole_numbers("actions", actions)
        if actions.shape != rows.shape:
            raise InputError(f"Expected {len(rows)} actions, but their shape is {actions.shape}.")
        refused = self._play(rows, actions)
        if refused != NOBODY:
            row = rows[refused]
            who = f"In row {row}, {self.game.seats[self.seat[row]]}"
            raise self.game.refusal(who, int(actions[refused]), self._offered[row])

    def _deal(self) -> None:
        self._make_buffers(len(self))
        self.seat: Ints = np.zeros(len(self), np.int64)
        self._forms = self._buffer_forms()
        self._play(self._all_rows, _NO_ACTIONS)

    def _play(self, rows: Ints, actions: Ints) -> int:
        self._prepare()
        return self.game.row_kernels.step_rows(
            *self._arguments(self._workspace), rows, actions, self.seat
        )
