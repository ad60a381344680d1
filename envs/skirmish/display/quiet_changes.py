"""What changed in a round with no event of its own, in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from salle.envs.display.presenter import EVERYTHING, Outlook, StoryLine
from salle.envs.events import Event
from salle.envs.position import Position
from salle.envs.skirmish.display.awareness import Awareness, Watch, named
from salle.envs.skirmish.display.recollection import in_view, lookouts_of, members_of
from salle.envs.skirmish.terms import NONE, Fate, Happening

_OF_ALERTNESS = (Happening.ALERT, Happening.LAPSE, Happening.CALMED)
_OF_ENERGY = (Happening.REST, Happening.HOLD_BREATH, Happening.ENERGY)


def quiet_changes(
    before: Outlook, told: Sequence[Event], after: Position, names: Sequence[str]
) -> list[StoryLine]:
    """Of those whom the viewer saw both before and after."""
    ends, viewer = (before.position, after), before.viewer
    then, now = (each.state["characters"]["status"] for each in ends)
    seen = [set(in_view(each, lookouts_of(each, viewer))) for each in ends]
    lines = [*_fading(before, told, after, names), *_stealth(before, told, after, names)]
    for seat in range(len(names)) if viewer == EVERYTHING else sorted(seen[0] & seen[1]):
        old, new = then[seat], now[seat]
        if old["fate"] == new["fate"] == Fate.STANDING and old.tobytes() != new.tobytes():
            kinds = {event.kind for event in told if event.seat == seat}
            lines += [StoryLine("quiet", f"{names[seat]} {t}.") for t in _changes(old, new, kinds)]
    return lines


def _changes(old: Any, new: Any, told: set[int]) -> Iterator[str]:
    if old["unready"] and not new["unready"]:
        yield "is over its surprise, and no longer Unready"
    if old["calmed_by"] != NONE and new["calmed_by"] == NONE:
        yield "is no longer calmed"
    if old["alert"] != new["alert"] and told.isdisjoint(_OF_ALERTNESS):
        yield "is Alert again" if new["alert"] else "is no longer Alert"
    if old["energy"] != new["energy"] and told.isdisjoint(_OF_ENERGY):
        yield f"has {new['energy']} Energy left"
    if new["run_spent"] and not old["run_spent"]:
        yield "has run with no Energy, and must rest before it runs again"
    if _lacks_air(old) and not _lacks_air(new):
        yield "can breathe again"
    if new["clinging"] and not old["clinging"]:
        yield "clings to the wall"


def _lacks_air(status: Any) -> bool:
    return bool(status["holding_breath"] or status["drowning_turns"])


def _fading(
    before: Outlook, told: Sequence[Event], after: Position, names: Sequence[str]
) -> Iterator[StoryLine]:
    """A social defeat takes away the injuries that led to it."""
    wounds = {
        e.seat: e for e in told if e.kind == Happening.SOCIAL_INJURY and e.detail == e.subject
    }
    witnesses = [*lookouts_of(before.position, before.viewer), *members_of(after, before.viewer)]
    for seat in sorted(wounds.keys() & in_view(after, witnesses)) if wounds else ():
        left = int(after.state["characters"]["status"]["injuries"][seat])
        if left < wounds[seat].detail:
            yield StoryLine("quiet", f"{names[seat]} loses its social injuries, leaving {left}.")


def _stealth(
    before: Outlook, told: Sequence[Event], after: Position, names: Sequence[str]
) -> Iterator[StoryLine]:
    if not (now := Awareness(after, before.viewer).sneaks):
        return
    then = Awareness(before.position, before.viewer).sneaks
    for seat, watch in now.items():
        old = then.get(seat, Watch([], []))
        spotters = {e.seat for e in told if e.kind == Happening.SPOTTED and e.subject == seat}
        if seers := [foe for foe in watch.seen_by if foe not in (*old.seen_by, *spotters)]:
            yield StoryLine("plain", f"{names[seat]} is seen by {named(seers, names)}.")
        if dupes := [foe for foe in watch.hidden_from if foe not in old.hidden_from]:
            yield StoryLine("quiet", f"{names[seat]} is hidden from {named(dupes, names)}.")
