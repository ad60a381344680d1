"""Between the exchanges: the deal, the cut, initiative, new hands, draws and fatigue."""

from salle.envs.core.chance import roll
from salle.envs.core.kernels import NOBODY, RUNNING
from salle.envs.duel.engine.ability_effects import fire_for_both
from salle.envs.duel.engine.damage import end_duel, remove_the_fallen
from salle.envs.duel.engine.legal_actions import holds_an_attack
from salle.envs.duel.engine.piles import (
    add,
    discard_hand,
    discard_openly,
    draw,
    play_openly,
    rip_off,
    take_from_deck,
)
from salle.envs.duel.state import Pile, Rules, State, attacker_of, max_hand, other, sheet_of
from salle.envs.duel.terms import NO_CARD, Desperation, Ending, Happened, Stage, Stream, Trigger
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule


@rule
def deal(state: State, rules: Rules, log: Log) -> None:
    # The less skilled player is dealt first, so that the other's extra cards cannot starve them.
    first = 1 if sheet_of(state, rules, 1).skill < sheet_of(state, rules, 0).skill else 0
    for seat in (first, other(first)):
        draw(state, rules, log, seat, max_hand(state, rules, seat))
    for seat in range(2):
        _hand_out_gifts(state, rules, log, seat)
    state.board.stage = Stage.CUT


@rule
def _hand_out_gifts(state: State, rules: Rules, log: Log, seat: int) -> None:
    """Swap the cards that a seat is promised into its hand, leaving all others where they lie."""
    gifts, hand = rules.gifts[seat], state.fighters[seat].hand
    for place in range(min(gifts.count, hand.count)):
        kind = gifts.cards[place]
        given_up = hand.cards[place]
        if _swap(hand, place, hand, place, kind):
            continue
        theirs = state.fighters[other(seat)].hand
        promised_to_them = rules.gifts[0].count if seat == 1 else 0
        if _swap(hand, place, state.deck, 0, kind):
            emit(log, Happened.GIFT, seat, kind, given_up, 0)
        elif _swap(hand, place, state.discards, 0, kind):  # a shot had turned it up
            emit(log, Happened.GIFT, seat, kind, given_up, 0)
            for watcher in range(2):
                state.fighters[watcher].known_discards[kind] -= 1
            state.fighters[seat].known_discards[given_up] += 1
        elif _swap(hand, place, theirs, promised_to_them, kind):
            emit(log, Happened.GIFT, seat, kind, given_up, 0)
            emit(log, Happened.GIFT, other(seat), given_up, kind, 0)


@rule
def _swap(hand: Pile, place: int, source: Pile, start: int, kind: int) -> bool:
    for index in range(start, source.count):
        if source.cards[index] == kind:
            source.cards[index] = hand.cards[place]
            hand.cards[place] = kind
            return True
    return False


@rule
def _cut_bonus(state: State, rules: Rules, seat: int) -> int:
    own, theirs = sheet_of(state, rules, seat), sheet_of(state, rules, other(seat))
    edges = (
        int(own.intuition > theirs.intuition)
        + int(own.reach > theirs.reach)
        + int(own.weight < theirs.weight)
    )
    return edges * rules.rulings.cut_bonus


@rule
def cut(state: State, rules: Rules, log: Log) -> int:
    """The seat that wins a cut of the deck. The cards go back after each try."""
    for _ in range(rules.rulings.cut_ties):
        if state.deck.count + state.discards.count < 2:
            break
        kinds = take_from_deck(state, log), take_from_deck(state, log)
        lead = 0
        for seat in range(2):
            total = rules.cards[kinds[seat]].value + _cut_bonus(state, rules, seat)
            emit(log, Happened.CUT, seat, kinds[seat], total, 0)
            add(state.deck, kinds[seat])
            lead += total if seat == 0 else -total
        if lead == 0:
            lead = rules.cards[kinds[0]].line - rules.cards[kinds[1]].line
        if lead != 0:
            return 0 if lead > 0 else 1
    winner = roll(state.chance, Stream.COIN, int(state.board.passes), 2)
    emit(log, Happened.COIN, winner, NO_CARD, 0, 0)
    return winner


@rule
def give_initiative(state: State, log: Log, seat: int) -> None:
    """Gaining the initiative, by any route, recovers a lost weapon."""
    status = state.fighters[seat].status
    if not status.has_initiative:
        emit(log, Happened.INITIATIVE, seat, NO_CARD, 0, 0)
    status.has_initiative = True
    state.fighters[other(seat)].status.has_initiative = False
    if status.disarmed:
        status.disarmed = False
        emit(log, Happened.REARMED, seat, NO_CARD, 0, 0)


