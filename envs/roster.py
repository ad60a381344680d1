"""A rule set's builds: what they cost, how two of them meet, and how one can be changed."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from salle.envs.errors import RulesWarning
from salle.envs.game import Game

Build = dict[str, Any]  # as an entry of [builds]


class Trade(NamedTuple):
    """One priced option, and a build both without it and with it. One of them is the original."""

    option: str
    less: Build
    more: Build


@dataclass
class Roster(ABC):
    game: Game = field(repr=False)

    @property
    def builds(self) -> dict[str, Build]:
        return dict(self.game.settings.get("builds", {}))

    @abstractmethod
    def plainest(self) -> Build:
        """Where a search can start, if the rules have no builds."""

    @abstractmethod
    def tidy(self, build: Build) -> Build:
        """In one form for all the ways of writing the same build."""

    @abstractmethod
    def cost(self, build: Build) -> float: ...

    @abstractmethod
    def trades(self, build: Build) -> Iterator[Trade]:
        """Of a tidy build, for everything that has a cost."""

    @abstractmethod
    def in_words(self, build: Build) -> str: ...

    @abstractmethod
    def rules_of(self, first: Build, second: Build) -> dict[str, Any]:
        """In full, with these on the two sides."""

    def meeting(self, first: Build, second: Build) -> Game:
        """Raises `InputError` if they cannot be played."""
        layer = self.game.as_layer()._replace(data=self.rules_of(first, second))
        with warnings.catch_warnings(action="ignore", category=RulesWarning):
            return type(self.game)(self.game.name, [layer])


def toggled(names: Iterable[str], name: str) -> tuple[list[str], list[str]]:
    """Without one of that name, and with it."""
    less = list(names)
    if name in less:
        less.remove(name)
    return sorted(less), sorted([*less, name])


def steps_around(value: int, least: int, most: int) -> Iterator[tuple[int, int]]:
    """Up first, and then down."""
    yield from ((low, low + 1) for low in (value, value - 1) if least <= low < most)
