"""From checked settings to the engine's record, and the names of everything in it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from salle.envs.records import Array, zeros
from salle.envs.skirmish.config.catalogue import Catalogue
from salle.envs.skirmish.config.characters import Cast
from salle.envs.skirmish.config.keywords import GENDERS, Vocabulary, includes, normal
from salle.envs.skirmish.config.lint import warn_of_slips
from salle.envs.skirmish.config.loading import Source
from salle.envs.skirmish.config.objectives import Objectives, as_bits, bans_of
from salle.envs.skirmish.config.schema import NOTHING
from salle.envs.skirmish.config.zone_map import Link, Map
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.terms import (
    FIRST_ATTACK,
    FIRST_BARRIER,
    FIRST_ITEM,
    MAX_ZONES,
    NONE,
    SIDES,
    Keyword,
    Move,
    Slot,
    Stage,
    Terrain,
    spelled,
)

_NOT_CHOSEN = "zone further attack weapon targets gear place swap landing block challenge"
_NOT_CHOSEN += " off_hand_weapon off_hand_target challenge_weapon audience second second_place"
_NOT_CHOSEN += " ability"
_SHEET_NUMBERS = (
    "max_injuries",
    "max_energy",
    "defence",
    "social_defence",
    "legs",
    "familiarity",
    "yells",
)


@dataclass(frozen=True)
class Names:
    """By number, as the engine has them."""

    seats: tuple[str, ...]
    roles: tuple[str, ...]
    zones: tuple[str, ...]
    links: tuple[Link, ...]
    kinds: tuple[str, ...]  # of each item
    items: tuple[str, ...]  # numbered where a kind has several
    barriers: tuple[str, ...]
    attacks: tuple[str, ...]
    hazards: tuple[str, ...]
    slots: tuple[str, ...]
    traits: tuple[str, ...]
    perks: tuple[str, ...]  # bare hands, the kinds of item, and the traits
    profiles: tuple[str, ...]  # those that some character is based on
    abilities: dict[str, str]  # each with its sentence; those that are actions come first
    powers: tuple[str, ...]  # those that are actions
    lasting: tuple[str, ...]  # the keywords that abilities give

    def thing(self, thing: int) -> str:
        if thing >= FIRST_ITEM:
            return f"the {self.kinds[thing - FIRST_ITEM]}"
        is_barrier = thing >= FIRST_BARRIER
        return f"the {self.barriers[thing - FIRST_BARRIER]}" if is_barrier else self.seats[thing]

    def actions(self) -> list[tuple[str, str]]:
        """Each action's name and kind. A name that is taken gets its kind added."""
        groups = {
            "move": [*(spelled(move) for move in Move if move < FIRST_ATTACK), *self.attacks],
            "ability": self.powers,
            "character": self.seats,
            "zone": self.zones,
            "item": self.items,
            "barrier": self.barriers,
        }
        actions: dict[str, str] = {}
        for kind, names in groups.items():
            for name in names:
                while name in actions:
                    name += f" ({kind})"
                actions[name] = kind
        return list(actions.items())


def build(source: Source) -> tuple[Array, Names]:
    vocabulary, ground = Vocabulary(source), Map(source)
    bans = [bans_of(source, side) for side in range(2)]
    cast = Cast(source, bans)
    catalogue = Catalogue(source, vocabulary, cast)
    catalogue.check_harm()
    records = zeros(Rules)
    rules = records[0]
    _write_rulings(rules, source)
    ground.write(rules, vocabulary)
    catalogue.write(rules)
    catalogue.abilities.write(rules, vocabulary)
    rules["has_effects"] = bool(catalogue.abilities.names) or rules["kinds"]["uses"].any()
    ground.write_keys(rules, catalogue.items, bans[0] | bans[1])
    _write_sheets(rules, source, vocabulary, cast, ground, catalogue)
    _write_items(rules, cast, ground, catalogue)
    for side in range(2):
        Objectives(source, side, cast, ground, catalogue).write(rules, bans[side])
    warn_of_slips(source, vocabulary, cast)
    rules["offset"]["abilities"] = FIRST_ATTACK + len(catalogue.attacks)
    first = rules["offset"]["abilities"] + len(catalogue.abilities.actions)
    for name in ("characters", "zones", "items", "barriers"):
        rules["offset"][name], first = first, first + rules["count"][name]
    _write_most_steps(rules)
    _write_item_rows(rules)
    return records, _names(cast, ground, catalogue)


