"""A picture of the map as one character knows it."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np

from salle.envs.display.canvas import (
    DANGER,
    FAINT,
    GOLD,
    INK,
    LARGE,
    MEDIUM,
    NIGHT,
    NORMAL,
    PADDING,
    PALE_COLOURS,
    PANEL,
    PATH,
    ROPE,
    SKY,
    SMALL,
    STONE,
    WOOD,
    Box,
    Canvas,
    around,
    dimmed,
    printable,
    step,
    tally,
)
from salle.envs.records import Array
from salle.envs.skirmish.config.zone_map import Link
from salle.envs.skirmish.display.event_text import DECISIONS
from salle.envs.skirmish.display.image import symbols
from salle.envs.skirmish.display.image.map_layout import Point, place, route
from salle.envs.skirmish.display.image.tokens import LOOKS, TALL_ROW, TOKEN_RADIUS, Tokens
from salle.envs.skirmish.display.named_view import Barrier, SkirmishView, Zone

_LEAST_WIDTH = 880
_MARGIN, _LINE = 20, 17
_HEADER, _LEGEND_ROW, _FOOTER = 78, 26, 86
_ZONE_WIDTH, _ZONE_TITLE, _ZONE_GROUND, _TAPE = 196, 28, 22, 4
_GAP_ACROSS, _GAP_DOWN = 80, 60
_FEWEST_ROWS, _MOST_ROWS = 2, 5
_MARK_REACH, _MARK_SPACING, _ARROW, _DASH, _RUNG_PITCH = 11, 30, 7, 5, 7
_SAMPLE = 30  # the length of an edge in the legend
_LEVEL_SLOPE = 0.55  # a steeper edge has its label beside it, not over it

_TERRAINS = {"floor": "#4d473e", "water": "#1f6275", "underwater": "#173c5c", "air": "#566680"}
_EDGE_COLOURS = {"climb": ROPE, "drop": DANGER, "below": SKY}
_EDGE_KEYS = {"below": "lies below", "climb": "climb (points down)"}
_MARKED = ("door", "wall", "gap")
_BOW = 0.22  # how far a sightline swings out, as a share of its length


class Sightline(NamedTuple):
    side: str
    origin: int  # a zone
    target: int
    can_hit: bool


class Annotations(NamedTuple):
    sightlines: Sequence[Sightline]
    notes: Sequence[tuple[str, str]]  # a side, and a line of text beneath the map


def draw(
    view: SkirmishView, links: Sequence[Link], places: Mapping[str, list[float] | None]
) -> Array:
    given = tuple((at[0], at[1]) if at else None for at in map(places.get, view.zones))
    picture = _Picture(view, place(given, tuple(links)))
    stage = "game over" if view.over else f"{view.turns_left} more" + ", refund" * view.refund
    picture.header(f"Turn {view.turn} ({stage})", f"as {view.me.name} ({view.me.role}) knows it")
    picture.map(links)
    picture.footer()
    return picture.canvas.pixels()


def draw_overview(
    view: SkirmishView,
    links: Sequence[Link],
    centres: tuple[Point, ...],
    title: str,
    marks: Annotations | None = None,
) -> Array:
    """The map for an onlooker, with nobody's own panel beneath it."""
    picture = _Picture(view, centres, footer=(len(marks.notes) + 1) * _LINE if marks else 0)
    picture.header(title)
    picture.map(links)
    if marks:
        picture.annotate(marks)
    return picture.canvas.pixels()


