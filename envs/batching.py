"""Many games stepped in one compiled call."""

from typing import Any

import numpy as np

from salle.envs.core import chance
from salle.envs.core.kernels import NOBODY, RUNNING, Result, Row
from salle.envs.errors import InputError
from salle.envs.events import Log
from salle.envs.game import Game
from salle.envs.records import Array, Bools, Floats, Ints, Mask, zeros

_NO_ACTIONS = np.empty(0, np.int64)
_BUFFERS = ("observation", "action_mask", "seat", "results")


class Batch:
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

    Attributes:
        observation: What the seat to act knows, as float32, by row and column.
        action_mask: 1 for each action that it may play, as int8, by row and action.
        seat: The index of that seat in `game.seats`, by row.
        results: A record for each row's latest step, with the fields `ending` (an index into
            `game.endings`), `truncated` (whether it was cut off), `length`, `first_side`, `reward`
            and `turned`.

    Raises:
        InputError: The size or the seed is not valid.
    """

    def __init__(
        self,
        game: Game,
        size: int,
        seed: int | None = None,
        first_row: int = 0,
        *,
        flag_truncation: bool = False,
    ):
        if not isinstance(size, int | np.integer) or size < 1:
            raise InputError(f"A batch has at least one game, not {size!r}.")
        self.game = game
        self._flag_truncation = flag_truncation
        self._is_seeded = seed is not None
        # Actions are checked against a mask that nobody edits.
        self._offered = np.zeros((size, len(game.action_names)), np.int8)
        self._states = zeros(game.state_type, size)
        self._finals = zeros(game.state_type, size)
        self._meta = zeros(Row, size)
        self._logs = zeros(Log)
        self._scratch = zeros(game.scratch_type)
        self._all_rows = np.arange(size, dtype=np.int64)
        self._side_of_seat = np.array(game.side_of_seat)
        self._meta["seed"] = chance.derive(chance.check_seed(seed), first_row + self._all_rows)
        self._meta["episode"] = -1
        if self._is_seeded:
            self._deal()

    def __getattr__(self, name: str) -> Array:
        """With no seed, the deal waits for first use, so that earlier copies do not share it."""
        if name not in _BUFFERS:
            raise AttributeError(f"'Batch' object has no attribute {name!r}", name=name, obj=self)
        self._deal()
        return getattr(self, name)  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self._all_rows)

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

    @property
    def done(self) -> Bools:
        """Whether each row's latest step ended a game, in any way."""
        return np.asarray(self.results["ending"] != RUNNING)

    @property
    def cut_off(self) -> Bools:
        """Whether each row's latest step ended a game at its limit, as a draw."""
        return np.asarray(self.results["truncated"] != 0)

    @property
    def truncated(self) -> Bools:
        """The same as `cut_off` with `flag_truncation`, and otherwise all False."""
        return self.cut_off if self._flag_truncation else np.zeros(len(self), bool)

    @property
    def terminated(self) -> Bools:
        """Whether each row's latest step ended a game, unless that counts as `truncated`."""
        return self.done & ~self.truncated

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
        actions = _whole_numbers("actions", actions)
        if actions.shape != rows.shape:
            raise InputError(f"Expected {len(rows)} actions, but their shape is {actions.shape}.")
        refused = self._play(rows, actions)
        if refused != NOBODY:
            row = rows[refused]
            who = f"In row {row}, {self.game.seats[self.seat[row]]}"
            raise self.game.refusal(who, int(actions[refused]), self._offered[row])

    def final_observation(self, rows: Any, seats: Any) -> tuple[Floats, Mask]:
        """Show the end of the game that last finished in each of some rows.

        Args:
            rows: The rows, in rising order.
            seats: For each row, the index of the seat whose view is wanted.

        Returns:
            New arrays of observations and of masks, with a row for each of `rows`.

        Raises:
            InputError: A row or a seat is out of range, or a row has not finished a game.
        """
        rows, seats = self._check_rows(rows), _whole_numbers("seats", seats)
        if seats.shape != rows.shape or not np.all((seats >= 0) & (seats < len(self.game.seats))):
            raise InputError(f"Expected a seat below {len(self.game.seats)} for each row.")
        if (self._meta["episode"][rows] < 1).any():
            raise InputError("No game has finished yet in some of these rows.")
        self._check_buffers()
        observations, masks = self.observation[rows], self.action_mask[rows]
        self.game.kernels.observe_rows(
            self._finals, self.game.rules, self._scratch, rows, seats, observations, masks
        )
        return observations, masks

    def _deal(self) -> None:
        self.observation: Floats = np.zeros((len(self), self.game.layout.size), np.float32)
        self.action_mask: Mask = np.zeros_like(self._offered)
        self.seat: Ints = np.zeros(len(self), np.int64)
        self.results: Array = zeros(Result, len(self))
        self._forms = self._buffer_forms()
        self._play(self._all_rows, _NO_ACTIONS)

    def _check_rows(self, rows: Any) -> Ints:
        checked = _whole_numbers("rows", rows)
        if checked.ndim != 1 or (
            len(checked)
            and (checked[0] < 0 or checked[-1] >= len(self) or (checked[1:] <= checked[:-1]).any())
        ):
            raise InputError(f"Rows are a rising list of numbers from 0 to {len(self) - 1}.")
        return checked

    def _buffer_forms(self) -> list[tuple[Any, ...]]:
        buffers = self.observation, self.action_mask, self.seat, self.results
        return [(each.shape, each.strides, each.dtype, each.flags.writeable) for each in buffers]

    def _check_buffers(self) -> None:
        """Compiled code writes to these without checking, and a user can replace or reshape one."""
        if self._buffer_forms() != self._forms:
            raise InputError(
                "A batch's observation, action_mask, seat and results must keep their shapes and "
                "types, and stay writable. Copy one to change it."
            )

    def _play(self, rows: Ints, actions: Ints) -> int:
        self._check_buffers()
        if not self._is_seeded:  # only new games read these
            self._meta["seed"] += chance.unseeded_generator().bit_generator.random_raw()
        return self.game.kernels.step_rows(
            self._states,
            self.game.rules,
            self._logs,
            self._scratch,
            self._meta,
            self._finals,
            self._offered,
            rows,
            actions,
            self.observation,
            self.action_mask,
            self.seat,
            self.results,
        )


def _whole_numbers(what: str, values: Any) -> Ints:
    array = np.asarray(values)
    if array.dtype.kind not in "iu" and array.size:
        raise InputError(f"The {what} must be whole numbers, not {array.dtype}.")
    return np.ascontiguousarray(array, np.int64)