def _names(cast: Cast, ground: Map, catalogue: Catalogue) -> Names:
    def numbered(names: list[str]) -> list[tuple[str, int]]:
        return [(name, names[:index].count(name)) for index, name in enumerate(names)]

    copies, abilities = Counter(cast.item_kinds), catalogue.abilities
    return Names(
        seats=tuple(f"{side}_{n}" for side, n in numbered([SIDES[m.side] for m in cast.members])),
        roles=tuple(member.role for member in cast.members),
        zones=tuple(ground.zones),
        links=tuple(ground.links),
        kinds=tuple(cast.item_kinds),
        items=tuple(
            f"{kind} #{n + 1}" if copies[kind] > 1 else kind
            for kind, n in numbered(cast.item_kinds)
        ),
        barriers=tuple(ground.barriers),
        attacks=tuple(catalogue.attacks),
        hazards=tuple(catalogue.hazards),
        slots=tuple(cast.slots),
        traits=tuple(catalogue.traits),
        perks=("bare hands", *catalogue.items, *catalogue.traits),
        profiles=tuple(sorted(cast.used_profiles)),
        abilities={name: abilities.known[name].in_words() for name in abilities.names},
        powers=tuple(abilities.actions),
        lasting=tuple(abilities.lasting),
    )


def _write_rulings(rules: Any, source: Source) -> None:
    rulings = source.settings.rulings
    rules["max_turns"] = source.settings.max_turns
    flags = {
        "blind_parry": rulings.parry == "blind",
        "changes_sides": rulings.social_defeat == "turns",
        "sight_range": MAX_ZONES if rulings.sight_range is None else rulings.sight_range,
    }
    rules["tie_break"] = source.settings.tie_break != "nobody"
    for name, value in (vars(rulings) | flags).items():
        if name in rules["rulings"].dtype.names:
            rules["rulings"][name] = value
    for name in _NOT_CHOSEN.split():
        rules["blank_order"][name] = NONE


def _write_sheets(
    rules: Any,
    source: Source,
    vocabulary: Vocabulary,
    cast: Cast,
    ground: Map,
    catalogue: Catalogue,
) -> None:
    rules["count"]["characters"] = len(cast.members)
    attacks, patterns = source.settings.attacks, dict[bytes, int]()
    standard = sum(attacks[name].standard << index for index, name in enumerate(catalogue.attacks))
    mismatches = _mismatches(cast)
    for seat, (record, member) in enumerate(zip(rules["sheets"], cast.members, strict=False)):
        sheet, traits = member.sheet, sorted(map(catalogue.trait_kind, member.sheet["traits"]))
        record["keywords"] = vocabulary.bits(sheet["keywords"] + ["Trooper"] * sheet["trooper"])
        record["body"] = vocabulary.bits(["Body", *sheet["body"]])
        record["attacks"], record["side"], record["slots"] = standard, member.side, member.slots
        record["trait_count"], record["traits"][: len(traits)] = len(traits), traits
        for name in _SHEET_NUMBERS:
            record[name] = sheet[name]
        key = cast.origin(member.role, "beat")
        record["beat"] = sum({1 << ground.index(key, zone) for zone in sheet["beat"]})
        record["counts_as"] = vocabulary.bits(sheet["counts_as"])
        if any(includes(GENDERS, keyword) for keyword in sheet["counts_as"]):
            record["gender"] = vocabulary.bits(GENDERS)
        record["mismatches"][: len(mismatches)] = mismatches[seat]
        pattern = record.tobytes() + mismatches[:, seat].tobytes()
        record["arrives"] = sheet["arrives"]  # after the pattern, so that it can join a group
        record["pattern"] = patterns.setdefault(pattern, len(patterns))
        start = record["start"]
        start["zone"], start["holding"] = ground.zones.index(member.zone), NONE
        start["energy"], start["injuries"] = sheet["max_energy"], sheet["injuries"]
        rules["latecomers"] |= as_bits([seat] * (sheet["arrives"] > 1))
        rules["lurkers"] |= as_bits([seat] * sheet["starts_hidden"])
        start["unready"] = sheet["starts"] == "unready"
        start["newly_alert"] = sheet["starts"] == "newly alert"
        start["alert"] = sheet["starts"] in ("alert", "newly alert")
        start["side"], start["calmed_by"], start["victor"] = member.side, NONE, NONE


