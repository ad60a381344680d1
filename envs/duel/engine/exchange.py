"""One exchange of cards: attack, stop-hit, defence, and what follows from them."""

from salle.envs.core.chance import roll
from salle.envs.core.kernels import RUNNING
from salle.envs.duel.engine import card_outcomes
from salle.envs.duel.engine.damage import hit, is_down, remove_the_fallen
from salle.envs.duel.engine.passes import collect_cards, end_pass, give_initiative, new_hand
from salle.envs.duel.engine.piles import (
    add,
    deduce_the_table,
    discard_hand,
    draw,
    play_openly,
    remove,
    show,
)
from salle.envs.duel.state import Rules, State, other, plays_face_up, sheet_of
from salle.envs.duel.terms import NO_CARD, Effect, Happened, Line, Stage, Stream
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule

_LOWEST_2D6, _LIKELIEST_2D6, _HIGHEST_2D6 = 2, 7, 12
_THROWS_OF_4D6 = 6**4


@rule
def attack(state: State, rules: Rules, log: Log, seat: int, kind: int) -> None:
    state.fighters[seat].status.desperate_spent = False
    _strike(state, rules, log, seat, kind, Happened.ATTACK)
    _call_to_defend(state, rules, log, other(seat), Stage.DEFEND)


@rule
def _strike(state: State, rules: Rules, log: Log, seat: int, kind: int, happened: int) -> None:
    """Lay a card on the table and call its line."""
    fighter = state.fighters[seat]
    remove(fighter.hand, kind)
    fighter.table = kind
    face_up = plays_face_up(state, rules, seat)
    fighter.status.called_line = rules.cards[kind].line
    fighter.status.face_down = not face_up
    if face_up:
        show(state, seat, kind)
    else:
        deduce_the_table(state, rules, seat)
    emit(log, happened, seat, kind, rules.cards[kind].line, face_up)


@rule
def _call_to_defend(state: State, rules: Rules, log: Log, seat: int, stage: int) -> None:
    if state.fighters[seat].hand.count == 0:
        new_hand(state, rules, log, seat)
    state.board.stage = stage


@rule
def desperate_defence(state: State, rules: Rules, log: Log, seat: int) -> None:
    state.fighters[seat].status.desperate_spent = True
    emit(log, Happened.DESPERATE_DEFENCE, seat, NO_CARD, 0, 0)
    discard_hand(state, rules, log, seat)
    draw(state, rules, log, seat, rules.rulings.desperate_draw)


@rule
def defend(state: State, rules: Rules, log: Log, defender: int, guard: int) -> None:
    """Meet the attack with a card, or with NO_CARD."""
    attacker = other(defender)
    if card_outcomes.has_effect(rules, guard, Effect.STOP_HIT) and not state.board.stop_hit_spent:
        state.board.stop_hit_spent = True
        _strike(state, rules, log, defender, guard, Happened.STOP_HIT)
        _call_to_defend(state, rules, log, attacker, Stage.ANSWER)
        return
    blow = state.fighters[attacker].table
    _turn_the_cards(state, rules, log, defender, guard, False)
    remove_the_fallen(state, rules, log)
    if state.result.ending != RUNNING:
        return
    if state.fighters[attacker].status.disarmed:
        next_attacker = defender
    elif card_outcomes.locks_hilts(rules, blow, guard, False):
        next_attacker = _lock_hilts(state, rules, log, attacker)
    else:
        next_attacker = (
            defender if card_outcomes.guard_wins_initiative(rules, blow, guard) else attacker
        )
    suit_drawer = defender if card_outcomes.suits_match(rules, blow, guard) else attacker
    state.fighters[suit_drawer].status.draws_due += 1
    collect_cards(state, rules, log)
    give_initiative(state, log, next_attacker)
    end_pass(state, rules, log)


@rule
def answer_stop_hit(state: State, rules: Rules, log: Log, attacker: int, guard: int) -> None:
    _turn_the_cards(state, rules, log, attacker, guard, True)
    if not is_down(state, rules, attacker):
        _call_to_defend(state, rules, log, other(attacker), Stage.DEFEND)
        return
    # The attack falls with the one who made it, even if others of the group fight on.
    _clear_table(state, log, attacker)
    remove_the_fallen(state, rules, log)
    if state.result.ending == RUNNING:
        end_pass(state, rules, log)


