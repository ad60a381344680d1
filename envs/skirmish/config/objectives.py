"""Each side's objectives and bans, checked and written into the rules record."""

from typing import Any

import numpy as np

from salle.envs.skirmish.config.catalogue import Catalogue
from salle.envs.skirmish.config.characters import Cast
from salle.envs.skirmish.config.loading import Key, Source
from salle.envs.skirmish.config.schema import EVERYONE, NOTHING, Hold
from salle.envs.skirmish.config.zone_map import Map
from salle.envs.skirmish.terms import (
    AIRBORNE,
    MAX_ZONES,
    NONE,
    SIDES,
    VERBS,
    Keyword,
    Move,
    Terrain,
    Way,
    spelled,
)

_BANNABLE = {spelled(Move(verb)): verb for verb in VERBS}
_BANNABLE["torn shirt"] = Move.BLOCK_INJURY


def bans_of(source: Source, side: int) -> set[str]:
    """A name bans everything that has it."""
    settings = source.settings
    known = {**_BANNABLE, **settings.attacks, **settings.items, **settings.traits, **settings.zones}
    key, what = (SIDES[side], "banned"), "verb, attack, item, trait or zone"
    return {
        source.find(key, what, name, known | settings.abilities)
        for name in settings.sides[side].banned
    }


def as_bits(numbers: Any) -> int:
    """A set of numbers below 64, as a signed 64-bit number."""
    return int(np.uint64(sum({1 << int(number) for number in numbers})).view(np.int64))


