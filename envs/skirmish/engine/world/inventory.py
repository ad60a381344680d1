"""Where items are, what fits where, and the free shifts."""

from salle.envs.events import Log
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.skirmish.bitsets import has, within
from salle.envs.skirmish.engine.sight import tell
from salle.envs.skirmish.rules_record import Kind, Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    NONE,
    Happening,
    Intent,
    Keyword,
    Slot,
    Terrain,
)


@rule
def kind_of(rules: Rules, item: int) -> Kind:
    return rules.kinds[rules.kind_of[item]]  # type: ignore[no-any-return]


@rule
def is_shield(kind: Kind) -> bool:
    """Anything but a weapon that defends whoever has it in hand."""
    defends = kind.protection > 0 or kind.defence.count > 0
    return defends and within(kind.active_slots, Slot.HAND) and not kind.weapon


@rule
def is_worn(slot: int) -> bool:
    return slot > Slot.PACK


@rule
def is_loose(slot: int) -> bool:
    """Whether items in the slot can be dropped for free."""
    return slot == Slot.HAND or slot == Slot.POCKET


@rule
def is_active(state: State, rules: Rules, item: int) -> bool:
    placed = state.items[item]
    fits = within(kind_of(rules, item).active_slots, max(0, placed.slot))
    return fits & (placed.holder != NONE) & (placed.on != 0)


@rule
def slot_of(state: State, seat: int, item: int) -> int:
    """Where a character has an item once its own free shifts are made, or NONE."""
    placed = state.items[item]
    if placed.holder != seat or placed.intent == Intent.DROP:
        return NONE
    return Slot.HAND.value if placed.intent == Intent.DRAW else placed.slot


@rule
def is_in_hand(state: State, rules: Rules, seat: int, weapon: int) -> bool:
    """Whether a weapon can strike without being drawn."""
    if weapon < NONE:  # bare hands, or a voice
        return True
    kind, placed, slot = kind_of(rules, weapon), state.items[weapon], slot_of(state, seat, weapon)
    works = kind.weapon and placed.on and not placed.expended
    return works and slot != NONE and within(kind.active_slots, slot)


@rule
def is_uppermost(state: State, item: int) -> bool:
    """False for clothing under another layer in the main slot, which must come off first."""
    placed = state.items[item]
    if placed.slot != Slot.MAIN:
        return True
    form = state.characters[placed.holder].form
    for other in form.items[: form.item_count]:
        is_worn_too = slot_of(state, placed.holder, other) == Slot.MAIN
        if is_worn_too and state.items[other].layer > placed.layer:
            return False
    return True


@rule
def can_be_disarmed(state: State, item: int) -> bool:
    slot = state.items[item].slot
    if slot == Slot.MOUNT or slot == Slot.SLOTLESS or state.items[item].concealed:
        return False
    return slot == Slot.HAND or (is_worn(slot) and is_uppermost(state, item))


@rule
def bulk_in(kind: Kind, slot: int) -> int:
    return kind.bulk if within(kind.active_slots, slot) else 1


@rule
def capacity(state: State, rules: Rules, seat: int, slot: int) -> int:
    slots, status = rules.sheets[seat].slots[slot], state.characters[seat].status
    return int(slots - status.lost_arms - (status.holding != NONE) if slot == Slot.HAND else slots)


@inline_rule
def space_left(state: State, rules: Rules, seat: int, slot: int, leaving: int) -> int:
    """`leaving` is an item to count as gone, or NONE."""
    space, form = capacity(state, rules, seat, slot), state.characters[seat].form
    for index in range(form.item_count):
        item = form.items[index]
        is_there = item != leaving and slot_of(state, seat, item) == slot
        if is_there and _starts_a_stack(state, rules, seat, slot, leaving, item, index):
            space -= bulk_in(kind_of(rules, item), slot)
    return space


@rule
def has_room(state: State, rules: Rules, seat: int, slot: int, item: int, leaving: int) -> bool:
    carried = state.characters[seat].form.item_count
    if not _starts_a_stack(state, rules, seat, slot, leaving, item, carried):
        return True
    return space_left(state, rules, seat, slot, leaving) >= bulk_in(kind_of(rules, item), slot)


