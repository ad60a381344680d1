"""The two records that the duel's rules work on: what is fixed, and what changes."""

from typing import Annotated

import numpy as np

from salle.envs.abilities.schema import MAX_ABILITIES, MAX_PHRASES
from salle.envs.core.kernels import GameState
from salle.envs.duel.terms import MAX_ACTIONS, MAX_CARDS, MAX_MEMBERS, Deed, Line, Range, Trigger
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits, Bytes, Ints, Mask, Record, Shorts


class Card(Record):
    """One kind of card. Piles hold indices into `Rules.cards`."""

    suit: int
    line: int
    value: int
    effect: int
    amount: int


class Pile(Record):
    """Cards in no meaningful order: shuffling is done by drawing at random."""

    count: int
    cards: Annotated[Mask, MAX_CARDS]


class Protection(Record):
    lower: int
    middle: int
    upper: int


class Sheet(Record):
    """A seat's figures while a given member of its group stands in front."""

    hit_points: int
    members: int  # still standing, this one included
    reserve: int  # the hit points of those behind
    max_hand: int
    new_draw: int
    fatigue: int
    skill: int
    strength: int
    dexterity: int
    intuition: int
    reach: int
    weight: int
    brawling: bool
    armour: Protection
    proved: Protection
    has_missile: bool
    handiness: int
    missile_skill: int


class Rulings(Record):
    desperate_defence: int
    desperate_draw: int
    disarm_needs_line: bool
    disarm_margin: int
    lock_hilts_rip_off: int
    follow_up_rating: int
    face_up_gap: int
    cut_bonus: int
    cut_ties: int
    closing_rounds: int
    round_passes: int


class Condition(Record):
    check: int
    negated: bool
    amount: int
    cards: Annotated[Mask, MAX_CARDS]  # the kinds that it names


class AbilityEffect(Record):
    deed: int
    amount: int


class Ability(Record):
    trigger: int
    uses: int  # 0 for no limit
    condition_count: int
    effect_count: int
    totals: Annotated[Shorts, len(Deed)]  # of its effects' numbers; 1 for an effect with none
    effects: Annotated[list[AbilityEffect], MAX_PHRASES]
    conditions: Annotated[list[Condition], MAX_PHRASES]


class Gear(Record):
    """What goes with a sheet, but has no column of its own in an observation."""

    abilities: Bits
    missile_damage: int
    reload: int  # rounds


class Rules(Record):
    flee_reward: float
    max_passes: int
    rulings: Rulings
    difficulty: Annotated[Shorts, len(Range)]
    kinds: int
    cards: Annotated[list[Card], MAX_CARDS]
    copies: Annotated[Shorts, MAX_CARDS]
    deck: Pile
    sheets: Annotated[list[Sheet], 2 * MAX_MEMBERS]
    banned: Annotated[Shorts, 2, MAX_ACTIONS]
    gifts: Annotated[list[Pile], 2]
    free_flight: bool  # an attacker may run without a Disengage
    tracks_usage: bool  # there are abilities, or weapons that take several rounds to load
    ability_count: int
    triggered_by: Annotated[Ints, len(Trigger)]  # each of these is a set of abilities
    banned_abilities: Annotated[Ints, 2]
    abilities_of_card: Annotated[Ints, MAX_CARDS]
    gear: Annotated[list[Gear], 2 * MAX_MEMBERS]
    abilities: Annotated[list[Ability], MAX_ABILITIES]


class Status(Record):
    """What everybody knows about a seat."""

    fallen: int
    wounds: int
    bruises: int  # brawling damage
    fatigue_lost: int  # points of Max Hand
    has_initiative: bool
    disarmed: bool
    loaded: bool
    desperate_spent: bool
    # The rest is cleared at the end of each pass.
    wounded: bool
    draws_due: int
    rip_offs_due: int
    called_line: int  # of the card on the table
    face_down: bool
    deduced: bool  # face down, but it can only be the one known card that fits the call


class Fighter(Record):
    status: Status
    table: int  # the attack or stop-hit not yet resolved, or NO_CARD
    declared: int  # this missile round's secret move, or UNDECLARED
    hand: Pile
    played: Pile  # the fatigue pile
    # Memory: how many of each kind are surely with the opponent (in hand or face down),
    # and how many are surely in the discards.
    known: Annotated[Bytes, MAX_CARDS]
    known_discards: Annotated[Bytes, MAX_CARDS]


class Board(Record):
    """What everybody knows about the duel as a whole."""

    stage: int
    passes: int
    distance: int
    missile_rounds: int
    stop_hit_spent: bool
    just_passed: bool


class Usage(Record):
    """What everybody knows about a seat, where the rules track it."""

    last_card: int  # one more than the kind that it played last, or 0
    reloading: int  # rounds spent so far
    spent: Annotated[Bytes, MAX_ABILITIES]  # uses
    # Firings with effects that wait for the end of the pass; or for an ability that fires then,
    # whether a card with it has been played.
    due: Annotated[Bytes, MAX_ABILITIES]


class State(GameState):
    cards_drawn: np.int32  # the key of the deck's stream
    pending: Annotated[Shorts, 2]
    board: Board
    fighters: Annotated[list[Fighter], 2]
    deck: Pile
    discards: Pile
    usages: Annotated[list[Usage], 2]


@rule
def other(seat: int) -> int:
    return 1 - seat


@rule
def attacker_of(state: State) -> int:
    return 1 if state.fighters[1].status.has_initiative else 0


@rule
def sheet_of(state: State, rules: Rules, seat: int) -> Sheet:
    return rules.sheets[seat * MAX_MEMBERS + state.fighters[seat].status.fallen]


@rule
def gear_of(state: State, rules: Rules, seat: int) -> Gear:
    return rules.gear[seat * MAX_MEMBERS + state.fighters[seat].status.fallen]


@rule
def max_hand(state: State, rules: Rules, seat: int) -> int:
    return sheet_of(state, rules, seat).max_hand - state.fighters[seat].status.fatigue_lost


@rule
def hit_points_left(state: State, rules: Rules, seat: int) -> int:
    status = state.fighters[seat].status
    return max(0, sheet_of(state, rules, seat).hit_points - status.wounds - status.bruises)


@rule
def skill_gap(state: State, rules: Rules, seat: int) -> int:
    return sheet_of(state, rules, seat).skill - sheet_of(state, rules, other(seat)).skill


@rule
def plays_face_up(state: State, rules: Rules, seat: int) -> bool:
    return skill_gap(state, rules, other(seat)) >= rules.rulings.face_up_gap


@rule
def protection_at(protection: Protection, line: int) -> int:
    if line == Line.UPPER:
        return protection.upper
    return protection.lower if line == Line.LOWER else protection.middle