@rule
def _turn_the_cards(
    state: State, rules: Rules, log: Log, target: int, guard: int, stop_hit: bool
) -> None:
    """Compare the striker's card on the table with the target's guard, and apply the result."""
    striker = other(target)
    blow = state.fighters[striker].table
    if guard != NO_CARD:
        play_openly(state, target, guard)
    emit(log, Happened.DEFENCE, target, guard, 0, 0)
    _clear_table(state, log, striker)
    _note_printed_effects(state, rules, striker, blow)
    _note_printed_effects(state, rules, target, guard)
    rating = card_outcomes.damage_rating(rules, blow, guard, stop_hit)
    if rating > 0:
        mismatched = not card_outcomes.suits_match(rules, blow, guard)
        hit(state, rules, log, striker, rules.cards[blow].line, rating, mismatched)
    elif card_outcomes.has_effect(rules, guard, Effect.DODGE):
        emit(log, Happened.DODGE, target, NO_CARD, 0, 0)
    elif card_outcomes.parries(rules, blow, guard):
        emit(log, Happened.PARRY, target, NO_CARD, 0, 0)
    if card_outcomes.blow_disarms(rules, blow, guard, stop_hit):
        _disarm(state, rules, log, target)
    if card_outcomes.guard_disarms(rules, blow, guard):
        _disarm(state, rules, log, striker)


@rule
def _clear_table(state: State, log: Log, seat: int) -> None:
    fighter = state.fighters[seat]
    if fighter.status.face_down:
        show(state, seat, fighter.table)
        emit(log, Happened.REVEAL, seat, fighter.table, 0, 0)
    add(fighter.played, fighter.table)
    fighter.table = NO_CARD
    fighter.status.called_line = Line.NONE
    fighter.status.face_down = fighter.status.deduced = False


@rule
def _note_printed_effects(state: State, rules: Rules, seat: int, kind: int) -> None:
    status = state.fighters[seat].status
    status.draws_due += card_outcomes.printed(rules, kind, Effect.DRAW)
    status.rip_offs_due += card_outcomes.printed(rules, kind, Effect.RIP_OFF)


@rule
def _disarm(state: State, rules: Rules, log: Log, seat: int) -> None:
    status = state.fighters[seat].status
    if not sheet_of(state, rules, seat).brawling and not status.disarmed:
        status.disarmed = True
        emit(log, Happened.DISARMED, seat, NO_CARD, 0, 0)


@rule
def _ways_to_throw(total: int) -> int:
    return max(0, 6 - abs(total - _LIKELIEST_2D6))


@rule
def _lock_hilts(state: State, rules: Rules, log: Log, attacker: int) -> int:
    """A contest of Strength + 2d6. The winner, who is returned, rips off cards.

    Throwing ties again is the same as one choice among the throws that do not tie, and one choice
    can be enumerated. The throws run from the attacker's worst to the attacker's best.
    """
    own = sheet_of(state, rules, attacker).strength
    theirs = sheet_of(state, rules, other(attacker)).strength
    untied = _THROWS_OF_4D6
    for throw in range(_LOWEST_2D6, _HIGHEST_2D6 + 1):
        untied -= _ways_to_throw(throw) * _ways_to_throw(own + throw - theirs)
    left = roll(state.chance, Stream.CONTEST, int(state.board.passes), untied)
    for own_total in range(own + _LOWEST_2D6, own + _HIGHEST_2D6 + 1):
        for their_total in range(theirs + _HIGHEST_2D6, theirs + _LOWEST_2D6 - 1, -1):
            if own_total != their_total:
                left -= _ways_to_throw(own_total - own) * _ways_to_throw(their_total - theirs)
            if left < 0:
                winner = attacker if own_total > their_total else other(attacker)
                high, low = max(own_total, their_total), min(own_total, their_total)
                emit(log, Happened.CONTEST, winner, NO_CARD, high, low)
                state.fighters[winner].status.rip_offs_due += rules.rulings.lock_hilts_rip_off
                return winner
    return attacker  # not reached: the loops count all the untied throws
