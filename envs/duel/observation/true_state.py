"""The true position as a row of floats, for a critic."""

import numpy as np

from salle.envs.core.layout import Layout
from salle.envs.duel.observation.encoding import usual_and_unit
from salle.envs.duel.observation.view import SeatView, see_seat
from salle.envs.duel.state import Board, Pile, Rules, State, hit_points_left, sheet_of
from salle.envs.duel.terms import FIRST_CARD, MAX_MEMBERS, NO_CARD, SEATS
from salle.envs.jit.decorators import inline_rule, kernel, rule
from salle.envs.records import Array, FlatRecord, Floats, Ints, Record, assign, word_names


class TrueSeat(Record):
    seen: SeatView
    pending: bool
    declared: int
    reloading: int


class TrueFacts(FlatRecord):
    passes_left: int
    board: Board
    player_0: TrueSeat
    player_1: TrueSeat


_SCALARS = tuple(name.replace(".seen", "") for name in word_names(TrueFacts))
_USUAL, _UNIT = np.array([usual_and_unit(name) for name in _SCALARS], np.float32).T.copy()
_PILES = ("hand", "played", "table", "known", "last")


def layout_of(rules: Rules) -> Layout:
    planes = ["deck", *(f"{seat}.{pile}_cards" for seat in SEATS for pile in _PILES)]
    catalogue = np.zeros((FIRST_CARD + rules.kinds, 0), np.float32)
    spent = [f"{seat}.spent.{index}" for seat in SEATS for index in range(rules.ability_count)]
    return Layout((*_SCALARS, *spent), dict.fromkeys(planes, FIRST_CARD), (), catalogue)


def standing_in(states: Array, rules: Array) -> Ints:
    standing = np.empty(len(states), np.int64)
    _write_standing(states, rules, standing)
    return standing


@kernel
def _write_standing(states: Array, rules: Array, standing: Ints) -> None:
    for index in range(len(states)):
        standing[index] = 0
        for seat in range(2):
            standing[index] |= (hit_points_left(states[index], rules[0], seat) > 0) << seat


def health_in(states: Array, rules: Array) -> Floats:
    """By state and seat, the share of its hit points that is left, in the whole of a group."""
    health = np.empty((len(states), len(SEATS)), np.float32)
    _write_health(states, rules, health)
    return health


@kernel
def _write_health(states: Array, rules: Array, health: Floats) -> None:
    for index in range(len(states)):
        for seat in range(2):
            state, first = states[index], rules[0].sheets[seat * MAX_MEMBERS]
            left = hit_points_left(state, rules[0], seat) + sheet_of(state, rules[0], seat).reserve
            health[index, seat] = left / (first.hit_points + first.reserve)


@kernel
def write_rows(states: Array, rules: Array, scratch: Array, rows: Floats) -> None:
    """The rows are blank to begin with."""
    for index in range(len(states)):
        _write(states[index], rules[0], scratch[0], rows[index])


@rule
def _write(state: State, rules: Rules, facts: TrueFacts, row: Floats) -> None:
    facts.passes_left = rules.max_passes - state.board.passes
    assign(facts.board, state.board)
    at = _count(state.deck, row, len(_USUAL) + 2 * rules.ability_count, rules.kinds)
    for seat in range(2):
        fighter, own = state.fighters[seat], facts.player_1 if seat else facts.player_0
        see_seat(state, rules, seat, own.seen)
        own.pending, own.declared = state.pending[seat], fighter.declared
        usage = state.usages[seat]
        own.reloading = usage.reloading
        at = _count(fighter.hand, row, at, rules.kinds)
        at = _count(fighter.played, row, at, rules.kinds)
        if fighter.table != NO_CARD:
            row[at + fighter.table] = 1
        for kind in range(rules.kinds):
            row[at + rules.kinds + kind] = fighter.known[kind]
        if usage.last_card:
            row[at + 2 * rules.kinds + usage.last_card - 1] = 1
        at += 3 * rules.kinds
        for ability in range(rules.ability_count):
            row[len(_USUAL) + seat * rules.ability_count + ability] = usage.spent[ability]
    for column in range(len(_USUAL)):
        row[column] = (facts.words[column] - _USUAL[column]) / _UNIT[column]


@inline_rule
def _count(pile: Pile, row: Floats, at: int, kinds: int) -> int:
    for index in range(pile.count):
        row[at + pile.cards[index]] += 1
    return at + kinds
