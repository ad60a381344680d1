"""Who has won, at the end of a turn."""

from salle.envs.core.kernels import NOBODY
from salle.envs.events import Log, emit
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.derived_stats import injuries_left
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Ending, Fate, Happening


@rule
def judge(state: State, rules: Rules, log: Log) -> None:
    result, winner = state.result, NOBODY
    result.length = state.board.turn
    for side in range(2):
        if rules.sides[side].hold != NONE:
            _count_hold(state, rules, log, side)
    red, blue = _achieved(state, rules, 0), _achieved(state, rules, 1)
    if red != Ending.RUNNING and blue != Ending.RUNNING:
        result.ending = Ending.BOTH_AT_ONCE
    elif red != Ending.RUNNING:
        result.ending, result.reward, winner = red, 1.0, 0
    elif blue != Ending.RUNNING:
        result.ending, result.reward, winner = blue, -1.0, 1
    elif state.board.turn == rules.max_turns:
        lead = health_lead(state, rules) * rules.tie_break
        if lead:
            result.ending, winner = Ending.TIE_BREAK, 0 if lead > 0 else 1
            result.reward = 1.0 - 2 * winner
        else:
            result.ending, result.truncated = Ending.CUT_OFF, True
    if result.ending != Ending.RUNNING:
        emit(log, Happening.END, NOBODY, winner, 0, result.ending)


@rule
def _count_hold(state: State, rules: Rules, log: Log, side: int) -> None:
    """The count is public, so sneaks neither hold a zone nor contest it."""
    board, zone = state.board, rules.sides[side].hold
    there, before = state.occupants[zone] & board.standing & ~board.sneaking, board.held[side]
    board.held[side] = before + 1 if there and not there & board.members[1 - side] else 0
    if before or board.held[side]:
        emit(log, Happening.HOLD, NOBODY, zone, board.held[side], side)


@rule
def health_lead(state: State, rules: Rules) -> int:
    """Above 0 if red has the larger share of its health left. The defeated have none."""
    lead, able = 0, state.board.standing
    for seat in range(rules.count.characters):
        side = rules.sheets[seat].side
        if within(able & state.board.members[side], seat):
            share = injuries_left(state, rules, seat) * rules.sides[1 - side].full_health
            lead += -share if side else share
    return lead


@rule
def _achieved(state: State, rules: Rules, index: int) -> int:
    side, board = rules.sides[index], state.board
    own, able = board.members[index] & board.standing, board.standing | board.expected
    theirs = board.members[1 - index] & able
    if not theirs:
        return Ending.ALL_DEFEATED.value
    has_lasted = board.members[index] & able != 0 and board.turn >= side.hold_out
    met = missed = 0
    for ending, is_wanted, is_met in (
        (Ending.TARGET_DEFEATED.value, side.to_defeat != 0, side.to_defeat & theirs == 0),
        (Ending.TARGET_DEAD.value, side.to_kill != 0, _are_dead(state, rules, side.to_kill)),
        (
            Ending.ZONE_REACHED.value,
            side.reach != NONE,
            own & state.occupants[max(0, side.reach)] != 0,
        ),
        (Ending.ITEM_CARRIED.value, side.carry != NONE, _has_delivered(state, rules, index, own)),
        (Ending.HELD_OUT.value, side.hold_out != 0, has_lasted),
        (Ending.ZONE_HELD.value, side.hold != NONE, board.held[index] >= side.hold_turns),
    ):
        met |= bit(ending) * (is_wanted and is_met)
        missed += is_wanted and not is_met
    if not met or (side.needs_all and missed):
        return Ending.RUNNING.value
    return Ending.ALL_OBJECTIVES.value if side.needs_all else lowest(met)


@rule
def _has_delivered(state: State, rules: Rules, index: int, own: Bits) -> bool:
    side = rules.sides[index]
    for item in range(rules.count.items * (side.carry != NONE)):
        holder = state.items[item].holder
        is_carried = rules.kind_of[item] == side.carry and holder != NONE
        if is_carried and within(own & state.occupants[side.carry_to], holder):
            return True
    return False


@rule
def _are_dead(state: State, rules: Rules, seats: int) -> bool:
    for seat in range(rules.count.characters):
        if within(seats, seat) and state.characters[seat].status.fate != Fate.DEAD:
            return False
    return True
