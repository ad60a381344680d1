"""Building an order from a character's choices. Nothing here is seen by anyone else."""

from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import has, within
from salle.envs.skirmish.engine.abilities.readiness import source_of
from salle.envs.skirmish.engine.actions.legal_attacks import attacks_open_to, is_of
from salle.envs.skirmish.engine.actions.legal_items import (
    driver_of,
    first_start_decision,
    has_item_for,
)
from salle.envs.skirmish.engine.actions.legal_targets import declared_blow, faces_a_guard
from salle.envs.skirmish.engine.world.inventory import has_room
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    ALL_IN_RANGE,
    BASIC_ATTACK,
    FIRST_ATTACK,
    FIRST_BARRIER,
    FIRST_ITEM,
    NONE,
    UNARMED,
    USE,
    VOICE,
    Aim,
    Decision,
    Intent,
    Keyword,
    Move,
    Slot,
)
from salle.envs.skirmish.verbs import is_moving, is_sleight, is_social, is_walking


@rule
def choose(state: State, rules: Rules, seat: int, action: int) -> None:
    order = state.characters[seat].order
    if action == Move.WAIT:
        order.decision = _decline(state, rules, seat)
    elif order.decision == Decision.VERB and action >= rules.offset.abilities:
        order.decision = _choose_to_use(state, rules, seat, action)
    elif order.decision == Decision.VERB:
        order.decision = _choose_verb(state, seat, action)
    elif order.decision >= Decision.LEAD:
        order.decision = _choose_in_answer(state, rules, seat, action)
    elif is_social(order.verb):
        order.decision = _choose_for_appeal(state, rules, seat, action)
    elif order.verb == Move.ATTACK or (order.verb == Move.CHARGE and order.zone != NONE):
        order.decision = _choose_for_attack(state, rules, seat, action)
    else:
        order.decision = _choose_argument(state, rules, seat, action)


@rule
def _thing(rules: Rules, action: int) -> int:
    if action >= rules.offset.barriers:
        return FIRST_BARRIER + action - rules.offset.barriers
    if action >= rules.offset.items:
        return FIRST_ITEM + action - rules.offset.items
    return action - rules.offset.characters


@rule
def _weapon(rules: Rules, action: int) -> int:
    return UNARMED if action == Move.UNARMED else action - rules.offset.items


@rule
def _decline(state: State, rules: Rules, seat: int) -> Decision:
    order = state.characters[seat].order
    if order.decision == Decision.CHALLENGE:
        order.challenge = BASIC_ATTACK  # with no weapon: it stops short of the guard
    if order.decision == Decision.READY:
        return _next_for_attack(state, rules, seat)
    if order.decision >= Decision.JETTISON:
        return first_start_decision(state, rules, seat, order.decision + 1)
    return Decision.NOTHING


@rule
def _choose_verb(state: State, seat: int, action: int) -> Decision:
    order = state.characters[seat].order
    if action == Move.DROP:
        return Decision.DROP
    if action == Move.RELEASE or action == Move.YELL:
        order.releases |= action == Move.RELEASE
        order.yells |= action == Move.YELL
        return Decision.VERB
    order.verb, order.live = min(action, FIRST_ATTACK), True
    if action >= FIRST_ATTACK:
        order.attack = action - FIRST_ATTACK
        return Decision.WEAPON
    if is_moving(action):
        return Decision.DESTINATION
    if is_social(action):
        order.weapon = VOICE
        return Decision.SOCIAL_ATTACK
    if is_sleight(action):
        return Decision.CONCEAL if action == Move.CONCEAL else Decision.LOOT
    if action == Move.GUARD:
        return Decision.SHIELD
    if action == Move.COUP_DE_GRACE:
        return Decision.BODY
    return Decision.ITEM if action == Move.EQUIP else Decision.NOTHING


@rule
def _choose_to_use(state: State, rules: Rules, seat: int, action: int) -> Decision:
    """A door, or an ability."""
    order = state.characters[seat].order
    order.verb, order.live = USE, True
    if action >= rules.offset.barriers:
        order.targets[0] = _thing(rules, action)
        return Decision.NOTHING
    order.ability = action - rules.offset.abilities
    order.gear = max(NONE, source_of(state, rules, seat, order.ability, NONE))
    if rules.abilities[order.ability].aim != Aim.SELF:
        return Decision.TARGET
    order.targets[0] = seat
    return Decision.NOTHING


