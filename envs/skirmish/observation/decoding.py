"""Reading an observation back into a view, and refusing one that no game makes."""

from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Floats
from salle.envs.skirmish.observation.encoding import decode
from salle.envs.skirmish.observation.view import CharacterRow, View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import Effects, Order
from salle.envs.skirmish.terms import (
    ALL_IN_RANGE,
    FIRST_BARRIER,
    FIRST_ITEM,
    MAX_CARRIED,
    MAX_SLOTS,
    NONE,
    USE,
    VOICE,
    Decision,
    Fate,
    Move,
    Stage,
)
from salle.envs.skirmish.verbs import is_sleight, is_social


@kernel
def decode_one(row: Floats, rules: Array, views: Array) -> bool:
    return read_view(row, rules[0], views[0])


@rule
def read_view(row: Floats, rules: Rules, view: View) -> bool:
    """Decode an observation. False if any number that is used as an index is out of range."""
    decode(row, rules, view)
    facts, count = view.facts, rules.count
    if not (0 <= facts.seat < count.characters and 0 <= facts.stage <= Stage.BLOCK):
        return False
    me = view.characters[facts.seat]
    if not (0 <= facts.stealth_verb < Move.ATTACK and NONE <= facts.stealth_gear < count.items):
        return False
    if not (me.seen and 0 <= facts.decision == me.order.decision <= Decision.DRIVE):
        return False
    for seat in range(count.characters):
        status, carried = view.characters[seat].status, 0
        if not (0 <= status.zone < count.zones and NONE <= status.holding < count.characters):
            return False
        if not (
            0 <= status.fate <= Fate.EXPECTED
            and _is_thing(rules, view.characters[seat].moment.shielding)
        ):
            return False
        if not _has_sound_ties(rules, view.characters[seat]):
            return False
        if not _is_sound(rules, view.characters[seat].order):
            return False
        if rules.has_effects and not _are_sound(rules, view.effects[seat]):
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
def _has_sound_ties(rules: Rules, row: CharacterRow) -> bool:
    status, moment, count = row.status, row.moment, rules.count.characters
    is_sound = (
        0 <= status.side <= 1 and NONE <= status.calmed_by < count and 0 <= moment.swayer < count
    )
    for manner in (status.sway, moment.manner):
        is_sound &= manner == 0 or is_social(manner)
    return is_sound and (0 if status.sway else NONE) <= status.victor < count


@rule
def _are_sound(rules: Rules, effects: Effects) -> bool:
    is_sound = 0 <= effects.verb <= USE and 0 <= effects.attack <= rules.count.attacks
    return is_sound and 0 <= effects.assailant <= rules.count.characters


@rule
def _is_thing(rules: Rules, thing: int) -> bool:
    is_barrier = 0 <= thing - FIRST_BARRIER < rules.count.barriers
    is_item = 0 <= thing - FIRST_ITEM < rules.count.items
    return NONE <= thing < rules.count.characters or is_barrier or is_item


@rule
def _is_sound(rules: Rules, order: Order) -> bool:
    count, is_sound = rules.count, 0 <= order.verb <= USE
    for zone in (order.zone, order.further, order.landing):
        is_sound &= NONE <= zone < count.zones
    for item in (
        order.weapon,
        order.gear,
        order.swap,
        order.second,
        order.off_hand_weapon,
        order.challenge_weapon,
    ):
        is_sound &= VOICE <= item < count.items
    for attack in (order.attack, order.challenge):
        is_sound &= NONE <= attack < count.attacks
    for target in order.targets:
        is_sound &= _is_thing(rules, target) and (target < FIRST_ITEM or order.verb == Move.GUARD)
    is_sound &= NONE <= order.audience < count.zones or order.audience == ALL_IN_RANGE
    is_sound &= order.gear >= (
        0 if is_sleight(order.verb) and order.decision == Decision.NOTHING else NONE
    )
    is_sound &= order.decision != Decision.AUDIENCE or order.attack != NONE
    is_placing = Decision.PLACE <= order.decision <= Decision.SECOND_PLACE
    is_sound &= order.gear >= 0 or not is_placing
    is_sound &= order.second >= 0 or order.decision != Decision.SECOND_PLACE
    is_sound &= order.second >= NONE and NONE <= order.ability < count.abilities
    needs_victim = order.decision == Decision.DISARM or order.decision == Decision.LANDING
    is_sound &= not needs_victim or 0 <= order.targets[0] < count.characters
    return is_sound and NONE <= order.off_hand_target < count.characters
