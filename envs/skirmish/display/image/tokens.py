"""The characters in a picture: their tokens, and what is written beside them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from math import cos, sin, tau

from salle.envs.display.canvas import (
    COLOURS,
    DANGER,
    FAINT,
    GOLD,
    INK,
    NIGHT,
    NORMAL,
    PADDING,
    PALE_COLOURS,
    SMALL,
    Box,
    Canvas,
    around,
    dimmed,
    tally,
)
from salle.envs.skirmish.display.image import symbols
from salle.envs.skirmish.display.image.map_layout import Point
from salle.envs.skirmish.display.named_view import Character
from salle.envs.skirmish.terms import SIDES

_Group = Sequence[Character]  # those who share a token

TALL_ROW, _SHORT_ROW = 32, 22  # with and without a line for conditions
TOKEN_RADIUS = 9.5
# How a token can look, in the words of the legend. One with none of these is in sight.
LOOKS = ("remembered", "defeated", "swayed", "turned", "sneaking", "off guard", "cannot see you")

_TOKEN_PITCH, _CROWD_HALF_WIDTH = 30, 14
_SMALLEST_CROWD, _MOST_PIPS, _PIP_RADIUS, _PIP_PITCH = 3, 6, 3.5, 10
_CROSS_GAP, _DOTS = 5, 12
_FALLEN = "#30333a"
_URGENT = ("coming", "knocked", "grabb", "drowning", "breath", "lost", "unready")  # listed first


def _looks(character: Character) -> set[str]:
    if character.fate == "expected":
        return {"remembered"}
    if not character.standing:
        return {"swayed" if character.fate == "swayed" else "defeated"}
    looks = {condition for condition in character.conditions if condition in LOOKS}
    looks |= {"remembered"} if not character.seen else set()
    return looks | ({"turned"} if not character.name.startswith(character.side) else set())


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
        return tally(", ".join(member.conditions) or member.fate for member in group)
    if not first.seen:
        turn = max(member.last_seen for member in group)
        return f"seen on turn {turn}" if turn else "not yet seen"
    counts = Counter(name.removesuffix(" towards you") for one in group for name in one.conditions)
    for member in group:
        hidden = tally(item.kind for item in member.items if "concealed" in item.notes)
        counts[f"hiding {hidden}"] += bool(hidden)
    # What the token shows comes last, where the line may be cut short.
    ranked = sorted(+counts, key=lambda n: (not any(word in n for word in _URGENT), n in LOOKS))
    if len(group) == 1:
        return ", ".join(ranked)
    counts["injured"] = sum(member.injuries > 0 for member in group)
    return ", ".join(f"{counts[name]} {name}" for name in ("injured", *ranked) if counts[name])


class Tokens:
    def __init__(self, canvas: Canvas, me: Character):
        self.canvas, self.me = canvas, me

    def occupants(self, present: _Group, box: Box) -> None:
        """In rows if they fit, or else as bare tokens, grouped more coarsely as need be."""
        left, top, right, bottom = box
        me, height = self.me, bottom - top
        present = sorted(
            present, key=lambda c: (c.name != me.name, not c.standing, c.side, c.trooper)
        )

        def by_state(c: Character) -> Hashable:
            return c.name == me.name, c.side, frozenset(_looks(c) - set(c.conditions))

        def by_role(c: Character) -> Hashable:
            return by_state(c), frozenset(_looks(c)), c.role if c.trooper else c.name

        def with_fallen_together(c: Character) -> Hashable:
            return by_role(c) if c.standing else by_state(c)

        columns = int((right - left) // _TOKEN_PITCH)
        most_rows, most_tokens = height // _SHORT_ROW, columns * (height // TALL_ROW)
        groups = _grouped(present, by_role)
        if len(groups) > most_rows:
            groups = _grouped(present, with_fallen_together)
        if len(groups) > most_tokens:
            groups = _grouped(present, by_state)
        if len(groups) <= most_rows:
            for row, group in enumerate(groups):
                pitch = min(TALL_ROW, height / len(groups))
                self._row(group, (left, top + row * pitch, right, top + (row + 1) * pitch))
            return
        for index, group in enumerate(groups):
            row, column = divmod(index, columns)
            x, y = left + (column + 0.5) * _TOKEN_PITCH, top + row * TALL_ROW + _SHORT_ROW / 2
            self._token(group, (x, y))
            if len(group) == 1 and (one := group[0]).standing:
                brief = f"{one.injuries}/{one.max_injuries}" * bool(one.injuries)
                brief += "!" * bool(one.conditions)
                self.canvas.text((x, y + TALL_ROW / 2), brief, DANGER, SMALL - 1, anchor="mm")

    def _row(self, group: _Group, box: Box) -> None:
        canvas, first, notes = self.canvas, group[0], _notes(group)
        left, top, right, bottom = box
        y, is_tall = (top + bottom) / 2, bottom - top >= TALL_ROW
        self._token(group, (left + _CROWD_HALF_WIDTH - 1, y))
        left += _TOKEN_PITCH + 1 + symbols.REACH / 2 * (len(group) > 1)
        is_active = first.seen and first.standing
        ink, note_ink = (INK, DANGER) if is_active else (FAINT, FAINT)
        if notes and is_tall:
            canvas.text((left, y + NORMAL / 2 + 1), notes, note_ink, SMALL, right - left)
            y -= NORMAL / 2
        if len(group) == 1 and first.standing:
            right -= self._injuries(first, (right, y)) + PADDING / 2
        role = first.role if all(member.role == first.role for member in group) else "others"
        ink = GOLD if first.name == self.me.name else ink
        shares_line = bool(notes) and not is_tall
        room = (right - left) / (1 + shares_line)
        left += canvas.text((left, y), role, ink, NORMAL - shares_line, room) + PADDING / 2
        if shares_line:
            canvas.text((left, y), notes, note_ink, SMALL, right - left)

    def _injuries(self, character: Character, end: Point) -> float:
        """Drawn leftwards from `end`. Returns the width taken."""
        most = character.max_injuries
        if most > _MOST_PIPS:
            return self.canvas.text(end, f"{character.injuries}/{most}", INK, SMALL, anchor="rm")
        for pip in range(most):
            self.pip((end[0] - (most - pip - 0.5) * _PIP_PITCH, end[1]), pip < character.injuries)
        return most * _PIP_PITCH

    def pip(self, centre: Point, is_injury: bool) -> None:
        fill, rim = (DANGER, DANGER) if is_injury else (None, FAINT)
        self.canvas.box(around(centre, _PIP_RADIUS, _PIP_RADIUS), _PIP_RADIUS, fill, rim)

    def _token(self, group: _Group, centre: Point) -> None:
        first, is_crowd = group[0], len(group) > 1
        if first.name == self.me.name:
            halo = TOKEN_RADIUS + 3
            self.canvas.box(around(centre, halo, halo), halo, GOLD)
        looks = set.intersection(*map(_looks, group))
        self.disc(centre, first.side, looks, _CROWD_HALF_WIDTH if is_crowd else TOKEN_RADIUS)
        label = f"x{len(group)}" if is_crowd else first.name.rpartition("_")[2]
        ink = "white" if first.seen and first.standing else PALE_COLOURS[first.side]
        self.canvas.text(centre, label, NIGHT if "swayed" in looks else ink, SMALL + 1, anchor="mm")

    def disc(self, at: Point, side: str, looks: set[str], half_width: float = TOKEN_RADIUS) -> None:
        canvas, colour, pale = self.canvas, COLOURS[side], PALE_COLOURS[side]
        left, top, right, bottom = box = around(at, half_width, TOKEN_RADIUS)
        if "defeated" in looks:
            canvas.box(box, 0, _FALLEN)
            canvas.line([(left, top), (right, bottom)], colour, 1.5)
            canvas.line([(left, bottom), (right, top)], colour, 1.5)
            canvas.box(around(at, half_width - _CROSS_GAP / 2, _CROSS_GAP), 0, _FALLEN)
        elif "swayed" in looks:
            canvas.box(box, 0, INK, colour, 2)
        elif "remembered" in looks:
            canvas.box(box, TOKEN_RADIUS, NIGHT, colour, 1.5)
        elif "sneaking" in looks:
            canvas.box(box, TOKEN_RADIUS, dimmed(colour))
            for dot in range(_DOTS):
                x, y = cos(tau * dot / _DOTS), sin(tau * dot / _DOTS)
                centre = at[0] + x * (half_width - 1), at[1] + y * (TOKEN_RADIUS - 1)
                canvas.box(around(centre, 1, 1), 1, pale)
        else:
            canvas.box(box, TOKEN_RADIUS, colour, pale)
        if "turned" in looks:
            former = COLOURS[SIDES[1 - SIDES.index(side)]]
            canvas.box(around((left + 1, top + 2), 4.5, 4.5), 4.5, former, INK)
        if "off guard" in looks:
            symbols.doze(canvas, (right, top + 2))
        if "cannot see you" in looks:
            symbols.shut_eye(canvas, (right, bottom - 2))
