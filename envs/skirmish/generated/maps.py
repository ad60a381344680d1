"""A random map: a route from one end to the other, side zones, and short cuts."""

from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Any

from salle.envs.generation.draws import Draws
from salle.envs.skirmish.generated.places import EDGE_NOUNS, Place
from salle.envs.skirmish.generated.premises import Premise

Table = dict[str, Any]

# Anyone can cross these both ways, so every objective can be reached and no zone is a trap.
_ON_ROUTE = {"open": 16, "door": 2, "climb": 1}
_ON_QUIET_ROUTE = {"open": 12, "climb": 1}  # nobody breaks a door by stealth
_TO_SIDE_ZONES = {"open": 6, "door": 2, "climb": 2}
_SHORT_CUTS = {"open": 4, "door": 2, "wall": 2, "climb": 3, "drop": 3, "gap": 2}
_SURFACES = (["Stone", "Hard"], ["Wood", "Hard"], ["Soft"])
_LONGEST_ROUTE = 6


@dataclass
class Ground:
    route: list[str]  # from where the attackers start to the far end
    zones: dict[str, Table] = field(default_factory=dict)
    links: list[Table] = field(default_factory=list)  # as entries of [edges]

    @property
    def floors(self) -> list[str]:
        return [name for name, zone in self.zones.items() if "terrain" not in zone]

    def neighbours(self, zone: str) -> list[str]:
        """The floors that are one plain step away."""
        ends = [link["between"] for link in self.links if "kind" not in link]
        return [other for other in self.floors if [zone, other] in ends or [other, zone] in ends]

    def are_joined(self, first: str, second: str) -> bool:
        return any({first, second} == {*link["between"]} for link in self.links)

    @property
    def turns_to_cross(self) -> int:
        steps = [{*step} for step in pairwise(self.route)]
        on_route = [link for link in self.links if {*link["between"]} in steps]
        return sum(1 + link.get("max_injuries", "kind" in link) for link in on_route)

    def tables(self, draws: Draws) -> Table:
        """[zones] and [edges], with a plain edge written as an exit."""
        zones, edges = {name: dict(zone) for name, zone in self.zones.items()}, Table()
        for link in self.links:
            first, second = link["between"]
            if len(link) == 1:
                zones[first]["exits"] = [*zones[first].get("exits", ()), second]
                continue
            noun = draws.pick(EDGE_NOUNS[link.get("kind", "open")])
            names = f"{second} {noun}", f"{first} {noun}", f"{first} to {second} {noun}"
            edges[next(name for name in names if name not in edges)] = link
        return {"zones": zones, "edges": edges}


