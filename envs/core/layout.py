"""What the columns of an observation mean, and what each action is."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from salle.envs.records import Floats

BOUND = 512.0  # no column is further from zero


class Rows(NamedTuple):
    """A row for each thing of one kind, such as the zones of a map, and an action to pick each."""

    columns: tuple[str, ...]
    count: int  # type: ignore[assignment]
    first_action: int


@dataclass(frozen=True, eq=False)
class Layout:
    """An observation is its scalars, then its planes, then its tables and their annexes by row."""

    scalars: tuple[str, ...]
    # A plane has a column for each action from the given one on, such as a count for each card.
    planes: dict[str, int]
    action_features: tuple[str, ...]
    catalogue: Floats  # a row of `action_features` for each action that picks no table's row
    tables: dict[str, Rows] = field(default_factory=dict)
    # More columns for the rows of some tables, which only some rules have.
    annexes: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def slices(self) -> dict[str, slice]:
        """The columns of each scalar, plane and table, by name."""
        slices = {name: slice(index, index + 1) for index, name in enumerate(self.scalars)}
        start = len(self.scalars)
        for name, first_action in self.planes.items():
            stop = start + len(self.catalogue) - first_action
            slices[name], start = slice(start, stop), stop
        for name, rows in self.tables.items():
            stop = start + rows.count * len(rows.columns)
            slices[name], start = slice(start, stop), stop
        for name, columns in self.annexes.items():
            stop = start + self.tables[name].count * len(columns)
            slices[f"{name} annex"], start = slice(start, stop), stop
        return slices

    @cached_property
    def size(self) -> int:
        return int(max(columns.stop for columns in self.slices.values()))
