"""Filling a view with the facts that a character knows. Only this file decides what is hidden."""

from salle.envs.compiling import rule
from salle.envs.kernels import RUNNING
from salle.envs.records import assign
from salle.envs.skirmish.rulebook import Rules
from salle.envs.skirmish.sets import within
from salle.envs.skirmish.sight import seen_by, sees_barrier, sees_zone
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Intent, Slot
from salle.envs.skirmish.view import View


@rule
def look(state: State, rules: Rules, seat: int, view: View) -> None:
    facts, board, viewer = view.facts, state.board, state.characters[seat]
    facts.words[:] = 0
    facts.seat, facts.turn, facts.ending = seat, board.turn, state.result.ending
    facts.decision, facts.stage = viewer.order.decision, board.stage
    facts.refund = board.refund and facts.ending == RUNNING
    for other in range(rules.count.characters):
        _look_at_character(state, rules, seat, other, view)
    for zone in range(rules.count.zones):
        row = view.zones[zone]
        row.words[:] = 0
        row.seen, row.seen_on = sees_zone(state, seat, zone), viewer.memory.zone_seen_on[zone]
    for barrier in range(rules.count.barriers):
        obstacle = view.barriers[barrier]
        obstacle.seen = sees_barrier(state, rules, seat, barrier)
        obstacle.broken = within(viewer.memory.broken, barrier)
        obstacle.damage = state.damage[barrier] if obstacle.seen else 0
    for item in range(rules.count.items):
        thing = view.items[item]
        thing.words[:] = 0
        if _sees_item(state, seat, item):
            assign(thing.placed, state.items[item])
            thing.seen = True
            intent = thing.placed.intent
            thing.placed.intent = intent if thing.placed.holder == seat else Intent.KEEP.value


@rule
def _look_at_character(state: State, rules: Rules, seat: int, other: int, view: View) -> None:
    row, character = view.characters[other], state.characters[other]
    memory = state.characters[seat].memory
    row.words[:] = 0
    row.seen, row.seen_on = within(seen_by(state, seat), other), memory.of[other].seen_on
    if row.seen:
        assign(row.status, character.status)
        assign(row.moment, character.moment)
        assign(row.bearing, character.bearing)
        assign(row.order, character.order if other == seat else character.shown)
    else:
        assign(row.order, rules.blank_order)
        row.status.holding = row.moment.shielding = NONE
        row.status.zone, row.status.fate = memory.of[other].zone, memory.of[other].fate
        row.status.injuries = memory.of[other].injuries


@rule
def _sees_item(state: State, seat: int, item: int) -> bool:
    """What is in a pack shows only to its owner, and to someone standing over the owner's body."""
    placed = state.items[item]
    if placed.slot != Slot.PACK or placed.holder == seat:
        holders_zone = state.characters[max(0, placed.holder)].status.zone
        return sees_zone(state, seat, placed.zone if placed.holder == NONE else holders_zone)
    here = state.occupants[state.characters[seat].status.zone]
    return within(here & ~state.board.standing, placed.holder)
