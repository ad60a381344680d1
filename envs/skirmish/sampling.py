"""A state that fits a view: for search to play on from, and for bots to think about."""

from salle.envs.compiling import kernel, rule
from salle.envs.records import Array, Bits, Floats, assign
from salle.envs.skirmish.bearings import take_bearings
from salle.envs.skirmish.dice import draw_lots
from salle.envs.skirmish.encoding import decode
from salle.envs.skirmish.flow import opening_decision, set_up
from salle.envs.skirmish.forms import refresh
from salle.envs.skirmish.rulebook import Rules
from salle.envs.skirmish.sets import bit, lowest
from salle.envs.skirmish.sight import survey
from salle.envs.skirmish.slots import put
from salle.envs.skirmish.state import Order, State
from salle.envs.skirmish.terms import (
    FIRST_BARRIER,
    FIRST_ITEM,
    MAX_CARRIED,
    MAX_SLOTS,
    NONE,
    UNARMED,
    Decision,
    Fate,
    Intent,
    Move,
    Slot,
    Stage,
    Terrain,
)
from salle.envs.skirmish.view import View

_FASTEST = 2  # zones a turn


@kernel
def decode_one(row: Floats, rules: Array, views: Array) -> bool:
    return read_view(row, rules[0], views[0])


@kernel
def sample_one(views: Array, rules: Array, states: Array) -> None:
    """Everyone else is asked afresh whatever this stage asks of them."""
    state, view = states[0], views[0]
    imagine(view, rules[0], state, True)
    for seat in range(rules[0].count.characters):
        order = state.characters[seat].order
        if seat != view.facts.seat:
            order.decision = opening_decision(state, rules[0], seat)
        state.pending[seat] = seat == view.facts.seat or order.decision != Decision.NOTHING


@rule
def imagine(view: View, rules: Rules, state: State, at_random: bool) -> None:
    """Rebuild what is seen. The rest is where it was last known to be, or could have got to."""
    facts, board = view.facts, state.board
    board.turn, board.stage, board.refund, board.broken = facts.turn, facts.stage, facts.refund, 0
    set_up(state, rules)
    for barrier in range(rules.count.barriers):
        row = view.barriers[barrier]
        board.broken |= bit(barrier) if row.broken else 0
        state.damage[barrier] = rules.barriers[barrier].max_injuries if row.broken else row.damage
    if board.broken:
        survey(state, rules)
    for seat in range(rules.count.characters):
        _imagine_character(view, rules, state, seat, at_random)
    for item in range(rules.count.items):
        _imagine_item(view, rules, state, item)
    refresh(state, rules)
    take_bearings(state, rules)
    memory = state.characters[facts.seat].memory
    for seat in range(rules.count.characters):
        known = view.characters[seat]
        memory.of[seat].zone, memory.of[seat].seen_on = known.status.zone, known.seen_on
        memory.of[seat].injuries, memory.of[seat].fate = known.status.injuries, known.status.fate
    for zone in range(rules.count.zones):
        memory.zone_seen_on[zone] = view.zones[zone].seen_on
    memory.broken = board.broken
    for item in range(rules.count.items):
        state.items[item].intent = view.items[item].placed.intent


@rule
def _imagine_character(view: View, rules: Rules, state: State, seat: int, at_random: bool) -> None:
    row, character = view.characters[seat], state.characters[seat]
    status = character.status
    assign(character.moment, row.moment)
    assign(character.order, row.order)
    if row.seen:
        assign(status, row.status)
        if not row.me:
            assign(character.shown, row.order)
    else:
        status.injuries, status.fate = row.status.injuries, row.status.fate
        status.unready &= view.facts.turn == 1
        status.newly_alert &= view.facts.turn == 1
        hiding_places = _hiding_places(view, rules, seat, at_random)
        status.zone = draw_lots(state, hiding_places) if at_random else lowest(hiding_places)
    foes = rules.sides[1 - rules.sheets[seat].side].members
    character.memory.unready_towards = foes if status.unready else 0


