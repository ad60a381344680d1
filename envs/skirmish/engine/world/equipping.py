"""The Equip action: two items moved or swapped, or one turn of dressing or undressing."""

from enum import IntEnum, auto

from salle.envs.events import Log
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, lowest, within
from salle.envs.skirmish.engine.combat.declared_attacks import with_orders_to
from salle.envs.skirmish.engine.combat.guards import intercept
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.dice import draw_lots
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.sight import seen_by, tell, tell_of_order
from salle.envs.skirmish.engine.world.inventory import (
    has_room,
    has_room_for_both,
    is_uppermost,
    is_worn,
    kind_of,
    leave_in,
    put,
    slot_of,
)
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import Item, State
from salle.envs.skirmish.terms import (
    FIRST_ITEM,
    MAX_CARRIED,
    MAX_SLOTS,
    NONE,
    Happening,
    Move,
    Slot,
)


class _Source(IntEnum):
    HANDS_AND_POCKETS = 0
    ZONE = auto()
    PACK = auto()


@rule
def is_at_hand(state: State, rules: Rules, seat: int, item: int) -> bool:
    """A character's own item, or one in its zone: on the ground, on a body or on an ally."""
    placed, character = state.items[item], state.characters[seat]
    holder, side = placed.holder, side_of(state, seat)
    if holder == seat:
        return slot_of(state, seat, item) != NONE and is_uppermost(state, item)
    if (
        character.form.item_count == MAX_CARRIED
        or rules.sides[side].banned_kinds[rules.kind_of[item]]
    ):
        return False
    if holder == NONE:
        return placed.zone == character.status.zone and not placed.concealed
    if not within(state.occupants[character.status.zone] & seen_by(state, seat), holder):
        return False
    other = state.characters[holder].status
    is_willing = other.side == side and placed.slot != Slot.PACK and not other.sneaking
    return (is_willing or not within(state.board.standing, holder)) and is_uppermost(state, item)


@rule
def can_place(state: State, rules: Rules, seat: int, item: int, place: int) -> bool:
    """For an item that is at hand."""
    placed, kind = state.items[item], kind_of(rules, item)
    is_own, worn = placed.holder == seat, is_worn(placed.slot)
    if place == Move.TAKE_OFF:
        return worn or not (is_own or placed.holder == NONE)
    if place == Move.PUT_ON:
        if worn:
            return is_own and placed.fastened < kind.dressing_turns
        return (is_own or placed.holder == NONE) and _slot_to_wear(state, rules, seat, item) != NONE
    slot = _slot_for(place)
    if kind.mount or placed.fastened > 1 or (is_own and placed.slot == slot):
        return False
    if has_room(state, rules, seat, slot, item, NONE):
        return True
    form = state.characters[seat].form
    if place == Move.TO_HAND:
        for held in form.items[: form.item_count]:
            if can_swap(state, rules, seat, item, held):
                return True
    return False


@rule
def can_equip(state: State, rules: Rules, seat: int, item: int) -> bool:
    if is_at_hand(state, rules, seat, item):
        for place in range(Move.TO_HAND.value, Move.TAKE_OFF.value + 1):
            if can_place(state, rules, seat, item, place):
                return True
    return False


@rule
def can_equip_as_well(state: State, rules: Rules, seat: int, item: int) -> bool:
    """Beside an item that goes to a hand or a pocket, one more from the same source can."""
    order = state.characters[seat].order
    first, placed = state.items[order.gear], state.items[item]
    if order.place > Move.TO_POCKET or is_worn(first.slot) or is_worn(placed.slot):
        return False
    if item == order.gear or _source_of(placed, seat) != _source_of(first, seat):
        return False
    if placed.holder != seat and state.characters[seat].form.item_count + 2 > MAX_CARRIED:
        return False
    return is_at_hand(state, rules, seat, item) and (
        can_place_as_well(state, rules, seat, item, Move.TO_HAND)
        or can_place_as_well(state, rules, seat, item, Move.TO_POCKET)
    )


@rule
def _source_of(placed: Item, seat: int) -> int:
    if placed.holder != seat:
        return _Source.ZONE.value
    return _Source.PACK.value if placed.slot == Slot.PACK else _Source.HANDS_AND_POCKETS.value


@rule
def can_place_as_well(state: State, rules: Rules, seat: int, item: int, place: int) -> bool:
    """Whether the second item fits there, once the first has moved."""
    order, slot = state.characters[seat].order, _slot_for(place)
    if kind_of(rules, item).mount or slot_of(state, seat, item) == slot:
        return False
    if slot == _slot_for(order.place):
        return has_room_for_both(state, rules, seat, slot, order.gear, item)
    return has_room(state, rules, seat, slot, item, order.gear)


@rule
def can_swap(state: State, rules: Rules, seat: int, pocketed: int, held: int) -> bool:
    return (
        slot_of(state, seat, pocketed) == Slot.POCKET
        and slot_of(state, seat, held) == Slot.HAND
        and has_room(state, rules, seat, Slot.HAND, pocketed, held)
        and has_room(state, rules, seat, Slot.POCKET, held, pocketed)
    )


