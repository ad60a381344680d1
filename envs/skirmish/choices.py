"""The legal actions. Whatever is offered can be made into a whole order."""

from salle.envs.compiling import inline_rule, rule
from salle.envs.records import Bits, Mask
from salle.envs.skirmish.audiences import appeals_open_to, crowd_of, hearers_of
from salle.envs.skirmish.blows import Blow, blow_of
from salle.envs.skirmish.disturbance import bell_for, has_anyone_to_call
from salle.envs.skirmish.equipping import can_equip, can_place, can_swap
from salle.envs.skirmish.guards import guards_against
from salle.envs.skirmish.paths import can_set_out, can_step, ends_of_run, is_tangled
from salle.envs.skirmish.perils import ground_under, is_sinking, is_unsupported, stays_aloft
from salle.envs.skirmish.pilfering import can_conceal, can_steal
from salle.envs.skirmish.reach import (
    attacks_open_to,
    barriers_of,
    can_attack,
    can_strike_with,
    can_wield,
    foes_in_sight,
    has_aim,
    is_of,
    landings_from,
    quarry_of,
    targets_of,
    victim_of,
    weapon_at,
)
from salle.envs.skirmish.rulebook import Rules
from salle.envs.skirmish.sets import bit, has, is_empty, lowest, size_of, within
from salle.envs.skirmish.sides import allies_of, enemies_of, side_of
from salle.envs.skirmish.sight import seen_by, watchers_of
from salle.envs.skirmish.slots import (
    can_be_disarmed,
    capacity,
    has_room,
    is_in_hand,
    is_loose,
    kind_of,
    slot_of,
    space_left,
)
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    BASIC_ATTACK,
    FIRST_ATTACK,
    NONE,
    UNARMED,
    Decision,
    Fate,
    Keyword,
    Move,
    Slot,
)
from salle.envs.skirmish.verbs import is_sleight, is_social, is_walking
from salle.envs.skirmish.wounds import owed


def _decisions(names: str) -> Bits:
    return sum(1 << Decision[name] for name in names.split())


_MAY_DECLINE = _decisions(
    "NOTHING VERB OFF_HAND_WEAPON READY PARRY LEAD CHALLENGE BLOCK JETTISON DRAW DRIVE"
)
_ABOUT_ITEMS = _decisions("DROP DISARM SHIELD ITEM SWAP JETTISON DRAW READY CONCEAL LOOT")
ABOUT_WEAPONS = _decisions("WEAPON OFF_HAND_WEAPON CHALLENGE_WEAPON")


@rule
def legal_actions(state: State, rules: Rules, seat: int, mask: Mask) -> int:
    for action in range(len(mask)):
        mask[action] = 0
    order = state.characters[seat].order
    decision = order.decision if state.pending[seat] else Decision.NOTHING.value
    mask[Move.WAIT.value] = within(_MAY_DECLINE, decision)
    if decision == Decision.VERB:
        _offer_verbs(state, rules, seat, mask)
    elif decision == Decision.CHARGE_ATTACK or decision == Decision.CHALLENGE:
        _offer(mask, FIRST_ATTACK, _attacks_for(state, rules, seat, decision))
    elif decision == Decision.SOCIAL_ATTACK:
        _offer(mask, FIRST_ATTACK, appeals_open_to(state, rules, seat, order.verb, False))
    elif decision == Decision.AUDIENCE:
        _offer_audiences(state, rules, seat, mask)
    elif decision == Decision.PLACE:
        for place in range(Move.TO_HAND.value, Move.TAKE_OFF.value + 1):
            mask[place] = can_place(state, rules, seat, order.gear, place)
    elif decision == Decision.BLOCK:
        for block in range(Move.BLOCK_INJURY.value, Move.BLOCK_KILL.value + 1):
            mask[block] = owed(state.characters[seat].moment, block) > 0
    elif decision != Decision.NOTHING:
        _offer_things(state, rules, seat, decision, mask)
    count = 0
    for action in range(len(mask)):
        count += mask[action] != 0
    return count


