"""What the columns of an observation mean, in terms that a network can use in any game."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from salle.envs.records import Floats

BOUND = 512.0  # no column is further from zero


class Plane(NamedTuple):
    """One column for each action from `first_action` on, such as a count for each kind of card."""

    name: str
    first_action: int
    scale: float = 1.0  # for a network: small where many columns are set at once
    is_input: bool = True  # False for a plane kept only to decode the view; those come last
    is_blank: bool = False  # always zero under these rules, so a network can skip it


@dataclass(frozen=True, eq=False)
class Layout:
    """An observation is its scalars, then its planes."""

    scalars: tuple[str, ...]
    bookkeeping: frozenset[str]  # scalars that are indices or codes, and no input for a network
    planes: tuple[Plane, ...]
    action_features: tuple[str, ...]
    catalogue: Floats  # a row of `action_features` for each action

    @cached_property
    def slices(self) -> dict[str, slice]:
        """The columns of each scalar and plane, by name."""
        slices = {name: slice(index, index + 1) for index, name in enumerate(self.scalars)}
        start = len(self.scalars)
        for plane in self.planes:
            stop = start + len(self.catalogue) - plane.first_action
            slices[plane.name], start = slice(start, stop), stop
        return slices

    @cached_property
    def size(self) -> int:
        return int(max(columns.stop for columns in self.slices.values()))
