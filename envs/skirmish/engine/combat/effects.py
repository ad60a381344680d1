"""Landing a step's Escapes, Grabs, Throws, Disarms and Knocks, all together."""

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.dice import draw_lots
from salle.envs.skirmish.engine.sight import relocate, survey, tell, tell_travel
from salle.envs.skirmish.engine.world.hazards import (
    fling_into_hazards,
    go_over_the_edge,
    hit_the_ground,
)
from salle.envs.skirmish.engine.world.inventory import leave_in, slot_of, space_left
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Fate, Happening, Slot
from salle.envs.skirmish.verbs import is_moving


@rule
def land_effects(state: State, rules: Rules, log: Log) -> None:
    for seat in range(rules.count.characters):
        _settle_hold(state, rules, log, seat)
    for seat in range(rules.count.characters):
        if state.characters[seat].flux.throws:
            _throw(state, rules, log, state.characters[seat].status.holding)
    if state.board.tugged:
        _disarm(state, rules, log)
    for seat in range(rules.count.characters):
        flux = state.characters[seat].flux
        if flux.knocked:
            _knock(state, rules, log, seat)
        flux.knocked = flux.struck = False
    _break_barriers(state, rules)
    end_broken_grabs(state, rules, log)
    refresh(state, rules)


@rule
def take_falls(state: State, rules: Rules, log: Log) -> None:
    for seat in range(rules.count.characters):
        if state.characters[seat].flux.falling:
            hit_the_ground(state, rules, log, seat)


@rule
def _cancel_move(state: State, log: Log, seat: int) -> None:
    order = state.characters[seat].order
    if order.live and is_moving(order.verb):
        order.live = False
        tell(state, log, Happening.FIZZLE, seat, order.verb, 0, 0)


@rule
def _settle_hold(state: State, rules: Rules, log: Log, seat: int) -> None:
    """An Escape beats a Throw, and a new Grab comes before one."""
    status, flux = state.characters[seat].status, state.characters[seat].flux
    if flux.loses_hold:
        tell(state, log, Happening.ESCAPE, status.holding, seat, 0, 0)
        status.holding, flux.throws = NONE, False
    if flux.grabs and status.holding == NONE:
        victim = lowest(flux.grabs)
        is_near = state.characters[victim].status.zone == status.zone
        if is_near and space_left(state, rules, seat, Slot.HAND, NONE) > 0:
            status.holding = victim
            tell(state, log, Happening.GRAB, seat, victim, 0, 0)
            _cancel_move(state, log, victim)
    flux.loses_hold, flux.grabs = False, 0


@rule
def _throw(state: State, rules: Rules, log: Log, victim: int) -> None:
    throwers = 0
    for seat in range(rules.count.characters):
        character = state.characters[seat]
        if character.status.holding == victim:
            throwers |= bit(seat) if character.flux.throws else 0
            character.status.holding, character.flux.throws = NONE, False
    thrown = state.characters[victim]
    origin, landing = thrown.status.zone, state.characters[draw_lots(state, throwers)].order.landing
    tell_travel(state, log, Happening.THROWN, victim, landing, 0)
    relocate(state, rules, victim, landing)
    refresh(state, rules)  # it is no longer Grabbed
    fling_into_hazards(state, rules, log, victim)
    go_over_the_edge(state, rules, victim, origin)
    if thrown.flux.falling:
        hit_the_ground(state, rules, log, victim)


@rule
def _disarm(state: State, rules: Rules, log: Log) -> None:
    state.board.tugged = False
    for item in range(rules.count.items):
        placed, tug = state.items[item], state.tugs[item]
        if tug.pulls and placed.fastened > tug.pulls:
            placed.fastened -= tug.pulls
            tell(state, log, Happening.LOOSEN, placed.holder, item, placed.fastened, NONE)
        elif tug.pulls:
            tell(state, log, Happening.DISARMED, placed.holder, item, 0, tug.landing)
            leave_in(state, rules, item, tug.landing)
        tug.pulls = tug.landing = 0


@rule
def _knock(state: State, rules: Rules, log: Log, seat: int) -> None:
    character = state.characters[seat]
    character.status.knocked = True
    tell(state, log, Happening.KNOCKED, seat, 0, 0, 0)
    _cancel_move(state, log, seat)
    for item in character.form.items[: character.form.item_count]:
        if slot_of(state, seat, item) == Slot.MOUNT:
            tell(state, log, Happening.DISMOUNTED, seat, item, 0, 0)
            leave_in(state, rules, item, character.status.zone)


@rule
def _break_barriers(state: State, rules: Rules) -> None:
    before = state.board.broken
    for barrier in range(rules.count.barriers):
        if state.damage[barrier] == rules.barriers[barrier].max_injuries:
            state.board.broken |= bit(barrier)
    if state.board.broken != before:
        survey(state, rules)


@rule
def end_broken_grabs(state: State, rules: Rules, log: Log) -> None:
    """A grab ends when either party is defeated, or the two are parted."""
    for seat in range(rules.count.characters):
        status = state.characters[seat].status
        if status.holding != NONE:
            held = state.characters[status.holding].status
            if held.zone != status.zone or max(held.fate, status.fate) != Fate.STANDING:
                if within(state.board.standing, seat) and status.fate == Fate.STANDING:
                    tell(state, log, Happening.RELEASE, seat, status.holding, 0, 0)
                status.holding = NONE
