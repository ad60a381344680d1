"""The skirmish's map and characters as plain data, and that data in words."""

from collections import Counter
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from salle.envs.display.presenter import Json, Outlook, capital, counted, listed
from salle.envs.position import Position
from salle.envs.skirmish.bitsets import has
from salle.envs.skirmish.config.building import Names
from salle.envs.skirmish.config.zone_map import Link
from salle.envs.skirmish.display.awareness import Awareness
from salle.envs.skirmish.display.guide import guide
from salle.envs.skirmish.display.help_text import CONDITIONS, gear_in_words
from salle.envs.skirmish.display.image.map_layout import place, route
from salle.envs.skirmish.display.named_view import (
    conditions_of,
    effects_of,
    is_open,
    objectives_of,
    uses_left,
)
from salle.envs.skirmish.display.narration import order_in_words
from salle.envs.skirmish.display.side_view import pooled_view
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import (
    NONE,
    SIDES,
    Decision,
    Fate,
    Intent,
    Keyword,
    Slot,
    Terrain,
    spelled,
)

_ZONE_REACH = 0.4, 0.38  # in cells, from a zone's centre to its rim
_FALLS = {  # as seen from below, and from above
    "climb": ("climb up", "climb down"),
    "drop": ("out of reach above", "drop"),
    "below": ("above", "below"),
}
_IMPLIED = ("off guard", "sneaking")  # by not being Alert, and by being hidden or spotted
_ITEM_COLUMNS = ("holder", "zone", "slot", "intent", "fastened", "expended", "concealed")


def setting_of(game: Skirmish, names: Names) -> Json:
    rules, settings = game.rules[0], game.settings
    given = tuple(tuple(at) if (at := z.get("at")) else None for z in settings["zones"].values())
    centres = place(given, names.links)
    paths = route(centres, names.links, _ZONE_REACH)
    links = [_link(rules, names, *each) for each in zip(names.links, paths, strict=True)]
    heights = _heights(len(centres), links)
    sheets = rules.sheets[: len(names.seats)]
    characters = [
        {
            "seat": seat,
            "name": name,
            "role": capital(role),
            "max_injuries": int(sheet.max_injuries),
            "trooper": bool(has(sheet.keywords, Keyword.TROOPER)),
        }
        for seat, name, role, sheet in zip(
            game.seats, names.seats, names.roles, sheets, strict=True
        )
    ]
    aims = [  # the last objective is always "defeat all"
        f"{capital(side)} must {', or '.join(objectives_of(rules, names, index))} its foes."
        for index, side in enumerate(SIDES)
    ]
    return {
        "sides": [capital(side) for side in SIDES],
        "objectives": aims,
        "zones": [
            _zone(rules, names, index) | {"at": list(centre), "height": heights[index]}
            for index, centre in enumerate(centres)
        ],
        "links": links,
        "barriers": [
            {
                "name": name,
                "zones": [z for z in range(len(centres)) if int(barrier.ends) >> z & 1],
                "max_injuries": int(barrier.max_injuries),
                "bell": bool(barrier.bell),
            }
            for name, barrier in zip(names.barriers, rules.barriers, strict=False)
        ],
        "characters": characters,
        "gear": {kind: gear_in_words(game, kind) for kind in names.kinds},
        "conditions": CONDITIONS,
        "guide": guide(game, aims),
    }


def _zone(rules: Any, names: Names, index: int) -> Json:
    zone, sides = rules.zones[index], list(enumerate(rules.sides))
    prizes = [int(side.prize) for _, side in sides if side.prize != NONE]
    return {
        "name": names.zones[index],
        "terrain": spelled(Terrain(zone.terrain)),
        "light": int(zone.light),
        "hazards": [name for at, name in enumerate(names.hazards) if int(zone.hazards) >> at & 1],
        "goal_of": [at for at, side in sides if index in (side.reach, side.carry_to, side.hold)],
        "off_limits_to": [at for at, side in sides if int(side.off_limits) >> index & 1],
        "armour_off_limits": bool(zone.armour_off_limits),
        "prizes": [names.kinds[item] for item in prizes if rules.items[item].zone == index],
    }


def _link(rules: Any, names: Names, link: Link, path: Any) -> Json:
    passage = rules.zones[link.first].passages[link.second]
    return {
        "name": link.name,
        "kind": link.kind,
        "zones": [link.first, link.second],
        "path": np.round(path, 3).tolist(),
        "height": max(1, int(passage.height)) if link.kind in _FALLS else 0,
        "barrier": None if passage.barrier == NONE else int(passage.barrier),
        "blocks_sight": bool(passage.blocks_sight),
    }


