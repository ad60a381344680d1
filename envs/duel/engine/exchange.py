"""One exchange of cards: attack, stop-hit, defence, and what follows from them."""

from salle.envs.core.chance import roll
from salle.envs.core.kernels import RUNNING
from salle.envs.duel.engine import card_outcomes
from salle.envs.duel.engine.abilities import altered, total
from salle.envs.duel.engine.ability_effects import fire, note_played
from salle.envs.duel.engine.card_outcomes import Meeting, as_printed
from salle.envs.duel.engine.damage import disarm, end_duel, hit, is_down, remove_the_fallen
from salle.envs.duel.engine.passes import collect_cards, end_pass, give_initiative, new_hand
from salle.envs.duel.engine.piles import (
    add,
    deduce_the_table,
    discard_hand,
    draw,
    find,
    play_openly,
    remove,
    show,
)
from salle.envs.duel.state import Rules, State, other, plays_face_up, sheet_of
from salle.envs.duel.terms import (
    FIRST_CARD,
    NO_CARD,
    Deed,
    Effect,
    Ending,
    Happened,
    Line,
    Stage,
    Stream,
    Trigger,
)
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
    cards = _turn_the_cards(state, rules, log, defender, guard, False)
    remove_the_fallen(state, rules, log)
    if state.result.ending != RUNNING:
        return
    if state.fighters[attacker].status.disarmed:
        next_attacker = defender
    elif card_outcomes.locks_hilts(rules, cards):
        next_attacker = _lock_hilts(state, rules, log, attacker)
    else:
        next_attacker = defender if card_outcomes.guard_wins_initiative(rules, cards) else attacker
    suit_drawer = defender if card_outcomes.suits_match(rules, blow, guard) else attacker
    state.fighters[suit_drawer].status.draws_due += 1
    collect_cards(state, rules, log)
    give_initiative(state, log, next_attacker)
    end_pass(state, rules, log)


@rule
def answer_stop_hit(state: State, rules: Rules, log: Log, attacker: int, guard: int) -> None:
    _turn_the_cards(state, rules, log, attacker, guard, True)
    if not (is_down(state, rules, attacker) or is_down(state, rules, other(attacker))):
        _call_to_defend(state, rules, log, other(attacker), Stage.DEFEND)
        return
    # The attack ends when either of the two falls, even if others of the group fight on.
    _clear_table(state, log, attacker)
    remove_the_fallen(state, rules, log)
    if state.result.ending == RUNNING:
        end_pass(state, rules, log)


@rule
def run_away(state: State, rules: Rules, log: Log, seat: int) -> None:
    """Without a Disengage. An armed foe strikes with its highest card that can wound."""
    emit(log, Happened.FLEE, seat, NO_CARD, 0, 0)
    foe, blow, most = state.fighters[other(seat)], NO_CARD, 0
    for kind in range(rules.kinds * (not foe.status.disarmed)):
        is_usable = rules.cards[kind].line != Line.NONE and find(foe.hand, kind) != NO_CARD
        if is_usable and not rules.banned[other(seat), FIRST_CARD + kind]:
            rating = card_outcomes.damage_rating(rules, as_printed(rules, kind, NO_CARD, False))
            if rating > most:
                blow, most = kind, rating
    if blow != NO_CARD:
        _strike(state, rules, log, other(seat), blow, Happened.ATTACK)
        _turn_the_cards(state, rules, log, seat, NO_CARD, False)
        remove_the_fallen(state, rules, log)
    if state.result.ending == RUNNING:
        end_duel(state, log, Ending.FLED, seat, rules.flee_reward)


@rule
def _turn_the_cards(
    state: State, rules: Rules, log: Log, target: int, guard: int, stop_hit: bool
) -> Meeting:
    """Compare the striker's card on the table with the target's guard, and apply the result."""
    striker = other(target)
    blow = state.fighters[striker].table + 0
    if guard != NO_CARD:
        play_openly(state, target, guard)
    emit(log, Happened.DEFENCE, target, guard, 0, 0)
    _clear_table(state, log, striker)
    _note_printed_effects(state, rules, striker, blow)
    _note_printed_effects(state, rules, target, guard)
    cards, attacking, defending = as_printed(rules, blow, guard, stop_hit), 0, 0
    if rules.ability_count:
        attacking = fire(state, rules, log, striker, Trigger.ATTACKS, blow, guard)
        defending = fire(state, rules, log, target, Trigger.DEFENDS, guard, blow)
        cards = altered(rules, cards, attacking, defending)
    rating = card_outcomes.damage_rating(rules, cards)
    if rating > 0:
        emit(log, Happened.HIT, striker, rules.cards[blow].line, rating, 0)
        attacking |= fire(state, rules, log, striker, Trigger.HITS, blow, guard)
        extra = total(rules, attacking, Deed.DAMAGE) + total(rules, defending, Deed.DAMAGE)
        pierces = total(rules, attacking, Deed.IGNORE_ARMOUR) > 0
        if hit(state, rules, log, striker, cards, rating, extra, pierces):
            fire(state, rules, log, target, Trigger.IS_WOUNDED, guard, blow)
    elif cards.dodges:
        emit(log, Happened.DODGE, target, NO_CARD, 0, 0)
    elif card_outcomes.parries(rules, cards):
        emit(log, Happened.PARRY, target, NO_CARD, 0, 0)
        fire(state, rules, log, target, Trigger.PARRIES, guard, blow)
        fire(state, rules, log, striker, Trigger.IS_PARRIED, blow, guard)
    elif not card_outcomes.locks_hilts(rules, cards):
        emit(log, Happened.NO_WOUND, target, card_outcomes.why_spared(rules, cards), 0, 0)
    if card_outcomes.blow_disarms(rules, cards):
        disarm(state, rules, log, target)
    if card_outcomes.guard_disarms(rules, cards):
        disarm(state, rules, log, striker)
    note_played(state, rules, striker, blow)
    note_played(state, rules, target, guard)
    return cards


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