@rule
def _choose_argument(state: State, rules: Rules, seat: int, action: int) -> Decision:
    order = state.characters[seat].order
    decision, item = order.decision, action - rules.offset.items
    if decision == Decision.DROP:
        state.items[item].intent = Intent.DROP
        order.drops += 1
        return Decision.VERB
    if decision == Decision.DESTINATION:
        order.zone = action - rules.offset.zones
        if not is_walking(order.verb):
            return Decision.FURTHER if order.verb == Move.RUN else Decision.CHARGE_ATTACK
    elif decision == Decision.FURTHER:
        order.further = action - rules.offset.zones
    elif decision == Decision.ITEM:
        order.gear = item
        return Decision.PLACE
    elif decision == Decision.PLACE:
        order.place = action
        if action == Move.TO_HAND and not has_room(state, rules, seat, Slot.HAND, order.gear, NONE):
            return Decision.SWAP
        if has_item_for(state, rules, seat, Decision.SECOND_ITEM):
            return Decision.SECOND_ITEM
    elif decision == Decision.SECOND_ITEM:
        order.second = item
        return Decision.SECOND_PLACE
    elif decision == Decision.SECOND_PLACE:
        order.second_place = action
    elif decision == Decision.CONCEAL or decision == Decision.LOOT:
        order.gear = item
    elif decision == Decision.SWAP:
        order.swap = item
    elif action != Move.EVERYTHING:
        order.targets[0] = _thing(rules, action)
    return Decision.NOTHING


@rule
def _choose_for_appeal(state: State, rules: Rules, seat: int, action: int) -> Decision:
    order = state.characters[seat].order
    if order.decision == Decision.SOCIAL_ATTACK:
        order.attack = action - FIRST_ATTACK
        waits = is_of(rules, order.attack, Keyword.PARRY) and not rules.rulings.blind_parry
        return Decision.NOTHING if waits else Decision.AUDIENCE
    if action == Move.EVERYTHING:
        order.audience = ALL_IN_RANGE
    elif action >= rules.offset.zones:
        order.audience = action - rules.offset.zones
    else:
        order.targets[0] = _thing(rules, action)
    return Decision.NOTHING


@rule
def _choose_for_attack(state: State, rules: Rules, seat: int, action: int) -> Decision:
    order = state.characters[seat].order
    decision = order.decision
    if decision == Decision.CHARGE_ATTACK:
        order.attack = action - FIRST_ATTACK
        return Decision.WEAPON
    if decision == Decision.OFF_HAND_WEAPON:
        order.off_hand_weapon = _weapon(rules, action)
        return Decision.OFF_HAND_TARGET
    if decision == Decision.OFF_HAND_TARGET:
        order.off_hand_target = _thing(rules, action)
        return Decision.NOTHING
    if decision == Decision.WEAPON:
        order.weapon = _weapon(rules, action)
    elif decision == Decision.DISARM:
        order.gear = action - rules.offset.items
    elif decision == Decision.READY:
        state.items[action - rules.offset.items].intent = Intent.DRAW
    elif decision == Decision.LANDING:
        order.landing = action - rules.offset.zones
    else:
        order.targets[_targets_named(state, seat)] = _thing(rules, action)
    return _next_for_attack(state, rules, seat)


@rule
def _targets_named(state: State, seat: int) -> int:
    named = 0
    for target in state.characters[seat].order.targets:
        named += target != NONE
    return named


@rule
def _next_for_attack(state: State, rules: Rules, seat: int) -> Decision:
    character, named = state.characters[seat], _targets_named(state, seat)
    order = character.order
    if is_of(rules, order.attack, Keyword.PARRY):
        return Decision.TARGET if rules.rulings.blind_parry and not named else Decision.NOTHING
    if named and is_of(rules, order.attack, Keyword.DISARM) and order.gear == NONE:
        return Decision.DISARM
    throws = is_of(rules, order.attack, Keyword.DISARM | Keyword.THROW)
    if named and throws and order.landing == NONE:
        return Decision.LANDING
    if named < declared_blow(state, rules, seat, False).repeats:
        return Decision.TARGET
    if not order.readies and has_item_for(state, rules, seat, Decision.READY):
        order.readies = True
        return Decision.READY
    has_off_hand = has(character.form.keywords, Keyword.OFF_HAND)
    if has_off_hand and within(attacks_open_to(state, rules, seat), BASIC_ATTACK):
        return Decision.OFF_HAND_WEAPON
    return Decision.NOTHING


@rule
def _choose_in_answer(state: State, rules: Rules, seat: int, action: int) -> Decision:
    """The choices that come up before or after declaring."""
    order = state.characters[seat].order
    decision = order.decision
    if decision == Decision.LEAD:
        order.verb, order.live, order.zone = Move.MOVE, True, action - rules.offset.zones
        return Decision.CHALLENGE if faces_a_guard(state, rules, seat) else Decision.NOTHING
    if decision == Decision.CHALLENGE:
        order.challenge = action - FIRST_ATTACK
        return Decision.CHALLENGE_WEAPON
    if decision == Decision.CHALLENGE_WEAPON:
        order.challenge_weapon = _weapon(rules, action)
    elif decision == Decision.BLOCK:
        order.block = action
    elif decision == Decision.DRIVE:
        order.verb, order.live, order.attack = Move.CHARGE, True, BASIC_ATTACK
        order.weapon, order.targets[0] = driver_of(state, rules, seat), _thing(rules, action)
    else:
        intent = Intent.DROP if decision == Decision.JETTISON else Intent.DRAW
        state.items[action - rules.offset.items].intent = intent
        return first_start_decision(state, rules, seat, decision)
    return Decision.NOTHING
