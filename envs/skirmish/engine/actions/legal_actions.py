"""The legal actions. Whatever is offered can be made into a whole order."""

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits, Mask
from salle.envs.skirmish.bitsets import has, lowest, size_of, within
from salle.envs.skirmish.engine.abilities.using import usable
from salle.envs.skirmish.engine.actions.legal_attacks import (
    attacks_open_to,
    can_attack,
    is_of,
    victim_of,
    weapon_at,
)
from salle.envs.skirmish.engine.actions.legal_items import has_item_for, is_item_for, is_weapon_for
from salle.envs.skirmish.engine.actions.legal_moves import is_tangled
from salle.envs.skirmish.engine.actions.legal_social import appeals_open_to, crowd_of, hearers_of
from salle.envs.skirmish.engine.actions.legal_targets import (
    attacks_for,
    barriers_for,
    characters_for,
    destinations,
    zones_for,
)
from salle.envs.skirmish.engine.combat.wounds import owed
from salle.envs.skirmish.engine.sides import enemies_of, side_of
from salle.envs.skirmish.engine.sight import seen_by
from salle.envs.skirmish.engine.stealth.difficulty import inescapable
from salle.envs.skirmish.engine.stealth.noise import bell_for, has_anyone_to_call
from salle.envs.skirmish.engine.world.doors import doors_at_hand
from salle.envs.skirmish.engine.world.equipping import can_place, can_place_as_well
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    FIRST_ATTACK,
    NONE,
    UNARMED,
    Decision,
    Keyword,
    Move,
)
from salle.envs.skirmish.verbs import is_sleight


def _decisions(names: str) -> Bits:
    return sum(1 << Decision[name] for name in names.split())


_MAY_DECLINE = _decisions(
    "NOTHING VERB OFF_HAND_WEAPON SECOND_ITEM READY PARRY LEAD CHALLENGE BLOCK JETTISON DRAW DRIVE"
)
_ABOUT_ITEMS = _decisions(
    "DROP DISARM SHIELD ITEM SECOND_ITEM SWAP JETTISON DRAW READY CONCEAL LOOT"
)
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
        _offer(mask, FIRST_ATTACK, attacks_for(state, rules, seat, decision))
    elif decision == Decision.SOCIAL_ATTACK:
        _offer(mask, FIRST_ATTACK, appeals_open_to(state, rules, seat, order.verb, False))
    elif decision == Decision.AUDIENCE:
        _offer_audiences(state, rules, seat, mask)
    elif decision == Decision.PLACE:
        for place in range(Move.TO_HAND.value, Move.TAKE_OFF.value + 1):
            mask[place] = can_place(state, rules, seat, order.gear, place)
    elif decision == Decision.SECOND_PLACE:
        for place in range(Move.TO_HAND.value, Move.TO_POCKET.value + 1):
            mask[place] = can_place_as_well(state, rules, seat, order.second, place)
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
    """A zone, or all in range, is offered only where no narrower choice has the same enemies."""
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
    _offer(mask, rules.offset.zones, zones_for(state, rules, seat, decision))
    _offer(mask, rules.offset.barriers, barriers_for(state, rules, seat, decision))
    mask[Move.EVERYTHING.value] = decision == Decision.SHIELD
    if within(ABOUT_WEAPONS, decision):
        for index in range(NONE, state.characters[seat].form.item_count):
            weapon = weapon_at(state, seat, index)
            action = Move.UNARMED.value if weapon == UNARMED else rules.offset.items + weapon
            mask[action] = is_weapon_for(state, rules, seat, decision, weapon)
    elif within(_ABOUT_ITEMS, decision):
        for item in range(rules.count.items):
            mask[rules.offset.items + item] = is_item_for(state, rules, seat, decision, item)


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
    if rules.count.abilities:
        _offer(mask, rules.offset.abilities, usable(state, rules, seat))
    if rules.doors:
        _offer(mask, rules.offset.barriers, doors_at_hand(state, rules, seat))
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
    character = state.characters[seat]
    is_at_ease = rules.sides[character.status.side].peaceful and not character.status.alert
    if is_at_ease or character.order.yells:
        return False
    if is_sleight(verb):
        decision = Decision.CONCEAL if verb == Move.CONCEAL else Decision.LOOT
        return has_item_for(state, rules, seat, decision)
    foes = seen_by(state, seat) & enemies_of(state, seat) & state.board.standing
    if victim_of(state, seat) != NONE or inescapable(state, rules, seat, foes):
        return False
    return verb == Move.HIDE or destinations(state, rules, seat, verb, True) != 0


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
