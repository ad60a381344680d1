"""A scenario's map: its zones and edges checked, and written into the rules record."""

from typing import Any, NamedTuple

import numpy as np

from salle.envs.files.text import plain
from salle.envs.records import Array
from salle.envs.skirmish.config.keywords import Vocabulary, includes
from salle.envs.skirmish.config.loading import LIBRARY, Key, Source
from salle.envs.skirmish.config.schema import NOTHING, Edge
from salle.envs.skirmish.terms import FAR, MAX_BARRIERS, MAX_ZONES, NONE, Terrain, Way

_BARRIERS = ("door", "wall")
_ONLY_FOR = {
    "defence": _BARRIERS,
    "max_injuries": _BARRIERS,
    "keywords": _BARRIERS,
    "locked": ("door",),
    "key": ("door",),
    "starts": ("door",),
    "height": ("climb", "drop"),
    "difficulty": ("climb", "gap", "open"),
}
# Roughly the turns that each way costs an ordinary walker, or how unlikely it is to be of use.
_COSTS = {Way.LEVEL: 1, Way.CLIMB: 2, Way.LEAP_DOWN: 2, Way.LEAP_UP: 6, Way.SHEER: 8}
_COST_OF_AIR = 3
_MOST_MUFFLING = 10  # by barriers
_UNHEARD = 1000


class Link(NamedTuple):
    """An edge. For a climb, a drop or what lies below a zone, `first` is the upper end."""

    name: str | None
    kind: str  # an edge's kind, or "below"
    first: int
    second: int