@rule
def _hiding_places(view: View, rules: Rules, seat: int, at_random: bool) -> Bits:
    """The unseen zones that it has had time to reach, or else the nearest; ground before air."""
    row = view.characters[seat]
    has_moved = at_random and row.status.fate == Fate.STANDING
    reach = _FASTEST * (view.facts.turn - row.seen_on) if has_moved else 0
    places, best = bit(row.status.zone), NONE
    for zone in range(rules.count.zones):
        if not view.zones[zone].seen:
            distance = max(reach, rules.zones[row.status.zone].hops[zone])
            is_odd = rules.zones[zone].terrain == Terrain.AIR and zone != row.status.zone
            distance += rules.count.zones * is_odd
            if best == NONE or distance < best:
                places, best = 0, distance
            places |= bit(zone) if distance == best else 0
    return int(places)


@rule
def _imagine_item(view: View, rules: Rules, state: State, item: int) -> None:
    """An unseen item is where it started if that is hidden, and else on the ground out of sight."""
    placed = state.items[item]
    if view.items[item].seen:
        assign(placed, view.items[item].placed)
        placed.intent = Intent.KEEP
        return
    if placed.holder == NONE:
        is_hidden = not view.zones[placed.zone].seen
    else:
        holder = view.characters[placed.holder]
        is_searched = holder.me or (holder.here and holder.status.fate != Fate.STANDING)
        is_hidden = not holder.seen or (placed.slot == Slot.PACK and not is_searched)
    for zone in range(rules.count.zones):
        if not is_hidden and not view.zones[zone].seen:
            put(state, NONE, item, NONE)
            placed.zone, is_hidden = zone, rules.zones[zone].terrain != Terrain.AIR


@rule
def read_view(row: Floats, rules: Rules, view: View) -> bool:
    """Decode an observation. False if any number that is used as an index is out of range."""
    decode(row, rules, view)
    facts, count = view.facts, rules.count
    if not (0 <= facts.seat < count.characters and 0 <= facts.stage <= Stage.BLOCK):
        return False
    me = view.characters[facts.seat]
    if not (me.seen and 0 <= facts.decision == me.order.decision <= Decision.DRIVE):
        return False
    for seat in range(count.characters):
        status, carried = view.characters[seat].status, 0
        if not (0 <= status.zone < count.zones and NONE <= status.holding < count.characters):
            return False
        if not (
            0 <= status.fate <= Fate.DEAD
            and _is_thing(rules, view.characters[seat].moment.shielding)
        ):
            return False
        if not _is_sound(rules, view.characters[seat].order):
            return False
        for item in range(count.items if count.items > MAX_CARRIED else 0):
            known = view.items[item]
            carried += (known.placed.holder if known.seen else rules.items[item].holder) == seat
        if carried > MAX_CARRIED:
            return False
    for item in range(count.items):
        placed = view.items[item].placed
        is_carried = 0 <= placed.holder < count.characters and 0 <= placed.slot < MAX_SLOTS
        if not (is_carried or (placed.holder == NONE and 0 <= placed.zone < count.zones)):
            return False
    return True


@rule
def _is_thing(rules: Rules, thing: int) -> bool:
    is_barrier = 0 <= thing - FIRST_BARRIER < rules.count.barriers
    is_item = 0 <= thing - FIRST_ITEM < rules.count.items
    return NONE <= thing < rules.count.characters or is_barrier or is_item


@rule
def _is_sound(rules: Rules, order: Order) -> bool:
    count, is_sound = rules.count, 0 <= order.verb <= Move.ATTACK
    for zone in (order.zone, order.further, order.landing):
        is_sound &= NONE <= zone < count.zones
    for item in (
        order.weapon,
        order.gear,
        order.swap,
        order.off_hand_weapon,
        order.challenge_weapon,
    ):
        is_sound &= UNARMED <= item < count.items
    for attack in (order.attack, order.challenge):
        is_sound &= NONE <= attack < count.attacks
    for target in order.targets:
        is_sound &= _is_thing(rules, target) and (target < FIRST_ITEM or order.verb == Move.GUARD)
    needs_victim = order.decision == Decision.DISARM or order.decision == Decision.LANDING
    is_sound &= not needs_victim or 0 <= order.targets[0] < count.characters
    return is_sound and NONE <= order.off_hand_target < count.characters
