"""What one character knows, as rows of whole numbers.

A row has the facts that it is rebuilt from, and features: what they mean for the viewer. Odds
are faces of the die, out of 20.
"""

from typing import Annotated

from salle.envs.abilities.schema import MAX_ABILITIES
from salle.envs.records import FlatRecord, Record, Shorts
from salle.envs.skirmish.rules_record import ItemRow
from salle.envs.skirmish.state import Bearing, Charges, Effects, Lighting, Moment, Order, Status
from salle.envs.skirmish.terms import (
    FIRST_ATTACK,
    MAX_ATTACKS,
    MAX_BARRIERS,
    MAX_CHARACTERS,
    MAX_ITEMS,
    MAX_ZONES,
    Decision,
)

MAX_MOVES = FIRST_ATTACK + MAX_ATTACKS + MAX_ABILITIES  # the actions that pick no row


class Party(Record):
    """A side, as far as the viewer knows."""

    hunts: bool  # it must defeat or kill someone in particular
    reaches: bool
    carries: bool
    holds_out: bool
    hold_turns: int  # for which it must hold a zone
    held: int
    needs_all: bool
    peaceful: bool
    prize_moved: bool
    standing: int
    health: int  # injuries left, out of 100 at the start
    here: int
    in_sight: int


class Facts(FlatRecord):
    seat: int
    turn: int
    stage: int
    decision: int
    ending: int
    refund: bool
    turns_left: int
    last_turns: int  # counts up over the final few
    unarmed_odds: int
    hide_odds: int  # against the best observer in sight
    bell_alarm: int  # turns for which a bell that it heard still matters
    was_assailed: bool  # in the turn before
    stealth_verb: int
    stealth_gear: int
    stealth_beaten: int
    mine: Party
    theirs: Party
    damage_cap: bool
    group_attacks: bool
    blind_parry: bool
    refund_if_attacked: bool
    parry_fatigue: int
    alert_torn_shirt: bool
    changes_sides: bool
    tie_break: bool
    asked: Annotated[Shorts, len(Decision)]


class CharacterRow(FlatRecord):
    """Out of sight, it has only what the scenario says and what the viewer remembers."""

    order: Order
    seen_on: int
    status: Status
    moment: Moment
    bearing: Bearing
    alarm: int  # turns that the viewer's alarm about it will last, this one included
    alarmed: bool  # the viewer is Alert to it
    ever_alarmed: bool
    alarmed_by_fight: bool
    dupes_me: bool
    surprised_me: bool  # the viewer is Unready towards it; these ten are for those in sight
    will_surprise_me: bool
    overlooks_me: bool
    swayed: bool
    unready: bool  # towards the viewer, as are the rest
    will_be_unready: bool
    wary: bool  # Alert
    ever_wary: bool
    wary_from_fight: bool
    duped: bool
    me: bool
    ally: bool  # this and the next three are false for the defeated
    foe: bool
    foe_here: bool
    chosen: bool  # named in the viewer's order
    own_side: bool
    seen: bool
    here: bool
    arrives_in: int
    staleness: int
    steps: int
    prize: bool  # the other side must defeat or kill it
    bears_prize: bool
    injuries_left: int
    last_injury: bool
    social_defence: int
    trooper: bool
    rank: int  # among the standing of its side in its zone
    paired: bool  # a foe whose rank answers to the viewer's
    friends_near: int  # of its own side, in its zone
    enemies_near: int
    grappling_me: bool
    odds: int  # of the viewer's attack, were it in range
    odds_now: int
    lethal_odds: int  # of that attack defeating it now, but for Torn Shirt
    social_odds: int  # of the viewer's social attack; a Deceptive one, until it chooses
    swaying_odds: int  # of that one defeating it
    threat: int  # like the first three odds, for its attack on the viewer
    threat_now: int
    lethal_threat: int
    moving: bool  # these five describe its declaration, once that is shown
    wounding: bool
    hindering: bool
    aims_at_me: bool
    aims_to_finish: bool


class ZoneRow(FlatRecord):
    seen_on: int
    here: bool
    chosen: bool
    next: bool  # to where the present choice starts from; so are the next three
    barred: bool
    check_odds: int
    fall: int
    seen: bool
    staleness: int
    steps: int
    allies: int
    foes: int
    weak_foes: int
    guards: int
    lurkers: int  # foes last known here, though the viewer looks and cannot see them
    sneak_odds: int  # when that is the choice
    off_limits: bool  # to the viewer
    guarded_ground: bool  # off limits to its foes
    armour_off_limits: bool
    bell: bool
    steps_to_ally: int
    steps_to_foe: int
    steps_to_goal: int
    steps_to_their_goal: int
    water: bool
    airless: bool
    air: bool
    light: int
    hazard_odds: int  # against the viewer, walking in
    running_hazard_odds: int
    hazardous: bool
    loose_weapons: int
    banned: bool


class BarrierRow(FlatRecord):
    damage: int
    broken: bool
    seen: bool
    next: bool
    injuries_left: int
    defence: int
    bell: bool
    opens: bool  # to the viewer


class View(FlatRecord):
    facts: Facts
    chosen: Annotated[Shorts, MAX_MOVES]  # by action, in the viewer's order
    banned: Annotated[Shorts, MAX_MOVES]
    characters: Annotated[list[CharacterRow], MAX_CHARACTERS]
    zones: Annotated[list[ZoneRow], MAX_ZONES]
    barriers: Annotated[list[BarrierRow], MAX_BARRIERS]
    items: Annotated[list[ItemRow], MAX_ITEMS]
    # These are filled only if the rules have effects.
    effects: Annotated[list[Effects], MAX_CHARACTERS]
    lighting: Annotated[list[Lighting], MAX_ZONES]
    charges: Annotated[list[Charges], MAX_ITEMS]
