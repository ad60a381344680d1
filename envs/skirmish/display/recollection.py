"""What a side remembers. Its characters' own memories are lost to it when they fall."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from salle.envs.display.presenter import EVERYTHING, Outlook
from salle.envs.events import Event, is_known
from salle.envs.position import Position
from salle.envs.records import Array
from salle.envs.skirmish.terms import FIRST_BARRIER, Fate, Happening

TRAVELS = frozenset(
    Happening[name] for name in ("MOVE", "TOWED", "THROWN", "FALL", "GLIDE", "SINK", "ARRIVE")
)
_PLAIN_TO_SEE = ("injuries", "fate", "side")


class Recollection(NamedTuple):
    """As each was when the side last knew of it."""

    characters: Any  # rows of `Acquaintance`
    damage: Array  # by barrier
    broken: Array


def members_of(position: Position, viewer: int) -> list[int]:
    sides = position.side_of_seat
    return [seat for seat, side in enumerate(sides) if viewer in (side, EVERYTHING)]


def lookouts_of(position: Position, viewer: int) -> list[int]:
    """The fallen report nothing, unless nobody else is left."""
    members, fates = members_of(position, viewer), position.state["characters"]["status"]["fate"]
    standing = [seat for seat in members if fates[seat] == Fate.STANDING]
    return members if viewer == EVERYTHING else standing or members


def sight_of(position: Position, seat: int) -> int:
    """The characters that one of them sees, as bits."""
    state = position.state
    characters = state["characters"]
    in_sight = int(state["in_sight"][characters["status"]["zone"][seat]])
    return in_sight & ~int(characters["memory"]["overlooks"][seat]) | 1 << seat


def in_view(position: Position, lookouts: Sequence[int]) -> list[int]:
    seen = 0
    for seat in lookouts:
        seen |= sight_of(position, seat)
    return [seat for seat in range(len(position.game.seats)) if seen >> seat & 1]


def recall(before: Outlook, events: Sequence[Event], after: Position) -> Recollection:
    """A lookout reports on the whole of a round that it began on its feet, as in the story."""
    lookouts = lookouts_of(before.position, before.viewer)
    earlier: Recollection = before.recollection or _at_first(before)
    known = Recollection(*(part.copy() for part in earlier))
    _note_memories(known.characters, before.position, after, lookouts)
    turn = int(before.position.state["board"]["turn"])
    for event in (each for each in events if is_known(each, lookouts)):
        turn = event.amount if event.kind == Happening.TURN else turn
        _note_event(known, event, turn)
    _note_what_is_seen(known, after, [*lookouts, *lookouts_of(after, before.viewer)])
    return known


def _at_first(outlook: Outlook) -> Recollection:
    game, state = outlook.position.game, outlook.position.state
    memory = state["characters"]["memory"][game.side_of_seat.index(outlook.viewer)]
    barriers = np.arange(len(state["damage"]))
    broken = (int(memory["broken"]) >> barriers & 1).astype(bool)
    return Recollection(np.array(memory["of"][: len(game.seats)]), np.zeros_like(barriers), broken)


def _note_memories(known: Any, before: Position, after: Position, lookouts: list[int]) -> None:
    """Glimpses in the course of the round, and word that came with an alarm."""
    then, now = (each.state["characters"]["memory"]["of"] for each in (before, after))
    for seat in lookouts:
        old, new = then[seat, : len(known)], now[seat, : len(known)]
        is_fresher = new["seen_on"] > known["seen_on"]
        for name in ("zone", "seen_on"):
            known[name][is_fresher] = new[name][is_fresher]
        for name in _PLAIN_TO_SEE:
            has_changed = new[name] != old[name]
            known[name][has_changed] = new[name][has_changed]


def _note_event(known: Recollection, event: Event, turn: int) -> None:
    rows = known.characters
    if event.kind in TRAVELS:
        rows["zone"][event.seat] = event.subject
        rows["seen_on"][event.seat] = max(turn, rows["seen_on"][event.seat])
    elif event.kind in (Happening.INJURY, Happening.SOCIAL_INJURY, Happening.HEAL):
        rows["injuries"][event.seat] = event.detail
    elif event.kind == Happening.DEFEAT:
        rows["fate"][event.seat] = event.detail
    elif event.kind == Happening.SMASH:
        known.damage[event.subject - FIRST_BARRIER] = event.amount
        known.broken[event.subject - FIRST_BARRIER] |= event.amount == event.detail
    elif event.kind == Happening.DOOR:
        known.broken[event.subject - FIRST_BARRIER] = event.amount


def _note_what_is_seen(known: Recollection, position: Position, lookouts: list[int]) -> None:
    state, seen = position.state, in_view(position, lookouts)
    statuses = state["characters"]["status"]
    for name in ("zone", *_PLAIN_TO_SEE):
        known.characters[name][seen] = statuses[name][seen]
    known.characters["seen_on"][seen] = state["board"]["turn"]
    zones = np.bitwise_or.reduce(state["zones_in_sight"][statuses["zone"][lookouts]])
    barriers = np.flatnonzero(position.game.rules[0]["barriers"]["ends"] & zones)
    known.damage[barriers] = state["damage"][barriers]
    known.broken[barriers] = int(state["board"]["broken"]) >> barriers & 1
