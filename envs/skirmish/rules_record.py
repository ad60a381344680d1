"""The record of a scenario: all that does not change in play."""

from typing import Annotated

from salle.envs.abilities.schema import MAX_ABILITIES, MAX_PHRASES
from salle.envs.records import Bits, FlatRecord, Ints, Mask, Record, Shorts
from salle.envs.skirmish.bitsets import KeywordField
from salle.envs.skirmish.state import Item, Order, Status
from salle.envs.skirmish.terms import (
    MAX_ATTACKS,
    MAX_BARRIERS,
    MAX_CHARACTERS,
    MAX_DEFENCE_NAMES,
    MAX_HAZARDS,
    MAX_ITEMS,
    MAX_KINDS,
    MAX_LASTING,
    MAX_MATCHUPS,
    MAX_SLOTS,
    MAX_TRAITS,
    MAX_ZONES,
    USE,
    Stage,
    Trigger,
)


class Matchup(Record):
    against: KeywordField
    amount: int
    negated: bool  # as in "vs Non-Blind"


class Bonuses(Record):
    always: int
    count: int
    matchups: Annotated[list[Matchup], MAX_MATCHUPS]


class Boost(Record):
    """What a special attack, a weapon, a trait or a peril puts into an attack."""

    keywords: KeywordField
    devastating: int
    multi_target: int
    multi_attack: int
    bonuses: Bonuses


class Attack(Record):
    only_against: KeywordField
    manners: Bits  # of `Move`, for a social attack
    basic: bool
    boost: Boost


class Condition(Record):
    keyword: KeywordField
    check: int
    amount: int  # or a zone
    negated: bool


class Effect(Record):
    deed: int
    amount: int
    keyword: int  # among `Rules.lasting`
    on_other: bool
    this_turn: bool
    next_turn: bool


class Ability(Record):
    trigger: int
    aim: int
    range: int
    uses: int  # or 0 for no limit
    energy: int
    subtle: bool  # it asks about social attacks, so they can set it off
    might: int  # a rough size
    condition_count: int
    effect_count: int
    conditions: Annotated[list[Condition], MAX_PHRASES]
    effects: Annotated[list[Effect], MAX_PHRASES]


class Kind(Record):
    """A kind of item, or a trait."""

    keywords: KeywordField
    grants: KeywordField  # to its bearer's basic keywords
    needs: KeywordField  # one of these must be on an attack for it to be enhanced
    teaches: Bits  # attacks
    active_slots: Bits
    abilities: Bits
    reach: int  # 1 more than a weapon's range, or 0 for no limit
    uses: int  # a weapon's, or 0 for no limit
    weapon: bool
    covers: bool  # clothing or armour
    mount: bool
    enhances_basic: bool
    enhances_special: bool
    subtle: bool  # it enhances social attacks or stealth
    armour: bool
    conspicuous: bool  # it cannot be concealed while it is active
    conceal: int
    disguise: int
    bulk: int  # slots that it fills where it is active
    stack: int
    dressing_turns: int
    climb: int
    swim: int
    exposure: int  # the sum of its plain penalties to defence
    protection: int  # the sum of its plain and named bonuses to defence
    named_defence: Annotated[Mask, MAX_DEFENCE_NAMES]
    defence: Bonuses
    social_defence: Bonuses
    boost: Boost


class Sheet(Record):
    keywords: KeywordField
    body: KeywordField
    counts_as: KeywordField  # against Seductive attacks, in place of the next
    gender: KeywordField
    attacks: Bits
    abilities: Bits  # with its traits'
    arrives: int  # the turn
    beat: Bits  # the zones that it keeps to while off guard, or none
    side: int
    pattern: int  # equal for characters whose sheets are the same
    max_injuries: int
    max_energy: int
    defence: int
    social_defence: int
    familiarity: int
    yells: bool
    legs: int
    trait_count: int
    traits: Annotated[Shorts, MAX_TRAITS]
    slots: Annotated[Shorts, MAX_SLOTS]
    start: Status
    mismatches: Annotated[Mask, MAX_CHARACTERS]  # with each seducer


class Passage(Record):
    """The edge from one zone to another."""

    way: int
    barrier: int
    difficulty: int  # of its climb or swim check, or 0
    height: int  # how far one falls, going this way
    blocks_sight: bool
    gap: bool  # its check is for a jump


class Zone(Record):
    surface: KeywordField
    hazards: Bits
    neighbours: Bits
    terrain: int
    below: int
    light: int
    airless: bool
    armour_off_limits: bool
    landing_bonus: int  # to the attack of a fall onto it
    passages: Annotated[list[Passage], MAX_ZONES]
    hops: Annotated[Mask, MAX_ZONES]  # edges to cross, of whatever kind
    steps: Annotated[Mask, MAX_ZONES]  # about how many turns an ordinary walker takes
    muffling: Annotated[Mask, MAX_ZONES]  # the bonus of range and barriers to a noise, or NONE


