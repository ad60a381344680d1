"""A chart's axis, with round numbers for its ticks."""

import math
from typing import NamedTuple


class Axis(NamedTuple):
    """From 0 to `end` in data, and from `start` to `stop` on the page."""

    end: float
    step: float
    start: float
    stop: float

    @classmethod
    def covering(cls, largest: float, start: float, stop: float, least_step: float = 0) -> "Axis":
        rough = (largest or 1) / 5
        power = 10 ** math.floor(math.log10(rough))
        step = max(least_step, next(n * power for n in (1, 2, 5, 10) if n * power >= rough))
        return cls(largest or 1, step, start, stop)

    def at(self, value: float) -> float:
        return round(self.start + (self.stop - self.start) * value / self.end, 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        values = [self.step * index for index in range(int(self.end / self.step + 1e-9) + 1)]
        return [(self.at(value), f"{value:g}") for value in values]
