"""The pictures' colours, text and plain shapes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import ceil, dist
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from salle.envs.records import Array

Point = tuple[float, float]
Box = tuple[float, float, float, float]

PADDING = 8
LARGE, MEDIUM, NORMAL, SMALL = 18, 15, 13, 11
NIGHT, PANEL, INK, FAINT, GOLD = "#14171c", "#20252d", "#f4efe2", "#a6adb8", "#f2c14e"
PATH, WOOD, STONE, ROPE, SKY = "#77808d", "#d39a55", "#c9ced6", "#8fd18a", "#8fd0e8"
DANGER = "#ffa35c"
COLOURS = {"red": "#d43d3d", "blue": "#2f74e0"}
PALE_COLOURS = {"red": "#ff9a92", "blue": "#9cc3ff"}

_LONGEST_SIDE = 2560
_VIDEO_BLOCK = 16  # encoders want sides that are multiples of this
_OVERSAMPLING = 2  # Pillow does not smooth shapes
_DIMMING = 0.68


@cache
def _font(size: float) -> Any:
    return ImageFont.load_default(size)


def printable(text: str) -> str:
    """The font has little beyond ASCII, so accents are dropped and other scripts become '?'."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.sub(r"[^ -~·\u2019]+", "?", "".join(letters))


@lru_cache(maxsize=4096)
def _fitted(text: str, font_size: float, room: float) -> str:
    text, font = printable(text), _font(font_size)
    if font.getlength(text) <= room:
        return text
    kept = 0
    while font.getlength(text[: kept + 1] + "…") <= room:
        kept += 1
    return text[:kept].rstrip(", ") + "…"


def dimmed(colour: str) -> str:
    channels = zip(ImageColor.getrgb(colour), ImageColor.getrgb(NIGHT), strict=True)
    return "#" + "".join(f"{round(own + (dark - own) * _DIMMING):02x}" for own, dark in channels)


def tally(names: Iterable[str]) -> str:
    return ", ".join(name + f" x{count}" * (count > 1) for name, count in Counter(names).items())


def around(centre: Point, across: float, down: float) -> Box:
    return centre[0] - across, centre[1] - down, centre[0] + across, centre[1] + down


def step(start: Point, end: Point, forward: float, sideways: float = 0) -> Point:
    """The point reached from `start` by one who faces `end`."""
    x, y = ((end[axis] - start[axis]) / dist(start, end) for axis in range(2))
    return start[0] + x * forward - y * sideways, start[1] + y * forward + x * sideways


class Canvas:
    """Draws smoothly, and shrinks a picture that would be too large."""

    def __init__(self, width: float, height: float):
        shrinkage = min(1, _LONGEST_SIDE / max(width, height))
        self.scale = shrinkage * _OVERSAMPLING
        across, down = (
            ceil(round(side * shrinkage) / _VIDEO_BLOCK) * _VIDEO_BLOCK * _OVERSAMPLING
            for side in (width, height)
        )
        self.width, self.height = across / self.scale, down / self.scale
        self.image = Image.new("RGB", (across, down), NIGHT)
        self.ink = ImageDraw.Draw(self.image)

    def pixels(self) -> Array:
        return np.array(self.image.reduce(_OVERSAMPLING))

    def measure(self, text: str, size: int) -> float:
        return float(_font(size * self.scale).getlength(printable(text))) / self.scale

    def text(
        self, at: Point, text: str, colour: str, size: int, room: float = np.inf, anchor: str = "lm"
    ) -> float:
        """Cuts the text short to fit `room`, and returns the width taken."""
        font, shown = _font(size * self.scale), _fitted(text, size * self.scale, room * self.scale)
        self.ink.text(self._scaled([at])[0], shown, colour, font, anchor)
        return float(font.getlength(shown)) / self.scale

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        self.ink.line(self._scaled(points), colour, ceil(width * self.scale), "curve")

    def polygon(self, points: Sequence[Point], colour: str) -> None:
        self.ink.polygon(self._scaled(points), colour)

    def box(
        self, box: Box, radius: float, fill: str | None, rim: str | None = None, width: float = 1
    ) -> None:
        left, top, right, bottom = (round(side * self.scale) for side in box)
        rounding = max(0, min(int(radius * self.scale), min(right - left, bottom - top) // 2 - 1))
        thickness = ceil(width * self.scale)
        self.ink.rounded_rectangle((left, top, right, bottom), rounding, fill, rim, thickness)

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]
