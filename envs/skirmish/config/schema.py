"""The keys of a scenario file, and what each allows."""

import re
import unicodedata
from functools import cached_property, partial
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from salle.envs.abilities.schema import MAX_USES, Cost, Several
from salle.envs.errors import InputError
from salle.envs.files.text import plain
from salle.envs.files.validation import Name, Names, TomlTable, loosely, validate, whole
from salle.envs.skirmish.config.abilities import Ability, Target
from salle.envs.skirmish.config.bonuses import parse_all
from salle.envs.skirmish.terms import (
    MAX_CARRIED,
    MAX_CHARACTERS,
    MAX_MATCHUPS,
    MAX_REPEATS,
    MAX_ZONES,
)

NOTHING = "none"
EVERYONE = "all"
STANDARD = "standard"  # the profile that all others start from

_NUMBERED = {
    "devastating": "devastating = N",
    "multitarget": "multi_target = N",
    "multiattack": "multi_attack = N",
}


def _check_keywords(keywords: list[str]) -> list[str]:
    for keyword in keywords:
        word = re.sub(r"[\s(:=x+-]*[0-9]+\)?$", "", keyword)
        if plain(word) in _NUMBERED:
            raise ValueError(f"'{keyword}' has a key of its own: {_NUMBERED[plain(word)]}")
        if re.search(r"^[+-]?[0-9]|[\s(:=+][x+-]?[0-9]+\)?$", keyword):
            raise ValueError(f"'{keyword}' has a number, so it belongs in bonus or defence")
        if re.search(r"[,;]", keyword):
            raise ValueError(f"'{keyword}' is several keywords. Write a list, each in quotes")
    return keywords


def _check_bonuses(given: Any, may_be_named: bool) -> Any:
    if sum(bonus.against is not None for bonus in parse_all(given, may_be_named)) > MAX_MATCHUPS:
        raise ValueError(f"at most {MAX_MATCHUPS} bonuses can depend on a keyword")
    return given


def _check_trigger(keywords: list[str]) -> list[str]:
    if not keywords:
        raise ValueError('is empty. Name the keywords of what sets it off, such as ["Move"]')
    return keywords


def _check_text(text: str) -> str:
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in "".join(text.split())):
        raise ValueError("has a character that cannot be printed")
    return text


def _spell_nothing(given: Any) -> Any:
    return NOTHING if isinstance(given, str) and given.strip().lower() == NOTHING else given


def _check_trespasser(given: Any) -> Any:
    if isinstance(given, bool | list):
        raise ValueError('names the one side that trespasses there: "red", "blue" or "none"')
    return given


NameOrNothing = Annotated[Name, BeforeValidator(_spell_nothing)]
Keywords = Annotated[Names, AfterValidator(_check_keywords)]
Bonuses = Annotated[Any, AfterValidator(partial(_check_bonuses, may_be_named=False))]
Defences = Annotated[Any, AfterValidator(partial(_check_bonuses, may_be_named=True))]
SlotCounts = dict[Name, Annotated[int, Field(ge=0, le=MAX_CARRIED)]]


class Boost(TomlTable):
    """What anything that makes or enhances an attack can have."""

    bonus: Bonuses = 0
    devastating: int = whole(0, 20, default=0)


class Strike(Boost):
    multi_target: int = whole(1, MAX_CHARACTERS, default=1)
    multi_attack: int = whole(1, MAX_REPEATS, default=1)


BODILY = ("Throw", "Grab", "Escape", "Disarm", "Knock", "Driver", "KO", "Kill", "Sever")


def bodily_among(keywords: list[str]) -> list[str]:
    return [each for each in BODILY if plain(each) in map(plain, keywords)]


class Replaceable(TomlTable):
    replace: bool = Field(False, description="it does not merge with an inherited entry")


class Attack(Strike, Replaceable):
    keywords: Keywords = Field(default_factory=list)
    only_against: Keywords = Field(default_factory=list)
    standard: bool = Field(False, description="everyone knows it")
    manners: Names | None = None

    @property
    def is_social(self) -> bool:
        """Left to itself, an attack that acts on the body is a normal one, whatever else it has."""
        has_manners = (
            not bodily_among(self.keywords) if self.manners is None else bool(self.manners)
        )
        return has_manners and "social" in map(plain, self.keywords)