def draw_map(draws: Draws, place: Place, premise: Premise, hazards: list[str]) -> Ground:
    """For stealth and talk it is darker, and has more that blocks sight and sound."""
    size, is_quiet = premise.zones, premise.is_quiet
    has_water, has_air = size > 3 and draws.chance(30), size > 4 and draws.chance(18)
    has_depths = has_water and size > 5 and draws.chance(40)
    count = size - has_water - has_air - has_depths
    chosen = draws.several(place.floor_names, count)
    floors = [name for name in place.floor_names if name in chosen]
    shortest = min(count, 3 + premise.is_dash)
    length = draws.between(shortest, max(shortest, min(2 + count // 2, _LONGEST_ROUTE)))
    between = draws.several(floors[1:-1], length - 2)
    ground = Ground([floors[0], *(name for name in floors if name in between), floors[-1]])
    for name in floors:
        is_end = name in (floors[0], floors[-1])
        ground.zones[name] = _floor(draws, is_quiet, [] if is_end else hazards)

    def join(first: str, second: str, kinds: dict[str, int]) -> None:
        ground.links.append(_link(draws, first, second, draws.weighted(kinds), is_quiet))

    for first, second in pairwise(ground.route):
        join(first, second, _ON_QUIET_ROUTE if is_quiet else _ON_ROUTE)
    joined = list(ground.route)
    if premise.is_dash:  # the goal has one way in, and a slow one, or a runner is there at once
        ground.links[-1] = _obstacle(draws, *ground.route[-2:])
        joined.pop()
        floors.pop()
    for name in (name for name in floors if name not in ground.route):
        join(draws.pick(joined), name, _TO_SIDE_ZONES)
        joined.append(name)
    spare = [
        (first, second)
        for first, second in combinations(floors, 2)
        if not ground.are_joined(first, second)
        and floors.index(second) - floors.index(first) <= count // 2
    ]
    for first, second in draws.several(spare, draws.between(count // 5, 1 + count // 3)):
        join(first, second, _SHORT_CUTS)
    if has_water:
        _add_water(draws, ground, floors, place.water, has_depths)
    if has_air:
        below, *sides = draws.several(floors, 3)
        ground.zones[place.air] = {"terrain": "air", "below": below}
        ground.links += [{"between": [side, place.air]} for side in sides]
    return ground


def mirrored(half: Ground) -> Ground:
    """Two copies of a map, which share the far end of its route."""
    middle = half.route[-1]

    def named(zone: str, wing: str) -> str:
        return zone if zone == middle else f"{wing} {zone}"

    west, east = ([named(zone, wing) for zone in half.route] for wing in ("west", "east"))
    whole = Ground(west + east[-2::-1])
    for wing in ("west", "east"):
        for name, zone in half.zones.items():
            below = {"below": named(zone["below"], wing)} if "below" in zone else {}
            whole.zones[named(name, wing)] = zone | below
        for link in half.links:
            whole.links.append(link | {"between": [named(end, wing) for end in link["between"]]})
    return whole


def _floor(draws: Draws, is_quiet: bool, hazards: list[str]) -> Table:
    zone: Table = {}
    if draws.chance(75 if is_quiet else 35):
        zone["light"] = draws.pick((-4, -3, -3, -2, -2, -2, -1, -1, 1, 1, 2, 3))
    if draws.chance(25):
        zone["surface"] = draws.pick(_SURFACES)
    if hazards and draws.chance(18):
        zone["hazards"] = [draws.pick(hazards)]
    return zone


def _link(draws: Draws, first: str, second: str, kind: str, is_quiet: bool) -> Table:
    link: Table = {"between": [first, second]} | ({} if kind == "open" else {"kind": kind})
    if kind in ("climb", "drop"):
        link |= {"between": draws.several([first, second], 2), "height": draws.pick((1, 1, 2, 3))}
    if kind in ("climb", "gap"):
        link["difficulty"] = draws.between(4, 12)
    if kind in ("door", "wall") and draws.chance(40):
        link |= {"defence": draws.between(3, 11), "max_injuries": draws.between(1, 3)}
    if kind == "door" and draws.chance(15):
        link["blocks_sight"] = False
    if kind in ("open", "climb") and draws.chance(70 if is_quiet else 12):
        link |= {"blocks_sight": True, "sound": draws.between(1, 5)}
    return link


def _obstacle(draws: Draws, last: str, goal: str) -> Table:
    if draws.chance(20):
        return {"between": [goal, last], "kind": "climb", "difficulty": draws.between(13, 16)}
    door = {"defence": draws.between(7, 12), "max_injuries": draws.between(2, 4)}
    return {"between": [last, goal], "kind": "door"} | door


def _add_water(
    draws: Draws, ground: Ground, shores: list[str], name: str, has_depths: bool
) -> None:
    for shore in draws.several(shores, draws.between(1, 3)):
        current = {"difficulty": draws.between(4, 11)} if draws.chance(25) else {}
        ground.links.append({"between": [shore, name]} | current)
    ground.zones[name] = {"terrain": "water"}
    if has_depths:
        ground.zones[name]["below"] = f"{name} bed"
        ground.zones[f"{name} bed"] = {"terrain": "underwater", "light": -3}