@rule
def _offer(mask: Mask, first: int, members: Bits) -> None:
    while members:
        mask[first + lowest(members)] = True
        members &= members - 1


@rule
def _offer_audiences(state: State, rules: Rules, seat: int, mask: Mask) -> None:
    """A zone, or all in range, is offered only where no narrower choice is the same."""
    order = state.characters[seat].order
    _offer(mask, rules.offset.characters, hearers_of(state, rules, seat, order.attack, order.verb))
    crowd, zones = crowd_of(state, rules, seat, order.attack, order.verb), 0
    for zone in range(rules.count.zones):
        gathered = size_of(crowd & state.occupants[zone])
        mask[rules.offset.zones + zone] = gathered > 1
        zones += gathered > 0
    mask[Move.EVERYTHING.value] = zones > 1


@rule
def _offer_things(state: State, rules: Rules, seat: int, decision: int, mask: Mask) -> None:
    _offer(mask, rules.offset.characters, characters_for(state, rules, seat, decision))
    _offer(mask, rules.offset.zones, _zones_for(state, rules, seat, decision))
    _offer(mask, rules.offset.barriers, _barriers_for(state, rules, seat, decision))
    mask[Move.EVERYTHING.value] = decision == Decision.SHIELD
    if within(ABOUT_WEAPONS, decision):
        for index in range(NONE, state.characters[seat].form.item_count):
            weapon = weapon_at(state, seat, index)
            action = Move.UNARMED.value if weapon == UNARMED else rules.offset.items + weapon
            mask[action] = _is_weapon_for(state, rules, seat, decision, weapon)
    elif within(_ABOUT_ITEMS, decision):
        for item in range(rules.count.items):
            mask[rules.offset.items + item] = _is_item_for(state, rules, seat, decision, item)


@rule
def _offer_verbs(state: State, rules: Rules, seat: int, mask: Mask) -> None:
    character = state.characters[seat]
    if character.status.unready:
        return
    attacks = attacks_open_to(state, rules, seat)
    while attacks:
        attack, attacks = lowest(attacks), attacks & (attacks - 1)
        if not (state.board.refund and is_of(rules, attack, Keyword.PARRY)):
            mask[FIRST_ATTACK + attack] = can_attack(state, rules, seat, attack, NONE)
    if character.form.grabbers:
        return
    banned = rules.sides[side_of(state, seat)].banned_moves
    for verb in range(Move.MOVE.value, Move.RELEASE.value + 1):
        mask[verb] = not within(banned, verb) and _can_declare(state, rules, seat, verb)
    for verb in range(Move.HIDE.value, Move.STEAL.value + 1):
        mask[verb] = not within(banned, verb) and _can_be_stealthy(state, rules, seat, verb)
    for verb in range(Move.RING.value, Move.YELL.value + 1):
        mask[verb] = not within(banned, verb) and _can_raise_alarm(state, rules, seat, verb)
    for verb in range(Move.FRIENDLY.value, Move.DECEPTIVE.value + 1):
        mask[verb] = (
            not within(banned, verb) and appeals_open_to(state, rules, seat, verb, True) != 0
        )


@rule
def _can_be_stealthy(state: State, rules: Rules, seat: int, verb: int) -> bool:
    if state.characters[seat].order.yells:
        return False
    if is_sleight(verb):
        decision = Decision.CONCEAL if verb == Move.CONCEAL else Decision.LOOT
        return has_item_for(state, rules, seat, decision)
    if victim_of(state, seat) != NONE or is_in_plain_sight(state, rules, seat):
        return False
    return verb == Move.HIDE or destinations(state, rules, seat, verb, True) != 0