class Unarmed(Strike):
    keywords: Keywords


class Perk(Strike, Replaceable):
    """What a trait and an item can both do for their bearer."""

    grants: Keywords = Field(default_factory=list)
    adds: Keywords = Field(default_factory=list)
    needs: Keywords = Field(default_factory=list)
    enhances: Annotated[Literal["any", "basic", "special"], loosely("any", "basic", "special")] = (
        "any"
    )
    teaches: Names = Field(default_factory=list)
    defence: Defences = 0
    social_defence: Bonuses = 0
    climb: int = whole(-20, 20, default=0)
    swim: int = whole(-20, 20, default=0)
    cost: Cost | None = None
    abilities: Names = Field(default_factory=list)
    # One more ability, written in place. A weapon's range and uses are the weapon's own.
    when: str | None = None
    if_: Several | None = Field(default=None, alias="if")
    do: Several | None = None
    target: Target = None
    energy: int | None = whole(0, 99, default=None)
    range: int | None = whole(0, MAX_ZONES, default=None)
    uses: int | None = whole(1, MAX_USES, default=None)

    @model_validator(mode="after")
    def _check_own_ability(self) -> Self:
        _ = self.own_ability
        return self

    @cached_property
    def own_ability(self) -> Ability | None:
        limits = set() if getattr(self, "kind", "") == "weapon" else {"range", "uses"}
        wanted = {"when", "if_", "do", "target", "energy", *limits}
        keys = self.model_dump(by_alias=True, exclude_none=True, include=wanted)
        if keys and keys.keys() <= limits:
            raise ValueError(f"{min(keys)}: is for a weapon or an ability, so it needs when and do")
        try:
            return validate(Ability, keys, "") if keys else None
        except InputError as error:
            raise ValueError(str(error).removesuffix(".")) from None


class Trait(Perk):
    slots: SlotCounts = Field(default_factory=dict)


_KINDS = ("weapon", "armour", "clothing", "gear", "mount")


class Item(Perk):
    kind: Annotated[
        Literal["weapon", "armour", "clothing", "gear", "mount"], loosely(*_KINDS, armor="armour")
    ]
    keywords: Keywords = Field(default_factory=list)
    slots: Names | None = None
    size: int | None = whole(1, 4, default=None)
    stack: int = whole(1, MAX_CARRIED, default=1)
    dressing_turns: int | None = whole(1, 20, default=None)
    conceal: int = whole(-20, 20, default=0)
    disguise: int = whole(0, 20, default=0)


class Hazard(Boost, Replaceable):
    trigger: Annotated[Keywords, AfterValidator(_check_trigger)]
    keywords: Keywords = Field(default_factory=list)


class Profile(Replaceable):
    """A key that is left out comes from the profile that this one is based on."""

    profile: Name | None = None
    trooper: bool | None = None
    max_injuries: int | None = whole(1, 99, default=None)
    max_energy: int | None = whole(0, 99, default=None)
    defence: int | None = whole(-20, 99, default=None)
    social_defence: int | None = whole(-20, 99, default=None)
    keywords: Keywords | None = None
    body: Keywords | None = None
    legs: int | None = whole(1, 12, default=None)
    traits: Names | None = None
    items: Names | None = None
    pockets: Names | None = None
    pack: Names | None = None
    expended: Names | None = None
    concealed: Names | None = None
    starts: Annotated[
        Literal["alert", "newly alert", "calm", "unready"] | None,
        loosely("alert", "newly alert", "calm", "unready"),
    ] = None
    beat: Names | None = None
    yells: bool | None = None
    familiarity: int | None = whole(0, 4, default=None)
    prefers: Keywords | None = None
    counts_as: Keywords | None = None
    generation: NameOrNothing | None = None
    species: NameOrNothing | None = None
    slots: SlotCounts | None = None
    abilities: Names | None = None
    arrives: int | None = whole(1, 500, default=None)
    starts_hidden: bool | None = None
    injuries: int | None = whole(0, 98, default=None)
    cost: Cost | None = None


