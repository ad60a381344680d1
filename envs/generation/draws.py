"""Random draws that are the same on every machine and in every version of Python."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import TypeVar

Option = TypeVar("Option")


class Draws:
    """One stream for each number and purpose, so that a new kind of draw disturbs no other.

    Python promises the sequence of `random()` alone, and not that of `choice` or `sample`.
    """

    def __init__(self, number: int, purpose: str):
        self._random = Random(f"{purpose} {number}").random

    def chance(self, percent: int) -> bool:
        return self.between(0, 99) < percent

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Iterable[Option]) -> Option:
        """The options must have an order, so they cannot be a set."""
        listed = list(options)
        return listed[self.between(0, len(listed) - 1)]

    def weighted(self, weights: Mapping[Option, int]) -> Option:
        return self.pick(option for option, weight in weights.items() for _ in range(weight))

    def several(self, options: Iterable[Option], count: int) -> list[Option]:
        """Different ones in a random order: all of them, if there are too few."""
        left = list(options)
        return [left.pop(self.between(0, len(left) - 1)) for _ in range(min(count, len(left)))]