class _Picture:
    def __init__(self, view: SkirmishView, centres: tuple[Point, ...], footer: int = _FOOTER):
        self.view, self.centres, self.footer_height = view, centres, footer
        # Sizes follow from the cast and the map alone, so that all frames agree.
        rows = min(max(len(view.characters) // 2 + 1, _FEWEST_ROWS), _MOST_ROWS)
        self.objects = [thing for thing in view.barriers.values() if len(thing.between) == 1]
        self.zone_height = _ZONE_TITLE + rows * TALL_ROW + _ZONE_GROUND + _LINE * bool(self.objects)
        self.cell = _ZONE_WIDTH + _GAP_ACROSS, self.zone_height + _GAP_DOWN
        span_across, span_down = (np.max(centres, axis=0) * self.cell).tolist()
        self.canvas = Canvas(
            max(span_across + _ZONE_WIDTH + 2 * (_MARGIN + PADDING), _LEAST_WIDTH),
            _HEADER + span_down + self.cell[1] + 2 * _LEGEND_ROW + footer,
        )
        self.tokens = Tokens(self.canvas, view.me)
        self.room = self.canvas.width - 2 * _MARGIN
        self.origin = (self.canvas.width - span_across) / 2, _HEADER + self.cell[1] / 2
        self.boxes = [
            around(self._in_pixels(centre), _ZONE_WIDTH / 2, self.zone_height / 2)
            for centre in centres
        ]
        self.aliases = {
            name: f"#{index} {name}"
            for index, name in enumerate(view.zones)
            if "?" in printable(name)
        }

    def _in_pixels(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.cell[0], self.origin[1] + point[1] * self.cell[1]

    def _with_aliases(self, text: str) -> str:
        """Numbers tell apart the zones whose names the font cannot show."""
        names = "|".join(map(re.escape, sorted(self.aliases, key=len, reverse=True)))
        return re.sub(names, lambda found: self.aliases[found[0]], text) if names else text

    def header(self, title: str, viewer: str = "") -> None:
        view, canvas, y = self.view, self.canvas, _MARGIN
        canvas.box((0, 0, canvas.width, _HEADER), 0, PANEL)
        taken = canvas.text((_MARGIN, y), title, INK, LARGE) + _MARGIN
        canvas.text((_MARGIN + taken, y), viewer, GOLD, MEDIUM, self.room - taken)
        for row, (side, aims) in enumerate(view.objectives.items(), 1):
            goal = self._with_aliases(f"{side.capitalize()} must {', or '.join(aims)}")
            at = _MARGIN, y + PADDING + row * _LINE
            canvas.text(at, goal, PALE_COLOURS[side], NORMAL, self.room)

    def map(self, links: Sequence[Link]) -> None:
        self.edges(tuple(links))
        for zone, box in zip(self.view.zones.values(), self.boxes, strict=True):
            self.zone(zone, box)
        self.legend(links)

    def footer(self) -> None:
        view, me, top = self.view, self.view.me, self.canvas.height - _FOOTER
        self.canvas.box((0, top, self.canvas.width, self.canvas.height), 0, PANEL)
        state = [f"{me.injuries}/{me.max_injuries} injuries" if me.standing else me.fate]
        state += [f"defence {me.defence}", f"energy {me.energy}"] * (me.energy is not None)
        state += [*me.conditions, *[f"order: {me.order}"] * bool(me.order)]
        gear = tally(str(item).replace(item.name, item.kind, 1) for item in me.items)
        lines = [(" · ".join(state), INK), (f"Gear: {gear or 'none'}", FAINT)]
        if view.decision:
            lines += [(f"Choose {DECISIONS[view.decision]}:", GOLD)]
            lines += [(", ".join(view.actions), GOLD)]
        for row, (text, colour) in enumerate(lines, 1):
            at = _MARGIN, top + row * _LINE
            self.canvas.text(at, self._with_aliases(text), colour, NORMAL, self.room)

    def annotate(self, marks: Annotations) -> None:
        canvas, top = self.canvas, self.canvas.height - self.footer_height
        canvas.box((0, top, canvas.width, canvas.height), 0, PANEL)
        for row, (side, text) in enumerate(marks.notes, 1):
            at = _MARGIN, top + row * _LINE
            canvas.text(at, self._with_aliases(text), PALE_COLOURS[side], NORMAL, self.room)
        for side, origin, target, can_hit in marks.sightlines:
            path, colour = self._arc(origin, target), PALE_COLOURS[side]
            for piece in [path] if can_hit else list(pairwise(path))[::3]:
                canvas.line(piece, colour, 3 if can_hit else 2)
            barbs = [step(path[-1], path[-4], _MARK_REACH, each) for each in (-_ARROW, _ARROW)]
            canvas.polygon([path[-1], *barbs], colour)

    def _arc(self, origin: int, target: int) -> list[Point]:
        """From rim to rim. It bows to its right, so that the arc back is apart from it."""
        start, end = (self._in_pixels(self.centres[zone]) for zone in (origin, target))
        length = dist(start, end)
        swing = min(_BOW * length, self.cell[1] / 2)
        points = (
            step(start, end, share * length, 4 * swing * share * (1 - share))
            for share in np.linspace(0, 1, int(length / 3)).tolist()
        )
        ends = self.boxes[origin], self.boxes[target]
        return [
            (x, y)
            for x, y in points
            if not any(left < x < right and top < y < bottom for left, top, right, bottom in ends)
        ]

    def legend(self, links: Sequence[Link]) -> None:
        """A row for the characters, and one for the map."""
        canvas, zones = self.canvas, self.view.zones.values()
        x, y = float(_MARGIN), canvas.height - self.footer_height - 1.5 * _LEGEND_ROW

        def label(text: str, after: float) -> float:
            left = x + after + PADDING / 2
            return left + canvas.text((left, y), text, FAINT, SMALL) + 2 * PADDING

        for look in ("in sight", *LOOKS):
            self.tokens.disc((x + TOKEN_RADIUS, y), self.view.me.side, {look})
            x = label(look, 2 * TOKEN_RADIUS + symbols.REACH / 2)
        self.tokens.pip((x, y), is_injury=True)
        label("injury", PADDING / 2)
        x, y = _MARGIN, y + _LEGEND_ROW
        for kind in sorted({link.kind for link in links} - {"open"}):
            ends = (x, y), (x + _SAMPLE, y)
            self._stroke(kind, ends)
            if kind in _MARKED:
                self._mark(kind, (x + _SAMPLE / 2, y), ends[1], is_broken=False)
            x = label(_EDGE_KEYS.get(kind, kind), _SAMPLE)
        if any(zone.off_limits or zone.off_limits_to_foes for zone in zones):
            symbols.tape(canvas, (x, y - _TAPE / 2, x + _SAMPLE, y + _TAPE / 2))
            x = label("off limits", _SAMPLE)
        for level, name in ((1, "lit"), (-1, "dark")):
            if any(zone.light * level > 0 for zone in zones):
                symbols.light(canvas, (x + symbols.REACH, y), level, NIGHT)
                x = label(name, 2 * symbols.REACH)
        for is_bell in sorted({thing.bell for thing in self.objects}):
            symbols.fixture(canvas, (x + symbols.REACH, y), is_bell, is_broken=False)
            x = label("bell" if is_bell else "object", 2 * symbols.REACH)

    def edges(self, links: tuple[Link, ...]) -> None:
        reach = _ZONE_WIDTH / 2 / self.cell[0], self.zone_height / 2 / self.cell[1]
        paths = [list(map(self._in_pixels, path)) for path in route(self.centres, links, reach)]
        for link, path in zip(links, paths, strict=True):
            self._stroke(link.kind, path)
        marks: list[Point] = []
        for link, path in zip(links, paths, strict=True):
            if link.name is None:
                continue
            start, end = max(pairwise(path), key=lambda ends: dist(*ends))
            # Crossing diagonals share a midpoint, so a later mark moves along.
            spots = [step(start, end, dist(start, end) * share) for share in (0.5, 0.2, 0.8)]
            clear = (s for s in spots if all(dist(s, mark) > _MARK_SPACING for mark in marks))
            marks.append(next(clear, spots[0]))
            barrier = self.view.barriers.get(link.name) if link.kind in ("door", "wall") else None
            if link.kind in _MARKED:
                self._mark(
                    link.kind, marks[-1], end, bool(barrier and (barrier.broken or barrier.open))
                )
            self._edge_label(link.name, barrier, marks[-1], (start, end), is_detour=len(path) > 2)

    def _stroke(self, kind: str, path: Sequence[Point]) -> None:
        canvas, colour = self.canvas, _EDGE_COLOURS.get(kind, PATH)
        if kind not in _EDGE_COLOURS:
            canvas.line(path, colour, 1 if kind == "wall" else 3)
            return
        tip, before = path[-1], path[-2]
        for start, end in pairwise([*path[:-1], step(tip, before, _ARROW)]):
            length = int(dist(start, end))
            if kind == "climb":
                for rail in (-_DASH, _DASH):
                    canvas.line([step(start, end, d, rail) for d in (0, length)], colour, 1)
                for d in range(_RUNG_PITCH // 2, length, _RUNG_PITCH):
                    canvas.line([step(start, end, d, rail) for rail in (-_DASH, _DASH)], colour, 1)
            elif kind == "below":
                for d in range(0, length, 2 * _DASH):
                    canvas.line([step(start, end, d), step(start, end, d + _DASH)], colour, 2)
            else:
                canvas.line([start, end], colour, 3)
        barbs = [step(tip, before, _MARK_REACH, side) for side in (-_ARROW, _ARROW)]
        canvas.polygon([tip, *barbs], colour)

    def _mark(self, kind: str, at: Point, facing: Point, is_broken: bool) -> None:
        if kind == "gap":
            banks = [
                [step(at, facing, forward, side) for side in (-_ARROW, _ARROW)]
                for forward in (-_ARROW, _ARROW)
            ]
            self.canvas.polygon([*banks[0], *reversed(banks[1])], NIGHT)
            for bank in banks:
                self.canvas.line(bank, DANGER, 2)
            return
        colour, thickness = (WOOD, 7) if kind == "door" else (STONE, 10)
        stumps = [(-_MARK_REACH, -_DASH), (_DASH, _MARK_REACH)]
        for piece in stumps if is_broken else [(-_MARK_REACH, _MARK_REACH)]:
            self.canvas.line([step(at, facing, 0, side) for side in piece], colour, thickness)
        if kind == "door" and not is_broken:
            self.canvas.box(around(step(at, facing, 0, _DASH), 1.5, 1.5), 1.5, NIGHT)

    def _edge_label(
        self, name: str, barrier: Barrier | None, at: Point, ends: Sequence[Point], is_detour: bool
    ) -> None:
        state, colour = "", FAINT
        if barrier and barrier.broken:
            state, colour = "broken", DANGER
        elif barrier and barrier.open:
            state = "open"
        elif barrier and barrier.damage is not None:
            state = f"{barrier.damage}/{barrier.max_injuries} damage"
            colour = DANGER if barrier.damage else FAINT
        across, down = (abs(ends[1][axis] - ends[0][axis]) for axis in range(2))
        (x, y), away = at, _MARK_REACH + PADDING
        if down > across * _LEVEL_SLOPE:
            rise = _LINE / 2 * bool(state)
            left = x + away + PADDING * across / down
            self._tag((left, y - rise), name, FAINT, _ZONE_WIDTH / 2, "lm")
            self._tag((left, y + rise), state, colour, _ZONE_WIDTH / 2, "lm")
        elif is_detour:  # it skirts a box, which would cover a label above or below
            self._tag((x - away, y), name, FAINT, _GAP_ACROSS, "rm")
            self._tag((x + away, y), state, colour, _GAP_ACROSS, "lm")
        else:
            self._tag((x, y - away), name, FAINT, _GAP_ACROSS - PADDING / 2, "mm")
            self._tag((x, y + away), state, colour, _GAP_ACROSS - PADDING / 2, "mm")

    def _tag(self, at: Point, text: str, colour: str, room: float, anchor: str) -> None:
        """Text on a patch that hides the lines beneath it."""
        if text:
            half = min(self.canvas.measure(text, SMALL), room) / 2
            centre = at[0] + {"lm": half, "mm": 0, "rm": -half}[anchor], at[1]
            self.canvas.box(around(centre, half + 1, SMALL / 2 + 1), 0, NIGHT)
            self.canvas.text(at, text, colour, SMALL, room, anchor)

    def zone(self, zone: Zone, box: Box) -> None:
        canvas, is_mine = self.canvas, zone.name == self.view.me.zone
        fill = _TERRAINS[zone.terrain] if zone.seen else dimmed(_TERRAINS[zone.terrain])
        rim = GOLD if is_mine else PATH if zone.seen else dimmed(PATH)
        canvas.box(box, PADDING, fill, rim, 1 + is_mine)
        left, right, room = box[0] + PADDING, box[2] - PADDING, _ZONE_WIDTH - 2 * PADDING
        if zone.off_limits or zone.off_limits_to_foes:
            symbols.tape(canvas, (left, box[1] - _TAPE / 2, right, box[1] + _TAPE / 2))
        self._title(zone, left, right, box[1] + _ZONE_TITLE / 2 + 1, fill)
        y, hazards = box[3] - _ZONE_GROUND / 2 - 1, ", ".join(zone.hazards)
        items = tally(item.kind for item in zone.items)
        share = max(room / 2, room - canvas.measure(items, SMALL) - PADDING)
        taken = canvas.text((left, y), hazards and f"! {hazards}", DANGER, SMALL, share)
        canvas.text((right, y), items, ROPE, SMALL, room - taken - PADDING / 2, "rm")
        bottom = box[3] - _ZONE_GROUND
        if objects := [thing for thing in self.objects if thing.between == (zone.name,)]:
            bottom -= _LINE
            self._objects(objects, left, right, bottom + _LINE / 2 + 1)
        present = [c for c in self.view.characters.values() if c.zone == zone.name]
        self.tokens.occupants(present, (left, box[1] + _ZONE_TITLE, right, bottom))

    def _title(self, zone: Zone, left: float, right: float, y: float, fill: str) -> None:
        canvas, name = self.canvas, self.aliases.get(zone.name, zone.name)
        if zone.light:
            right -= canvas.text((right, y), f"{zone.light:+}", FAINT, SMALL, anchor="rm") + 3
            symbols.light(canvas, (right - symbols.REACH, y), zone.light, fill)
            right -= 2 * symbols.REACH + PADDING / 2
        spare = right - left - canvas.measure(name, MEDIUM) - PADDING
        if zone.terrain != "floor" and canvas.measure(zone.terrain, SMALL) <= spare:
            canvas.text(
                (right, y), zone.terrain, FAINT, SMALL, anchor="rm"
            )  # the colour tells it too
        canvas.text(
            (left, y), name, INK if zone.seen else FAINT, MEDIUM, right - left - PADDING / 2
        )

    def _objects(self, objects: Sequence[Barrier], left: float, right: float, y: float) -> None:
        """Side by side, and as bare signs where there is no room for names."""
        pitch = (right - left) / len(objects)
        room = pitch - 2 * symbols.REACH - PADDING
        for index, thing in enumerate(objects):
            x = left + index * pitch + symbols.REACH
            symbols.fixture(self.canvas, (x, y), thing.bell, thing.broken)
            damage = f" {thing.damage}/{thing.max_injuries} damage" * bool(thing.damage)
            text = thing.name + (" broken" if thing.broken else damage)
            if room > _SAMPLE:
                ink = DANGER if thing.broken or thing.damage else FAINT
                self.canvas.text((x + symbols.REACH + PADDING / 2, y), text, ink, SMALL, room)