class Character(Profile):
    side: Annotated[Literal["red", "blue"], loosely("red", "blue")]
    zone: Name
    count: int = whole(0, MAX_CHARACTERS, default=1)


class Recruit(Profile):
    count: int = whole(0, MAX_CHARACTERS, default=1)


class Build(TomlTable):
    characters: dict[Name, Recruit]


PRICED = ("max_injuries", "max_energy", "defence", "social_defence")
_TERRAINS = ("floor", "water", "underwater", "air")


class Zone(TomlTable):
    terrain: Annotated[Literal["floor", "water", "underwater", "air"], loosely(*_TERRAINS)] = (
        "floor"
    )
    exits: Names = Field(default_factory=list)
    below: NameOrNothing = NOTHING
    surface: Keywords = Field(default_factory=list)
    light: int = whole(-4, 4, default=0)
    off_limits: Annotated[
        Literal["red", "blue", "none"],
        loosely("red", "blue", NOTHING),
        BeforeValidator(_check_trespasser),
    ] = "none"
    armour_off_limits: bool = False
    airless: bool = False
    hazards: Names = Field(default_factory=list)
    items: Names = Field(default_factory=list)
    at: list[Annotated[float, Field(ge=-1000, le=1000)]] | None = Field(
        None, min_length=2, max_length=2
    )


_EDGES = ("open", "door", "wall", "climb", "drop", "gap", NOTHING)


class Edge(TomlTable):
    between: list[Name] = Field(min_length=2, max_length=2)
    kind: Annotated[
        Literal["open", "door", "wall", "climb", "drop", "gap", "none"], loosely(*_EDGES)
    ] = "open"
    difficulty: int | None = whole(0, 99, default=None)
    height: int | None = whole(0, 20, default=None)
    sound: int = whole(0, 10, default=0)
    blocks_sight: bool | None = None
    defence: int | None = whole(-20, 99, default=None)
    max_injuries: int | None = whole(1, 99, default=None)
    keywords: Keywords | None = None
    locked: bool | None = None
    key: NameOrNothing | None = None
    starts: Annotated[Literal["shut", "open"] | None, loosely("shut", "open", closed="shut")] = None


class Barrier(TomlTable):
    defence: int = whole(-20, 99)
    max_injuries: int = whole(1, 99)
    keywords: Keywords


class Door(Barrier):
    locked: bool = True


class Hold(TomlTable):
    zone: NameOrNothing
    turns: int = whole(1, 500, "in a row")


class Object(TomlTable):
    zone: NameOrNothing
    bell: int = whole(0, 50, default=0)
    defence: int = whole(-20, 99, default=5)
    max_injuries: int = whole(1, 99, default=2)
    keywords: Keywords = Field(default_factory=list)


class Side(TomlTable):
    defeat: Names = Field(description=f'characters, or "{EVERYONE}"')
    kill: Names = Field(description="characters who must be dead, not merely down")
    reach: NameOrNothing = Field(description=f'a zone, or "{NOTHING}"')
    carry: NameOrNothing = Field(description=f'an item, or "{NOTHING}"')
    carry_to: NameOrNothing = Field(description="the zone to carry it to")
    hold_out: int = whole(0, 500, "turns to last; 0 for no such objective")
    peaceful: bool = Field(description="its characters attack only those whom they are Alert to")
    banned: Names = Field(description="verbs, attacks, items, abilities or zones it may not use")
    starts_with: Names = Field(description="items or traits for its first character")
    hold: Hold | None = None
    needs: Annotated[Literal["any", "all"], loosely("any", "all")] = Field(
        default="any", description="how many of its objectives win"
    )
    build: Name | None = Field(default=None, description="one of [builds], in place of its own")