@rule
def is_in_plain_sight(state: State, rules: Rules, seat: int) -> bool:
    """Whether a character knows that it is watched from too near to hide."""
    zone = state.characters[seat].status.zone
    beside = state.occupants[zone] & seen_by(state, seat) & enemies_of(state, seat)
    is_watched = beside & state.board.standing & watchers_of(state, seat, zone) != 0
    return is_watched and not rules.rulings.hide_in_plain_sight


@rule
def _can_raise_alarm(state: State, rules: Rules, seat: int, verb: int) -> bool:
    character = state.characters[seat]
    if not character.status.alert:
        return False
    if verb == Move.RING:
        return bell_for(state, rules, seat) != NONE
    is_free = not (character.order.yells or rules.sheets[seat].yells)
    return is_free and has_anyone_to_call(state, rules, seat)


@rule
def _can_declare(state: State, rules: Rules, seat: int, verb: int) -> bool:
    character = state.characters[seat]
    if verb == Move.MOVE or verb == Move.RUN or verb == Move.CHARGE:
        return destinations(state, rules, seat, verb, True) != 0
    if verb == Move.STAND:
        return character.status.knocked != 0
    if verb == Move.GUARD:
        return not state.board.refund
    if verb == Move.EQUIP:
        return has_item_for(state, rules, seat, Decision.ITEM)
    if verb == Move.DROP:
        may_drop = character.order.drops < rules.rulings.free_drops
        return may_drop and has_item_for(state, rules, seat, Decision.DROP)
    if verb == Move.COUP_DE_GRACE:
        is_able = not has(character.form.keywords, Keyword.IMMOBILE)
        return is_able and characters_for(state, rules, seat, Decision.BODY) != 0
    if verb == Move.FOLLOW:
        can_lead = victim_of(state, seat) != NONE and not is_tangled(state, seat)
        return can_lead and not state.board.refund
    return verb == Move.REST or victim_of(state, seat) != NONE


@rule
def destinations(state: State, rules: Rules, seat: int, verb: int, one_will_do: bool) -> Bits:
    """The zones that a Move, Sneak, Run or Charge can go to first."""
    status = state.characters[seat].status
    if not can_set_out(state, seat, verb) or (verb == Move.RUN and status.run_spent):
        return 0
    zones, untried = 0, rules.zones[status.zone].neighbours
    while untried and not (zones and one_will_do):
        zone, untried = lowest(untried), untried & (untried - 1)
        is_open = can_step(state, rules, seat, status.zone, zone, verb)
        if is_open and (is_walking(verb) or _leads_on(state, rules, seat, verb, zone)):
            zones |= bit(zone)
    return zones


@rule
def _leads_on(state: State, rules: Rules, seat: int, verb: int, zone: int) -> bool:
    if verb == Move.RUN:
        return ends_of_run(state, rules, seat, zone) != 0
    if seen_by(state, seat) != bit(seat):
        for attack in range(rules.count.attacks):
            if can_attack(state, rules, seat, attack, zone):
                return True
    return False


@rule
def _attacks_for(state: State, rules: Rules, seat: int, decision: int) -> Bits:
    attacks, character = 0, state.characters[seat]
    for attack in range(rules.count.attacks):
        if decision == Decision.CHARGE_ATTACK:
            is_legal = can_attack(state, rules, seat, attack, character.order.zone)
        else:
            is_legal = (
                within(attacks_open_to(state, rules, seat), attack)
                and is_empty(rules.attacks[attack].only_against)
                and not is_of(rules, attack, Keyword.PARRY | Keyword.THROW)
                and (not character.form.grabbers or is_of(rules, attack, Keyword.WRESTLE))
                and can_wield(state, rules, seat, attack, UNARMED)
                and (is_of(rules, attack, Keyword.ESCAPE) or quarry_of(state, rules, seat) != 0)
            )
        attacks |= bit(attack) if is_legal else 0
    return attacks


