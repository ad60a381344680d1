"""Where a map's zones go in its picture, and how its edges get round them.

Positions are in cells. The centres of any two zones are at least a cell apart in x or in y.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import ceil, sqrt

import numpy as np

from salle.envs.records import Array
from salle.envs.skirmish.config.zone_map import Link

Point = tuple[float, float]

_VERTICAL = ("climb", "drop", "below")
_FINEST_STEP = 0.5  # given places are rounded to this, so that near misses line up
_WIDEST_GAP = 1.5  # so that one distant zone does not make the picture mostly empty
_SKETCHES, _RELAXATIONS, _NUDGES = 24, 60, 2500
_LINKS_AT_FULL_EFFORT = 64  # counting crossings takes time as the square of the links
_BOX_REACH = 0.4  # about how far a box extends from its centre
_UPSIDE_DOWN_COST, _THROUGH_BOX_COST, _CROSSING_COST = 12, 6, 4
_WIDTH_COST, _HEIGHT_COST = 0.6, 1.0  # screens are wide
_TINY = 1e-9


@lru_cache(maxsize=32)
def place(given: tuple[Point | None, ...], links: tuple[Link, ...]) -> tuple[Point, ...]:
    """Each zone's centre, the least x and y being 0. Given places keep their arrangement."""
    is_given = np.array([point is not None for point in given])
    centres = np.zeros((len(given), 2))
    if is_given.any():
        wanted = _in_cells(np.array([point for point in given if point is not None], float))
        centres[is_given] = _settled(wanted, np.zeros(len(wanted), bool), _FINEST_STEP)
    if not is_given.all():
        centres = _Search(links, is_given, centres).best()
    return tuple((x, y) for x, y in (centres - centres.min(0)).tolist())


@lru_cache(maxsize=32)
def route(
    centres: tuple[Point, ...], links: tuple[Link, ...], reach: Point
) -> tuple[tuple[Point, ...], ...]:
    """Each link's shortest path from rim to rim, round boxes that extend `reach` each way."""
    boxes, half_box = np.array(centres), np.array(reach)
    clearance = (0.5 - half_box) / 2
    turns = (half_box + clearance) * np.array(list(product((-1, 1), repeat=2)))
    points = np.concatenate([boxes, (boxes[:, None] + turns).reshape(-1, 2)])
    lengths = np.linalg.norm(points[:, None] - points, axis=-1)
    for index, start in enumerate(points):
        blocked = _passes_through(start[None], points, boxes, half_box + clearance / 2)
        np.fill_diagonal(blocked, False)  # a path may enter the box that it ends in
        blocked[:, index : index + 1] = False
        lengths[index, blocked.any(1)] = np.inf
    following = np.tile(np.arange(len(points)), (len(points), 1))
    for corner in range(len(boxes), len(points)):
        by_corner = lengths[:, corner, None] + lengths[corner]
        is_shorter = by_corner < lengths - _TINY
        lengths = np.where(is_shorter, by_corner, lengths)
        following = np.where(is_shorter, following[:, corner, None], following)
    paths = []
    for link in links:
        stops = [link.first]
        while stops[-1] != link.second:
            stops.append(following[stops[-1], link.second])
        path = points[stops]
        path[0], path[-1] = _rim(path[0], path[1], half_box), _rim(path[-1], path[-2], half_box)
        paths.append(tuple((x, y) for x, y in path.tolist()))
    return tuple(paths)


def _rim(centre: Array, towards: Array, half_box: Array) -> Array:
    rim: Array = centre + (towards - centre) / np.max(np.abs(towards - centre) / half_box)
    return rim


def _passes_through(starts: Array, ends: Array, boxes: Array, half_box: Array | float) -> Array:
    """By segment and box."""
    half = (ends - starts)[:, None] / 2
    offset, reach = boxes - (starts[:, None] + half), np.broadcast_to(half_box, 2)
    is_beside = (np.abs(offset) < np.abs(half) + reach).all(-1)
    is_in_line = np.abs(_cross(half, offset)) < np.abs(half) @ reach[::-1]
    passes: Array = is_beside & is_in_line
    return passes


def _cross(first: Array, second: Array) -> Array:
    area: Array = first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
    return area