class Barrier(Record):
    """A door or a wall; or an object, which has one end and is in nobody's way."""

    keywords: KeywordField
    ends: Bits  # zones
    defence: int
    max_injuries: int
    bell: int
    unlocked: bool
    key: int  # a kind, or 0 for none


class Hazard(Record):
    trigger: KeywordField
    boost: Boost


class Side(Record):
    members: Bits  # at the start
    to_defeat: Bits
    to_kill: Bits
    banned_moves: Bits
    banned_attacks: Bits
    banned_abilities: Bits
    banned_zones: Bits
    off_limits: Bits  # zones
    goals: Bits  # the zones of its objectives
    peaceful: bool
    reach: int
    prize: int  # the first item of the kind to carry, or NONE
    carry: int  # a kind
    carry_to: int
    hold_out: int
    hold: int  # a zone, or NONE
    hold_turns: int
    needs_all: bool
    full_health: int  # the sum of its Max Injuries
    banned_kinds: Annotated[Mask, MAX_KINDS]


class Rulings(Record):
    damage_cap: bool
    group_attacks: bool
    group_size: int
    blind_parry: bool
    parry_fatigue: int
    refund_if_attacked: bool
    knocked_penalty: int
    water_penalty: int
    off_hand_penalty: int
    swim_bonus: int
    free_drops: int
    attack_allies: bool
    hide_bonus: int
    sneak_bonus: int
    steal_penalty: int
    hide_in_plain_sight: bool
    alert_bonus: int
    alert_turns: int
    alert_torn_shirt: bool
    fight_noise: int
    loud_noise: int
    changes_sides: bool
    crowd_penalty: int
    appearance_modifier: int
    mismatch_penalty: int
    suspicion_penalty: int
    calm_turns: int
    most_disguise: int
    sight_range: int  # MAX_ZONES for no limit


class ItemRow(FlatRecord):
    """An item in a view: all zero if the viewer cannot see it. The rules keep a template."""

    placed: Item
    chosen: bool
    seen: bool
    mine: bool
    theirs: bool
    loose: bool
    in_hand: bool
    active: bool
    weapon: bool
    shoots: bool
    protection: int
    heavy: bool
    prize: bool
    disguise: int
    odds: int  # of the viewer's best attack with it, or of concealing or stealing it
    harm: int  # those odds times its injuries and targets
    might: int  # of its abilities
    uses_left: int  # of a weapon that has a limit


class Counts(Record):
    characters: int
    zones: int
    items: int
    barriers: int
    attacks: int
    hazards: int
    defence_names: int
    abilities: int
    lasting: int


class Offsets(Record):
    """The action that picks the first thing of each kind."""

    abilities: int
    characters: int
    zones: int
    items: int
    barriers: int


class Rules(Record):
    count: Counts
    offset: Offsets
    max_turns: int
    escape: int  # among the attacks
    persuasion: int  # the basic social attack
    social_attacks: Bits
    bells: Bits  # barriers
    doors: Bits  # those that can be opened or shut
    open_doors: Bits  # at the start
    latecomers: Bits
    lurkers: Bits  # those who start hidden
    has_effects: bool  # abilities, or weapons with limited uses
    has_lingering: bool  # hazards that strike those who stay
    tie_break: bool
    staying: KeywordField
    rulings: Rulings
    blank_order: Order
    most_steps: Annotated[Shorts, len(Stage)]  # that anyone can need in each stage
    sides: Annotated[list[Side], 2]
    verbs: Annotated[list[KeywordField], USE + 1]
    falling: Boost
    drowning: Boost
    attacks: Annotated[list[Attack], MAX_ATTACKS]
    sheets: Annotated[list[Sheet], MAX_CHARACTERS]
    kind_of: Annotated[Shorts, MAX_ITEMS]
    items: Annotated[list[Item], MAX_ITEMS]  # as they start
    item_rows: Annotated[list[ItemRow], MAX_ITEMS]  # what never changes in a view of each
    kinds: Annotated[list[Kind], MAX_KINDS + 1]
    zones: Annotated[list[Zone], MAX_ZONES]
    barriers: Annotated[list[Barrier], MAX_BARRIERS]
    hazards: Annotated[list[Hazard], MAX_HAZARDS]
    triggered_by: Annotated[Ints, len(Trigger)]  # abilities
    lasting: Annotated[list[KeywordField], MAX_LASTING]
    abilities: Annotated[list[Ability], MAX_ABILITIES]
