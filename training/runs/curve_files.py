"""Learning curves as a table and as a plot."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from salle.agents.registry import BASELINE_BOT
from salle.envs.display.axis import Axis
from salle.envs.files.spreadsheet import write_table
from salle.envs.records import Doubles
from salle.training.results import CurvePoint
from salle.training.runs.folders import CURVE_FILE, PLOT_FILE

Curves = Sequence[Sequence[CurvePoint]]  # one for each seed

_WIDTH, _HEIGHT = 640, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, _WIDTH - 20, 20, _HEIGHT - 50
_COLOURS = ("#1f5fa8", "#c2571a", "#2c7a4b", "#7a4ba0")


def curve_files(by_seed: Mapping[int, Sequence[CurvePoint]]) -> dict[str, str]:
    """By name."""
    rows = [{"seed": seed, **point} for seed, curve in by_seed.items() for point in curve]
    band = f"Mean and range of {len(by_seed)} seeds" if len(by_seed) > 1 else "With 95% intervals"
    return {
        CURVE_FILE: write_table(rows, ["seed", *CurvePoint.__annotations__]),
        PLOT_FILE: plot({band: list(by_seed.values())}),
    }


def plot(series: Mapping[str, Curves]) -> str:
    """SVG with a line and a band for each series: the range of its seeds, or its one interval."""
    bands = {name: _band(curves) for name, curves in series.items() if all(curves)}
    x = Axis.covering(max([0, *(band[0, -1] for band in bands.values())]), _LEFT, _RIGHT)
    y = Axis.covering(1, _BOTTOM, _TOP)

    def points(across: Doubles, up: Doubles) -> str:
        return " ".join(f"{x.at(a)},{y.at(b)}" for a, b in zip(across, up, strict=True))

    parts = [f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>']
    for at, label in y.ticks:
        parts.append(f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{at}" y2="{at}" stroke="#ddd"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{at + 4}" text-anchor="end">{label}</text>')
    parts += [f'<text x="{at}" y="{_BOTTOM + 18}">{label}</text>' for at, label in x.ticks]
    parts.append(f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 10}">Millions of steps</text>')
    turned = f"translate(18 {(_TOP + _BOTTOM) / 2}) rotate(-90)"
    parts.append(f'<text transform="{turned}">Score against {BASELINE_BOT}</text>')
    for index, (name, (steps, mean, low, high)) in enumerate(bands.items()):
        colour = _COLOURS[index % len(_COLOURS)]
        outline = f"{points(steps, high)} {points(steps[::-1], low[::-1])}"
        parts += [
            f'<polygon points="{outline}" fill="{colour}" opacity="0.2"/>',
            f'<polyline points="{points(steps, mean)}" fill="none" stroke="{colour}" '
            'stroke-width="2"/>',
            f'<text x="{_LEFT + 10}" y="{_TOP + 18 * (index + 1)}" text-anchor="start" '
            f'fill="{colour}">{escape(name)}</text>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        'aria-label="Learning curves" font-family="sans-serif" font-size="13" '
        'text-anchor="middle">\n' + "\n".join(parts) + "\n</svg>\n"
    )


def _band(curves: Curves) -> Doubles:
    """Rows of millions of steps, means, lows and highs, as far as every curve goes."""
    tables = [
        np.array([[p["steps"] / 1e6, p["score"], p["low"], p["high"]] for p in curve]).T
        for curve in curves
    ]
    if len(tables) == 1:
        return tables[0]
    steps = np.unique(np.concatenate([table[0] for table in tables]))
    steps = steps[steps <= min(table[0, -1] for table in tables)]
    scores = np.array([np.interp(steps, table[0], table[1]) for table in tables])
    return np.array([steps, scores.mean(0), scores.min(0), scores.max(0)])