class Map:
    def __init__(self, source: Source):
        self._source, self._settings = source, source.settings
        self.zones = list(self._settings.zones)
        if not self.zones:
            problem = 'a scenario needs at least one. "salle rules skirmish" prints an example.'
            raise source.error(("zones",), problem)
        source.check_limit(("zones", self.zones[-1]), "zones", len(self.zones), MAX_ZONES)
        self.terrain = [Terrain[zone.terrain.upper()] for zone in self._settings.zones.values()]
        self.below = [self._find_below(name) for name in self.zones]
        self._refuse_endless_falls()
        self.links = self._link()
        self.barriers = [str(link.name) for link in self.links if link.kind in _BARRIERS]
        source.check_limit(("edges",), "doors and walls", len(self.barriers), MAX_BARRIERS)
        self._objects = {n: o for n, o in self._settings.objects.items() if o.zone != NOTHING}
        for name in self._objects:
            if plain(name) in map(plain, self.barriers):
                raise source.error(("objects", name), "a door or a wall has this name.")
        self.barriers += self._objects
        what = "doors, walls and objects"
        source.check_limit(("objects",), what, len(self.barriers), MAX_BARRIERS)
        self._warn_of_islands()

    def _warn_of_islands(self) -> None:
        islands = [{zone} for zone in range(len(self.zones))]
        for link in self.links:
            joined = [each for each in islands if each & {link.first, link.second}]
            islands = [each for each in islands if each not in joined] + [set().union(*joined)]
        if len(islands) == 1:
            return
        mainland = None
        for island in sorted(islands, key=min):
            name = self.zones[min(island)]
            if len(island) == 1:
                self._source.warn(("zones", name), "no exit or edge leads to it.")
            elif mainland is None:
                mainland = name
            else:
                hint = f'A whole new map needs extends = "{LIBRARY}".'
                self._source.warn(("zones", name), f"no way joins it to '{mainland}'. {hint}")

    def index(self, key: Key, name: str) -> int:
        return self.zones.index(self._source.find(key, "zone", name, self.zones))

    def _find_below(self, name: str) -> int:
        zone, key = self._settings.zones[name], ("zones", name, "below")
        if zone.below == NOTHING:
            if zone.terrain == "air":
                raise self._source.error(key, "missing. An air zone needs a zone to fall into.")
            return NONE
        if zone.terrain == "floor":
            problem = 'nothing falls through a floor. Use an edge with kind = "drop".'
            raise self._source.error(key, problem)
        below = self.index(key, zone.below)
        if zone.terrain != "air" and self.terrain[below] != Terrain.UNDERWATER:
            raise self._source.error(key, 'what is below water needs terrain = "underwater".')
        return below

    def _refuse_endless_falls(self) -> None:
        for start, name in enumerate(self.zones):
            zone = start
            for _ in self.zones:
                zone = NONE if zone == NONE else self.below[zone]
            if zone != NONE:
                raise self._source.error(("zones", name, "below"), "leads round in a circle.")

    def _link(self) -> list[Link]:
        """A named edge takes the place of an exit between the same zones."""
        links: dict[frozenset[int], Link] = {}
        for name, zone in self._settings.zones.items():
            for other in zone.exits:
                self._add(links, ("zones", name, "exits"), None, "open", name, other)
        for index, below in enumerate(self.below):
            if below != NONE:
                links[frozenset((index, below))] = Link(None, "below", index, below)
        for name, edge in self._settings.edges.items():
            self._add(links, ("edges", name, "between"), name, edge.kind, *edge.between)
            self._check_keys(name, edge)
        return [link for link in links.values() if link.kind != NOTHING]

    def _add(
        self, links: dict[frozenset[int], Link], key: Key, name: str | None, kind: str, *ends: str
    ) -> None:
        first, second = (self.index(key, end) for end in ends)
        if first == second:
            raise self._source.error(key, f"'{ends[0]}' cannot lead to itself.")
        earlier = links.get(frozenset((first, second)))
        if earlier and earlier.name:
            raise self._source.error(key, f"the edge '{earlier.name}' already joins these zones.")
        if earlier and earlier.kind == "below" and (kind != "climb" or earlier.first != first):
            problem = "one is below the other, so they can only have a climb, upper zone first."
            raise self._source.error(key, problem)
        links[frozenset((first, second))] = Link(name, kind, first, second)

    def _check_keys(self, name: str, edge: Edge) -> None:
        for key, kinds in _ONLY_FOR.items():
            if getattr(edge, key) is not None and edge.kind not in (*kinds, NOTHING):
                problem = f"has no effect, since the edge's kind is not {' or '.join(kinds)}."
                self._source.warn(("edges", name, key), problem)
        is_dry = all(
            self.terrain[self.index(("edges",), end)] in (Terrain.FLOOR, Terrain.AIR)
            for end in edge.between
        )
        if edge.kind == "open" and edge.difficulty and is_dry:
            problem = 'is for a swim check, and neither end is water. Give kind = "climb" or "gap"?'
            raise self._source.error(("edges", name, "difficulty"), problem)

    def write(self, rules: Any, vocabulary: Vocabulary) -> None:
        rules["count"]["zones"], rules["count"]["barriers"] = len(self.zones), len(self.barriers)
        zones, rulings = rules["zones"][: len(self.zones)], self._settings.rulings
        zones["terrain"], zones["below"] = self.terrain, self.below
        rules["zones"]["passages"]["barrier"] = NONE
        for record, zone in zip(zones, self._settings.zones.values(), strict=True):
            is_wet = zone.terrain in ("water", "underwater")
            surface = [*zone.surface, "Soft"] if is_wet else zone.surface
            record["surface"], record["light"] = vocabulary.bits(surface), zone.light
            record["armour_off_limits"] = zone.armour_off_limits
            record["airless"] = zone.airless or zone.terrain == "underwater"
            hard, soft = includes(surface, "Hard"), includes(surface, "Soft")
            record["landing_bonus"] = hard * rulings.hard_landing + soft * rulings.soft_landing
        for link in self.links:
            self._write_link(rules, vocabulary, link)
        self._write_objects(rules, vocabulary)
        self._write_distances(rules)
        self._write_muffling(rules)

    def write_keys(self, rules: Any, in_play: list[str], banned: set[str]) -> None:
        """`in_play` are the kinds of item, from kind 1 on."""
        for link in self.links:
            given = self._settings.edges[str(link.name)].key if link.kind == "door" else None
            if given not in (None, NOTHING):
                key = ("edges", str(link.name), "key")
                name = self._source.find(key, "item", str(given), self._settings.items)
                if name in in_play:
                    door = rules["barriers"][self.barriers.index(str(link.name))]
                    door["key"] = 1 + in_play.index(name)
                elif name not in banned:
                    self._source.warn(key, f"no character or zone has a '{name}'.")

    def _write_objects(self, rules: Any, vocabulary: Vocabulary) -> None:
        for name, thing in self._objects.items():
            index = self.barriers.index(name)
            ends = 1 << self.index(("objects", name, "zone"), thing.zone)
            keywords = vocabulary.bits(thing.keywords)
            numbers = thing.defence, thing.max_injuries, thing.bell
            rules["barriers"][index] = keywords, ends, *numbers, False, 0
            rules["bells"] |= bool(thing.bell) << index

    def _write_muffling(self, rules: Any) -> None:
        """A noise takes its easiest way, on which each zone after the first counts as range."""
        size = len(self.zones)
        costs = np.full((size, size), _UNHEARD)
        for link in self.links:
            sound = self._settings.edges[link.name].sound if link.name else 0
            costs[link.first, link.second] = costs[link.second, link.first] = 1 + sound
        hops = rules["zones"]["hops"][:size, :size].astype(int)
        muffling = np.maximum(0, np.minimum(_shortest(costs, _UNHEARD), hops + _MOST_MUFFLING) - 1)
        rules["zones"]["muffling"][:size, :size] = np.where(hops == MAX_ZONES, NONE, muffling)

    def _write_link(self, rules: Any, vocabulary: Vocabulary, link: Link) -> None:
        edge = self._settings.edges[link.name] if link.name else Edge(between=["a", "b"])
        down = up = Way.LEVEL
        barrier, difficulty, height = NONE, 0, 1 if edge.height is None else edge.height
        if link.kind in ("climb", "gap"):
            down = up = Way.CLIMB if link.kind == "climb" else Way.LEVEL
            usual = self._settings.rulings.climb_difficulty
            difficulty = usual if edge.difficulty is None else edge.difficulty
            height *= link.kind == "climb"
        elif link.kind == "drop":
            down, up = Way.LEAP_DOWN, Way.SHEER
        elif link.kind == "below" and self.terrain[link.first] == Terrain.AIR:
            down, up = Way.LEAP_DOWN, Way.LEAP_UP
        else:
            difficulty, height = (link.kind == "open" and edge.difficulty) or 0, 0
        if link.kind in _BARRIERS:
            barrier = self.barriers.index(str(link.name))
            given = getattr(self._settings, link.kind).model_dump() | edge.model_dump(
                exclude_none=True
            )
            ends, keywords = 1 << link.first | 1 << link.second, vocabulary.bits(given["keywords"])
            is_door, numbers = link.kind == "door", (given["defence"], given["max_injuries"], 0)
            unlocked, is_open = is_door and not given["locked"], is_door and edge.starts == "open"
            rules["barriers"][barrier] = keywords, ends, *numbers, unlocked, 0
            has_key = is_door and edge.key not in (None, NOTHING)
            rules["doors"] |= (unlocked or is_open or has_key) << barrier
            rules["open_doors"] |= is_open << barrier
        blocks_sight = barrier != NONE if edge.blocks_sight is None else edge.blocks_sight
        ends_and_ways = (link.first, link.second, down, height), (link.second, link.first, up, 0)
        for origin, zone, way, fall in ends_and_ways:
            rules["zones"][origin]["neighbours"] |= 1 << zone
            rules["zones"][origin]["passages"][zone] = (
                way,
                barrier,
                difficulty,
                fall,
                blocks_sight,
                link.kind == "gap",
            )

    def _write_distances(self, rules: Any) -> None:
        size = len(self.zones)
        passages = rules["zones"]["passages"][:size, :size]
        costs = np.full((size, size), FAR)
        for way, cost in _COSTS.items():
            costs[passages["way"] == way] = cost
        barriers = rules["barriers"]
        is_open = rules["open_doors"] >> np.arange(MAX_BARRIERS) & 1 | barriers["unlocked"]
        blows = barriers["max_injuries"] * (1 - is_open)
        costs += (passages["barrier"] != NONE) * blows[passages["barrier"]]
        costs += (
            (np.array(self.terrain) == Terrain.AIR)[:, None]
            * (passages["way"] == Way.LEVEL)
            * _COST_OF_AIR
        )
        rules["zones"]["steps"][:size, :size] = _shortest(costs, FAR)
        hops = np.where(passages["way"] == Way.CLOSED, MAX_ZONES, 1)
        rules["zones"]["hops"][:size, :size] = _shortest(hops, MAX_ZONES)


def _shortest(costs: Array, most: int) -> Array:
    np.fill_diagonal(costs, 0)
    for middle in range(len(costs)):
        costs = np.minimum(costs, costs[:, middle, None] + costs[middle])
    return np.minimum(costs, most)