def _mismatches(cast: Cast) -> Array:
    """How many ways each character, by column, is the wrong one to seduce each, by row."""

    def count(target: int, seducer: int) -> int:
        theirs, own = sheets[target], sheets[seducer]
        if theirs["prefers"]:
            is_wrong = not keywords[seducer] & set(map(normal, theirs["prefers"]))
        else:
            gender = genders & set(map(normal, theirs["counts_as"])) or genders & keywords[target]
            is_wrong = bool(gender & keywords[seducer])
        listed = [{normal(theirs[key]), normal(own[key])} for key in ("generation", "species")]
        return is_wrong + sum(len(pair) == 2 and NOTHING not in pair for pair in listed)

    sheets, genders = [member.sheet for member in cast.members], set(map(normal, GENDERS))
    keywords = [set(map(normal, cast.keywords_of(sheet))) for sheet in sheets]
    seats = range(len(sheets))
    return np.array([[count(target, seducer) for seducer in seats] for target in seats], np.int8)


def _write_items(rules: Any, cast: Cast, ground: Map, catalogue: Catalogue) -> None:
    count = rules["count"]["items"] = len(cast.item_kinds)
    rules["kind_of"][:count] = [catalogue.item_kind(name) for name in cast.item_kinds]
    rules["items"]["on"][:count] = True
    records = iter(rules["items"])
    for seat, member in enumerate(cast.members):
        layers = 0
        for carried in member.carried:
            record = next(records)
            record["holder"], record["zone"] = seat, NONE
            record["slot"], record["expended"] = carried.slot, carried.expended
            record["concealed"] = carried.concealed
            if carried.slot > Slot.PACK:
                kind = rules["kinds"][catalogue.item_kind(carried.kind)]
                record["fastened"] = kind["dressing_turns"]
            if carried.slot == Slot.MAIN:
                record["layer"], layers = layers, layers + 1
    for record, (kind, name) in zip(records, cast.loose, strict=False):
        zone = ground.zones.index(name)
        sinks = rules["kinds"][catalogue.item_kind(kind)]["keywords"]["core"] & int(Keyword.HEAVY)
        while ground.below[zone] != NONE and (sinks or ground.terrain[zone] == Terrain.AIR):
            zone = ground.below[zone]
        record["holder"], record["zone"], record["slot"] = NONE, zone, NONE


def _write_item_rows(rules: Any) -> None:
    rows, kinds = rules["item_rows"], rules["kinds"][rules["kind_of"]]
    rows["seen"], rows["prize"] = True, np.isin(rules["kind_of"], rules["sides"]["carry"])
    for column in ("weapon", "protection", "disguise"):
        rows[column] = kinds[column]
    for index, ability in enumerate(rules["abilities"][: rules["count"]["abilities"]]):
        rows["might"] += (kinds["abilities"] >> index & 1) * ability["might"]
    for column, keyword in (("shoots", Keyword.LONG_RANGE), ("heavy", Keyword.HEAVY)):
        rows[column] = kinds["keywords"]["core"] & int(keyword) != 0


def _write_most_steps(rules: Any) -> None:
    """Upper bounds on the choices that one character can make in each stage."""
    kinds, sheets, most = rules["kinds"], rules["sheets"], rules["most_steps"]
    boosts = kinds["boost"], rules["attacks"]["boost"]
    anywhere = kinds["grants"], sheets["keywords"], sheets["body"], *(b["keywords"] for b in boosts)
    anywhere += (rules["lasting"],)

    def exists(keyword: Keyword) -> bool:
        return any((field["core"] & int(keyword)).any() for field in anywhere)

    slots, stack = sheets["slots"].max(axis=0), max(1, kinds["stack"].max())
    heavy = (kinds["keywords"]["core"] & int(Keyword.HEAVY) != 0)[rules["kind_of"]]
    can_sink = (rules["zones"]["terrain"] == Terrain.UNDERWATER).any()
    jettisons = can_sink * min(
        heavy[: rules["count"]["items"]].sum(), (slots[Slot.HAND] + slots[Slot.POCKET]) * stack
    )
    draws = slots[Slot.HAND] * stack
    drives = exists(Keyword.DRIVER) and (rules["zones"]["terrain"] == Terrain.AIR).any()
    most[Stage.START] = jettisons + draws + drives
    free = 2 * rules["rulings"]["free_drops"] + len(("release", "yell"))
    charge = len(("verb", "zone", "attack", "weapon", "item", "landing", "another item"))
    targets = max(1, *(boost["multi_attack"].max() for boost in boosts))
    most[Stage.DECLARE] = free + charge + targets + 2 * exists(Keyword.OFF_HAND)
    most[Stage.PARRY], most[Stage.BLOCK] = not rules["rulings"]["blind_parry"], 1
    most[Stage.MOVEMENT] = len(("lead", "attack", "weapon"))
