"""A state that fits a view: for search to play on from, and for bots to think about."""

from typing import NamedTuple

from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Bits, assign
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.dice import draw_lots
from salle.envs.skirmish.engine.flow import opening_decision, set_up
from salle.envs.skirmish.engine.sides import enemies_of
from salle.envs.skirmish.engine.sight import survey, watchers_of
from salle.envs.skirmish.engine.stealth.theft import note_concealment
from salle.envs.skirmish.engine.visible_stats import take_bearings
from salle.envs.skirmish.observation.determinize_items import determinize_item, place_missing_items
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    NONE,
    Decision,
    Fate,
    Move,
    Stage,
    Terrain,
)

_FASTEST = 2  # zones a turn
_USUAL_ROLL = 10  # what another sneak is taken to have beaten


@kernel
def sample_one(views: Array, rules: Array, states: Array) -> None:
    sample(views[0], rules[0], states[0])


@kernel
def rebuild_one(views: Array, rules: Array, states: Array) -> None:
    """With whatever is unseen where it was last known."""
    determinize(views[0], rules[0], states[0], False)
    _pass_the_concealed(states[0], rules[0])


@rule
def sample(view: View, rules: Rules, state: State) -> None:
    """Fill a blank, seeded state. Everyone else is asked afresh whatever this stage asks."""
    determinize(view, rules, state, True)
    if view.facts.turn > 1 or view.facts.refund or view.facts.stage > Stage.DECLARE:
        _pass_the_concealed(state, rules)
    for seat in range(rules.count.characters):
        order = state.characters[seat].order
        if seat != view.facts.seat:
            order.decision = opening_decision(state, rules, seat)
        state.pending[seat] = seat == view.facts.seat or order.decision != Decision.NOTHING


@rule
def _pass_the_concealed(state: State, rules: Rules) -> None:
    """What an item has beaten would tell of hidden observers, so no view has it.

    It must have got past those who watch its carrier now, and is taken to have met no others.
    """
    for item in range(rules.count.items):
        placed = state.items[item]
        if placed.concealed and placed.holder != NONE:
            watchers = watchers_of(
                state, placed.holder, state.characters[placed.holder].status.zone
            )
            if watchers & enemies_of(state, placed.holder):
                note_concealment(state, rules, item)


@rule
def determinize(view: View, rules: Rules, state: State, at_random: bool) -> None:
    """Rebuild what is seen. The rest is where it was last known to be, or could have got to."""
    facts, board = view.facts, state.board
    board.turn, board.stage, board.refund = facts.turn, facts.stage, facts.refund
    set_up(state, rules)
    board.broken, side = 0, view.characters[facts.seat].status.side
    board.held[side], board.held[1 - side] = facts.mine.held, facts.theirs.held
    for barrier in range(rules.count.barriers):
        row = view.barriers[barrier]
        board.broken |= bit(barrier) if row.broken else 0
        is_smashed = row.broken and not within(rules.doors, barrier)
        state.damage[barrier] = rules.barriers[barrier].max_injuries if is_smashed else row.damage
    if board.broken != rules.open_doors:
        survey(state, rules)
    if rules.has_effects:
        _restore_effects(view, rules, state)
    for seat in range(rules.count.characters):
        _determinize_character(view, rules, state, seat, at_random)
    for seat in range(rules.count.characters):
        _determinize_ties(view, rules, state, seat)
    is_any_missing = False
    for item in range(rules.count.items):
        is_any_missing |= not determinize_item(view, rules, state, item)
    refresh(state, rules)
    if is_any_missing:
        place_missing_items(view, rules, state)
    take_bearings(state, rules)
    _restore_memory(view, rules, state)
    for item in range(rules.count.items):
        state.items[item].intent = view.items[item].placed.intent


@rule
def _restore_effects(view: View, rules: Rules, state: State) -> None:
    """What is unseen is taken to be fresh."""
    for seat in range(rules.count.characters):
        assign(state.effects[seat], view.effects[seat])
    for zone in range(rules.count.zones):
        assign(state.lighting[zone], view.lighting[zone])
    for item in range(rules.count.items):
        assign(state.charges[item], view.charges[item])


@rule
def _restore_memory(view: View, rules: Rules, state: State) -> None:
    facts, viewer = view.facts, state.characters[view.facts.seat]
    memory, stealth, side = viewer.memory, viewer.stealth, viewer.status.side
    for seat in range(rules.count.characters):
        known = view.characters[seat]
        memory.of[seat].zone, memory.of[seat].seen_on = known.status.zone, known.seen_on
        memory.of[seat].injuries, memory.of[seat].fate = known.status.injuries, known.status.fate
        memory.of[seat].side = known.status.side
    for zone in range(rules.count.zones):
        memory.zone_seen_on[zone] = view.zones[zone].seen_on
    memory.broken = state.board.broken
    memory.prizes_moved = facts.mine.prize_moved << side | facts.theirs.prize_moved << 1 - side
    memory.bell_until = (facts.turn - 1 + facts.bell_alarm) * (facts.bell_alarm > 0)
    memory.assailed_on = (facts.turn - 1) * facts.was_assailed
    stealth.verb, stealth.gear = facts.stealth_verb, facts.stealth_gear
    stealth.beaten = stealth.beaten_as_known = facts.stealth_beaten