def _heights(zones: int, links: list[Json]) -> list[int]:
    """How far above the ground each zone is, going by the longest way down from it."""
    heights = [0] * zones
    for _ in range(zones):
        for link in links:
            upper, lower = link["zones"]
            if link["height"]:
                heights[upper] = min(zones, max(heights[upper], heights[lower] + link["height"]))
    return heights


class Scenery:
    def __init__(self, game: Skirmish, names: Names):
        self._game, self._names, self._rules = game, names, game.rules[0]
        # Reading a record field by field is slow, and from scene to scene most rows stay the same.
        self._described: dict[bytes, Json] = {}
        self._item = cache(self._describe_item)

    def scene(self, outlook: Outlook) -> Json:
        view, names = pooled_view(self._game, outlook)[0], self._names
        ties = Awareness(outlook.position, outlook.viewer).conditions(names.seats)
        facts, held, loose = view.facts, *self._items(view)
        last_turn = facts.turn + facts.turns_left
        return {
            "heading": "The game is over" if facts.ending else f"Turn {facts.turn} of {last_turn}",
            "characters": [
                self._character(view, seat, ties.get(seat, [])) | {"gear": held[seat]}
                for seat in range(len(names.seats))
            ],
            "zones": [
                {"seen": bool(row["seen"]), "items": items}
                | ({"light": int(row["light"])} if names.abilities else {})
                for row, items in zip(view["zones"], loose, strict=False)
            ],
            "barriers": [
                {"damage": int(row.damage), "broken": bool(row.broken)}
                | ({"broken": False, "open": True} if is_open(row, self._rules, index) else {})
                for index, row in enumerate(view.barriers[: len(names.barriers)])
            ],
            "progress": self._progress(outlook.position),
        }

    def _progress(self, position: Position) -> list[str]:
        """Of each side that must hold a zone."""
        held, sides = position.state["board"]["held"], self._rules["sides"]
        return [
            f"Held for {held[side]} of {needed} turns." if needed else ""
            for side, needed in enumerate(sides["hold_turns"].tolist())
        ]

    def _character(self, view: Any, seat: int, ties: list[str]) -> Json:
        row = view.characters[seat]
        key = b"".join(row[part]["words"].tobytes() for part in ("order", "status", "moment"))
        key += row["bearing"]["words"].tobytes() + bytes([row["seen"], row["swayed"]])
        if key not in self._described:
            self._described[key] = self._describe_character(row)
        conditions = [*ties, *self._described[key]["conditions"]]
        if self._rules["has_effects"] or self._rules["latecomers"]:
            conditions += effects_of(view, self._rules, self._names, seat)
        last_seen = None if row["seen"] else int(row["seen_on"])
        return self._described[key] | {"conditions": conditions, "last_seen": last_seen}

    def _describe_character(self, row: Any) -> Json:
        status, order = row.status, row.order
        is_known = bool(row.seen) and status.fate == Fate.STANDING
        has_order = is_known and (order.live or order.decision > Decision.VERB) and order.verb
        return {
            "side": int(status.side),
            "zone": int(status.zone),
            "fate": spelled(Fate(status.fate)),
            "injuries": int(status.injuries),
            "energy": int(status.energy) if is_known else None,
            "defence": int(row.bearing.defence) if is_known else None,
            "arms": ("ranged" if row.bearing.shoots else "melee") if row.bearing.armed else None,
            "conditions": ["alert"] * bool(is_known and status.alert)
            + [each for each in conditions_of(row, self._names, is_known) if each not in _IMPLIED],
            "order": order_in_words(order, self._names) if has_order else None,
        }

    def _items(self, view: Any) -> tuple[list[list[list[str]]], list[list[list[str]]]]:
        """Each as its kind and a note: by character, and then by zone."""
        names, rows = self._names, view["items"][: len(self._names.items)]
        held: list[list[list[str]]] = [[] for _ in names.seats]
        loose: list[list[list[str]]] = [[] for _ in names.zones]
        columns = [rows["placed"][name].tolist() for name in _ITEM_COLUMNS]
        for item in np.flatnonzero(rows["seen"]).tolist():
            holder, zone, *facts = (column[item] for column in columns)
            kind, note = self._item(item, *facts)
            note = ", ".join(filter(None, [note, *uses_left(view, self._rules, names, item)]))
            (loose[zone] if holder == NONE else held[holder]).append([kind, note])
        return held, loose

    def _describe_item(
        self, item: int, slot: int, intent: int, fastened: int, expended: int, concealed: int
    ) -> list[str]:
        turns = self._rules.kinds[self._rules.kind_of[item]].dressing_turns
        notes = {
            "in a pocket": slot == Slot.POCKET,
            "in the pack": slot == Slot.PACK,
            "used up": expended,
            "concealed": concealed,
            "loose": slot > Slot.PACK and fastened < turns,
            "to be dropped": intent == Intent.DROP,
            "to be drawn": intent == Intent.DRAW,
        }
        return [self._names.kinds[item], ", ".join(note for note, holds in notes.items() if holds)]


