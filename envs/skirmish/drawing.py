"""A picture of the map as one character knows it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import ceil, dist
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from salle.envs.records import Array
from salle.envs.skirmish.mapping import Link
from salle.envs.skirmish.placing import Point, place, route
from salle.envs.skirmish.readable import Barrier, Character, SkirmishView, Zone
from salle.envs.skirmish.words import DECISIONS

_Box = tuple[float, float, float, float]
_Group = Sequence[Character]  # those who share a token

_LEAST_WIDTH, _LONGEST_SIDE = 880, 2560
_VIDEO_BLOCK = 16  # encoders want sides that are multiples of this
_OVERSAMPLING = 2  # Pillow does not smooth shapes
_MARGIN, _PADDING, _LINE = 20, 8, 17
_HEADER, _LEGEND, _FOOTER = 78, 30, 86
_ZONE_WIDTH, _ZONE_TITLE, _ZONE_GROUND = 196, 28, 22
_GAP_ACROSS, _GAP_DOWN = 80, 60
_FEWEST_ROWS, _MOST_ROWS = 2, 5
_TALL_ROW, _SHORT_ROW = 32, 22  # with and without a line for conditions
_TOKEN_RADIUS, _TOKEN_PITCH, _CROWD_HALF_WIDTH = 9.5, 30, 14
_SMALLEST_CROWD, _MOST_PIPS, _PIP_RADIUS, _PIP_PITCH = 3, 6, 3.5, 10
_MARK_REACH, _MARK_SPACING, _ARROW, _DASH, _RUNG_PITCH = 11, 30, 7, 5, 7
_LEVEL_SLOPE = 0.55  # a steeper edge has its label beside it, not over it
_LARGE, _MEDIUM, _NORMAL, _SMALL = 18, 15, 13, 11

_NIGHT, _PANEL, _INK, _FAINT, _GOLD = "#14171c", "#20252d", "#f4efe2", "#a6adb8", "#f2c14e"
_PATH, _WOOD, _STONE, _ROPE, _SKY = "#77808d", "#d39a55", "#c9ced6", "#8fd18a", "#8fd0e8"
_DANGER, _FALLEN = "#ffa35c", "#30333a"
_TERRAINS = {"floor": "#4d473e", "water": "#1f6275", "underwater": "#173c5c", "air": "#566680"}
_SIDES = {"red": "#d43d3d", "blue": "#2f74e0"}
_PALE_SIDES = {"red": "#ff9a92", "blue": "#9cc3ff"}
_DIMMING = 0.68
_EDGE_COLOURS = {"climb": _ROPE, "drop": _DANGER, "below": _SKY}
_EDGE_KEYS = {"below": "lies below", "climb": "climb (points down)"}
_URGENT = ("coming", "knocked", "grabb", "drowning", "breath", "lost", "unready")  # listed first


def draw(
    view: SkirmishView, links: Sequence[Link], places: Mapping[str, list[float] | None]
) -> Array:
    given = tuple((at[0], at[1]) if at else None for at in map(places.get, view.zones))
    picture = _Picture(view, place(given, tuple(links)))
    picture.header()
    picture.edges(tuple(links))
    for zone, box in zip(view.zones.values(), picture.boxes, strict=True):
        picture.zone(zone, box)
    picture.legend(links)
    picture.footer()
    return picture.pen.pixels()


@cache
def _font(size: float) -> Any:
    return ImageFont.load_default(size)


def _printable(text: str) -> str:
    """The font has little beyond ASCII, so accents are dropped and other scripts become '?'."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.sub(r"[^ -~·\u2019]+", "?", "".join(letters))


@lru_cache(maxsize=4096)
def _fitted(text: str, font_size: float, room: float) -> str:
    text, font = _printable(text), _font(font_size)
    if font.getlength(text) <= room:
        return text
    kept = 0
    while font.getlength(text[: kept + 1] + "…") <= room:
        kept += 1
    return text[:kept].rstrip(", ") + "…"


