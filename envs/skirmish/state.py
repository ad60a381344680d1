"""The record of a skirmish in progress."""

from typing import Annotated

from salle.envs.kernels import GameState
from salle.envs.records import Bits, FlatRecord, Ints, Mask, Record, Shorts
from salle.envs.skirmish.sets import KeywordField
from salle.envs.skirmish.terms import (
    MAX_BARRIERS,
    MAX_CARRIED,
    MAX_CHARACTERS,
    MAX_DEFENCE_NAMES,
    MAX_ITEMS,
    MAX_REPEATS,
    MAX_TRAITS,
    MAX_ZONES,
)


class Status(FlatRecord):
    """What lasts from turn to turn. Troopers are identical only if all of it agrees."""

    zone: int
    fate: int
    holding: int  # the seat that it has grabbed, or NONE
    injuries: int
    drowned: int  # how many of those injuries are temporary
    energy: int
    knocked: bool
    lost_legs: int
    lost_arms: int
    clinging: bool  # to a wall, in an air zone
    run_spent: bool  # ran at 0 Energy, and has not rested for it
    breath_spent: bool
    holding_breath: bool
    drowning_turns: int
    parries: int  # made in a row
    unready: bool
    newly_alert: bool


class Wound(Record):
    injuries: int
    temporary: int
    severs: int
    ko: int
    kill: int


class Moment(FlatRecord):
    """What lasts until the end of the turn."""

    shielding: int  # what a guard stands over, or NONE for everything in its zone
    ties: int  # attacks as bad as the worst
    guarding: bool
    triggered: bool  # its guard has stopped or intercepted something
    resting: bool
    assailed: bool  # by a character
    imperilled: bool  # by a fall, a hazard or drowning
    unblockable: bool
    worst: Wound  # under the damage cap; without it, the total
    borne: Wound  # the part of it that a Block phase has dealt with


class Order(FlatRecord):
    """A declaration, built up choice by choice. What has not been chosen is NONE."""

    decision: int  # the next choice to make
    verb: int
    live: bool  # still to be carried out
    drops: int
    releases: bool
    zone: int
    further: int  # the second zone of a Run
    attack: int
    weapon: int
    targets: Annotated[Shorts, MAX_REPEATS]
    gear: int  # the item to move, or to take by a Disarm
    place: int
    swap: int
    landing: int
    off_hand_weapon: int
    off_hand_target: int
    challenge: int  # the attack made on a guard in the way
    challenge_weapon: int
    block: int


class Form(Record):
    """What follows from a character's sheet, status and items. `forms.refresh` keeps it true."""

    keywords: KeywordField  # on all that it does
    cover: KeywordField  # on its defence
    attacks: Bits  # that it knows
    boosted: Bits  # the core keywords that any of its boosts may add
    grabbers: Bits
    fellows: Bits  # the identical troopers, or itself alone
    outfit: Bits  # a hash of its items
    defence: int
    climb: int
    swim: int
    free_hands: int
    shirt: int  # the item that Torn Shirt would expend, or NONE
    heavy: bool
    item_count: int
    boost_count: int
    ward_count: int
    items: Annotated[Shorts, MAX_CARRIED]
    boosts: Annotated[Mask, MAX_CARRIED + MAX_TRAITS]  # kinds that add to its attacks
    wards: Annotated[Mask, MAX_CARRIED + MAX_TRAITS]  # kinds whose defence depends on the attack
    spent_wards: Bits  # the places in `wards` of expended items
    named_defence: Annotated[Mask, MAX_DEFENCE_NAMES]


class Bearing(FlatRecord):
    """What anyone who looks can tell from a character's form."""

    weapon: int  # its readiest
    defence: int
    fellows: int
    armed: bool
    spare_weapon: bool
    shoots: bool
    power: int  # injuries dealt by its basic attack with that weapon
    free_hands: int
    shirt: bool
    heavy: bool
    grabbed: int  # by how many
    grabbing: bool
    inhibited: bool
    immobile: bool
    climbs: bool
    swims: bool
    jumps: bool
    flies: bool
    glides: bool


class Acquaintance(Record):
    """What one character last knew of another."""

    zone: int
    injuries: int
    fate: int
    seen_on: int  # the turn


class Memory(Record):
    unready_towards: Bits
    broken: Bits  # barriers
    zone_seen_on: Annotated[Shorts, MAX_ZONES]
    of: Annotated[list[Acquaintance], MAX_CHARACTERS]


class Flux(FlatRecord):
    """Working notes within a step, whose effects land together. Blank whenever anyone is asked."""

    approached: Bits  # those who acted on it at close range
    passed: Bits  # guards that it has got by
    grabs: Bits
    struck: bool  # an effect is on its way, so the next attack on its group picks another
    knocked: bool
    loses_hold: bool
    throws: bool
    falling: int  # zones
    drives: Bits  # whom its Driver attack hit
    began: int  # its zone before movement
    heading: int


class Character(Record):
    status: Status
    moment: Moment
    bearing: Bearing
    shown: Order  # the order as others have seen it
    order: Order
    rolls: int  # made this turn
    flux: Flux
    form: Form
    memory: Memory


class Item(Record):
    holder: int  # or NONE, on the ground
    zone: int  # if on the ground
    slot: int
    layer: int  # among the items worn in its slot, counted from the skin
    intent: int
    fastened: int  # turns of dressing that it holds
    on: bool  # false while it is being put on
    expended: bool


class Tug(Record):
    """The Disarms that have hit an item in this step."""

    pulls: int
    landing: int


class Board(Record):
    turn: int
    stage: int
    refund: bool
    steps: int  # of the parallel form, in this stage
    broken: Bits  # barriers
    standing: Bits
    submerged: Bits
    strippable: Bits  # those with an item that a Disarm can take
    tugged: bool


class State(GameState):
    board: Board
    pending: Annotated[Mask, MAX_CHARACTERS]
    occupants: Annotated[Ints, MAX_ZONES]
    in_sight: Annotated[Ints, MAX_ZONES]  # the characters seen from a zone, who also see into it
    damage: Annotated[Shorts, MAX_BARRIERS]
    sight: Annotated[Mask, MAX_ZONES, MAX_ZONES]  # the range between zones, or NONE
    characters: Annotated[list[Character], MAX_CHARACTERS]
    items: Annotated[list[Item], MAX_ITEMS]
    tugs: Annotated[list[Tug], MAX_ITEMS]
