"""From a blow that lands to the end of the duel: follow-up, armour, wounds and falls."""

from salle.envs.core.kernels import NOBODY
from salle.envs.duel.engine.piles import discard_openly, take_from_deck, value_of
from salle.envs.duel.state import Rules, State, hit_points_left, other, protection_at, sheet_of
from salle.envs.duel.terms import NO_CARD, Ending, Happened
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule


@rule
def hit(
    state: State, rules: Rules, log: Log, striker: int, line: int, rating: int, mismatched: bool
) -> None:
    """Land a melee blow of the given damage rating."""
    target = other(striker)
    own, theirs = sheet_of(state, rules, striker), sheet_of(state, rules, target)
    emit(log, Happened.HIT, striker, line, rating, 0)
    damage = rating
    follows_up = mismatched and rating >= rules.rulings.follow_up_rating
    if follows_up:
        kind = take_from_deck(state, log)
        extra = max(0, value_of(rules, kind) - (1 if own.strength < theirs.strength else 0))
        emit(log, Happened.FOLLOW_UP, striker, kind, extra, 0)
        discard_openly(state, kind)
        damage += extra
    if penetrates(state, rules, log, target, protection_at(theirs.armour, line), follows_up):
        wound(state, rules, log, target, damage, own.brawling != 0)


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