def _dimmed(colour: str) -> str:
    channels = zip(ImageColor.getrgb(colour), ImageColor.getrgb(_NIGHT), strict=True)
    return "#" + "".join(f"{round(own + (dark - own) * _DIMMING):02x}" for own, dark in channels)


def _tally(names: Iterable[str]) -> str:
    return ", ".join(name + f" x{count}" * (count > 1) for name, count in Counter(names).items())


def _around(centre: Point, across: float, down: float) -> _Box:
    return centre[0] - across, centre[1] - down, centre[0] + across, centre[1] + down


def _step(start: Point, end: Point, forward: float, sideways: float = 0) -> Point:
    """The point reached from `start` by one who faces `end`."""
    x, y = ((end[axis] - start[axis]) / dist(start, end) for axis in range(2))
    return start[0] + x * forward - y * sideways, start[1] + y * forward + x * sideways


def _grouped(characters: _Group, likeness: Callable[[Character], Hashable]) -> list[_Group]:
    alike = defaultdict(list)
    for character in characters:
        alike[likeness(character)].append(character)
    groups: list[_Group] = []
    for members in alike.values():
        groups += [members] if len(members) >= _SMALLEST_CROWD else [[one] for one in members]
    return groups


def _notes(group: _Group) -> str:
    first = group[0]
    if not first.standing:
        return _tally(member.fate for member in group)
    if not first.seen:
        turn = max(member.last_seen for member in group)
        return f"seen on turn {turn}" if turn else "not yet seen"
    counts = Counter(condition for member in group for condition in member.conditions)
    ranked = sorted(counts, key=lambda name: not any(word in name for word in _URGENT))
    if len(group) == 1:
        return ", ".join(ranked)
    counts["injured"] = sum(member.injuries > 0 for member in group)
    return ", ".join(f"{counts[name]} {name}" for name in ("injured", *ranked) if counts[name])


