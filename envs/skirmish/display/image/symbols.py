"""The picture's small signs, each drawn about a point."""

from math import cos, sin, tau

from salle.envs.display.canvas import (
    DANGER,
    GOLD,
    INK,
    NIGHT,
    SKY,
    SMALL,
    STONE,
    WOOD,
    Box,
    Canvas,
    around,
)
from salle.envs.skirmish.display.image.map_layout import Point

REACH = 6  # from the centre of a sign to its rim

_RAYS, _STRIPE = 8, 6
_BELL = ((-6, 4), (-4, 1), (-3.5, -3), (-1.5, -6), (1.5, -6), (3.5, -3), (4, 1), (6, 4))
_EYE = ((-5, 0), (-2, -3), (2, -3), (5, 0), (2, 3), (-2, 3))


def _moved(points: tuple[Point, ...], at: Point) -> list[Point]:
    return [(at[0] + x, at[1] + y) for x, y in points]


def light(canvas: Canvas, at: Point, level: int, background: str) -> None:
    """A sun or a moon."""
    if level < 0:
        canvas.box(around(at, REACH, REACH), REACH, STONE)
        canvas.box(around((at[0] + 3, at[1] - 2), REACH - 1, REACH - 1), REACH, background)
        return
    canvas.box(around(at, 3, 3), 3, GOLD)
    for ray in range(_RAYS):
        x, y = cos(tau * ray / _RAYS), sin(tau * ray / _RAYS)
        canvas.line(_moved(((4.5 * x, 4.5 * y), (7 * x, 7 * y)), at), GOLD, 1)


def fixture(canvas: Canvas, at: Point, is_bell: bool, is_broken: bool) -> None:
    if is_bell:
        canvas.polygon(_moved(_BELL, at), GOLD)
        canvas.box(around((at[0], at[1] + 5), 1.5, 1.5), 1.5, GOLD)
    else:
        canvas.box(around(at, REACH - 1, REACH - 1), 1, WOOD)
    if is_broken:
        canvas.line(_moved(((2, -7), (-2, -1), (2, 1), (-2, 7)), at), NIGHT, 2.5)


def tape(canvas: Canvas, box: Box) -> None:
    """Warning stripes, for a zone that is off limits."""
    left, top, right, bottom = box
    canvas.box(box, 0, NIGHT)
    slant = bottom - top
    for x in range(int(left), int(right - _STRIPE - slant) + 1, 2 * _STRIPE):
        corners = (slant, top), (slant + _STRIPE, top), (_STRIPE, bottom), (0, bottom)
        canvas.polygon(_moved(corners, (x, 0)), DANGER)


def doze(canvas: Canvas, at: Point) -> None:
    canvas.box(around(at, REACH - 1, REACH - 1), REACH, SKY)
    canvas.text((at[0], at[1] - 1), "z", NIGHT, SMALL, anchor="mm")


def shut_eye(canvas: Canvas, at: Point) -> None:
    canvas.box(around(at, REACH, REACH - 1), REACH, NIGHT)
    canvas.polygon(_moved(_EYE, at), INK)
    canvas.box(around(at, 1.5, 1.5), 1.5, NIGHT)
    canvas.line(_moved(((-4, 4), (4, -4)), at), DANGER, 1.5)
