"""The geometry of the report's charts. The template turns it into SVG."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from salle.envs.display.axis import Axis
from salle.training.results import CurvePoint

WIDTH, HEIGHT = 440, 230
LEFT, RIGHT, TOP, BOTTOM = 42, WIDTH - 16, 10, HEIGHT - 42
_MOST_BARS = 50
_CELL_WIDTH, _CELL_HEIGHT, _LARGEST_DISC = 130, 100, 30


def learning_curve(curve: Sequence[CurvePoint]) -> dict[str, Any] | None:
    if not curve:
        return None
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


def harm_map(battlefield: Mapping[str, Any]) -> dict[str, Any]:
    """A disc for each place, with an area in proportion to the harm done there."""
    places = battlefield["places"]
    left, top = (min(place[axis] for place in places) for axis in "xy")
    most = max(place["share"] for place in places) or 1
    discs = [
        place
        | {
            "x": round((place["x"] - left + 0.5) * _CELL_WIDTH, 1),
            "y": round((place["y"] - top + 0.4) * _CELL_HEIGHT, 1),
            "radius": round(max(2.0, _LARGEST_DISC * (place["share"] / most) ** 0.5), 1),
        }
        for place in places
    ]
    return {
        "width": max(disc["x"] for disc in discs) + _CELL_WIDTH / 2,
        "height": max(disc["y"] for disc in discs) + _CELL_HEIGHT * 0.6,
        "discs": discs,
        "links": [(discs[first], discs[second]) for first, second in battlefield["links"]],
    }


def curve(labels: Sequence[str], estimates: Sequence[Any], least_top: float = 0) -> dict[str, Any]:
    """A point with an interval above each label. An estimate may be None."""
    known = [each for each in estimates if each]
    y = Axis.covering(max([least_top, *(each["high"] * 1.05 for each in known)]), BOTTOM, TOP)
    places = [
        round(LEFT + (RIGHT - LEFT) * (at + 0.5) / len(labels), 1) for at in range(len(labels))
    ]
    points = [
        {"x": x, "figure": each}
        | {end: y.at(max(0, each[end])) for end in ("score", "low", "high")}
        for x, each in zip(places, estimates, strict=True)
        if each
    ]
    return {"x": {"ticks": list(zip(places, labels, strict=True))}, "y": y, "points": points}