class _Pen:
    """Draws smoothly, and shrinks a picture that would be too large."""

    def __init__(self, width: float, height: float):
        shrinkage = min(1, _LONGEST_SIDE / max(width, height))
        self.scale = shrinkage * _OVERSAMPLING
        across, down = (
            ceil(round(side * shrinkage) / _VIDEO_BLOCK) * _VIDEO_BLOCK * _OVERSAMPLING
            for side in (width, height)
        )
        self.width, self.height = across / self.scale, down / self.scale
        self.image = Image.new("RGB", (across, down), _NIGHT)
        self.ink = ImageDraw.Draw(self.image)

    def pixels(self) -> Array:
        return np.array(self.image.reduce(_OVERSAMPLING))

    def measure(self, text: str, size: int) -> float:
        return float(_font(size * self.scale).getlength(_printable(text))) / self.scale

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
        self, box: _Box, radius: float, fill: str | None, rim: str | None = None, width: float = 1
    ) -> None:
        left, top, right, bottom = (round(side * self.scale) for side in box)
        rounding = max(0, min(int(radius * self.scale), min(right - left, bottom - top) // 2 - 1))
        thickness = ceil(width * self.scale)
        self.ink.rounded_rectangle((left, top, right, bottom), rounding, fill, rim, thickness)

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]


class _Picture:
    def __init__(self, view: SkirmishView, centres: tuple[Point, ...]):
        self.view, self.centres = view, centres
        # Sizes follow from the cast and the map alone, so that all frames agree.
        rows = min(max(len(view.characters) // 2 + 1, _FEWEST_ROWS), _MOST_ROWS)
        self.zone_height = _ZONE_TITLE + rows * _TALL_ROW + _ZONE_GROUND
        self.cell = _ZONE_WIDTH + _GAP_ACROSS, self.zone_height + _GAP_DOWN
        span_across, span_down = (np.max(centres, axis=0) * self.cell).tolist()
        self.pen = _Pen(
            max(span_across + _ZONE_WIDTH + 2 * (_MARGIN + _PADDING), _LEAST_WIDTH),
            _HEADER + span_down + self.cell[1] + _LEGEND + _FOOTER,
        )
        self.room = self.pen.width - 2 * _MARGIN
        self.origin = (self.pen.width - span_across) / 2, _HEADER + self.cell[1] / 2
        self.boxes = [
            _around(self._in_pixels(centre), _ZONE_WIDTH / 2, self.zone_height / 2)
            for centre in centres
        ]
        self.aliases = {
            name: f"#{index} {name}"
            for index, name in enumerate(view.zones)
            if "?" in _printable(name)
        }

    def _in_pixels(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.cell[0], self.origin[1] + point[1] * self.cell[1]

    def _with_aliases(self, text: str) -> str:
        """Numbers tell apart the zones whose names the font cannot show."""
        names = "|".join(map(re.escape, sorted(self.aliases, key=len, reverse=True)))
        return re.sub(names, lambda found: self.aliases[found[0]], text) if names else text

    def header(self) -> None:
        view, pen, y = self.view, self.pen, _MARGIN
        pen.box((0, 0, pen.width, _HEADER), 0, _PANEL)
        stage = "game over" if view.over else f"{view.turns_left} more" + ", refund" * view.refund
        taken = pen.text((_MARGIN, y), f"Turn {view.turn} ({stage})", _INK, _LARGE) + _MARGIN
        viewer = f"as {view.me.name} ({view.me.role}) knows it"
        pen.text((_MARGIN + taken, y), viewer, _GOLD, _MEDIUM, self.room - taken)
        for row, (side, aims) in enumerate(view.objectives.items(), 1):
            goal = self._with_aliases(f"{side.capitalize()} must {', or '.join(aims)}")
            at = _MARGIN, y + _PADDING + row * _LINE
            pen.text(at, goal, _PALE_SIDES[side], _NORMAL, self.room)

    def footer(self) -> None:
        view, me, top = self.view, self.view.me, self.pen.height - _FOOTER
        self.pen.box((0, top, self.pen.width, self.pen.height), 0, _PANEL)
        state = [f"{me.injuries}/{me.max_injuries} injuries" if me.standing else me.fate]
        state += [f"defence {me.defence}", f"energy {me.energy}"] * (me.energy is not None)
        state += [*me.conditions, *[f"order: {me.order}"] * bool(me.order)]
        gear = _tally(str(item).replace(item.name, item.kind, 1) for item in me.items)
        lines = [(" · ".join(state), _INK), (f"Gear: {gear or 'none'}", _FAINT)]
        if view.decision:
            lines += [(f"Choose {DECISIONS[view.decision]}:", _GOLD)]
            lines += [(", ".join(view.actions), _GOLD)]
        for row, (text, colour) in enumerate(lines, 1):
            at = _MARGIN, top + row * _LINE
            self.pen.text(at, self._with_aliases(text), colour, _NORMAL, self.room)

    def legend(self, links: Sequence[Link]) -> None:
        pen, side = self.pen, self.view.me.side
        x, y = float(_MARGIN), pen.height - _FOOTER - _LEGEND / 2
        for label in ("in sight", "remembered", "defeated"):
            centre = x + _TOKEN_RADIUS, y
            self._disc(centre, _TOKEN_RADIUS, side, label != "remembered", label != "defeated")
            x += 2 * _TOKEN_RADIUS + _PADDING / 2
            x += pen.text((x, y), label, _FAINT, _SMALL) + 2 * _PADDING
        self._pip((x, y), is_injury=True)
        x += _PADDING + pen.text((x + _PADDING, y), "injury", _FAINT, _SMALL) + 2 * _PADDING
        for kind in sorted({link.kind for link in links} - {"open"}):
            ends = (x, y), (x + _TOKEN_PITCH, y)
            self._stroke(kind, ends)
            if kind in ("door", "wall"):
                self._barrier(kind, (x + _TOKEN_PITCH / 2, y), ends[1], is_broken=False)
            x += _TOKEN_PITCH + _PADDING / 2
            x += pen.text((x, y), _EDGE_KEYS.get(kind, kind), _FAINT, _SMALL) + 2 * _PADDING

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
            spots = [_step(start, end, dist(start, end) * share) for share in (0.5, 0.2, 0.8)]
            clear = (s for s in spots if all(dist(s, mark) > _MARK_SPACING for mark in marks))
            marks.append(next(clear, spots[0]))
            barrier = self.view.barriers.get(link.name)
            if barrier:
                self._barrier(link.kind, marks[-1], end, barrier.broken)
            self._edge_label(link.name, barrier, marks[-1], (start, end), is_detour=len(path) > 2)

    def _stroke(self, kind: str, path: Sequence[Point]) -> None:
        pen, colour = self.pen, _EDGE_COLOURS.get(kind, _PATH)
        if kind not in _EDGE_COLOURS:
            pen.line(path, colour, 1 if kind == "wall" else 3)
            return
        tip, before = path[-1], path[-2]
        for start, end in pairwise([*path[:-1], _step(tip, before, _ARROW)]):
            length = int(dist(start, end))
            if kind == "climb":
                for rail in (-_DASH, _DASH):
                    pen.line([_step(start, end, d, rail) for d in (0, length)], colour, 1)
                for d in range(_RUNG_PITCH // 2, length, _RUNG_PITCH):
                    pen.line([_step(start, end, d, rail) for rail in (-_DASH, _DASH)], colour, 1)
            elif kind == "below":
                for d in range(0, length, 2 * _DASH):
                    pen.line([_step(start, end, d), _step(start, end, d + _DASH)], colour, 2)
            else:
                pen.line([start, end], colour, 3)
        barbs = [_step(tip, before, _MARK_REACH, side) for side in (-_ARROW, _ARROW)]
        pen.polygon([tip, *barbs], colour)

    def _barrier(self, kind: str, at: Point, facing: Point, is_broken: bool) -> None:
        colour, thickness = (_WOOD, 7) if kind == "door" else (_STONE, 10)
        stumps = [(-_MARK_REACH, -_DASH), (_DASH, _MARK_REACH)]
        for piece in stumps if is_broken else [(-_MARK_REACH, _MARK_REACH)]:
            self.pen.line([_step(at, facing, 0, side) for side in piece], colour, thickness)
        if kind == "door" and not is_broken:
            self.pen.box(_around(_step(at, facing, 0, _DASH), 1.5, 1.5), 1.5, _NIGHT)

    def _edge_label(
        self, name: str, barrier: Barrier | None, at: Point, ends: Sequence[Point], is_detour: bool
    ) -> None:
        state, colour = "", _FAINT
        if barrier and barrier.broken:
            state, colour = "broken", _DANGER
        elif barrier and barrier.damage is not None:
            state = f"{barrier.damage}/{barrier.max_injuries} damage"
            colour = _DANGER if barrier.damage else _FAINT
        across, down = (abs(ends[1][axis] - ends[0][axis]) for axis in range(2))
        (x, y), away = at, _MARK_REACH + _PADDING
        if down > across * _LEVEL_SLOPE:
            rise = _LINE / 2 * bool(state)
            left = x + away + _PADDING * across / down
            self._tag((left, y - rise), name, _FAINT, _ZONE_WIDTH / 2, "lm")
            self._tag((left, y + rise), state, colour, _ZONE_WIDTH / 2, "lm")
        elif is_detour:  # it skirts a box, which would cover a label above or below
            self._tag((x - away, y), name, _FAINT, _GAP_ACROSS, "rm")
            self._tag((x + away, y), state, colour, _GAP_ACROSS, "lm")
        else:
            self._tag((x, y - away), name, _FAINT, _GAP_ACROSS - _PADDING / 2, "mm")
            self._tag((x, y + away), state, colour, _GAP_ACROSS - _PADDING / 2, "mm")

    def _tag(self, at: Point, text: str, colour: str, room: float, anchor: str) -> None:
        """Text on a patch that hides the lines beneath it."""
        if text:
            half = min(self.pen.measure(text, _SMALL), room) / 2
            centre = at[0] + {"lm": half, "mm": 0, "rm": -half}[anchor], at[1]
            self.pen.box(_around(centre, half + 1, _SMALL / 2 + 1), 0, _NIGHT)
            self.pen.text(at, text, colour, _SMALL, room, anchor)

    def zone(self, zone: Zone, box: _Box) -> None:
        pen, colour, is_mine = self.pen, _TERRAINS[zone.terrain], zone.name == self.view.me.zone
        rim = _GOLD if is_mine else _PATH if zone.seen else _dimmed(_PATH)
        pen.box(box, _PADDING, colour if zone.seen else _dimmed(colour), rim, 1 + is_mine)
        left, right, room = box[0] + _PADDING, box[2] - _PADDING, _ZONE_WIDTH - 2 * _PADDING
        y = box[1] + _ZONE_TITLE / 2
        traits = [zone.terrain] * (zone.terrain != "floor")
        traits += [f"light {zone.light:+}"] * bool(zone.light)
        name = self.aliases.get(zone.name, zone.name)
        if pen.measure(name, _MEDIUM) + pen.measure(", ".join(traits), _SMALL) > room - _PADDING:
            traits = traits[zone.terrain != "floor" :]  # the colour tells it too
        taken = pen.text((right, y), ", ".join(traits), _FAINT, _SMALL, anchor="rm")
        ink = _INK if zone.seen else _FAINT
        pen.text((left, y), name, ink, _MEDIUM, room - taken - _PADDING / 2)
        y, hazards = box[3] - _ZONE_GROUND / 2 - 1, ", ".join(zone.hazards)
        items = _tally(item.kind for item in zone.items)
        share = max(room / 2, room - pen.measure(items, _SMALL) - _PADDING)
        taken = pen.text((left, y), hazards and f"! {hazards}", _DANGER, _SMALL, share)
        pen.text((right, y), items, _ROPE, _SMALL, room - taken - _PADDING / 2, "rm")
        present = [c for c in self.view.characters.values() if c.zone == zone.name]
        self._occupants(present, (left, box[1] + _ZONE_TITLE, right, box[3] - _ZONE_GROUND))

    def _occupants(self, present: _Group, box: _Box) -> None:
        """In rows if they fit, or else as bare tokens, grouped more coarsely as need be."""
        left, top, right, bottom = box
        me, height = self.view.me, bottom - top
        present = sorted(
            present, key=lambda c: (c.name != me.name, not c.standing, c.side, c.trooper)
        )

        def by_state(c: Character) -> Hashable:
            return c.name == me.name, c.side, c.standing, c.seen or not c.standing

        def by_role(c: Character) -> Hashable:
            return by_state(c), c.role if c.trooper else c.name

        def with_fallen_together(c: Character) -> Hashable:
            return by_role(c) if c.standing else by_state(c)

        columns = int((right - left) // _TOKEN_PITCH)
        most_rows, most_tokens = height // _SHORT_ROW, columns * (height // _TALL_ROW)
        groups = _grouped(present, by_role)
        if len(groups) > most_rows:
            groups = _grouped(present, with_fallen_together)
        if len(groups) > most_tokens:
            groups = _grouped(present, by_state)
        if len(groups) <= most_rows:
            for row, group in enumerate(groups):
                pitch = min(_TALL_ROW, height / len(groups))
                self._row(group, (left, top + row * pitch, right, top + (row + 1) * pitch))
            return
        for index, group in enumerate(groups):
            row, column = divmod(index, columns)
            x, y = left + (column + 0.5) * _TOKEN_PITCH, top + row * _TALL_ROW + _SHORT_ROW / 2
            self._token(group, (x, y))
            if len(group) == 1 and (one := group[0]).standing:
                brief = f"{one.injuries}/{one.max_injuries}" * bool(one.injuries)
                brief += "!" * bool(one.conditions)
                self.pen.text((x, y + _TALL_ROW / 2), brief, _DANGER, _SMALL - 1, anchor="mm")

    def _row(self, group: _Group, box: _Box) -> None:
        pen, first, notes = self.pen, group[0], _notes(group)
        left, top, right, bottom = box
        y, is_tall = (top + bottom) / 2, bottom - top >= _TALL_ROW
        self._token(group, (left + _CROWD_HALF_WIDTH - 1, y))
        left += _TOKEN_PITCH + 1
        is_active = first.seen and first.standing
        ink, note_ink = (_INK, _DANGER) if is_active else (_FAINT, _FAINT)
        if notes and is_tall:
            pen.text((left, y + _NORMAL / 2 + 1), notes, note_ink, _SMALL, right - left)
            y -= _NORMAL / 2
        if len(group) == 1 and first.standing:
            right -= self._injuries(first, (right, y)) + _PADDING / 2
        role = first.role if all(member.role == first.role for member in group) else "others"
        ink = _GOLD if first.name == self.view.me.name else ink
        shares_line = bool(notes) and not is_tall
        room = (right - left) / (1 + shares_line)
        left += pen.text((left, y), role, ink, _NORMAL - shares_line, room) + _PADDING / 2
        if shares_line:
            pen.text((left, y), notes, note_ink, _SMALL, right - left)

    def _injuries(self, character: Character, end: Point) -> float:
        """Drawn leftwards from `end`. Returns the width taken."""
        most = character.max_injuries
        if most > _MOST_PIPS:
            return self.pen.text(end, f"{character.injuries}/{most}", _INK, _SMALL, anchor="rm")
        for pip in range(most):
            self._pip((end[0] - (most - pip - 0.5) * _PIP_PITCH, end[1]), pip < character.injuries)
        return most * _PIP_PITCH

    def _pip(self, centre: Point, is_injury: bool) -> None:
        fill, rim = (_DANGER, _DANGER) if is_injury else (None, _FAINT)
        self.pen.box(_around(centre, _PIP_RADIUS, _PIP_RADIUS), _PIP_RADIUS, fill, rim)

    def _token(self, group: _Group, centre: Point) -> None:
        first, is_crowd = group[0], len(group) > 1
        if first.name == self.view.me.name:
            halo = _TOKEN_RADIUS + 3
            self.pen.box(_around(centre, halo, halo), halo, _GOLD)
        half_width = _CROWD_HALF_WIDTH if is_crowd else _TOKEN_RADIUS
        self._disc(centre, half_width, first.side, first.seen, first.standing)
        label = f"x{len(group)}" if is_crowd else first.name.rpartition("_")[2]
        ink = "white" if first.seen and first.standing else _PALE_SIDES[first.side]
        self.pen.text(centre, label, ink, _SMALL + 1, anchor="mm")

    def _disc(self, at: Point, half_width: float, side: str, seen: bool, standing: bool) -> None:
        left, top, right, bottom = box = _around(at, half_width, _TOKEN_RADIUS)
        if not standing:
            self.pen.box(box, 0, _FALLEN)
            self.pen.line([(left, top), (right, bottom)], _SIDES[side], 1.5)
            self.pen.line([(left, bottom), (right, top)], _SIDES[side], 1.5)
            self.pen.box(_around(at, half_width - _DASH / 2, _DASH), 0, _FALLEN)
        elif seen:
            self.pen.box(box, _TOKEN_RADIUS, _SIDES[side], _PALE_SIDES[side])
        else:
            self.pen.box(box, _TOKEN_RADIUS, _NIGHT, _SIDES[side], 1.5)
