"""The verbs, gear, traits and zones of a scenario, and how a side can do without each."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from salle.envs.ladders import setting
from salle.envs.playbook import Changes, RuleOption
from salle.envs.skirmish.balance import suggested_fixes
from salle.envs.skirmish.config.characters import Cast
from salle.envs.skirmish.config.keywords import includes
from salle.envs.skirmish.config.loading import Source
from salle.envs.skirmish.config.objectives import bans_of
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.terms import (
    BASIC_ATTACK,
    FIRST_ATTACK,
    MANNERS,
    NONE,
    SIDES,
    VERBS,
    Decision,
    Move,
    Slot,
    spelled,
)

_TALK = "talk"
_FEEBLE = suggested_fixes.might({"bonus": -3})  # bare hands would do better
_CORE_VERBS = (Move.MOVE, Move.CHARGE, Move.STAND, Move.RELEASE, Move.FOLLOW)
_DEEDS = {
    Move.RING: "ring a bell",
    Move.DROP: "drop things",
    Move.COUP_DE_GRACE: "finish off the fallen",
}
_ATTACKING = (Decision.VERB, Decision.CHARGE_ATTACK, Decision.CHALLENGE, Decision.SOCIAL_ATTACK)
_WIELDING = (Decision.WEAPON, Decision.OFF_HAND_WEAPON, Decision.CHALLENGE_WEAPON)
_GOING = (Decision.DESTINATION, Decision.FURTHER)
_LISTS = ("items", "pockets", "pack", "expended", "concealed")


def _is_social(attack: dict[str, Any]) -> bool:
    return includes(attack.get("keywords", []), "Social") and attack.get("manners") != []


class RuleOptions:
    def __init__(self, game: Skirmish):
        source = Source([game.as_layer()])
        self._game, self._parsed = game, game.parsed
        self._bans = [bans_of(source, side) for side in range(2)]
        self.cast = Cast(source, self._bans)

    def __iter__(self) -> Iterator[RuleOption]:
        everything = (
            *self._verbs(),
            *self._attacks(),
            *self._items(),
            *self._traits(),
            *self._abilities(),
            *self._zones(),
        )
        return (option for option in everything if option.without)

    def _ban(self, name: str, sides: Any = (0, 1)) -> dict[int, dict[str, Any]]:
        return {
            side: {f"{SIDES[side]}.banned": [*self._parsed.sides[side].banned, name]}
            for side in sorted(sides)
            if name not in self._bans[side]
        }

    def _changes(self, table: str, name: str) -> dict[str, Any]:
        """The ways to weaken an entry, and to strengthen it."""
        return {
            key: list(suggested_fixes.for_entry(self._game, table, name, way))
            for key, way in (("weaken", -1), ("strengthen", 1))
        }

    def _verbs(self) -> Iterator[RuleOption]:
        sides = self._parsed.sides
        core = {
            *_CORE_VERBS,
            *([Move.EQUIP] if any(side.carry != "none" for side in sides) else []),
            *([Move.COUP_DE_GRACE] if any(side.kill for side in sides) else []),
        }
        for verb in map(Move, VERBS):
            name = spelled(verb)
            yield RuleOption(
                kind="verb",
                subject=name,
                deed=f"be {name}" if verb in MANNERS else _DEEDS.get(verb, name),
                without=self._ban(name),
                actions=[verb],
                decisions=[Decision.VERB],
                is_core=verb in core,
                is_habit=True,
                is_step=True,
                part_of=_TALK * (verb in MANNERS),
                weaken=list(suggested_fixes.for_verb(self._game, verb, -1)),
                strengthen=list(suggested_fixes.for_verb(self._game, verb, 1)),
            )
        yield self._talk()
        yield RuleOption(
            kind="verb",
            subject="torn shirt",
            deed="use Torn Shirt",
            without=self._ban("torn shirt"),
            actions=range(Move.BLOCK_INJURY, Move.BLOCK_KILL + 1),
            decisions=[Decision.BLOCK],
            is_core=True,  # the only other choice is to be hurt
            is_step=True,
        )

    def _talk(self) -> RuleOption:
        """All the manners at once, since a ban on one leaves the others to do its job."""
        manners = [spelled(each) for each in MANNERS]
        return RuleOption(
            kind="verb",
            subject=_TALK,
            deed="talk",
            without={
                side: {f"{SIDES[side]}.banned": [*own.banned, *manners]}
                for side, own in enumerate(self._parsed.sides)
                if not self._bans[side].issuperset(manners)
            },
            actions=MANNERS,
            decisions=[Decision.VERB],
            is_habit=True,
            weaken=list(suggested_fixes.for_verb(self._game, MANNERS[0], -1)),
        )

    def _attacks(self) -> Iterator[RuleOption]:
        for index, name in enumerate(self._game.names.attacks):
            entry = self._game.settings["attacks"][name]
            is_only_way_out = includes(entry.get("keywords", []), "Escape")
            yield RuleOption(
                kind="attack",
                subject=name,
                deed=f"use {name.title()}",
                without=self._ban(name),
                actions=[FIRST_ATTACK + index],
                decisions=_ATTACKING,
                part_of=_TALK * _is_social(entry),
                openers=MANNERS if _is_social(entry) else (),
                is_core=index == BASIC_ATTACK or is_only_way_out,
                is_habit=True,
                is_step=True,
                definition=entry,
                **self._changes("attacks", name),
            )

    def _items(self) -> Iterator[RuleOption]:
        names, prizes = self._game.names, {side.carry for side in self._parsed.sides}
        first = int(self._game.rules[0]["offset"]["items"])
        loose = {kind for kind, _ in self.cast.loose}
        has_builds = any(side.build for side in self._parsed.sides)  # which both may share
        for name in dict.fromkeys(names.kinds):
            if includes(prizes, name):
                continue
            item, entry = self._parsed.items[name], self._game.settings["items"][name]
            holders = {m.side for m in self.cast.members if name in {c.kind for c in m.carried}}
            without = self._ban(name, (0, 1) if name in loose else holders)
            substitute = self._substitute(name) if holders and not has_builds else None
            for side in without.keys() & holders if substitute else ():
                without[side] |= self._swap(side, name, substitute)
            is_weapon = item.kind == "weapon"
            is_staple = is_weapon or self.cast.active_slots[name] == [Slot.MAIN]
            rows = [first + row for row, kind in enumerate(names.kinds) if kind == name]
            is_chosen = is_weapon or not holders
            yield RuleOption(
                kind="armour" if item.kind == "clothing" else item.kind,
                subject=name,
                deed=f"use the {name}",
                instead=f"the {substitute}" * bool(substitute),
                without=without,
                actions=rows if is_chosen else (),
                decisions=_WIELDING if is_weapon else [Decision.ITEM, Decision.SECOND_ITEM],
                is_core=is_staple and not substitute and len(holders) == len(SIDES),
                definition=entry,
                given={} if holders else {side: self._gift(side, name) for side in without},
                unrivalled=dict(self._only(side, name) for side in holders if is_weapon),
                is_thing=True,
                **self._changes("items", name),
            )

    def _gift(self, side: int, name: str) -> Changes:
        return {f"{SIDES[side]}.starts_with": [*self._parsed.sides[side].starts_with, name]}

    def _only(self, side: int, name: str) -> tuple[str, list[str]]:
        """So that a weapon in a pocket has a free hand to be drawn into."""
        carried = (each.kind for m in self.cast.members if m.side == side for each in m.carried)
        weapons = (kind for kind in carried if self._parsed.items[kind].kind == "weapon")
        rivals = [kind for kind in dict.fromkeys(weapons) if kind != name]
        return f"{SIDES[side]}.banned", [*self._parsed.sides[side].banned, *rivals]

    def _is_alike(self, kind: str, other: str) -> bool:
        """Whether two kinds of item do one job."""
        one, another = (
            self._parsed.items[name].kind.replace("clothing", "armour") for name in (kind, other)
        )
        slots = self.cast.active_slots
        return one == another and one in ("weapon", "armour") and slots[kind] == slots[other]

    def _substitute(self, name: str) -> str | None:
        """The best of the other things that are carried for its job, at its range if may be.

        Merely taking a sword away would show only that it beats bare hands.
        """
        items = self._game.settings["items"]

        def has(kind: str, keyword: str) -> bool:
            return includes(items[kind].get("keywords", []), keyword)

        def fitness(kind: str) -> tuple[bool, float]:
            return has(kind, "Long-Range") == has(name, "Long-Range"), suggested_fixes.might(
                items[kind]
            )

        carried = dict.fromkeys(
            each.kind for member in self.cast.members for each in member.carried
        )
        others = [kind for kind in carried if kind != name and self._is_alike(kind, name)]
        others = [kind for kind in others if suggested_fixes.might(items[kind]) > _FEEBLE]
        return max((kind for kind in others if not has(kind, "One-Use")), key=fitness, default=None)

    def _swap(self, side: int, name: str, substitute: str | None) -> Changes:
        def swapped(kinds: list[str]) -> list[str | None]:
            return [substitute if kind == name else kind for kind in kinds]

        gifts = self._parsed.sides[side].starts_with
        characters: dict[str, Any] = {}
        for member in self.cast.members:
            if member.side == side and member.role not in characters:
                sheet = {key: list(member.sheet[key]) for key in _LISTS}
                if not characters:  # the first has the side's gifts, which it will be given again
                    sheet["items"] = list((Counter(sheet["items"]) - Counter(gifts)).elements())
                characters[member.role] = {key: swapped(kinds) for key, kinds in sheet.items()}
        return {"characters": characters, f"{SIDES[side]}.starts_with": swapped(list(gifts))}

    def _traits(self) -> Iterator[RuleOption]:
        for name in dict.fromkeys(self.cast.traits):
            entry = self._game.settings["traits"][name]
            holders = {
                member.side for member in self.cast.members if name in member.sheet["traits"]
            }
            without = self._ban(name, holders)
            for side, changes in without.items():
                gifts = self._parsed.sides[side].starts_with
                changes[f"{SIDES[side]}.starts_with"] = [gift for gift in gifts if gift != name]
            yield RuleOption(
                kind="trait",
                subject=name,
                deed=f"have the {name} trait",
                without=without,
                definition=entry,
                is_thing=True,
                **self._changes("traits", name),
            )

    def _abilities(self) -> Iterator[RuleOption]:
        """One that is written into an item or a trait is measured as that."""
        names, rules = self._game.names, self._game.rules[0]
        sheets, count = rules["sheets"][: len(names.seats)], len(names.items)
        items, given = rules["items"][:count], rules["kinds"]["abilities"][rules["kind_of"][:count]]
        for index, name in enumerate(names.abilities):
            if not (ability := self._parsed.abilities.get(name)):
                continue
            holders = items["holder"][given >> index & 1 == 1]
            owners = {
                *sheets["side"][sheets["abilities"] >> index & 1 == 1],
                *sheets["side"][holders],
            }
            path = "abilities", name
            yield RuleOption(
                kind="ability",
                subject=name,
                deed=f"use {name}",
                without=self._ban(name, (0, 1) if NONE in holders else map(int, owners)),
                actions=[int(rules["offset"]["abilities"]) + index] * (name in names.powers),
                decisions=[Decision.VERB],
                definition=ability.model_dump(by_alias=True, exclude_defaults=True),
                is_thing=True,
                weaken=list(suggested_fixes.for_ability(self._game, ability, path, -1)),
                strengthen=list(suggested_fixes.for_ability(self._game, ability, path, 1)),
            )

    def _zones(self) -> Iterator[RuleOption]:
        zones, first = self._game.names.zones, int(self._game.rules[0]["offset"]["zones"])
        goals = {name for side in self._parsed.sides for name in (side.reach, side.carry_to)}
        goals |= {side.hold.zone for side in self._parsed.sides if side.hold}
        prizes = {side.carry for side in self._parsed.sides}
        needed = {
            *(member.zone for member in self.cast.members),
            *(zone for kind, zone in self.cast.loose if includes(prizes, kind)),
            *(zone for zone in zones if includes(goals, zone)),
        }
        for index, name in enumerate(zones):
            entry = self._game.settings["zones"][name]
            hazards = entry.get("hazards", [])
            yield RuleOption(
                kind="zone",
                subject=name,
                deed=f"enter the {name}",
                without=self._ban(name),
                actions=[first + index],
                decisions=_GOING,
                is_core=name in needed or self._divides(index, {*map(zones.index, needed)}),
                definition=entry,
                weaken=[[[setting("zones", name, "hazards", to=[*hazards, "caltrops"])]]],
                strengthen=[[[setting("zones", name, "hazards", to=[])]]] * bool(hazards),
            )

    def _divides(self, zone: int, needed: set[int]) -> bool:
        """Whether every way between two of the needed zones leads through this one."""
        links = [{link.first, link.second} for link in self._game.names.links]
        reached = {min(needed)}
        for _ in self._game.names.zones:
            reached |= {end for link in links if link & reached for end in link} - {zone}
        return not needed <= reached
