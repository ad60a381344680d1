"""The record of a skirmish in progress."""

from typing import Annotated

from salle.envs.core.kernels import GameState
from salle.envs.records import Bits, FlatRecord, Floats, Ints, Mask, Record, Shorts
from salle.envs.skirmish.bitsets import KeywordField
from salle.envs.skirmish.terms import (
    MAX_BARRIERS,
    MAX_CARRIED,
    MAX_CHARACTERS,
    MAX_DEFENCE_NAMES,
    MAX_INNATE,
    MAX_ITEMS,
    MAX_LASTING,
    MAX_ON_AN_ITEM,
    MAX_REPEATS,
    MAX_TRAITS,
    MAX_ZONES,
    Stake,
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
    parried: int  # its own actions, in a row
    unready: bool
    newly_alert: bool
    alert: bool
    sneaking: bool  # it is keeping to stealth, whoever may see it
    suspicion: int  # counts down from its spotting a failed stealth action
    calmed_by: int  # whose Prevent Alarm holds it, or NONE
    calm_beaten: int  # the number that this needed
    calm_left: int  # turns for which it can be kept up without a roll
    social_injuries: int  # how many of its injuries are social
    sway: int  # the manner of the social defeat that holds it, or 0
    victor: int  # who dealt that defeat, or NONE
    recovered: bool  # from an earlier one
    side: int


class Wound(Record):
    injuries: int
    temporary: int
    social: int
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
    distracted: bool
    roused: bool  # its own declaration has made it Alert
    soothed: bool  # by a Prevent Alarm, made or kept up
    quieted: bool  # that one has ended its being Alert
    provoked: bool  # beyond the reach of one
    disillusioned: bool  # it has cause to recover from its social defeat
    swayer: int  # who deals the social injuries that are coming
    manner: int
    worst: Wound  # under the damage cap; without it, the total
    borne: Wound  # the part of it that a Block phase has dealt with


class Order(FlatRecord):
    """A declaration, built up choice by choice. What has not been chosen is NONE."""

    decision: int  # the next choice to make
    verb: int
    live: bool  # still to be carried out
    drops: int
    releases: bool
    yells: bool
    readies: bool  # it has been asked what else to draw
    zone: int
    further: int  # the second zone of a Run
    attack: int
    weapon: int
    targets: Annotated[Shorts, MAX_REPEATS]
    gear: int  # the item to move, or to take by a Disarm
    place: int
    swap: int
    second: int  # another item that the same Equip moves
    second_place: int
    landing: int
    audience: int  # a zone or ALL_IN_RANGE, for a social attack on more than one
    off_hand_weapon: int
    off_hand_target: int
    challenge: int  # the attack made on a guard in the way
    challenge_weapon: int
    block: int
    ability: int


class Form(Record):
    """What follows from a character's sheet, status and items. `forms.refresh` keeps it true."""

    keywords: KeywordField  # on all that it does
    cover: KeywordField  # on its defence
    gear_keywords: KeywordField  # the same two, before its states are added
    gear_cover: KeywordField
    attacks: Bits  # that it knows
    abilities: Bits  # of its sheet and of all that it carries, working or not
    boosted: Bits  # the core keywords that any of its boosts may add
    grabbers: Bits
    fellows: Bits  # the identical troopers, or itself alone
    outfit: Bits  # a hash of its items
    defence: int
    social_defence: int
    dress: int  # what its visible gear adds to a Disguise
    climb: int
    swim: int
    free_hands: int
    hands_filled: int
    shirt: int  # the item that Torn Shirt would expend, or NONE
    heavy: bool
    strippable: bool
    armoured: bool  # this and the next three are as it appears
    brandishing: bool
    equipped: bool
    has_prize: bool
    conceals_gear: bool  # that would count in a fight
    item_count: int
    boost_count: int
    ward_count: int
    items: Annotated[Shorts, MAX_CARRIED]
    boosts: Annotated[Mask, MAX_CARRIED + MAX_TRAITS]  # kinds that add to its attacks
    wards: Annotated[Mask, MAX_CARRIED + MAX_TRAITS]  # kinds whose defence depends on the attack
    spent_wards: Bits  # the places in `wards` of expended items
    named_defence: Annotated[Mask, MAX_DEFENCE_NAMES]


class Readiest(Record):
    """The parts of a character's basic attack with its readiest weapon."""

    keywords: KeywordField
    boosts: Bits
    injuries: int
    targets: int
    repeats: int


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
    equipped: bool
    on_hit: int  # these three are the might of its abilities, by when they fire
    when_hit: int
    other_might: int
    blocks: int
    afflicted: int


class Boon(FlatRecord):
    """What abilities add for one turn."""

    bonus: int
    devastating: int
    block: int


class Effects(FlatRecord):
    """What abilities have done to a character, and what they may yet ask about it."""

    now: Boon
    soon: Boon  # in the next turn
    afflicted: int  # injuries that have yet to land
    assailant: int  # 1 more than the seat that has hit it hardest in this turn, or 0
    heaviest: int  # that hit's injuries
    verb: int  # of its action in this turn
    attack: int  # 1 more than that action's attack, or 0
    used: Annotated[Shorts, MAX_INNATE]  # how often, for each of its own that has a limit
    lasting: Annotated[Shorts, MAX_LASTING]  # turns left of each keyword, this one included


class Charges(FlatRecord):
    """How often an item has been used."""

    attacks: int
    used: Annotated[Shorts, MAX_ON_AN_ITEM]


class Lighting(FlatRecord):
    """What abilities have added to a zone's light."""

    lasting: int
    passing: int  # for this turn


class Acquaintance(Record):
    """What one character last knew of another."""

    zone: int
    injuries: int
    fate: int
    side: int
    seen_on: int  # the turn
    alarm_until: int  # the last turn of its alarm about the other


class Memory(Record):
    unready_towards: Bits
    overlooks: Bits  # those who are hidden from it
    alarmed: Bits  # those whom it is Alert to
    ever_alarmed: Bits
    alarmed_by_fight: Bits
    surprised_by: Bits  # it will be Unready towards these next turn
    duped_by: Bits  # their Disguise holds
    prizes_moved: Bits  # the sides whose prize it knows to have left its place
    broken: Bits  # barriers
    bell_until: int  # the last turn of the alarm of a bell that it heard
    assailed_on: int  # the last turn in which a character attacked it, or 0
    zone_seen_on: Annotated[Shorts, MAX_ZONES]
    of: Annotated[list[Acquaintance], MAX_CHARACTERS]


class Stealth(Record):
    """The stealth action that a character is keeping up."""

    verb: int
    gear: int  # the item being concealed or stolen
    beaten: int  # the number that its last roll needed, or 0
    beaten_as_known: int  # the same, by the observers that it could see
    rolled: bool  # in this turn


class Noise(FlatRecord):
    """What a character has done since the last disturbance was rolled."""

    fought: bool
    spoke: bool
    loud: bool
    bell: int  # the penalty of the one that it rang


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
    stealth: Stealth
    noise: Noise
    readiest: Readiest
    flux: Flux
    form: Form
    memory: Memory


class Item(FlatRecord):
    holder: int  # or NONE, on the ground
    zone: int  # if on the ground
    slot: int
    layer: int  # among the items worn in its slot, counted from the skin
    intent: int
    fastened: int  # turns of dressing that it holds
    on: bool  # false while it is being put on
    expended: bool
    concealed: bool


class Tug(Record):
    """The Disarms that have hit an item in this step."""

    pulls: int
    landing: int


class Rumour(Record):
    """The freshest word of one intruder in a zone, while alarms spread."""

    alarm_until: int
    of_a_fight: bool
    seen_on: int
    zone: int


class Board(Record):
    turn: int
    stage: int
    refund: bool
    steps: int  # of the parallel form, in this stage
    broken: Bits  # barriers, and doors that stand open
    expected: Bits  # those who have yet to arrive
    held: Annotated[Shorts, 2]  # turns in a row for which each side has held its zone
    members: Annotated[Ints, 2]  # of each side
    reckoned: Bits  # those whose forms still fit their gear and side
    standing: Bits
    swayed: Bits  # held by a social defeat, and otherwise on their feet
    sneaking: Bits
    concealing: Bits  # those who carry a concealed item
    senseless: Bits  # both Blind and Deaf
    outwitted: Bits  # observers who have been got past in this turn
    outwitted_openly: Bits  # by someone who is not sneaking
    last_outwitted: Annotated[Shorts, 2]  # by each side
    disturbed: Bits  # the zones that have had their roll this turn
    submerged: Bits
    strippable: Bits  # those with an item that a Disarm can take
    tugged: bool
    fortune: Annotated[Floats, len(Stake)]  # see engine/fortune.py


class State(GameState):
    board: Board
    pending: Annotated[Mask, MAX_CHARACTERS]
    occupants: Annotated[Ints, MAX_ZONES]
    in_sight: Annotated[Ints, MAX_ZONES]  # who can see into a zone, and be seen unless hidden
    noise_dice: Annotated[Mask, MAX_ZONES]
    zones_in_sight: Annotated[Ints, MAX_ZONES]
    damage: Annotated[Shorts, MAX_BARRIERS]
    sight: Annotated[Mask, MAX_ZONES, MAX_ZONES]  # the range between zones, or NONE
    characters: Annotated[list[Character], MAX_CHARACTERS]
    items: Annotated[list[Item], MAX_ITEMS]
    reckoned: Annotated[list[Item], MAX_ITEMS]  # the items as the forms have them
    concealment: Annotated[Mask, MAX_ITEMS]  # the number that each has beaten, or 0
    tugs: Annotated[list[Tug], MAX_ITEMS]
    rumours: Annotated[list[Rumour], MAX_ZONES]
    # These are touched only if the rules have effects.
    effects: Annotated[list[Effects], MAX_CHARACTERS]
    charges: Annotated[list[Charges], MAX_ITEMS]
    lighting: Annotated[list[Lighting], MAX_ZONES]
