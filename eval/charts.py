"""The geometry of the report's charts. The template turns it into SVG."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

WIDTH, HEIGHT = 440, 230
LEFT, RIGHT, TOP, BOTTOM = 42, WIDTH - 16, 10, HEIGHT - 42
_MOST_BARS = 50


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


def learning_curve(curve: Sequence[dict[str, Any]]) -> dict[str, Any]:
    x = Axis.covering(curve[-1]["steps"] / 1e6, LEFT, RIGHT)
    y = Axis.covering(min(1.0, max(0.5, *(point["score"] for point in curve)) + 0.1), BOTTOM, TOP)
    points = [(x.at(point["steps"] / 1e6), y.at(point["score"]), point) for point in curve]
    return {"x": x, "y": y, "points": points, "even": y.at(0.5)}


def histogram(counts: Sequence[int]) -> dict[str, Any]:
    """`counts[n]` games had length n. Bars give percentages."""
    span = math.ceil(len(counts) / _MOST_BARS)
    starts = range(0, len(counts), span)
    shares = [100 * sum(counts[start : start + span]) / sum(counts) for start in starts]
    x = Axis.covering(len(shares) * span, LEFT, RIGHT, least_step=1)
    y = Axis.covering(max(shares) * 1.08, BOTTOM, TOP)
    bars = [
        {
            "left": x.at(start),
            "width": round(x.at(span) - x.at(0) - 1, 1),
            "top": y.at(share),
            "height": round(BOTTOM - y.at(share), 1),
            "label": f"{start}-{start + span - 1}" if span > 1 else str(start),
            "share": share,
        }
        for start, share in zip(starts, shares, strict=True)
        if share
    ]
    return {"x": x, "y": y, "bars": bars}
