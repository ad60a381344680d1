"""What can be concealed or stolen, and what then becomes of it."""

from salle.envs.events import Log
from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.skirmish.bitsets import bit, has, within
from salle.envs.skirmish.engine.sides import enemies_of, side_of
from salle.envs.skirmish.engine.sight import confide, seen_by
from salle.envs.skirmish.engine.stealth.difficulty import (
    attempt_of,
    attentive,
    hardest,
    observers_of,
    owner_of,
)
from salle.envs.skirmish.engine.world.inventory import (
    has_room,
    is_uppermost,
    is_worn,
    kind_of,
    put,
    slot_of,
)
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import MAX_CARRIED, NONE, Happening, Keyword, Move, Slot


@rule
def can_conceal(state: State, rules: Rules, seat: int, item: int) -> bool:
    placed = state.items[item]
    if placed.holder != seat or placed.concealed or not placed.on:
        return False
    return can_stay_concealed(state, rules, seat, item, slot_of(state, seat, item))


@rule
def can_stay_concealed(state: State, rules: Rules, seat: int, item: int, slot: int) -> bool:
    """In a pocket, or worn, but for a mount and for one of several layers."""
    kind, form = kind_of(rules, item), state.characters[seat].form
    if not (slot == Slot.POCKET or is_worn(slot)) or slot == Slot.MOUNT:
        return False
    if slot == Slot.MAIN:
        for other in form.items[: form.item_count]:
            if other != item and state.items[other].slot == Slot.MAIN:
                return False
    return not (kind.conspicuous and within(kind.active_slots, slot))


@inline_rule
def can_steal(state: State, rules: Rules, seat: int, item: int) -> bool:
    placed, character = state.items[item], state.characters[seat]
    if placed.holder == NONE:
        is_in_reach = placed.zone == character.status.zone
    else:
        marks = state.occupants[character.status.zone] & seen_by(state, seat)
        marks &= (enemies_of(state, seat) | state.board.swayed) & ~bit(seat)
        is_in_reach = within(marks & ~character.memory.unready_towards, placed.holder)
    if not is_in_reach or placed.concealed or placed.slot == Slot.PACK:
        return False
    if owner_of(state, item) != NONE and has(character.form.keywords, Keyword.IMMOBILE):
        return False
    is_banned = rules.sides[side_of(state, seat)].banned_kinds[rules.kind_of[item]]
    if is_banned or kind_of(rules, item).mount or character.form.item_count == MAX_CARRIED:
        return False
    return is_uppermost(state, item) and _place_for(state, rules, seat, item) != NONE


@rule
def _place_for(state: State, rules: Rules, seat: int, item: int) -> int:
    if has_room(state, rules, seat, Slot.POCKET, item, NONE):
        return Slot.POCKET.value
    return Slot.HAND.value if has_room(state, rules, seat, Slot.HAND, item, NONE) else NONE


@rule
def conceal(state: State, rules: Rules, log: Log, seat: int, item: int) -> None:
    state.items[item].concealed = True
    note_concealment(state, rules, item)
    confide(state, log, Happening.CONCEAL, seat, item, 0, 0)


@rule
def steal(state: State, rules: Rules, log: Log, seat: int, item: int) -> None:
    """What is worn may take several turns. What goes into a pocket is concealed there."""
    placed = state.items[item]
    confide(state, log, Happening.STEAL, seat, item, max(0, placed.fastened - 1), placed.holder)
    if placed.fastened > 1:
        placed.fastened -= 1
        return
    slot = _place_for(state, rules, seat, item)
    put(state, seat, item, slot)
    placed.concealed = can_stay_concealed(state, rules, seat, item, slot)
    note_concealment(state, rules, item)


@rule
def note_concealment(state: State, rules: Rules, item: int) -> None:
    """A carried item has got past all who observe its carrier now."""
    attempt = attempt_of(state, rules, state.items[item].holder, Move.CONCEAL, item, NONE)
    observers = attentive(state, observers_of(state, attempt))
    state.concealment[item] = hardest(state, rules, attempt, observers)[1]
