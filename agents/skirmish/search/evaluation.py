"""Who is ahead in a position that search does not play to its end."""

import numpy as np

from salle.envs.core.kernels import RUNNING
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import within
from salle.envs.skirmish.engine.derived_stats import injuries_left
from salle.envs.skirmish.observation.potential import steps_to, steps_to_deliver
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE

# What a standing character is worth, in injuries that it can still take.
_ON_ITS_FEET, _SHIRT, _ARMED, _HAMPERED = 1.5, 0.7, 0.8, 0.5
_LEAD = 2.5  # multiplies a side's share of all that
_QUARRY = 0.25  # an injury to someone who must be brought down
_HOLDING = 1.5  # for all the turns that a zone must be held
_STEP = 0.2  # towards an objective


@rule
def evaluate(state: State, rules: Rules, side: int) -> float:
    """A guess at a side's reward, from -1 to 1."""
    if state.result.ending != RUNNING:
        return float(state.result.reward * (1 - 2 * side))
    ours, theirs = _strength(state, rules, side), _strength(state, rules, 1 - side)
    lead = _LEAD * (ours - theirs) / max(1.0, ours + theirs)
    return float(np.tanh(lead + _headway(state, rules, side) - _headway(state, rules, 1 - side)))


@rule
def _strength(state: State, rules: Rules, side: int) -> float:
    strength = 0.0
    for seat in range(rules.count.characters):
        if within(state.board.members[side] & (state.board.standing | state.board.expected), seat):
            bearing = state.characters[seat].bearing
            strength += _ON_ITS_FEET + injuries_left(state, rules, seat)
            strength += _SHIRT * bearing.shirt + _ARMED * bearing.armed
            strength -= _HAMPERED * (bearing.immobile or bearing.grabbed > 0)
    return strength


@rule
def _headway(state: State, rules: Rules, side: int) -> float:
    """How near a side is to its objectives. 0 if it has none."""
    aims, standing, headway = rules.sides[side], state.board.standing, 0.0
    runners = state.board.members[side] & standing
    if aims.reach != NONE:
        headway -= _STEP * steps_to(state, rules, runners, aims.reach)
    if aims.prize != NONE:
        headway -= _STEP * steps_to_deliver(state, rules, side)
    if aims.hold != NONE:
        headway += _HOLDING * state.board.held[side] / aims.hold_turns
        headway -= _STEP * steps_to(state, rules, runners, aims.hold)
    for quarry in range(rules.count.characters):
        if within((aims.to_defeat | aims.to_kill) & standing, quarry):
            headway += _QUARRY * state.characters[quarry].status.injuries
            zone = state.characters[quarry].status.zone
            headway -= _STEP / 2 * steps_to(state, rules, runners, zone)
    return headway
