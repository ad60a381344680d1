"""Who has won, at the end of a turn."""

from salle.envs.core.kernels import NOBODY
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import within
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Ending, Fate, Happening


@rule
def judge(state: State, rules: Rules, log: Log) -> None:
    result, winner = state.result, NOBODY
    result.length = state.board.turn
    red, blue = _achieved(state, rules, 0), _achieved(state, rules, 1)
    if red != Ending.RUNNING and blue != Ending.RUNNING:
        result.ending = Ending.BOTH_AT_ONCE
    elif red != Ending.RUNNING:
        result.ending, result.reward, winner = red, 1.0, 0
    elif blue != Ending.RUNNING:
        result.ending, result.reward, winner = blue, -1.0, 1
    elif state.board.turn == rules.max_turns:
        result.ending, result.truncated = Ending.CUT_OFF, True
    if result.ending != Ending.RUNNING:
        emit(log, Happening.END, NOBODY, winner, 0, result.ending)


@rule
def _achieved(state: State, rules: Rules, index: int) -> Ending:
    side, standing = rules.sides[index], state.board.standing
    own, theirs = state.board.members[index] & standing, state.board.members[1 - index] & standing
    if not theirs:
        return Ending.ALL_DEFEATED
    if side.to_defeat and not side.to_defeat & theirs:
        return Ending.TARGET_DEFEATED
    if side.to_kill and _are_dead(state, rules, side.to_kill):
        return Ending.TARGET_DEAD
    if side.reach != NONE and own & state.occupants[side.reach]:
        return Ending.ZONE_REACHED
    if side.carry != NONE:
        for item in range(rules.count.items):
            holder = state.items[item].holder
            is_carried = rules.kind_of[item] == side.carry and holder != NONE
            if is_carried and within(own & state.occupants[side.carry_to], holder):
                return Ending.ITEM_CARRIED
    return Ending.HELD_OUT if own and side.hold_out == state.board.turn else Ending.RUNNING


@rule
def _are_dead(state: State, rules: Rules, seats: int) -> bool:
    for seat in range(rules.count.characters):
        if within(seats, seat) and state.characters[seat].status.fate != Fate.DEAD:
            return False
    return True