class Objectives:
    """One side's. The rest of the rules record must be written first."""

    def __init__(self, source: Source, side: int, cast: Cast, ground: Map, catalogue: Catalogue):
        self._source, self._side, self._given = source, side, source.settings.sides[side]
        self._cast, self._map, self._catalogue = cast, ground, catalogue
        self._members = [seat for seat, member in enumerate(cast.members) if member.side == side]

    def write(self, rules: Any, bans: set[str]) -> None:
        record, given, catalogue = rules["sides"][self._side], self._given, self._catalogue
        record["members"], record["hold_out"] = as_bits(self._members), given.hold_out
        record["full_health"] = rules["sheets"]["max_injuries"][self._members].sum()
        record["banned_moves"] = as_bits(verb for name, verb in _BANNABLE.items() if name in bans)
        for field, names in (
            ("banned_attacks", catalogue.attacks),
            ("banned_abilities", catalogue.abilities.names),
            ("banned_zones", self._map.zones),
        ):
            record[field] = as_bits(index for index, name in enumerate(names) if name in bans)
        for name in bans & {*catalogue.items}:
            record["banned_kinds"][catalogue.item_kind(name)] = True
        if given.hold_out > rules["max_turns"]:
            raise self._unreachable(
                "hold_out", f"the game is cut off after {rules['max_turns']} turns"
            )
        record["peaceful"], zones = given.peaceful, self._source.settings.zones.values()
        record["off_limits"] = as_bits(
            index for index, zone in enumerate(zones) if zone.off_limits == SIDES[self._side]
        )
        record["reach"] = record["carry"] = record["carry_to"] = record["prize"] = NONE
        starts = {int(rules["sheets"][seat]["start"]["zone"]) for seat in self._members}
        if given.reach != NOTHING:
            record["reach"] = goal = self._map.index(self._key("reach"), given.reach)
            if goal in starts and given.needs == "any":
                raise self._source.error(self._key("reach"), "the side already starts there.")
            if goal not in self._reachable(rules, starts):
                raise self._unreachable("reach", f"no way leads to '{given.reach}'")
        record["hold"], record["needs_all"] = NONE, given.needs == "all"
        if given.hold and given.hold.zone != NOTHING:
            self._write_hold(rules, given.hold, starts)
        if given.carry != NOTHING or given.carry_to != NOTHING:
            self._write_carry(rules, starts)
        prizes = np.flatnonzero(rules["kind_of"] == record["carry"])
        goals = record["reach"], record["hold"], record["carry_to"], *rules["items"]["zone"][prizes]
        record["prize"] = prizes[0] if len(prizes) else NONE
        record["goals"] = as_bits(zone for zone in goals if zone != NONE)
        record["to_defeat"], record["to_kill"] = (
            self._quarry(rules, starts, key) for key in ("defeat", "kill")
        )
        self._warn_of_foregone(rules, bans)

    def _warn_of_foregone(self, rules: Any, bans: set[str]) -> None:
        """Not errors, since a study may ban a verb or give an item just to see this."""
        record, warn = rules["sides"][self._side], self._source.warn
        theirs = self._source.settings.sides[1 - self._side].hold_out
        if 0 < theirs < record["hold_out"]:
            problem = f"{SIDES[1 - self._side]} holds out first, after {theirs} turns"
            warn(self._key("hold_out"), f"cannot be achieved: {problem}.")
        if record["to_kill"] and spelled(Move.COUP_DE_GRACE) in bans:
            warn(self._key("kill"), "cannot be achieved: coup de grace is banned.")
        prizes = rules["items"][rules["kind_of"] == record["carry"]]
        bearers = [seat for seat in prizes["holder"] if seat in self._members]
        if record["carry"] != NONE and not bearers and {"equip", "steal"} <= bans:
            problem = "equip and steal are banned, so nobody picks it up"
            warn(self._key("carry"), f"cannot be achieved: {problem}.")
        is_home = record["carry_to"] in rules["sheets"]["start"]["zone"][bearers]
        if is_home and not record["needs_all"]:
            warn(self._key("carry_to"), "the side starts there with the item, so it wins at once.")
        if record["reach"] != NONE and {"move", "run", "charge", "sneak"} <= bans:
            warn(self._key("reach"), "cannot be achieved: every way of moving is banned.")
        if {"move", "run", "charge"} <= bans and "sneak" not in bans:
            warn(self._key("banned"), "the side can still move, since sneak is not banned.")

    def _key(self, key: str) -> Key:
        return SIDES[self._side], key

    def _unreachable(self, key: str, cause: str) -> Exception:
        return self._source.error(self._key(key), f"cannot be achieved: {cause}.")

    def _write_hold(self, rules: Any, hold: Hold, starts: set[int]) -> None:
        record = rules["sides"][self._side]
        record["hold"] = self._map.index((*self._key("hold"), "zone"), hold.zone)
        record["hold_turns"] = hold.turns
        if hold.turns > rules["max_turns"]:
            raise self._unreachable("hold", f"the game is cut off after {rules['max_turns']} turns")
        if record["hold"] not in self._reachable(rules, starts):
            raise self._unreachable("hold", f"no way leads to '{hold.zone}'")

    def _write_carry(self, rules: Any, starts: set[int]) -> None:
        record, given = rules["sides"][self._side], self._given
        if NOTHING in (given.carry, given.carry_to):
            key = "carry" if given.carry == NOTHING else "carry_to"
            raise self._source.error(self._key(key), "missing. carry and carry_to go together.")
        name = self._source.find(
            self._key("carry"), "item", given.carry, self._source.settings.items
        )
        if name not in self._catalogue.items:
            raise self._unreachable("carry", f"no character or zone has a '{name}'")
        record["carry"] = kind = self._catalogue.item_kind(name)
        if record["banned_kinds"][kind]:
            raise self._unreachable("carry", f"'{name}' is banned")
        record["carry_to"] = goal = self._map.index(self._key("carry_to"), given.carry_to)
        places = {
            int(
                item["zone"]
                if item["holder"] == NONE
                else rules["sheets"][item["holder"]]["start"]["zone"]
            )
            for item in rules["items"][rules["kind_of"] == kind]
        } & self._reachable(rules, starts)
        if not places:
            raise self._unreachable("carry", f"no way leads to the '{name}'")
        if goal not in self._reachable(rules, places):
            raise self._unreachable(
                "carry_to", f"no way leads from the '{name}' to '{given.carry_to}'"
            )

    def _quarry(self, rules: Any, starts: set[int], key: str) -> int:
        given, members = getattr(self._given, key), self._cast.members
        foes = [seat for seat, member in enumerate(members) if member.side != self._side]
        known = [EVERYONE, NOTHING, *self._source.settings.characters]
        roles = {self._source.find(self._key(key), "character", name, known) for name in given} - {
            NOTHING
        }
        if absent := roles - {EVERYONE, *(members[seat].role for seat in foes)}:
            raise self._unreachable(key, f"the other side has no '{min(absent)}'")
        seats = [seat for seat in foes if EVERYONE in roles or members[seat].role in roles]
        record = rules["sides"][self._side]
        has_other_aim = (
            record["hold_out"] or max(record["reach"], record["carry"], record["hold"]) != NONE
        )
        if key == "defeat" and EVERYONE in roles and has_other_aim:
            return 0
        hops = rules["zones"]["hops"][sorted(starts)].min(axis=0)
        for seat in seats:
            if hops[rules["sheets"][seat]["start"]["zone"]] == MAX_ZONES:
                cause = f"no way leads to '{members[seat].role}' in '{members[seat].zone}'"
                raise self._unreachable(key, cause)
        return 0 if key == "defeat" and EVERYONE in roles else as_bits(seats)

    def _reachable(self, rules: Any, starts: set[int]) -> set[int]:
        """Generously: with every ability that the side has, or that any item in play gives."""
        catalogue, abilities = self._catalogue, 0
        kinds = [catalogue.item_kind(name) for name in catalogue.items]
        for seat in self._members:
            abilities |= int(rules["sheets"][seat]["keywords"]["core"])
            kinds += map(catalogue.trait_kind, self._cast.members[seat].sheet["traits"])
        abilities |= int(np.bitwise_or.reduce(rules["kinds"]["grants"]["core"][kinds]))
        abilities |= int(np.bitwise_or.reduce(rules["lasting"]["core"]))
        barred = {Way.CLOSED}
        barred |= set() if abilities & Keyword.FLY else {Way.SHEER}
        barred |= set() if abilities & (Keyword.FLY | Keyword.JUMP) else {Way.LEAP_UP}
        banned = int(rules["sides"][self._side]["banned_zones"])
        found = set(starts)
        frontier = list(starts)
        while frontier:
            origin = frontier.pop()
            ways = rules["zones"][origin]["passages"]["way"].tolist()
            is_helpless = self._map.terrain[origin] == Terrain.AIR and Way.CLIMB not in ways
            is_helpless = is_helpless and not abilities & (AIRBORNE | Keyword.JUMP)
            for zone, way in enumerate(ways):
                is_open = zone == self._map.below[origin] or not (is_helpless or banned >> zone & 1)
                if is_open and way not in barred and zone not in found:
                    found.add(zone)
                    frontier.append(zone)
        return found