def side_names(game: Skirmish) -> list[str]:
    names = []
    for index, side in enumerate(SIDES):
        cast = zip(game.names.roles, game.side_of_seat, strict=True)
        roles = Counter(role for role, own in cast if own == index)
        members = [role + f" x{count}" * (count > 1) for role, count in roles.items()]
        names.append(f"{capital(side)} ({listed(members)})")
    return names


def gist(setting: Json, scene: Json) -> list[str]:
    return [
        f"{sheet['name']} is {now['fate']} in the {setting['zones'][now['zone']]['name']}, with "
        + counted(now["injuries"], "injury", "injuries")
        for sheet, now in zip(setting["characters"], scene["characters"], strict=True)
    ]


def scene_in_words(setting: Json, scene: Json) -> list[str]:
    aims = zip(setting["objectives"], scene.get("progress", ("", "")), strict=True)
    lines = [" ".join(filter(None, [f"{scene['heading']}.", *chain(*aims)]))]
    for index, (zone, now) in enumerate(zip(setting["zones"], scene["zones"], strict=True)):
        light = now.get("light", zone["light"])
        notes = [zone["terrain"]] * (zone["terrain"] != "floor") + zone["hazards"]
        notes += [f"light {light:+}"] * bool(light)
        notes += [f"height {zone['height']}"] * bool(zone["height"])
        notes += ["out of sight"] * (not now["seen"])
        ways = ", ".join(_ways_from(index, setting, scene)) or "nowhere"
        lines.append(f"  {capital(zone['name'])}{_in_brackets(notes)} -> {ways}")
        lines += [f"    {line}" for line in _occupants(index, setting, scene)]
        lines += [f"    On the ground: {_gear(now['items'])}"] * bool(now["items"])
        for barrier, state in zip(setting["barriers"], scene["barriers"], strict=True):
            if barrier["zones"] == [index]:
                lines.append(f"    {capital(barrier['name'])}{' (broken)' * state['broken']}")
    return lines


def _in_brackets(notes: list[str]) -> str:
    return f" ({', '.join(notes)})" if notes else ""


def _gear(items: list[list[str]]) -> str:
    return ", ".join(kind + f" ({note})" * bool(note) for kind, note in items)


def _ways_from(zone: int, setting: Json, scene: Json) -> list[str]:
    ways = []
    for link in setting["links"]:
        if zone in link["zones"]:
            is_upper, kind = link["zones"][0] == zone, link["kind"]
            if link["height"]:
                kind = _FALLS[kind][is_upper]
            elif link["barrier"] is not None and scene["barriers"][link["barrier"]]["broken"]:
                kind = f"broken {kind}"
            elif link["barrier"] is not None and scene["barriers"][link["barrier"]].get("open"):
                kind = "open door"
            elif link["barrier"] is not None and (
                wear := scene["barriers"][link["barrier"]]["damage"]
            ):
                kind += f", {wear} of {setting['barriers'][link['barrier']]['max_injuries']} damage"
            other = setting["zones"][link["zones"][is_upper]]["name"]
            ways.append(other + _in_brackets([kind] * (kind != "open")))
    return ways


def _occupants(zone: int, setting: Json, scene: Json) -> list[str]:
    """Troopers of whom the same can be said share a line."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for sheet, now in zip(setting["characters"], scene["characters"], strict=True):
        if now["zone"] != zone:
            continue
        left = counted(sheet["max_injuries"] - now["injuries"], "injury", "injuries")
        facts = [f"can take {left}" if now["fate"] == "standing" else now["fate"]]
        facts += [f"{key} {now[key]}" for key in ("defence", "energy") if now[key]]
        facts += ["last seen here"] * (now["last_seen"] is not None) + now["conditions"]
        facts = now["conditions"] if now["fate"] == "expected" else facts
        parts = [", ".join(facts), _gear(now["gear"]), now["order"] and f"order: {now['order']}"]
        who = sheet["role" if sheet["trooper"] else "name"]
        key = setting["sides"][now["side"]], who, "; ".join(filter(None, parts))
        alike.setdefault(key, []).append(sheet["name"])
    return [
        f"[{side}] {names[0] if len(names) == 1 else f'{who} x{len(names)}'}: {facts}"
        for (side, who, facts), names in alike.items()
    ]
