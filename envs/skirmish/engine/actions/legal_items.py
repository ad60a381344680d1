"""Which items each choice offers, and the choices about them that open a turn."""

from salle.envs.jit.decorators import inline_rule, rule
from salle.envs.skirmish.bitsets import has, within
from salle.envs.skirmish.engine.actions.legal_attacks import (
    can_strike_with,
    has_aim,
    is_of,
    targets_of,
    weapon_at,
)
from salle.envs.skirmish.engine.combat.attack_profile import blow_of
from salle.envs.skirmish.engine.stealth.theft import can_conceal, can_steal
from salle.envs.skirmish.engine.world.equipping import can_equip, can_equip_as_well, can_swap
from salle.envs.skirmish.engine.world.hazards import is_sinking, is_unsupported, stays_aloft
from salle.envs.skirmish.engine.world.inventory import (
    can_be_disarmed,
    capacity,
    has_room,
    is_in_hand,
    is_loose,
    kind_of,
    slot_of,
    space_left,
)
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import BASIC_ATTACK, NONE, UNARMED, Decision, Keyword, Move, Slot


@rule
def is_weapon_for(state: State, rules: Rules, seat: int, decision: int, weapon: int) -> bool:
    order = state.characters[seat].order
    if decision == Decision.WEAPON:
        return has_aim(state, rules, seat, order.attack, weapon, order.zone)
    if decision == Decision.CHALLENGE_WEAPON:
        blow = blow_of(state, rules, seat, order.challenge, weapon, Move.MOVE)
        return can_strike_with(state, rules, blow)
    if weapon == order.weapon or not is_in_hand(state, rules, seat, weapon):
        return False
    if weapon != UNARMED and not is_in_hand(state, rules, seat, order.weapon):
        hands = kind_of(rules, order.weapon).bulk + kind_of(rules, weapon).bulk
        is_held = slot_of(state, seat, weapon) == Slot.HAND
        if is_held and hands > capacity(state, rules, seat, Slot.HAND):
            return False  # drawing the first weapon would drop this one
    blow = blow_of(state, rules, seat, BASIC_ATTACK, weapon, order.verb)
    return targets_of(state, rules, blow, order.zone) != 0


@rule
def has_item_for(state: State, rules: Rules, seat: int, decision: int) -> bool:
    form = state.characters[seat].form
    for item in form.items[: form.item_count * (decision != Decision.LOOT)]:  # the likeliest first
        if is_item_for(state, rules, seat, decision, item):
            return True
    if decision == Decision.ITEM or decision == Decision.SECOND_ITEM or decision == Decision.LOOT:
        for item in range(rules.count.items):
            if is_item_for(state, rules, seat, decision, item):
                return True
    return False


@inline_rule
def is_item_for(state: State, rules: Rules, seat: int, decision: int, item: int) -> bool:
    character, placed, slot = state.characters[seat], state.items[item], slot_of(state, seat, item)
    if decision == Decision.ITEM:
        return can_equip(state, rules, seat, item)
    if decision == Decision.SECOND_ITEM:
        return can_equip_as_well(state, rules, seat, item)
    if decision == Decision.LOOT:
        return can_steal(state, rules, seat, item)
    if decision == Decision.CONCEAL:
        return can_conceal(state, rules, seat, item)
    if decision == Decision.DISARM:
        return placed.holder == character.order.targets[0] and can_be_disarmed(state, item)
    if decision == Decision.SHIELD:
        return placed.zone == character.status.zone and not placed.concealed
    if decision == Decision.SWAP:
        return can_swap(state, rules, seat, character.order.gear, item)
    if decision == Decision.DRAW:
        return slot == Slot.POCKET and has_room(state, rules, seat, Slot.HAND, item, NONE)
    if decision == Decision.READY:
        return slot == Slot.POCKET and _can_draw_as_well(state, rules, seat, item)
    if decision == Decision.JETTISON:
        return is_loose(slot) and has(kind_of(rules, item).keywords, Keyword.HEAVY)
    return is_loose(slot)


@rule
def _can_draw_as_well(state: State, rules: Rules, seat: int, item: int) -> bool:
    """Into hands that the declared attack leaves empty, an item that works there."""
    order, kind = state.characters[seat].order, kind_of(rules, item)
    if (
        item == order.weapon
        or state.items[item].expended
        or not within(kind.active_slots, Slot.HAND)
    ):
        return False
    spare = space_left(state, rules, seat, Slot.HAND, NONE) - is_of(
        rules, order.attack, Keyword.GRAB
    )
    if not is_in_hand(state, rules, seat, order.weapon):
        spare -= kind_of(rules, order.weapon).bulk
    return spare >= kind.bulk


@rule
def driver_of(state: State, rules: Rules, seat: int) -> int:
    """A weapon in hand whose attack has Driver, or NONE."""
    for index in range(state.characters[seat].form.item_count - 1, UNARMED, -1):
        blow = blow_of(state, rules, seat, BASIC_ATTACK, weapon_at(state, seat, index), Move.CHARGE)
        if has(blow.keywords, Keyword.DRIVER) and can_strike_with(state, rules, blow):
            return blow.weapon
    return NONE


@rule
def first_start_decision(state: State, rules: Rules, seat: int, earliest: int) -> Decision:
    """What a character is asked at the start of a turn, skipping what comes before `earliest`."""
    character = state.characters[seat]
    if character.status.unready or character.form.grabbers:
        return Decision.NOTHING
    may_jettison = earliest <= Decision.JETTISON and is_sinking(state, rules, seat)
    if may_jettison and has_item_for(state, rules, seat, Decision.JETTISON):
        return Decision.JETTISON
    may_draw = earliest <= Decision.DRAW and character.status.newly_alert
    if may_draw and has_item_for(state, rules, seat, Decision.DRAW):
        return Decision.DRAW
    falls = is_unsupported(state, rules, seat) and not stays_aloft(state, seat, Keyword.GLIDE)
    if earliest <= Decision.DRIVE and falls and driver_of(state, rules, seat) != NONE:
        return Decision.DRIVE
    return Decision.NOTHING
