"""The characters of a scenario, each with its whole sheet, and where every item starts."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from salle.envs.errors import nearest
from salle.envs.files.layers import merge
from salle.envs.files.text import plain
from salle.envs.skirmish.config.bonuses import parse_all
from salle.envs.skirmish.config.loading import Key, Source
from salle.envs.skirmish.config.schema import STANDARD, Item, Profile, Recruit
from salle.envs.skirmish.terms import (
    MAX_CARRIED,
    MAX_CHARACTERS,
    MAX_ITEMS,
    MAX_SLOTS,
    MAX_TRAITS,
    SIDES,
    Slot,
    spelled,
)

_MAX_ANCESTORS = 16
_USUAL_SLOT = {
    "weapon": "hand",
    "armour": "main",
    "clothing": "main",
    "gear": "pocket",
    "mount": "mount",
}
_STORES = {"items": (Slot.POCKET, Slot.PACK), "pockets": (Slot.POCKET,), "pack": (Slot.PACK,)}
_LISTS = {
    "traits": "trait",
    "items": "item",
    "pockets": "item",
    "pack": "item",
    "expended": "item",
    "concealed": "item",
    "abilities": "ability",
}
_UNLESS_GIVEN: dict[str, Any] = {
    "abilities": [],
    "arrives": 1,
    "starts_hidden": False,
    "injuries": 0,
}


class Carried(NamedTuple):
    kind: str
    slot: int
    expended: bool
    concealed: bool = False


@dataclass
class Member:
    role: str  # the name of its entry in [characters]
    side: int
    zone: str
    sheet: dict[str, Any]  # every key of a profile
    is_altered: bool = False  # by a ban or a gift
    slots: list[int] = field(default_factory=list)
    carried: list[Carried] = field(default_factory=list)


class Cast:
    """`banned` has, for each side, the names of the items and traits that it goes without."""

    def __init__(self, source: Source, banned: list[set[str]]):
        self._source, self._settings = source, source.settings
        self.used_profiles: set[str] = set()
        self.slots = self._name_slots()
        self.active_slots = {
            name: self._active_slots(name, item) for name, item in self._settings.items.items()
        }
        for name, profile in self._settings.profiles.items():
            self._sheet(("profiles", name), profile, [name])
        self.used_profiles.clear()
        hired = [
            self._sheet(("builds", name, "characters", role), each, [])
            for name, build in self._settings.builds.items()
            for role, each in build.characters.items()
        ]
        on_offer = {name for sheet in hired for key in _LISTS for name in sheet[key]}
        for priced in (self._settings.items, self._settings.traits, self._settings.profiles):
            on_offer |= {name for name, entry in priced.items() if entry.cost is not None}
        self.members = [member for side in range(2) for member in self._muster(side, banned[side])]
        self.loose = [
            (source.find(("zones", zone, "items"), "item", name, self._settings.items), zone)
            for zone, entry in self._settings.zones.items()
            for name in entry.items
        ]
        carried = [each.kind for member in self.members for each in member.carried]
        self.item_kinds = [*carried, *(kind for kind, _ in self.loose)]
        self.traits = [trait for member in self.members for trait in member.sheet["traits"]]
        table = "zones" if len(self.loose) > len(carried) else "characters"
        source.check_limit((table,), "items", len(self.item_kinds), MAX_ITEMS)
        source.warn_of_misspelt("items", {*self.item_kinds, *on_offer, *banned[0], *banned[1]})
        source.warn_of_misspelt("profiles", self.used_profiles | on_offer)
        source.warn_of_misspelt("traits", {*self.traits, *on_offer, *banned[0], *banned[1]})

    def sheet_of(self, entry: dict[str, Any]) -> dict[str, Any]:
        """For a character of a build."""
        return self._sheet(("builds",), Recruit(**entry), [])

    def bulk(self, name: str) -> int:
        """The slots that an item fills where it is active. Shoes come in pairs."""
        item = self._settings.items[name]
        return item.size or (2 if self.active_slots[name] == [Slot.SHOES] else 1)

    def keywords_of(self, sheet: dict[str, Any]) -> list[str]:
        """A character's own, with those that its traits grant."""
        traits = self._settings.traits
        return [*sheet["keywords"], *(k for name in sheet["traits"] for k in traits[name].grants)]

    def origin(self, role: str, name: str) -> Key:
        """Where a character gets a key from: its own entry, or a profile."""
        key, profiles = ("characters", role), self._settings.profiles
        entry: Profile = self._settings.characters[role]
        while getattr(entry, name) is None:
            key = "profiles", self._source.find(key, "profile", entry.profile or STANDARD, profiles)
            entry = profiles[key[1]]
        return (*key, name)

    def _name_slots(self) -> list[str]:
        names, settings = [spelled(slot) for slot in Slot], self._settings
        wanted = {plain(slot) for item in settings.items.values() for slot in item.slots or ()}
        for table in ("profiles", "characters", "traits"):
            for entry, values in getattr(settings, table).items():
                for slot in values.slots or ():
                    key = (table, entry, "slots", slot)
                    if plain(slot) in map(plain, names):
                        continue
                    if plain(slot) not in wanted and (guess := nearest(slot, names, cutoff=0.7)):
                        raise self._source.error(
                            key, f"no item goes there. Did you mean '{guess}'?"
                        )
                    names.append(slot)
                    self._source.check_limit(key, "kinds of slot", len(names), MAX_SLOTS)
        return names

    def _active_slots(self, name: str, item: Item) -> list[int]:
        key = ("items", name, "slots")
        given = [_USUAL_SLOT[item.kind]] if item.slots is None else item.slots
        slots = [self._slot(key, slot) for slot in given]
        if Slot.PACK in slots:
            raise self._source.error(key, "nothing is active in the pack.")
        if (Slot.MOUNT in slots or item.kind == "mount") and (
            slots != [Slot.MOUNT] or item.kind != "mount"
        ):
            raise self._source.error(key, 'the mount slot and kind = "mount" go only together.')
        return slots

    def _slot(self, key: Key, name: str) -> int:
        return self.slots.index(self._source.find(key, "slot", name, self.slots))

    def _sheet(self, key: Key, own: Profile, heirs: list[str]) -> dict[str, Any]:
        """A profile's keys over those of the profiles that it is based on."""
        source = self._source
        given = own.model_dump(exclude_none=True, include=set(Profile.model_fields))
        for name, what in _LISTS.items():
            known = getattr(self._settings, name if what == "ability" else f"{what}s")
            if name in given:
                given[name] = [source.find((*key, name), what, each, known) for each in given[name]]
        given["slots"] = {self._slot(key, slot): n for slot, n in given.get("slots", {}).items()}
        if key == ("profiles", STANDARD) and "profile" not in given:
            return _UNLESS_GIVEN | given
        key, profiles = (*key, "profile"), self._settings.profiles
        base = source.find(key, "profile", given.pop("profile", STANDARD), profiles)
        if base in heirs:
            raise source.error(key, f"'{base}' leads round in a circle.")
        source.check_limit(key, "profiles based on each other", len(heirs), _MAX_ANCESTORS)
        self.used_profiles.add(base)
        inherited = self._sheet(("profiles", base), profiles[base], [*heirs, base])
        for store in given.keys() & _STORES.keys():  # what a new list leaves out is not concealed
            gone = Counter(inherited[store]) - Counter(given[store])
            gone -= Counter((inherited | given)["pockets"] if store != "pockets" else ())
            inherited["concealed"] = list((Counter(inherited["concealed"]) - gone).elements())
        return merge(inherited, given)

    def _muster(self, side: int, banned: set[str]) -> list[Member]:
        source, entries, members = self._source, self._settings.characters, []
        total = sum(entry.count for entry in entries.values())
        largest = max(entries, key=lambda name: entries[name].count, default="")
        source.check_limit(("characters", largest, "count"), "characters", total, MAX_CHARACTERS)
        for role, entry in entries.items():
            if entry.side == SIDES[side]:
                key = ("characters", role)
                zone = source.find((*key, "zone"), "zone", entry.zone, self._settings.zones)
                sheet = self._sheet(key, entry, [])
                self._check_entrance(role, sheet)
                left = {name: [e for e in sheet[name] if e not in banned] for name in _LISTS}
                members += [
                    Member(role, side, zone, sheet | left, is_altered=sheet | left != sheet)
                    for _ in range(entry.count)
                ]
        if not members:
            raise source.error(("characters",), f'nobody has side = "{SIDES[side]}".')
        self._give(members[0])
        for member in members:
            self._outfit(member)
        for member in {member.role: member for member in members}.values():
            self._warn_of_unusable(member)
        return members

    def _check_entrance(self, role: str, sheet: dict[str, Any]) -> None:
        if sheet["injuries"] >= sheet["max_injuries"]:
            problem = f"'{role}' would start defeated: its max_injuries is {sheet['max_injuries']}."
            raise self._source.error(self.origin(role, "injuries"), problem)
        if sheet["arrives"] > self._settings.max_turns:
            problem = f"the game is cut off after {self._settings.max_turns} turns."
            raise self._source.error(self.origin(role, "arrives"), problem)

    def _give(self, member: Member) -> None:
        """Gifts come first, so that they are what is held or worn."""
        key, settings = (SIDES[member.side], "starts_with"), self._settings
        for given in reversed(settings.sides[member.side].starts_with):
            name = self._source.find(
                key, "item or trait", given, {**settings.items, **settings.traits}
            )
            # Where both have the name, the scenario's own trait comes before the library's item.
            is_own_trait = name in settings.traits and self._source.is_in_library("items", name)
            table = "items" if name in settings.items and not is_own_trait else "traits"
            member.sheet[table], member.is_altered = [name, *member.sheet[table]], True

    def _outfit(self, member: Member) -> None:
        key, sheet = ("characters", member.role), member.sheet
        sheet["traits"] = list(dict.fromkeys(sheet["traits"]))
        self._source.check_limit((*key, "traits"), "traits", len(sheet["traits"]), MAX_TRAITS)
        count = len(sheet["items"]) + len(sheet["pockets"]) + len(sheet["pack"])
        self._source.check_limit((*key, "items"), "items on one character", count, MAX_CARRIED)
        member.slots = [sheet["slots"].get(slot, 0) for slot in range(MAX_SLOTS)]
        member.slots[Slot.SLOTLESS] = MAX_CARRIED
        for trait in sheet["traits"]:
            for slot, more in self._settings.traits[trait].slots.items():
                member.slots[self._slot(key, slot)] += more
        expended = list(sheet["expended"])
        for table in ("pockets", "pack", "items"):
            for name in sheet[table]:
                free = [
                    slot for slot in self._places(table, name) if self._fits(member, name, slot)
                ]
                if not free:
                    raise self._source.error((*key, table), f"there is no slot left for '{name}'.")
                member.carried.append(Carried(name, free[0], name in expended))
                if name in expended:
                    expended.remove(name)
        if expended:
            raise self._source.error((*key, "expended"), f"'{expended[0]}' is not carried.")
        member.carried.sort(key=lambda carried: carried.slot)
        for name in sheet["concealed"]:
            self._conceal(member, name)

    def _conceal(self, member: Member, name: str) -> None:
        """A ban or a gift may move an item into view, and a study must still be able to try it."""
        key, problem = self.origin(member.role, "concealed"), ""
        layers = sum(each.slot == Slot.MAIN for each in member.carried)
        for index, each in enumerate(member.carried):
            if each.kind != name or each.concealed:
                continue
            if each.slot == Slot.MOUNT:
                problem = "is a mount"
            elif each.slot in (Slot.HAND, Slot.PACK):
                problem = f"is in the {self.slots[each.slot]}, and not in pockets or worn"
            elif each.slot == Slot.MAIN and layers > 1:
                problem = "is one of several layers in the main slot"
            elif each.slot in self.active_slots[name] and self.is_conspicuous(name):
                problem = "grants keywords or Social Defence, which would show"
            else:
                member.carried[index] = each._replace(concealed=True)
                return
        if not problem:
            is_spare = any(each.kind == name for each in member.carried)
            problem = "is listed more often than it is carried" if is_spare else "is not carried"
            raise self._source.error(key, f"'{name}' {problem} by '{member.role}'.")
        if not member.is_altered:
            raise self._source.error(key, f"'{member.role}' cannot conceal '{name}': it {problem}.")
        cause = f"After {SIDES[member.side]}'s banned and starts_with, it {problem}."
        self._source.warn(key, f"'{member.role}' starts with '{name}' unconcealed. {cause}")

    def is_conspicuous(self, name: str) -> bool:
        item = self._settings.items[name]
        return bool(item.grants) or any(bonus.amount for bonus in parse_all(item.social_defence))

    def _warn_of_unusable(self, member: Member) -> None:
        for name in dict.fromkeys(member.sheet["items"]):
            slots, bulk = self.active_slots[name], self.bulk(name)
            if slots and all(member.slots[slot] < bulk for slot in slots):
                problem = (
                    f"'{name}' can be carried but never used: it fills {bulk} of the "
                    f"{self.slots[slots[0]]} slots, and there are {member.slots[slots[0]]}."
                )
                self._source.warn(("characters", member.role, "items"), problem)

    def _places(self, table: str, name: str) -> list[int]:
        """The slots to try for an item, by the list that names it."""
        active = self.active_slots[name] if table == "items" else []
        return active if self._settings.items[name].kind == "mount" else [*active, *_STORES[table]]

    def _fits(self, member: Member, name: str, slot: int) -> bool:
        copies = Counter([name, *(each.kind for each in member.carried if each.slot == slot)])
        filled = sum(
            -(-count // self._settings.items[kind].stack)
            * (self.bulk(kind) if slot in self.active_slots[kind] else 1)
            for kind, count in copies.items()
        )
        return filled <= member.slots[slot]
