"""What a batch and a vector share: the games' states, their endings, and the arrays shown."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from salle.envs.core import chance
from salle.envs.core.kernels import RUNNING, Result
from salle.envs.core.row_kernels import Row
from salle.envs.errors import InputError
from salle.envs.events import Log
from salle.envs.game import Game
from salle.envs.records import Array, Bools, Floats, Ints, Mask, zeros


class Workspace(NamedTuple):
    """One thread's working memory."""

    logs: Array
    scratch: Array
    row: Floats  # an observation on its way to float16

    @classmethod
    def of(cls, game: Game) -> "Workspace":
        return cls(
            zeros(Log), zeros(game.scratch_type), np.zeros((1, game.layout.size), np.float32)
        )


class ManyGames(ABC):
    _BUFFERS: ClassVar[tuple[str, ...]]  # the arrays that a step rewrites in place
    _forms: list[tuple[Any, ...]]

    def __init__(
        self,
        game: Game,
        size: int,
        seed: int | None,
        first_row: int,
        flag_truncation: bool,
        dtype: DTypeLike,
    ):
        if not isinstance(size, int | np.integer) or size < 1:
            raise InputError(f"A {self._kind} has at least one game, not {size!r}.")
        self.game = game
        self._dtype = _float_type(dtype)
        self._flag_truncation = flag_truncation
        self._is_seeded = seed is not None
        self._states = zeros(game.state_type, size)
        self._finals = zeros(game.state_type, size)
        self._meta = zeros(Row, size)
        self._workspace = Workspace.of(game)
        self._no_halves = np.zeros((0, 0), np.int16)
        self._all_rows = np.arange(size, dtype=np.int64)
        self._meta["seed"] = chance.derive(chance.check_seed(seed), first_row + self._all_rows)
        self._meta["episode"] = -1

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Array:
            """With no seed, the deal waits for first use, so earlier copies do not share it."""
            if name not in self._BUFFERS:
                message = f"{type(self).__name__!r} object has no attribute {name!r}"
                raise AttributeError(message, name=name, obj=self)
            self._deal()
            return getattr(self, name)

    def __len__(self) -> int:
        return len(self._all_rows)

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
        game, rows, seats = self.game, self._check_rows(rows), whole_numbers("seats", seats)
        if seats.shape != rows.shape or not np.all((seats >= 0) & (seats < len(game.seats))):
            raise InputError(f"Expected a seat below {len(game.seats)} for each row.")
        self._require_finished(rows)
        observations = np.empty((len(rows), game.layout.size), np.float32)
        masks = np.empty((len(rows), len(game.action_names)), np.int8)
        game.kernels.observe_rows(
            self._finals, game.rules, self._workspace.scratch, rows, seats, observations, masks
        )
        return observations.astype(self._dtype, copy=False), masks

    @property
    def _kind(self) -> str:
        return type(self).__name__.lower()

    @abstractmethod
    def _deal(self) -> None:
        """Make the buffers, and start the first games."""

    def _make_buffers(self, *shape: int) -> None:
        actions = len(self.game.action_names)
        self.observation: Floats = np.zeros((*shape, self.game.layout.size), self._dtype)
        self.action_mask: Mask = np.zeros((*shape, actions), np.int8)
        self.results: Array = zeros(Result, len(self))
        # Actions are checked against a mask that nobody edits.
        self._offered = np.zeros((np.prod(shape), actions), np.int8)

    def _arguments(self, workspace: Workspace) -> tuple[Array, ...]:
        """Those that both kinds of kernel start with."""
        shown, halves = self.observation.reshape(len(self._offered), -1), self._no_halves
        if self._dtype == np.float16:
            shown, halves = workspace.row, shown.view(np.int16)
        return (
            *(self._states, self._finals, self._meta, self.results),
            *(self.game.rules, *self.game.footprint, workspace.logs, workspace.scratch),
            *(shown, halves, self._offered, self.action_mask.reshape(self._offered.shape)),
        )

    def _prepare(self) -> None:
        """Compiled code writes without checking, and a user can replace or reshape a buffer."""
        if self._buffer_forms() != self._forms:
            *others, last = self._BUFFERS
            raise InputError(
                f"A {self._kind}'s {', '.join(others)} and {last} must keep their shapes and "
                "types, and stay writable. Copy one to change it."
            )
        if not self._is_seeded:  # only new games read these
            self._meta["seed"] += chance.unseeded_generator().bit_generator.random_raw()

    def _buffer_forms(self) -> list[tuple[Any, ...]]:
        buffers = [getattr(self, name) for name in self._BUFFERS]
        return [(each.shape, each.strides, each.dtype, each.flags.writeable) for each in buffers]

    def _check_rows(self, rows: Any) -> Ints:
        checked = whole_numbers("rows", rows)
        if checked.ndim != 1 or (
            len(checked)
            and (checked[0] < 0 or checked[-1] >= len(self) or (checked[1:] <= checked[:-1]).any())
        ):
            raise InputError(f"Rows are a rising list of numbers from 0 to {len(self) - 1}.")
        return checked

    def _require_finished(self, rows: Ints) -> None:
        if (self._meta["episode"][rows] < 1).any():
            raise InputError("No game has finished yet in some of these rows.")


def whole_numbers(what: str, values: Any) -> Ints:
    try:
        array = np.asarray(values)
    except (ValueError, TypeError, RuntimeError) as error:  # ragged, or a tensor out of reach
        raise InputError(f"The {what} must be an array of whole numbers ({error}).") from None
    if array.dtype.kind not in "iu" and array.size:
        raise InputError(f"The {what} must be whole numbers, not {array.dtype}.")
    return np.ascontiguousarray(array, np.int64)


def _float_type(dtype: DTypeLike) -> np.dtype[Any]:
    for allowed in map(np.dtype, (np.float32, np.float16)):
        if allowed == dtype:
            return allowed
    raise InputError(f"dtype is float32 or float16, as a name or from NumPy, not {dtype!r}.")
