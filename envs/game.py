"""The one interface through which everything else sees a game."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from gymnasium import spaces
from pydantic import BaseModel

from salle.envs.core.footprint import Footprint
from salle.envs.core.kernels import GameState, Kernels
from salle.envs.core.layout import BOUND, Layout
from salle.envs.core.row_kernels import RowKernels
from salle.envs.errors import IllegalActionError, InputError, require_choice
from salle.envs.events import Event
from salle.envs.files.layers import Layer
from salle.envs.records import Array, Doubles, Floats, Ints, Mask, Record, Shorts

Observation = dict[str, Array]  # "observation" and "action_mask"


class Player(Protocol):
    """What the environments need of an opponent."""

    def act_batch(self, observations: Floats, masks: Mask, luck: Doubles | None = None) -> Array:
        """An action for each row. `luck`, one number in [0, 1) a row, fixes any random choice."""


class Game(ABC):
    """A checked rule set with its engine, which `load_game` makes.

    It holds no game in progress (that is a `Position`), and it never changes: to edit it, call
    `load_game(game, overrides)`. Two sides play it, and their rewards sum to zero.

    Attributes:
        family: Either "duel" or "skirmish".
        name: The built-in name, or the name of the file.
        settings: The rules in full, as a dict that `load_game` takes.
        seats: The names of the agents.
        sides: The names of the two sides.
        side_of_seat: The index of each seat's side at the start.
        action_names: The name of each action, by its number.
        layout: The columns of an observation, by name.
        state_layout: The columns of the compact state, by name.
        endings: The names of the ways in which a game can end, after "running".
    """

    family: ClassVar[str]
    kernels: ClassVar[Kernels]
    row_kernels: ClassVar[RowKernels]
    state_type: ClassVar[type[GameState]]
    scratch_type: ClassVar[type[Record]]  # working memory for one observation
    endings: ClassVar[tuple[str, ...]]  # by `Result.ending`
    decisions: ClassVar[dict[str, str]]  # the kinds of choice, by `decisions_of`, each explained
    turns: ClassVar[str]  # what a game's length is counted in
    first_mover: ClassVar[str]  # what `Result.first_side` is called
    has_first_mover: ClassVar[bool] = True
    shown_keys: ClassVar[tuple[str, ...]]  # those of a rules file that are only shown to people

    name: str
    settings: dict[str, Any]  # the rules in full, as a file would give them
    parsed: BaseModel  # the same, checked and with their defaults
    goals: dict[str, Any]  # its [goals] table, which has no part in play
    rules: Array  # the engine's record of them
    seats: tuple[str, ...]
    sides: tuple[str, str]
    side_of_seat: tuple[int, ...]  # at the start
    changes_sides = False  # whether a seat can; `Result.turned` then says which have
    action_names: tuple[str, ...]
    action_kinds: tuple[str, ...]  # "move", or what the action uses, such as "card"
    layout: Layout

    @abstractmethod
    def __init__(self, name: str, layers: list[Layer]): ...

    @abstractmethod
    def intervene(self, side: int, ban: Iterable[str] = (), give: Iterable[str] = ()) -> Self:
        """Make a variant in which one side has more things banned, or given to it at the start.

        Args:
            side: The index of the side.
            ban: The names of things that it may not use, such as moves, cards or items.
            give: The names of things that it starts with.

        Returns:
            The new rules. These are left as they are.

        Raises:
            InputError: The side or a name is unknown.
        """

    @abstractmethod
    def view(self, observation: Observation) -> Any:
        """Decode an observation into names and numbers.

        Args:
            observation: A dict with "observation" and "action_mask", from these rules.

        Returns:
            A `DuelView` or a `SkirmishView`. Its `str` is for people to read.

        Raises:
            InputError: The observation does not have the shape of these rules.
        """

    @abstractmethod
    def sample_state(self, observation: Floats, states: Array) -> None:
        """Fill a blank, seeded state with a position in which a seat would observe this."""

    @abstractmethod
    def decisions_of(self, observations: Floats) -> Shorts:
        """The kind of choice in each row."""

    @cached_property
    @abstractmethod
    def state_layout(self) -> Layout: ...

    @cached_property
    @abstractmethod
    def footprint(self) -> Footprint: ...

    @abstractmethod
    def compact(self, states: Array) -> Floats:
        """Each true position as a row of `state_layout`. It is for no seat to see."""

    @abstractmethod
    def standing_in(self, states: Array) -> Ints:
        """By state, a bit for each seat that has not been defeated."""

    @abstractmethod
    def potential_of(self, states: Array) -> Floats:
        """By state, the first side's lead in health and towards its objectives."""

    def sides_in(self, results: Array) -> Ints:
        """By `Result` and seat, the side that the seat is on."""
        turned = results["turned"][:, None] >> np.arange(len(self.seats)) & 1
        return np.asarray(turned ^ self.side_of_seat)

    def fortune_of(self, states: Array) -> Floats:
        """Tallies of the first side's luck so far, by state. Each averages 0 under any play."""
        return np.zeros((len(states), 0), np.float32)

    @abstractmethod
    def describe(self, event: Event, witnesses: Sequence[int]) -> str:
        """An event in words, as the given seats together know it; empty if it says nothing."""

    @abstractmethod
    def draw(self, observation: Observation) -> Array:
        """A picture of what the observing seat sees: height, width, RGB."""

    @abstractmethod
    def export(self, separate_tables: bool) -> dict[str, str]:
        """The rules in full as files, by name. The first is the TOML file."""

    @abstractmethod
    def entries_in_play(self) -> dict[str, tuple[str, ...]]:
        """For each table of things that a game may use, such as weapons, those that it does."""

    def plays_like(self, other: "Game") -> bool:
        """Whether the engine has the same rules for both. Names, pictures and goals may differ."""
        return self.rules.tobytes() == other.rules.tobytes()

    def canonicalizer(self, states: Array) -> Callable[[], None]:
        """A function that rewrites these states in place, so that equivalent ones become equal."""
        return lambda: None

    @property
    def in_full(self) -> dict[str, Any]:
        """The settings, and the goals if there are any."""
        return self.settings | ({"goals": self.goals} if self.goals else {})

    def as_layer(self) -> Layer:
        return Layer(self.name, Path(), self.in_full)

    def side_index(self, side: int | str) -> int:
        """The index of a side that is given by name or by index. An unknown one is an error."""
        return _index_of("side", side, self.sides)

    def seat_index(self, seat: int | str) -> int:
        """The index of a seat that is given by name or by index. An unknown one is an error."""
        return _index_of("agent", seat, self.seats)

    def action_name(self, action: int) -> str:
        """The name of the action with this number. One out of range is an `InputError`."""
        return self.action_names[_index_of("action", action, self.action_names)]

    def observation_space(self, flat: bool = False) -> spaces.Space[Any]:
        """The space of the dict with its mask or, with `flat`, of the array alone."""
        row = spaces.Box(-BOUND, BOUND, (self.layout.size,), np.float32)
        mask = spaces.Box(0, 1, (len(self.action_names),), np.int8)
        return row if flat else spaces.Dict({"observation": row, "action_mask": mask})

    def action_space(self) -> spaces.Space[Any]:
        """One `Discrete` space, which is the same for every seat and every kind of decision."""
        return spaces.Discrete(len(self.action_names))

    def check_rows(self, observations: Any, masks: Any) -> tuple[Floats, Mask]:
        """A batch of observations and masks in the form that compiled code expects."""
        rows, masks = np.asarray(observations, np.float32), np.asarray(masks, bool).view(np.int8)
        widths = (self.layout.size,), (len(self.action_names),)
        if rows.ndim != 2 or rows.shape[:-1] != masks.shape[:-1]:
            raise InputError(
                "A batch has a row for each game in both its observations and its masks, but "
                f"their shapes are {rows.shape} and {masks.shape}."
            )
        if (rows.shape[1:], masks.shape[1:]) != widths:
            raise InputError(
                f"In {self.name}, an observation has {self.layout.size} numbers and a mask has "
                f"{len(self.action_names)}, but their shapes are {rows.shape} and {masks.shape}. "
                "Do they come from other rules?"
            )
        return np.ascontiguousarray(rows), np.ascontiguousarray(masks)

    def split(self, observation: Observation) -> tuple[Floats, Mask]:
        """An observation dict as a batch of one."""
        if not isinstance(observation, Mapping) or {"observation", "action_mask"} - {*observation}:
            raise InputError("An observation is a dict with 'observation' and 'action_mask'.")
        return self.check_rows([observation["observation"]], [observation["action_mask"]])

    def allows(self, action: Any, mask: Mask) -> bool:
        """Whether the action is a whole number that the mask offers."""
        try:
            return 0 <= operator.index(action) < len(mask) and bool(mask[action])
        except TypeError:
            return False

    def refusal(self, who: str, action: object, mask: Mask) -> IllegalActionError:
        number, tried = action_number(action), repr(action)
        if number is None and not isinstance(action, str):
            tried += ", which is not one whole number"
        elif number is not None and 0 <= number < len(self.action_names):
            tried = f"{number} ({self.action_names[number]})"
        legal = ", ".join(f"{index} ({self.action_names[index]})" for index in np.flatnonzero(mask))
        return IllegalActionError(f"{who} cannot play {tried}. Legal actions: {legal}.")

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<{self.family} rules {self.name!r}>"


def action_number(action: Any) -> int | None:
    """The one whole number in an action as trainers give it, such as 3.0 or `np.array([3])`."""
    if isinstance(action, (int, np.integer)):
        return int(action)
    try:
        value = (action if hasattr(action, "item") else np.asarray(action)).item()
        return int(value) if value == int(value) else None
    except (TypeError, ValueError, OverflowError, RuntimeError):  # the last is torch's
        return None


def _index_of(what: str, given: Any, names: Sequence[str]) -> int:
    """For something given by its number or by its name."""
    if isinstance(given, str):
        require_choice(what, given, names)
        return names.index(given)
    if given not in range(len(names)):
        raise InputError(f"The {what}s are numbered from 0 to {len(names) - 1}, not {given!r}.")
    return int(given)