@rule
def new_hand(state: State, rules: Rules, log: Log, seat: int) -> None:
    emit(log, Happened.NEW_HAND, seat, NO_CARD, 0, 0)
    discard_hand(state, rules, log, seat)
    draw(state, rules, log, seat, sheet_of(state, rules, seat).new_draw)


@rule
def open_pass(state: State, rules: Rules, log: Log) -> None:
    attacker = attacker_of(state)
    state.result.length = state.board.passes + 1
    emit(log, Happened.PASS_BEGINS, attacker, NO_CARD, state.result.length, 0)
    if not holds_an_attack(state, rules, attacker):
        new_hand(state, rules, log, attacker)
    state.board.stage = Stage.INTUITION


@rule
def _recover(state: State, rules: Rules, log: Log, seat: int) -> None:
    status = state.fighters[seat].status
    if status.fatigue_lost > 0:
        status.fatigue_lost -= 1
        emit(log, Happened.RECOVER, seat, NO_CARD, max_hand(state, rules, seat), 0)


@rule
def pass_initiative(state: State, rules: Rules, log: Log, seat: int) -> None:
    """By choice it wins back a point of Max Hand; for want of an attack it does not."""
    by_choice = holds_an_attack(state, rules, seat)
    emit(log, Happened.PASS_INITIATIVE, seat, NO_CARD, by_choice, 0)
    if by_choice:
        _recover(state, rules, log, seat)
    give_initiative(state, log, other(seat))
    end_pass(state, rules, log)
    state.board.just_passed = True


@rule
def disengage(state: State, log: Log, seat: int, kind: int) -> None:
    play_openly(state, seat, kind)
    emit(log, Happened.DISENGAGE, seat, kind, 0, 0)
    state.board.stage = Stage.DISENGAGE


@rule
def re_engage(state: State, rules: Rules, log: Log, seat: int) -> None:
    emit(log, Happened.RE_ENGAGE, seat, NO_CARD, 0, 0)
    _recover(state, rules, log, seat)
    give_initiative(state, log, cut(state, rules, log))
    end_pass(state, rules, log)


@rule
def flee(state: State, rules: Rules, log: Log, seat: int) -> None:
    emit(log, Happened.FLEE, seat, NO_CARD, 0, 0)
    end_duel(state, log, Ending.FLED, seat, rules.flee_reward)


@rule
def collect_cards(state: State, rules: Rules, log: Log) -> None:
    """Rip-offs, then draws; the attacker first; nothing for one who was wounded in this pass."""
    order = attacker_of(state), other(attacker_of(state))
    for seat in order:
        status = state.fighters[seat].status
        if not status.wounded:
            rip_off(state, log, seat, status.rip_offs_due)
    for seat in order:
        status = state.fighters[seat].status
        if not status.wounded:
            draw(state, rules, log, seat, status.draws_due)


@rule
def _fatigue(state: State, rules: Rules, log: Log, seat: int) -> None:
    fighter = state.fighters[seat]
    if fighter.played.count < sheet_of(state, rules, seat).fatigue:
        return
    for index in range(fighter.played.count):
        discard_openly(state, fighter.played.cards[index])
    fighter.played.count = 0
    if max_hand(state, rules, seat) > 1:
        fighter.status.fatigue_lost += 1
    emit(log, Happened.FATIGUE, seat, NO_CARD, max_hand(state, rules, seat), 0)


@rule
def settle_abilities(state: State, rules: Rules, log: Log, trigger: int) -> None:
    """At the start of the duel, or at the end of a pass."""
    taker = fire_for_both(state, rules, log, trigger)
    remove_the_fallen(state, rules, log)
    attacker = attacker_of(state)
    if taker == NOBODY and state.fighters[attacker].status.disarmed:
        taker = other(attacker)
    if taker != NOBODY and state.result.ending == RUNNING:
        give_initiative(state, log, taker)


@rule
def end_pass(state: State, rules: Rules, log: Log) -> None:
    if rules.ability_count:
        settle_abilities(state, rules, log, Trigger.PASS_ENDS)
        if state.result.ending != RUNNING:
            return
    for seat in range(2):
        _fatigue(state, rules, log, seat)
        status = state.fighters[seat].status
        status.wounded = False
        status.draws_due = status.rip_offs_due = 0
        if rules.rulings.desperate_defence == Desperation.PER_PASS:
            status.desperate_spent = False
    state.board.stop_hit_spent = state.board.just_passed = False
    state.board.stage = Stage.OPEN_PASS
    spend_time(state, rules, log, 1)


@rule
def spend_time(state: State, rules: Rules, log: Log, passes: int) -> None:
    """Run the clock. A duel that has already ended is not cut off."""
    state.board.passes = min(state.board.passes + passes, rules.max_passes)
    state.result.length = state.board.passes
    if state.board.passes == rules.max_passes and state.result.ending == RUNNING:
        end_duel(state, log, Ending.CUT_OFF, NOBODY, 0.0)