def _in_cells(points: Array) -> Array:
    """The usual distance to a nearest neighbour becomes one cell."""
    distances = np.abs(points[:, None] - points).max(-1)
    nearest = np.where(distances > _TINY, distances, np.inf).min(1)
    cell = np.sort(nearest)[len(nearest) // 2]
    cells = np.zeros_like(points)
    for axis in range(2):
        values, ranks = np.unique(points[:, axis], return_inverse=True)
        gaps = np.minimum(np.diff(values, prepend=values[0]) / cell, _WIDEST_GAP)
        cells[:, axis] = gaps.cumsum()[ranks]
    return cells


def _settled(wanted: Array, is_fixed: Array, step: float) -> Array:
    """Each zone that is not fixed takes the nearest free point on a grid."""
    span = ceil((sqrt(len(wanted)) + 1) / step)  # the others cannot fill so wide a square
    offsets = step * np.array(list(product(range(span, -span - 1, -1), repeat=2)))
    centres, is_taken = wanted.copy(), is_fixed.copy()
    for zone in np.flatnonzero(~is_fixed):
        options = np.round(wanted[zone] / step) * step + offsets
        options = options[(np.abs(options[:, None] - centres[is_taken]).max(-1) >= 1).all(1)]
        centres[zone] = options[np.square(options - wanted[zone]).sum(1).argmin()]
        is_taken[zone] = True
    return centres


class _Search:
    """Sketches the graph from several starts, then tidies the best sketch a zone at a time."""

    def __init__(self, links: Sequence[Link], is_fixed: Array, centres: Array):
        self.is_fixed, self.start = is_fixed, centres
        self.first = np.array([link.first for link in links], int)
        self.second = np.array([link.second for link in links], int)
        self.is_vertical = np.array([link.kind in _VERTICAL for link in links], bool)
        self.rng = np.random.default_rng(0)

    def best(self) -> Array:
        hops = self._hops()
        centres = min((self._sketch(hops) for _ in range(_SKETCHES)), key=self._cost)
        cost = self._cost(centres)
        effort = (_LINKS_AT_FULL_EFFORT / max(_LINKS_AT_FULL_EFFORT, len(self.first))) ** 2
        for _ in range(int(_NUDGES * effort)):
            nudged = self._nudged(centres)
            if nudged is not None and (new_cost := self._cost(nudged)) <= cost:
                centres, cost = nudged, new_cost
        return centres

    def _hops(self) -> Array:
        """Capped, so that unlinked parts stay near and long chains curl up."""
        size = len(self.start)
        hops = np.full((size, size), sqrt(size) + 1)
        hops[self.first, self.second] = hops[self.second, self.first] = 1
        np.fill_diagonal(hops, 0)
        for middle in range(size):
            hops = np.minimum(hops, hops[:, middle, None] + hops[middle])
        return hops

    def _sketch(self, hops: Array) -> Array:
        """Stress majorization, in which distances come to match hops."""
        weights = np.maximum(hops, 1) ** -2.0
        upper, lower = self.first[self.is_vertical], self.second[self.is_vertical]
        points = self.start + self.rng.normal(size=self.start.shape)
        for _ in range(_RELAXATIONS):
            apart = points[:, None] - points
            stretch = hops / np.maximum(np.linalg.norm(apart, axis=-1), _TINY)
            targets = points + apart * stretch[..., None]
            points = (weights[..., None] * targets).sum(1) / weights.sum(1, keepdims=True)
            shortfall = np.maximum(0, points[upper, 1] + 1 - points[lower, 1]) / 2
            points[upper, 1] -= shortfall
            points[lower, 1] += shortfall
            points[self.is_fixed] = self.start[self.is_fixed]
        return _settled(points, self.is_fixed, step=1)

    def _nudged(self, centres: Array) -> Array | None:
        """One zone moved next to any other, changing places with whichever is there."""
        zone = self.rng.choice(np.flatnonzero(~self.is_fixed))
        target = np.round(self.rng.choice(centres)) + self.rng.integers(-1, 2, size=2)
        is_in_the_way = np.abs(centres - target).max(1) < 1
        if (is_in_the_way & self.is_fixed).any():
            return None
        nudged = centres.copy()
        nudged[is_in_the_way], nudged[zone] = centres[zone], target
        return nudged

    def _cost(self, centres: Array) -> float:
        starts, ends = centres[self.first], centres[self.second]
        along = (ends - starts)[:, None]
        straddles = (
            _cross(along, starts - starts[:, None]) * _cross(along, ends - starts[:, None]) < 0
        )
        boxes_passed = _passes_through(starts, ends, centres, _BOX_REACH).sum() - 2 * len(starts)
        return float(
            np.linalg.norm(along, axis=-1).sum()
            + _UPSIDE_DOWN_COST * (self.is_vertical & (starts[:, 1] >= ends[:, 1])).sum()
            + _THROUGH_BOX_COST * boxes_passed
            + _CROSSING_COST * (straddles & straddles.T).sum() / 2
            + np.ptp(centres, axis=0) @ (_WIDTH_COST, _HEIGHT_COST)
        )