class Rulings(TomlTable):
    damage_cap: bool = Field(description="a character takes only the worst attack of a turn")
    group_attacks: bool = Field(description="false rolls each trooper's attack by itself")
    group_size: int = whole(2, MAX_CHARACTERS, "the most troopers in one group attack")
    parry: Annotated[Literal["informed", "blind"], loosely("informed", "blind")] = Field(
        description='"blind" picks the target before declarations are shown'
    )
    parry_fatigue: int = whole(0, 20, "the penalty for each Parry made just before")
    refund_if_attacked: bool = Field(description="an untriggered guard is refunded even so")
    free_drops: int = whole(0, 6, "items that can be dropped with one declaration")
    knocked_penalty: int = whole(0, 20, "to every roll")
    water_penalty: int = whole(0, 20, "to attacks and defence, without Swim")
    off_hand_penalty: int = whole(0, 20)
    swim_bonus: int = whole(0, 20, "to a swim check, with Swim")
    climb_difficulty: int = whole(1, 99, "where an edge gives none")
    hard_landing: int = whole(-20, 20, "added to a fall's attack by a Hard surface")
    soft_landing: int = whole(-20, 20)
    clothing_turns: int = whole(1, 20, "to put on or take off, before keywords")
    armour_turns: int = whole(1, 20)
    attack_allies: bool = Field(description="allies can be the targets of normal attacks")
    hide_bonus: int = whole(-20, 20)
    sneak_bonus: int = whole(-20, 20)
    hide_in_plain_sight: bool = Field(description="even from a watcher who is near or alarmed")
    small_bonus: int = whole(0, 20, "to Conceal and Steal")
    big_penalty: int = whole(0, 20)
    steal_penalty: int = whole(0, 20, "for an item that someone carries")
    alert_bonus: int = whole(0, 20, "to Social Defence")
    alert_turns: int = whole(1, 500, "that an alarm lasts after its last cause")
    alert_torn_shirt: bool = Field(description="allowed when surprised by a foe one is Alert to")
    fight_noise: int = whole(0, 20, "the penalty to a disturbance for any attack")
    loud_noise: int = whole(0, 20, "and for anything Loud")
    social_defeat: Annotated[Literal["removes", "turns"], loosely("removes", "turns")] = Field(
        description='"turns" puts the victim on the victor\'s side'
    )
    crowd_penalty: int = whole(0, 20, "to a social attack, for each target after the first")
    appearance_modifier: int = whole(0, 20, "for looking harmless, armed or feeble")
    mismatch_penalty: int = whole(0, 20, "to a Seductive attack, for each mismatch")
    suspicion_penalty: int = whole(0, 20, "to Prevent Alarm, after a failed stealth action")
    calm_turns: int = whole(1, 500, "that one roll of Prevent Alarm covers")
    most_disguise: int = whole(0, 20, "that clothes and gear can add to a Disguise")
    sight_range: int | None = whole(0, MAX_ZONES, "zones; no limit if left out", default=None)


_TIE_BREAKS = loosely("nobody", "less injured", none="nobody", injuries="less injured")


class ScenarioSchema(TomlTable):
    description: Annotated[str, AfterValidator(_check_text)]
    max_turns: int = whole(1, 500, "a skirmish that lasts this long is a draw")
    red: Side
    blue: Side
    characters: dict[Name, Character]
    zones: dict[Name, Zone]
    edges: dict[Name, Edge]
    objects: dict[Name, Object]
    rulings: Rulings
    profiles: dict[Name, Profile]
    items: dict[Name, Item]
    traits: dict[Name, Trait]
    hazards: dict[Name, Hazard]
    attacks: dict[Name, Attack]
    unarmed: Unarmed
    door: Door
    wall: Barrier
    tie_break: Annotated[Literal["nobody", "less injured"], _TIE_BREAKS] = Field(
        default="nobody", description="who wins at max_turns"
    )
    abilities: dict[Name, Ability] = Field(default_factory=dict)
    builds: dict[Name, Build] = Field(default_factory=dict)
    costs: dict[Annotated[Literal[PRICED], loosely(*PRICED)], Cost] = Field(default_factory=dict)  # type: ignore[valid-type]

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.red, self.blue
