"""Who is hidden from whom, and who is caught off guard, as far as a viewer knows."""

from collections.abc import Sequence
from typing import NamedTuple

from salle.envs.display.presenter import EVERYTHING, listed
from salle.envs.position import Position
from salle.envs.skirmish.display.recollection import lookouts_of, sight_of
from salle.envs.skirmish.terms import Fate

_MOST_NAMED = 3


class Watch(NamedTuple):
    """The foes who could see a sneak where it is."""

    hidden_from: list[int]
    seen_by: list[int]


class Awareness:
    """A side knows how two characters stand towards each other if one is its own, and sees both."""

    def __init__(self, position: Position, viewer: int):
        state, count = position.state, len(position.game.seats)
        self._statuses = state["characters"]["status"][:count]
        self._memories, self._in_sight = state["characters"]["memory"], state["in_sight"]
        self._sides, self._is_all_known = position.side_of_seat, viewer == EVERYTHING
        self._standing = (self._statuses["fate"] == Fate.STANDING).nonzero()[0].tolist()
        self._sight = {seat: sight_of(position, seat) for seat in lookouts_of(position, viewer)}

    @property
    def sneaks(self) -> dict[int, Watch]:
        """Those that the viewer can see."""
        sneaking = (seat for seat in self._standing if self._statuses["sneaking"][seat])
        return {
            seat: self._watch_on(seat)
            for seat in sneaking
            if any(seen >> seat & 1 for seen in self._sight.values())
        }

    def conditions(self, names: Sequence[str]) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for seat, watch in self.sneaks.items():
            found[seat] = [f"spotted by {named(watch.seen_by, names)}"] * bool(watch.seen_by)
            if watch.hidden_from or not watch.seen_by:
                found[seat].append(f"hidden from {named(watch.hidden_from, names) or 'view'}")
        for seat in self._standing:
            if not self._statuses["unready"][seat] and (foes := self._surprisers_of(seat)):
                found.setdefault(seat, []).append(f"unready towards {named(foes, names)}")
        return found

    def _foes_of(self, seat: int, among: int) -> list[int]:
        foes = (each for each in self._standing if self._sides[each] != self._sides[seat])
        return [each for each in foes if among >> each & 1]

    def _watch_on(self, sneak: int) -> Watch:
        watch = Watch([], [])
        for foe in self._foes_of(sneak, int(self._in_sight[self._statuses["zone"][sneak]])):
            if foe in self._sight or self._knows(sneak, foe):
                overlooks = int(self._memories["overlooks"][foe]) >> sneak & 1
                (watch.hidden_from if overlooks else watch.seen_by).append(foe)
        return watch

    def _surprisers_of(self, seat: int) -> list[int]:
        """Leaving out those who are hidden from it, of whom that goes without saying."""
        unready = int(self._memories["unready_towards"][seat] & ~self._memories["overlooks"][seat])
        foes = self._foes_of(seat, unready) if unready else []
        return [foe for foe in foes if self._knows(seat, foe) or self._knows(foe, seat)]

    def _knows(self, seat: int, other: int) -> bool:
        return self._is_all_known or bool(self._sight.get(seat, 0) >> other & 1)


def named(seats: Sequence[int], names: Sequence[str]) -> str:
    if len(seats) > _MOST_NAMED:
        return f"{names[seats[0]]} and {len(seats) - 1} others"
    return listed([names[seat] for seat in seats])
