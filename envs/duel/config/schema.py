"""The keys of a duel's rules file, and what each allows."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from salle.envs.abilities.schema import Cost
from salle.envs.duel.config.abilities import Ability
from salle.envs.duel.terms import MAX_CARDS, MAX_MEMBERS, MAX_SUITS
from salle.envs.files.text import plain
from salle.envs.files.validation import Name, Names, TomlTable, loosely, whole

NOTHING = "none"


class Sheet(TomlTable):
    hit_points: int = whole(1, 999)
    max_hand: int = whole(1, MAX_CARDS, "cards dealt, and the most that may be held")
    new_draw: int = whole(1, MAX_CARDS, "cards in a new hand; also the speed of a shot")
    fatigue: int = whole(1, 999, "cards played before Max Hand drops by one")
    skill: int = whole(0, 20, "the better fighter adds the difference to every draw")
    strength: int = whole(0, 99, "for Lock Hilts; the weaker fighter's follow-up is 1 less")
    dexterity: int = whole(0, 99, "added to a shot")
    intuition: int = whole(0, 99, "the higher has a bonus in the cut")
    missile_skill: int = whole(-20, 20, "added to a shot")
    weapon: Name = Field(description="one of [weapons]")
    armour: Names = Field(description="any of [armours]")
    missile_weapon: Name = Field(description=f'one of [missile_weapons], or "{NOTHING}"')
    abilities: Names = Field(default_factory=list, description="any of [abilities]")


PRICED = tuple(name for name, field in Sheet.model_fields.items() if field.annotation is int)


class Member(Sheet):
    count: int = whole(1, MAX_MEMBERS, "how many of this fighter share the seat")


class Seat(Member):
    banned: Names = Field(description="cards, effects, abilities or moves that may not be used")
    starts_with: Names = Field(description="cards that are sure to be in the first hand")
    allies: dict[Name, Member] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _allies_inherit(cls, data: Any) -> Any:
        if not isinstance(data, Mapping) or not isinstance(data.get("allies"), Mapping):
            return data
        sheet = {key: data[key] for key in Sheet.model_fields if key in data} | {"count": 1}
        return {**data, "allies": _inherit(sheet, data["allies"], list(data["allies"]))}

    @property
    def members(self) -> list[Member]:
        """From the front of the group to the back."""
        return [member for member in (self, *self.allies.values()) for _ in range(member.count)]


class Contender(Seat):
    build: Name | None = Field(default=None, description="one of [builds], to start from")


class Equipment(TomlTable):
    abilities: Names = Field(default_factory=list)
    cost: Cost | None = None


class Weapon(Equipment):
    reach: int = whole(0, 99)
    weight: int = whole(0, 99)
    brawling: bool = False


class MissileWeapon(Equipment):
    handiness: int = whole(-20, 20)
    damage: int = whole(-20, 99, "added to the card that a shot turns up", default=0)
    reload: int = whole(0, 20, "rounds that loading takes", default=1)


class Armour(Equipment):
    upper: int = whole(0, 99, default=0)
    middle: int = whole(0, 99, default=0)
    lower: int = whole(0, 99, default=0)
    fatigue: int = whole(0, 99)
    proved: bool = False


class Rulings(TomlTable):
    desperate_defence: Annotated[
        Literal["per_pass", "per_initiative", "never"],
        loosely("per_pass", "per_initiative", "never"),
    ] = Field(description='how often: "per_pass", "per_initiative" or "never"')
    desperate_draw: int = whole(1, MAX_CARDS, "cards drawn in a desperate defence")
    disarm_needs_line: bool = Field(description="false compares the values in any line")
    disarm_margin: int = whole(0, 99, "how far above the other card a Disarm must be")
    lock_hilts_rip_off: int = whole(0, 20, "cards taken by the winner of the contest")
    follow_up_rating: int = whole(1, 99, "the least damage rating that can follow up")
    face_up_gap: int = whole(1, 99, "the gap in skill at which the weaker plays face up")
    flee_reward: float = Field(ge=-1, le=1, description="to the one who runs; a loss is -1")
    cut_bonus: int = whole(0, 99, "for each of higher intuition, longer reach, lighter weapon")
    cut_ties: int = whole(0, 10, "tied cuts before a coin decides")
    flight: Annotated[Literal["disengage", "any"], loosely("disengage", "any")] = Field(
        default="disengage",
        description='"any" lets an attacker run without a Disengage, and take a blow in the back',
    )


class Missiles(TomlTable):
    long: int = whole(0, 99, "what 2d6 + dexterity + missile skill must reach at this range")
    medium: int = whole(0, 99)
    short: int = whole(0, 99)
    closing_rounds: int = whole(1, 99, "the range shortens by itself once in this many rounds")
    round_passes: int = whole(0, 99, "how many passes a missile round lasts")


class DuelSchema(TomlTable):
    """Everything but the deck."""

    description: str
    max_passes: int = whole(1, 10_000, "a duel that lasts this long is a draw")
    suits: list[Name] = Field(
        min_length=1, max_length=MAX_SUITS, description="a shot in the first suit draws again"
    )
    fighter: Seat
    player_0: Contender
    player_1: Contender
    rulings: Rulings
    missiles: Missiles
    weapons: dict[Name, Weapon]
    missile_weapons: dict[Name, MissileWeapon]
    armours: dict[Name, Armour]
    abilities: dict[Name, Ability] = Field(default_factory=dict)
    builds: dict[Name, Seat] = Field(default_factory=dict)
    costs: dict[Annotated[Literal[PRICED], loosely(*PRICED)], Cost] = Field(default_factory=dict)  # type: ignore[valid-type]

    @model_validator(mode="before")
    @classmethod
    def _seats_inherit(cls, data: Any) -> Any:
        """A build starts from [fighter], and a seat from its build or else from [fighter]."""
        fighter, builds = data.get("fighter"), data.get("builds", {})
        if not (isinstance(fighter, dict) and isinstance(builds, dict)):
            return data
        data = data | {"builds": (builds := _inherit(fighter, builds, list(builds)))}
        by_plain_name = {plain(str(name)): each for name, each in builds.items()}
        for seat in ("player_0", "player_1"):
            named = data[seat].get("build") if isinstance(data.get(seat), dict) else None
            base = by_plain_name.get(plain(named)) if isinstance(named, str) else None
            data = _inherit(base if isinstance(base, dict) else fighter, data, [seat])
        return data

    @property
    def seats(self) -> tuple[Contender, Contender]:
        return self.player_0, self.player_1


def _inherit(base: dict[str, Any], tables: Mapping[str, Any], heirs: list[str]) -> dict[str, Any]:
    return {
        name: base | table if name in heirs and isinstance(table, dict) else table
        for name, table in tables.items()
    }