@rule
def _slot_for(place: int) -> int:
    return Slot.HAND.value if place == Move.TO_HAND else Slot.POCKET.value


@rule
def _slot_to_wear(state: State, rules: Rules, seat: int, item: int) -> int:
    for slot in range(MAX_SLOTS):
        fits = is_worn(slot) and within(kind_of(rules, item).active_slots, slot)
        if fits and has_room(state, rules, seat, slot, item, NONE):
            return slot
    return NONE


@rule
def equip_everyone(state: State, rules: Rules, log: Log) -> bool:
    """All move their first items, and then their second. True if anyone tried."""
    waiting = with_orders_to(state, rules, Move.EQUIP)
    if not waiting:
        return False
    _move_items(state, rules, log, waiting)
    going_on = 0
    for seat in range(rules.count.characters):
        if within(waiting, seat) and _turn_to_second_item(state, log, seat):
            going_on |= bit(seat)
    if going_on:
        refresh(state, rules)
        _move_items(state, rules, log, going_on)
    return True


@rule
def _turn_to_second_item(state: State, log: Log, seat: int) -> bool:
    """False if there is none, or someone else has just taken it."""
    order = state.characters[seat].order
    if order.second == NONE:
        return False
    if state.items[order.second].holder != state.reckoned[order.second].holder:
        return False
    if order.live:
        tell_of_order(state, log, Happening.FIZZLE, seat)
    order.gear, order.place, order.live = order.second, order.second_place, True
    order.second = order.second_place = NONE
    return True


@rule
def _move_items(state: State, rules: Rules, log: Log, waiting: Bits) -> None:
    """Several hands on one item take turns by lot, until it has moved."""
    able = 0
    for seat in range(rules.count.characters):
        if within(waiting, seat) and _is_still_possible(state, rules, log, seat):
            able |= bit(seat)
    while able:
        item, rivals = state.characters[lowest(able)].order.gear, 0
        for seat in range(rules.count.characters):
            if within(able, seat) and state.characters[seat].order.gear == item:
                rivals |= bit(seat)
        able &= ~rivals
        placed = state.items[item]
        holder, slot = placed.holder, placed.slot
        while rivals and placed.holder == holder and placed.slot == slot:
            seat = draw_lots(state, rivals)
            rivals &= ~bit(seat)
            _equip(state, rules, log, seat)


@rule
def _is_still_possible(state: State, rules: Rules, log: Log, seat: int) -> bool:
    character = state.characters[seat]
    order = character.order
    if character.form.grabbers or not is_at_hand(state, rules, seat, order.gear):
        return False
    if not can_place(state, rules, seat, order.gear, order.place):
        return False
    holder = state.items[order.gear].holder
    if holder != NONE and side_of(state, holder) == side_of(state, seat):
        return True
    thing = FIRST_ITEM + order.gear if holder == NONE else holder
    return intercept(state, rules, log, seat, thing) == thing


@rule
def _equip(state: State, rules: Rules, log: Log, seat: int) -> None:
    order = state.characters[seat].order
    item, place, placed = order.gear, order.place, state.items[order.gear]
    order.live = False
    if place == Move.PUT_ON:
        _dress(state, rules, log, seat, item)
    elif placed.fastened > 1:
        placed.fastened -= 1
        tell(state, log, Happening.LOOSEN, placed.holder, item, placed.fastened, seat)
    elif place == Move.TAKE_OFF:
        tell(state, log, Happening.EQUIP, seat, item, placed.holder, place)
        leave_in(state, rules, item, state.characters[seat].status.zone)
    else:
        if order.swap != NONE and can_swap(state, rules, seat, item, order.swap):
            tell(state, log, Happening.EQUIP, seat, order.swap, seat, Move.TO_POCKET)
            put(state, seat, order.swap, Slot.POCKET)
        order.live = not has_room(state, rules, seat, _slot_for(place), item, NONE)
        if not order.live:
            tell(state, log, Happening.EQUIP, seat, item, placed.holder, place)
            put(state, seat, item, _slot_for(place))


@rule
def _dress(state: State, rules: Rules, log: Log, seat: int, item: int) -> None:
    placed, form = state.items[item], state.characters[seat].form
    if not is_worn(placed.slot):
        slot, layer = _slot_to_wear(state, rules, seat, item), 0
        for other in form.items[: form.item_count]:
            if slot == Slot.MAIN and slot_of(state, seat, other) == slot:
                state.items[other].concealed, layer = False, layer + 1
        put(state, seat, item, slot)
        placed.layer, placed.on = layer, False
    turns = kind_of(rules, item).dressing_turns
    placed.fastened = min(turns, placed.fastened + 1)
    placed.on |= placed.fastened == turns
    tell(state, log, Happening.FASTEN, seat, item, placed.fastened, turns)
