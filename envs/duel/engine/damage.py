"""From a blow that lands to the end of the duel: follow-up, armour, wounds and falls."""

from salle.envs.core.kernels import NOBODY
from salle.envs.duel.engine import card_outcomes
from salle.envs.duel.engine.card_outcomes import Meeting
from salle.envs.duel.engine.piles import discard_openly, take_from_deck, value_of
from salle.envs.duel.state import Rules, State, hit_points_left, other, protection_at, sheet_of
from salle.envs.duel.terms import NO_CARD, Ending, Happened, Spared
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule

_MOST_DAMAGE = 999  # as many hit points as anyone can have


@rule
def hit(
    state: State,
    rules: Rules,
    log: Log,
    striker: int,
    cards: Meeting,
    rating: int,
    extra: int,
    pierces: bool,
) -> bool:
    """Land a melee blow, with the damage that abilities add. True if it wounds."""
    target, damage = other(striker), rating + extra
    own, theirs = sheet_of(state, rules, striker), sheet_of(state, rules, target)
    follows_up = card_outcomes.follows_up(rules, cards, rating)
    if follows_up:
        kind = take_from_deck(state, log)
        more = max(0, value_of(rules, kind) - (1 if own.strength < theirs.strength else 0))
        emit(log, Happened.FOLLOW_UP, striker, kind, more, 0)
        discard_openly(state, kind)
        damage += more
    protection = 0 if pierces else protection_at(theirs.armour, rules.cards[cards.blow].line)
    if damage <= 0:
        emit(log, Happened.NO_WOUND, target, Spared.NO_FORCE.value, 0, 0)
    if damage <= 0 or not penetrates(state, rules, log, target, protection, follows_up):
        return False
    wound(state, rules, log, target, min(damage, _MOST_DAMAGE), own.brawling != 0)
    return True


@rule
def penetrates(
    state: State, rules: Rules, log: Log, target: int, protection: int, follows_up: bool
) -> bool:
    """Armour stops all or nothing. One card must beat it, or the better of two on a follow-up."""
    if protection == 0:
        return True
    first = take_from_deck(state, log)
    emit(log, Happened.ARMOUR_CARD, target, first, protection, 0)
    second = NO_CARD
    if follows_up:
        second = take_from_deck(state, log)
        emit(log, Happened.ARMOUR_CARD, target, second, protection, 0)
    discard_openly(state, first)
    discard_openly(state, second)
    if max(value_of(rules, first), value_of(rules, second)) > protection:
        return True
    emit(log, Happened.ARMOUR_HOLDS, target, NO_CARD, 0, 0)
    return False


@rule
def wound(state: State, rules: Rules, log: Log, target: int, damage: int, brawling: bool) -> None:
    status = state.fighters[target].status
    if brawling:
        status.bruises += damage
    else:
        status.wounds += damage
    status.wounded = True
    emit(log, Happened.WOUND, target, hit_points_left(state, rules, target), damage, brawling)


@rule
def heal(state: State, rules: Rules, log: Log, seat: int, amount: int) -> None:
    """Bruises go first. One who has fallen heals from 0, however heavy the blow was."""
    status, full = state.fighters[seat].status, sheet_of(state, rules, seat).hit_points
    before = hit_points_left(state, rules, seat)
    cured = status.wounds + status.bruises - max(0, full - before - amount)
    status.wounds -= max(0, cured - status.bruises)
    status.bruises = max(0, status.bruises - cured)
    left = hit_points_left(state, rules, seat)
    emit(log, Happened.HEAL, seat, left, left - before, 0)


@rule
def disarm(state: State, rules: Rules, log: Log, seat: int) -> None:
    status = state.fighters[seat].status
    if not sheet_of(state, rules, seat).brawling and not status.disarmed:
        status.disarmed = True
        emit(log, Happened.DISARMED, seat, NO_CARD, 0, 0)


@rule
def is_down(state: State, rules: Rules, seat: int) -> bool:
    return hit_points_left(state, rules, seat) == 0


@rule
def remove_the_fallen(state: State, rules: Rules, log: Log) -> None:
    """Bring the next member of a group to the front, or end the duel if there is none."""
    loser = NOBODY
    ending = Ending.RUNNING
    for seat in range(2):
        if is_down(state, rules, seat):
            sheet = sheet_of(state, rules, seat)
            killed = state.fighters[seat].status.wounds >= sheet.hit_points
            fate = Ending.KILLED if killed else Ending.KNOCKED_OUT
            emit(log, Happened.FALL, seat, fate, sheet.members - 1, 0)
            if sheet.members > 1:
                _step_forward(state, rules, seat)
            elif loser == NOBODY:
                loser, ending = seat, fate
            else:
                loser, ending = NOBODY, Ending.BOTH_FELL
    if ending != Ending.RUNNING:
        end_duel(state, log, ending, loser, -1.0)


@rule
def _step_forward(state: State, rules: Rules, seat: int) -> None:
    status = state.fighters[seat].status
    status.fallen += 1
    status.wounds = status.bruises = 0
    status.disarmed = False
    state.usages[seat].reloading = 0
    sheet = sheet_of(state, rules, seat)
    status.loaded = sheet.has_missile
    status.fatigue_lost = min(status.fatigue_lost, sheet.max_hand - 1)


@rule
def end_duel(state: State, log: Log, ending: int, loser: int, losers_reward: float) -> None:
    """With NOBODY as the loser, it is a draw."""
    result = state.result
    result.ending = ending
    result.truncated = ending == Ending.CUT_OFF
    if loser != NOBODY:
        result.reward = losers_reward if loser == 0 else -losers_reward
    emit(log, Happened.END, NOBODY if loser == NOBODY else other(loser), ending, 0, 0)