@rule
def _determinize_character(
    view: View, rules: Rules, state: State, seat: int, at_random: bool
) -> None:
    row, character = view.characters[seat], state.characters[seat]
    status = character.status
    assign(character.moment, row.moment)
    assign(character.order, row.order)
    if row.seen:
        assign(status, row.status)
        if not row.me:
            assign(character.shown, row.order)
    elif row.status.fate != Fate.EXPECTED:
        assign(status, rules.sheets[seat].start)
        status.injuries = row.status.injuries
        status.fate = row.status.fate
        status.side = row.status.side
        if status.fate == Fate.SWAYED or status.side != rules.sheets[seat].side:
            status.sway = Move.FRIENDLY
            status.victor = lowest(rules.sides[1 - rules.sheets[seat].side].members)
        status.unready &= view.facts.turn == rules.sheets[seat].arrives
        status.newly_alert &= view.facts.turn == rules.sheets[seat].arrives
        hiding_places = _hiding_places(view, rules, seat, at_random)
        status.zone = draw_lots(state, hiding_places) if at_random else lowest(hiding_places)
        status.sneaking = view.zones[status.zone].seen
    stealth = character.stealth
    stealth.verb, stealth.gear = Move.HIDE * status.sneaking, NONE
    stealth.beaten = stealth.beaten_as_known = _USUAL_ROLL * status.sneaking


class _Tie(NamedTuple):
    """How one character stands towards another."""

    overlooks: bool
    unready: bool
    alarmed: bool
    ever_alarmed: bool
    alarmed_by_fight: bool
    duped: bool
    surprised: bool


@rule
def _determinize_ties(view: View, rules: Rules, state: State, seat: int) -> None:
    memory = state.characters[seat].memory
    memory.unready_towards = memory.overlooks = memory.alarmed = 0
    memory.surprised_by = memory.duped_by = memory.ever_alarmed = memory.alarmed_by_fight = 0
    for other in range(rules.count.characters):
        tie = _tie_of(view, state, seat, other)
        memory.overlooks |= bit(other) * tie.overlooks
        memory.unready_towards |= bit(other) * tie.unready
        memory.alarmed |= bit(other) * tie.alarmed
        memory.ever_alarmed |= bit(other) * tie.ever_alarmed
        memory.alarmed_by_fight |= bit(other) * tie.alarmed_by_fight
        memory.duped_by |= bit(other) * tie.duped
        memory.surprised_by |= bit(other) * tie.surprised
        turns = (
            view.characters[other].alarm
            if seat == view.facts.seat
            else rules.rulings.alert_turns * tie.alarmed
        )
        memory.of[other].alarm_until = (view.facts.turn - 1 + turns) * (turns > 0)


@rule
def _tie_of(view: View, state: State, seat: int, other: int) -> _Tie:
    """Only the viewer's are known. Otherwise the Alert know of all foes, and sneaks are unseen."""
    viewer, row, known = view.facts.seat, view.characters[seat], view.characters[other]
    if other == viewer != seat and row.seen:
        return _Tie(
            row.overlooks_me != 0,
            row.unready != 0,
            row.wary != 0,
            row.ever_wary != 0,
            row.wary_from_fight != 0,
            row.duped != 0,
            row.will_be_unready != 0,
        )
    status, theirs = state.characters[seat].status, state.characters[other].status
    is_foe, is_lurking = theirs.side != status.side, theirs.sneaking != 0 and not known.seen
    overlooks = is_foe and (is_lurking or (theirs.sneaking != 0 and known.own_side != 0))
    unready = overlooks or (is_foe and status.unready != 0)
    if seat != viewer:
        is_wary = is_foe and status.alert != 0
        return _Tie(overlooks, unready, is_wary, is_wary, False, False, False)
    unready = known.surprised_me != 0 if known.seen else unready
    return _Tie(
        is_lurking,
        unready,
        known.alarmed != 0,
        known.ever_alarmed != 0,
        known.alarmed_by_fight != 0,
        known.dupes_me != 0,
        known.will_surprise_me != 0,
    )


@rule
def _hiding_places(view: View, rules: Rules, seat: int, at_random: bool) -> Bits:
    """Where it has had time to get to unseen, or else the nearest such zone; ground before air.

    At random, a foe may also be hiding in sight, as far away as it could have sneaked.
    """
    row = view.characters[seat]
    has_moved = at_random and row.status.fate == Fate.STANDING
    reach = _FASTEST * (view.facts.turn - row.seen_on) if has_moved else 0
    places, best = bit(row.status.zone), NONE
    may_hide = row.foe and not within(rules.sides[row.status.side].banned_moves, Move.HIDE)
    for zone in range(rules.count.zones):
        hops = rules.zones[row.status.zone].hops[zone]
        if not view.zones[zone].seen or (may_hide and at_random and _FASTEST * hops <= reach):
            distance = max(reach, hops)
            is_odd = rules.zones[zone].terrain == Terrain.AIR and zone != row.status.zone
            distance += rules.count.zones * is_odd
            if best == NONE or distance < best:
                places, best = 0, distance
            places |= bit(zone) if distance == best else 0
    return int(places)
