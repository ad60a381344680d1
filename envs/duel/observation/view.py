"""What one seat can see and remember. Nothing reaches an agent except through a `View`."""

from typing import Annotated

from salle.envs.core.kernels import RUNNING
from salle.envs.duel.engine.legal_actions import decision_for, stage_seen
from salle.envs.duel.state import (
    Board,
    Pile,
    Rules,
    Rulings,
    Sheet,
    State,
    Status,
    Usage,
    hit_points_left,
    max_hand,
    other,
    plays_face_up,
    sheet_of,
)
from salle.envs.duel.terms import MAX_CARDS, NO_CARD
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.records import FlatRecord, Record, Shorts, assign


class SeatView(Record):
    status: Status
    sheet: Sheet
    hit_points_left: int
    max_hand: int
    hand_size: int
    played_size: int
    plays_face_up: bool
    table: int  # NO_CARD if there is none, or it is the foe's and face down


class Facts(FlatRecord):
    seat: int
    over: bool
    decision: int
    declared: int
    passes_left: int
    deck_size: int
    discards_size: int
    difficulty: int  # of a shot at this distance
    board: Board
    rulings: Rulings
    me: SeatView
    foe: SeatView


class View(Record):
    facts: Facts
    # Counts by kind of card.
    hand: Annotated[Shorts, MAX_CARDS]
    known: Annotated[Shorts, MAX_CARDS]  # surely with the foe
    unseen: Annotated[Shorts, MAX_CARDS]  # in the deck, with the foe or in the foe's discards
    exposed: Annotated[Shorts, MAX_CARDS]  # mine, and the foe is sure of it
    my_played: Annotated[Shorts, MAX_CARDS]
    foe_played: Annotated[Shorts, MAX_CARDS]
    usages: Annotated[list[Usage], 2]  # the seat's own, and the foe's


@rule
def see(state: State, rules: Rules, seat: int, view: View) -> None:
    me, foe, facts = state.fighters[seat], state.fighters[other(seat)], view.facts
    facts.seat = seat
    facts.over = state.result.ending != RUNNING
    facts.decision = decision_for(state, rules, seat)
    facts.declared = me.declared
    facts.passes_left = rules.max_passes - state.board.passes
    facts.deck_size = state.deck.count
    facts.discards_size = state.discards.count
    facts.difficulty = rules.difficulty[state.board.distance]
    assign(facts.board, state.board)
    facts.board.stage = stage_seen(state, seat)
    assign(facts.rulings, rules.rulings)
    see_seat(state, rules, seat, facts.me)
    see_seat(state, rules, other(seat), facts.foe)
    if foe.status.face_down:
        facts.foe.table = NO_CARD
    if rules.tracks_usage:
        assign(view.usages[0], state.usages[seat])
        assign(view.usages[1], state.usages[other(seat)])

    # Loops of a fixed length that write one array each become a few vector instructions.
    for kind in range(MAX_CARDS):
        view.known[kind] = me.known[kind]
    for kind in range(MAX_CARDS):
        view.exposed[kind] = foe.known[kind]
    for kind in range(MAX_CARDS):
        view.unseen[kind] = rules.copies[kind] - view.known[kind] - me.known_discards[kind]
    _count(me.hand, view.hand, view.unseen)
    _count(me.played, view.my_played, view.unseen)
    _count(foe.played, view.foe_played, view.unseen)
    for kind in (facts.me.table, facts.foe.table):
        if kind != NO_CARD:
            view.unseen[kind] -= 1


@rule
def see_seat(state: State, rules: Rules, seat: int, seen: SeatView) -> None:
    fighter = state.fighters[seat]
    assign(seen.status, fighter.status)
    assign(seen.sheet, sheet_of(state, rules, seat))
    seen.hit_points_left = hit_points_left(state, rules, seat)
    seen.max_hand = max_hand(state, rules, seat)
    seen.hand_size = fighter.hand.count
    seen.played_size = fighter.played.count
    seen.plays_face_up = plays_face_up(state, rules, seat)
    seen.table = fighter.table


@inline_rule
def _count(pile: Pile, counts: Shorts, unseen: Shorts) -> None:
    counts[:] = 0
    for index in range(pile.count):
        counts[pile.cards[index]] += 1
        unseen[pile.cards[index]] -= 1


@rule
def surely_discarded(view: View, rules: Rules, kind: int) -> int:
    """The copies of a kind that the view places nowhere else."""
    on_table = int(view.facts.me.table == kind) + int(view.facts.foe.table == kind)
    elsewhere = view.hand[kind] + view.known[kind] + view.my_played[kind] + view.foe_played[kind]
    return int(rules.copies[kind] - view.unseen[kind] - elsewhere - on_table)