@rule
def declared_blow(state: State, rules: Rules, seat: int, off_hand: bool) -> Blow:
    order = state.characters[seat].order
    if off_hand:
        return blow_of(state, rules, seat, BASIC_ATTACK, order.off_hand_weapon, order.verb)
    return blow_of(state, rules, seat, order.attack, order.weapon, order.verb)


@rule
def characters_for(state: State, rules: Rules, seat: int, decision: int) -> Bits:
    character = state.characters[seat]
    here = state.occupants[character.status.zone]
    allies = allies_of(state, seat)
    off_hand, order = decision == Decision.OFF_HAND_TARGET, character.order
    if decision == Decision.PARRY and is_social(order.verb):
        return hearers_of(state, rules, seat, order.attack, order.verb)
    if off_hand or decision == Decision.TARGET or decision == Decision.PARRY:
        blow = declared_blow(state, rules, seat, off_hand)
        return targets_of(state, rules, blow, character.order.zone)
    if decision == Decision.SHIELD:
        return int(here & allies & ~(bit(seat) | state.board.sneaking))
    if decision == Decision.DRIVE:
        ground, _ = ground_under(rules, character.status.zone)
        return int(quarry_of(state, rules, seat) & state.occupants[ground])
    bodies = 0
    if decision == Decision.BODY:
        for other in range(rules.count.characters):
            fate = state.characters[other].status.fate
            bodies |= bit(other) if Fate.STANDING < fate < Fate.DEAD else 0
    return int(bodies & here & ~allies)


@rule
def _zones_for(state: State, rules: Rules, seat: int, decision: int) -> Bits:
    order = state.characters[seat].order
    if decision == Decision.DESTINATION:
        return destinations(state, rules, seat, order.verb, False)
    if decision == Decision.LEAD:
        return destinations(state, rules, seat, Move.MOVE, False)
    if decision == Decision.FURTHER:
        return ends_of_run(state, rules, seat, order.zone)
    if decision == Decision.LANDING:
        return landings_from(state, rules, seat, scene_of_attack(state, seat))
    return 0


@rule
def scene_of_attack(state: State, seat: int) -> int:
    """The zone in which a declared attack is expected to meet its target."""
    order = state.characters[seat].order
    if order.verb == Move.CHARGE:
        return order.zone
    return int(state.characters[order.targets[0]].status.zone)


@rule
def _barriers_for(state: State, rules: Rules, seat: int, decision: int) -> Bits:
    if decision == Decision.TARGET:
        return barriers_of(state, rules, declared_blow(state, rules, seat, False))
    barriers, zone = 0, state.characters[seat].status.zone
    if decision == Decision.SHIELD:
        for barrier in range(rules.count.barriers):
            barriers |= bit(barrier) if within(rules.barriers[barrier].ends, zone) else 0
    return barriers & ~state.board.broken


@rule
def _is_weapon_for(state: State, rules: Rules, seat: int, decision: int, weapon: int) -> bool:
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
        if _is_item_for(state, rules, seat, decision, item):
            return True
    if decision == Decision.ITEM or decision == Decision.LOOT:
        for item in range(rules.count.items):
            if _is_item_for(state, rules, seat, decision, item):
                return True
    return False


@inline_rule
def _is_item_for(state: State, rules: Rules, seat: int, decision: int, item: int) -> bool:
    character, placed, slot = state.characters[seat], state.items[item], slot_of(state, seat, item)
    if decision == Decision.ITEM:
        return can_equip(state, rules, seat, item)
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


@rule
def faces_a_guard(state: State, rules: Rules, seat: int) -> bool:
    """Whether a character can see a guard on the way that it has declared."""
    character = state.characters[seat]
    on_the_way = state.occupants[character.status.zone] | state.occupants[character.order.zone]
    if character.order.further != NONE:
        on_the_way |= state.occupants[character.order.further]
    return guards_against(state, rules, seat, on_the_way & foes_in_sight(state, rules, seat)) != 0
