"""Filling a view with the facts that a character knows. Only this file decides what is hidden."""

from salle.envs.core.kernels import RUNNING
from salle.envs.jit.decorators import rule
from salle.envs.records import assign
from salle.envs.skirmish.bitsets import bit, within
from salle.envs.skirmish.engine.sides import allies_of, side_of
from salle.envs.skirmish.engine.sight import seen_by, sees_barrier, sees_zone
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import NONE, Intent, Move, Slot
from salle.envs.skirmish.verbs import is_sleight


@rule
def look(state: State, rules: Rules, seat: int, view: View) -> None:
    facts, board, viewer = view.facts, state.board, state.characters[seat]
    facts.words[:] = 0
    facts.seat, facts.turn, facts.ending = seat, board.turn, state.result.ending
    facts.decision, facts.stage = viewer.order.decision, board.stage
    facts.refund = board.refund and facts.ending == RUNNING
    stealth, side = viewer.stealth, viewer.status.side
    facts.stealth_verb, facts.stealth_beaten = stealth.verb, stealth.beaten_as_known
    facts.stealth_gear = stealth.gear if is_sleight(stealth.verb) else NONE
    facts.bell_alarm = max(0, viewer.memory.bell_until + 1 - board.turn)
    facts.was_assailed = 0 < viewer.memory.assailed_on == board.turn - 1
    facts.mine.prize_moved = within(viewer.memory.prizes_moved, side)
    facts.theirs.prize_moved = within(viewer.memory.prizes_moved, 1 - side)
    facts.mine.held, facts.theirs.held = board.held[side], board.held[1 - side]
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
    _look_at_items(state, rules, seat, view)
    if rules.has_effects:
        _look_at_effects(state, rules, seat, view)


@rule
def _look_at_effects(state: State, rules: Rules, seat: int, view: View) -> None:
    for other in range(rules.count.characters):
        effects = view.effects[other]
        effects.words[:] = 0
        if view.characters[other].seen:
            assign(effects, state.effects[other])
            if is_sleight(effects.verb) and side_of(state, other) != side_of(state, seat):
                effects.verb = Move.WAIT
            if effects.assailant and not view.characters[effects.assailant - 1].seen:
                effects.assailant = 0
    for zone in range(rules.count.zones):
        assign(view.lighting[zone], state.lighting[zone])
    for item in range(rules.count.items):
        view.charges[item].words[:] = 0
        if view.items[item].seen:
            assign(view.charges[item], state.charges[item])


@rule
def _look_at_character(state: State, rules: Rules, seat: int, other: int, view: View) -> None:
    row, character = view.characters[other], state.characters[other]
    memory = state.characters[seat].memory
    row.words[:] = 0
    row.seen, row.seen_on = within(seen_by(state, seat), other), memory.of[other].seen_on
    row.alarm = max(0, memory.of[other].alarm_until + 1 - state.board.turn)
    row.alarmed, row.dupes_me = within(memory.alarmed, other), within(memory.duped_by, other)
    row.ever_alarmed = within(memory.ever_alarmed, other)
    row.alarmed_by_fight = within(memory.alarmed_by_fight, other)
    if row.seen:
        assign(row.status, character.status)
        assign(row.moment, character.moment)
        assign(row.bearing, character.bearing)
        assign(row.order, character.order if other == seat else character.shown)
        if is_sleight(row.order.verb) and row.status.side != side_of(state, seat):
            assign(row.order, rules.blank_order)
        row.surprised_me = within(memory.unready_towards, other)
        row.will_surprise_me = within(memory.surprised_by, other)
        row.swayed, theirs = within(state.board.swayed, other), character.memory
        row.overlooks_me, row.wary = within(theirs.overlooks, seat), within(theirs.alarmed, seat)
        row.unready, row.duped = within(theirs.unready_towards, seat), within(theirs.duped_by, seat)
        row.ever_wary = within(theirs.ever_alarmed, seat)
        row.wary_from_fight = within(theirs.alarmed_by_fight, seat)
        row.will_be_unready = within(theirs.surprised_by, seat)
    else:
        assign(row.order, rules.blank_order)
        row.status.holding = row.status.calmed_by = row.status.victor = row.moment.shielding = NONE
        row.status.zone, row.status.fate = memory.of[other].zone, memory.of[other].fate
        row.status.injuries, row.status.side = memory.of[other].injuries, memory.of[other].side


@rule
def _look_at_items(state: State, rules: Rules, seat: int, view: View) -> None:
    """Until a search, a pack is its owner's secret and a concealed item is its side's."""
    seen, here = seen_by(state, seat), state.characters[seat].status.zone
    searched = state.occupants[here] & ~state.board.standing
    open_packs = seen & (searched | bit(seat))
    confidants = seen & (searched | allies_of(state, seat))
    for item in range(rules.count.items):
        placed, row = state.items[item], view.items[item]
        if placed.holder == NONE:
            shows = view.zones[placed.zone].seen != 0 and not placed.concealed
        else:
            holders = confidants if placed.concealed else seen
            shows = within(open_packs if placed.slot == Slot.PACK else holders, placed.holder)
        if not shows:
            row.words[:] = 0
        else:
            assign(row, rules.item_rows[item])
            assign(row.placed, placed)
            row.placed.intent = placed.intent if placed.holder == seat else Intent.KEEP.value