@rule
def has_room_for_both(
    state: State, rules: Rules, seat: int, slot: int, first: int, second: int
) -> bool:
    carried, kind = state.characters[seat].form.item_count, kind_of(rules, second)
    copies = _copies_in(state, rules, seat, slot, NONE, second, carried)
    copies += rules.kind_of[first] == rules.kind_of[second]
    needed: int = bulk_in(kind, slot) * (copies % kind.stack == 0)
    if _starts_a_stack(state, rules, seat, slot, NONE, first, carried):
        needed += bulk_in(kind_of(rules, first), slot)
    return space_left(state, rules, seat, slot, NONE) >= needed


@rule
def _starts_a_stack(
    state: State, rules: Rules, seat: int, slot: int, leaving: int, item: int, after: int
) -> bool:
    """Whether an item needs a slot of its own, beside the first `after` that are carried."""
    stack = kind_of(rules, item).stack
    return stack == 1 or _copies_in(state, rules, seat, slot, leaving, item, after) % stack == 0


@rule
def _copies_in(
    state: State, rules: Rules, seat: int, slot: int, leaving: int, item: int, among: int
) -> int:
    copies = 0
    for other in state.characters[seat].form.items[:among]:
        is_there = other != leaving and slot_of(state, seat, other) == slot
        copies += is_there and rules.kind_of[other] == rules.kind_of[item]
    return copies


@rule
def put(state: State, seat: int, item: int, slot: int) -> None:
    placed = state.items[item]
    placed.holder, placed.zone, placed.slot, placed.intent = seat, NONE, slot, Intent.KEEP
    placed.layer, placed.fastened, placed.on, placed.concealed = 0, 0, True, False


@rule
def leave_in(state: State, rules: Rules, item: int, zone: int) -> None:
    """An item falls through air at once, and a Heavy one through water."""
    sinks = has(kind_of(rules, item).keywords, Keyword.HEAVY)
    while rules.zones[zone].below != NONE:
        terrain = rules.zones[zone].terrain
        if terrain == Terrain.FLOOR or (terrain != Terrain.AIR and not sinks):
            break
        zone = rules.zones[zone].below
    put(state, NONE, item, NONE)
    state.items[item].zone = zone


@rule
def drop(state: State, rules: Rules, log: Log, seat: int, item: int) -> None:
    tell(state, log, Happening.DROP, seat, item, 0, 0)
    leave_in(state, rules, item, state.characters[seat].status.zone)


@rule
def drop_something(state: State, rules: Rules, log: Log, seat: int) -> bool:
    """Let go of one held item: a weapon that is not about to be used, if there is one."""
    chosen, best, character = NONE, NONE, state.characters[seat]
    form = character.form
    for item in form.items[: form.item_count]:
        if slot_of(state, seat, item) == Slot.HAND:
            rank = 0 if item == character.order.off_hand_weapon else 1 + kind_of(rules, item).weapon
            if rank >= best:
                chosen, best = item, rank
    if chosen != NONE:
        drop(state, rules, log, seat, chosen)
    return chosen != NONE


@rule
def draw_to_strike(state: State, rules: Rules, log: Log, seat: int, weapon: int) -> bool:
    """Bring a weapon from a pocket to hand, dropping what is in the way. True if it moved."""
    if weapon < 0 or is_in_hand(state, rules, seat, weapon):
        return False
    while not has_room(state, rules, seat, Slot.HAND, weapon, NONE):
        if not drop_something(state, rules, log, seat):
            break
    put(state, seat, weapon, Slot.HAND)
    tell(state, log, Happening.DRAW, seat, weapon, 0, 0)
    return True


@rule
def make_free_shifts(state: State, rules: Rules, log: Log) -> bool:
    """Carry out the drops and draws that were chosen in secret. True if there were any."""
    shifted = False
    for item in range(rules.count.items):
        holder, intent = state.items[item].holder, state.items[item].intent
        shifted |= intent != Intent.KEEP
        if intent == Intent.DROP:
            drop(state, rules, log, holder, item)
        elif intent == Intent.DRAW:
            put(state, holder, item, Slot.HAND)
            tell(state, log, Happening.DRAW, holder, item, 0, 0)
    return shifted
