"""Which side is ahead, in health and towards its objectives. A shaped reward follows this."""

from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Bits, Floats
from salle.envs.skirmish.bitsets import size_of, within
from salle.envs.skirmish.engine.derived_stats import injuries_left
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE

_TOO_FAR = 8  # steps


@kernel
def write_leads(states: Array, rules: Array, leads: Floats) -> None:
    for index in range(len(states)):
        leads[index] = _standing(states[index], rules[0], 0) - _standing(states[index], rules[0], 1)


@rule
def _standing(state: State, rules: Rules, side: int) -> float:
    """Its share of its health, plus from 0 to 1 for the objective that it is nearest to meeting."""
    aims, runners = rules.sides[side], state.board.members[side] & state.board.standing
    quarry, health, harm = aims.to_defeat | aims.to_kill, 0, 0.0
    for seat in range(rules.count.characters):
        is_able = within(state.board.standing | state.board.expected, seat)
        left = injuries_left(state, rules, seat) * is_able
        health += left * within(state.board.members[side], seat)
        harm += (1 - left / rules.sheets[seat].max_injuries) * within(quarry, seat)
    headway = harm / max(1, size_of(quarry))
    if aims.reach != NONE:
        headway = max(headway, 1 - steps_to(state, rules, runners, aims.reach) / _TOO_FAR)
    if aims.prize != NONE:
        headway = max(headway, 1 - steps_to_deliver(state, rules, side) / (2 * _TOO_FAR + 1))
    if aims.hold_out:
        headway = max(headway, min(1.0, state.board.turn / aims.hold_out))
    if aims.hold != NONE:
        headway = max(headway, min(1.0, state.board.held[side] / aims.hold_turns))
    return health / aims.full_health + headway


@rule
def steps_to_deliver(state: State, rules: Rules, side: int) -> int:
    """To fetch a side's prize, if it has yet to, and carry it home."""
    aims, runners = rules.sides[side], state.board.members[side] & state.board.standing
    prize = state.items[aims.prize]
    zone = prize.zone if prize.holder == NONE else state.characters[prize.holder].status.zone
    steps = min(_TOO_FAR, rules.zones[zone].steps[aims.carry_to])
    if prize.holder == NONE or not within(runners, prize.holder):
        steps += 1 + steps_to(state, rules, runners, zone)
    return int(steps)


@rule
def steps_to(state: State, rules: Rules, seats: Bits, zone: int) -> int:
    """For the nearest of them."""
    fewest = _TOO_FAR
    for seat in range(rules.count.characters):
        if within(seats, seat):
            fewest = min(fewest, rules.zones[state.characters[seat].status.zone].steps[zone])
    return fewest
