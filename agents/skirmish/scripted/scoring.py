"""A bot's score for each legal action, as the best whole order that the action leads to."""

from salle.agents.skirmish.scripted.ability_value import best_use, worth_of_firing
from salle.agents.skirmish.scripted.attack_value import (
    IDLE,
    URGENT,
    WORTHLESS,
    best_attack,
    best_with,
    cost_of_drawing,
    count_friends,
    leave_to_allies,
    throw_worth,
    worth_of,
)
from salle.agents.skirmish.scripted.item_value import (
    score_equipping,
    score_second_item,
)
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.agents.skirmish.scripted.routes import (
    delay,
    is_pinned,
    plan_route,
    progress,
    relief_from_hazards,
)
from salle.agents.skirmish.scripted.social_value import best_appeal, best_audience, score_audience
from salle.agents.skirmish.scripted.stealth_value import (
    alarm_worth,
    concealing_worth,
    hiding_worth,
    sneaking_worth,
    theft_worth,
)
from salle.envs.jit.decorators import rule
from salle.envs.records import Floats, Mask
from salle.envs.skirmish.bitsets import bit, has, lowest, within
from salle.envs.skirmish.engine.actions.legal_attacks import attacks_open_to, is_of
from salle.envs.skirmish.engine.actions.legal_moves import can_step, ends_of_run
from salle.envs.skirmish.engine.combat.attack_profile import blow_of
from salle.envs.skirmish.engine.combat.wounds import owed
from salle.envs.skirmish.engine.end_of_turn import relief_for
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.world.inventory import is_shield, kind_of
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    BASIC_ATTACK,
    DIE,
    FIRST_ATTACK,
    NONE,
    UNARMED,
    Decision,
    Fate,
    Keyword,
    Move,
    Relief,
)
from salle.envs.skirmish.verbs import is_moving, is_sleight, is_social

_STAND = 1.0
_EFFORT = 0.1  # of a Run, so that it is not used for one step
_BACKTRACKING = 4.0  # multiplies the ground that a Charge gives up
_NEED_A_ROUTE = sum(
    1 << Decision[name]
    for name in (
        "VERB",
        "DESTINATION",
        "FURTHER",
        "CHALLENGE",
        "ITEM",
        "SECOND_ITEM",
        "CONCEAL",
        "SOCIAL_ATTACK",
        "AUDIENCE",
    )
)


@rule
def score_actions(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    mask: Mask,
    scores: Floats,
) -> None:
    decision = view.facts.decision
    plan.seat, plan.is_undercover = view.facts.seat, False
    plan.friends = count_friends(rules, view) if state.board.swayed else 0
    leave_to_allies(state, rules, view, bot_weights, plan)
    if within(_NEED_A_ROUTE, decision):
        plan_route(state, rules, view, bot_weights, plan)
    offset = rules.offset
    for action in range(1, len(mask)):
        if not mask[action]:
            continue
        if decision == Decision.AUDIENCE:
            scores[action] = score_audience(state, rules, view, bot_weights, plan, action)
        elif Move.HIDE <= action < FIRST_ATTACK and action != Move.SNEAK:
            scores[action] = _score_intrigue(state, rules, view, bot_weights, plan, action)
        elif action == Move.UNARMED or offset.items <= action < offset.barriers:
            item = UNARMED if action == Move.UNARMED else action - offset.items
            scores[action] = _score_item(state, rules, view, bot_weights, plan, item)
        elif action < FIRST_ATTACK:
            scores[action] = _score_move(state, rules, view, bot_weights, plan, action)
        elif offset.abilities <= action < offset.characters:
            worth = best_use(state, rules, view, bot_weights, plan, action - offset.abilities)
            scores[action] = worth if worth > 0 else WORTHLESS
        elif action < offset.characters:
            scores[action] = _score_attack(
                state, rules, view, bot_weights, plan, action - FIRST_ATTACK
            )
        elif action < offset.zones:
            scores[action] = _score_target(
                state, rules, view, bot_weights, plan, action - offset.characters
            )
        elif action < offset.items:
            scores[action] = _score_zone(
                state, rules, view, bot_weights, plan, action - offset.zones
            )
        elif decision == Decision.VERB and _bars_the_way(rules, view, action - offset.barriers):
            scores[action] = bot_weights.duty * _STAND
        else:
            scores[action] = 2 * WORTHLESS  # moving through a barrier opens or attacks it for free


@rule
def _bars_the_way(rules: Rules, view: View, door: int) -> bool:
    """Whether shutting a door would lock the foes out, and no ally, for a side that holds out."""
    me, barrier = view.characters[view.facts.seat].status, rules.barriers[door]
    beyond = lowest(barrier.ends & ~bit(me.zone))
    camp = rules.sheets[lowest(rules.sides[1 - me.side].members)].start.zone
    is_outer = rules.zones[camp].steps[beyond] < rules.zones[camp].steps[me.zone]
    is_in_time = not (view.zones[me.zone].foes or view.zones[beyond].allies or barrier.unlocked)
    return bool(
        view.barriers[door].broken and view.facts.mine.holds_out and is_outer and is_in_time
    )


@rule
def _score_intrigue(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, verb: int
) -> float:
    if is_social(verb):
        return best_appeal(state, rules, view, bot_weights, plan, verb)
    if verb == Move.HIDE:
        return hiding_worth(state, rules, view, bot_weights, plan) or WORTHLESS
    if not is_sleight(verb):
        return alarm_worth(view, bot_weights, verb)
    best = WORTHLESS
    for item in range(rules.count.items):
        best = max(best, _score_sleight(state, rules, view, bot_weights, plan, verb, item))
    return best


@rule
def _score_sleight(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    verb: int,
    item: int,
) -> float:
    if verb == Move.CONCEAL:
        return concealing_worth(state, rules, view, bot_weights, plan, item) or WORTHLESS
    worth = theft_worth(state, rules, view, bot_weights, plan.seat, item)
    return bot_weights.duty * URGENT * worth or WORTHLESS


@rule
def _score_move(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, move: int
) -> float:
    seat, best = plan.seat, WORTHLESS
    me, order = view.characters[seat], state.characters[seat].order
    if is_moving(move):
        for zone in range(rules.count.zones):
            if can_step(state, rules, seat, me.status.zone, zone, move):
                best = max(best, _score_way(state, rules, view, bot_weights, plan, move, zone))
        return best
    if move == Move.EQUIP:
        for item in range(rules.count.items):
            best = max(best, score_equipping(state, rules, view, bot_weights, plan, item))
        return best
    if move >= Move.BLOCK_INJURY:
        return _score_block(state, view, bot_weights, seat, move)
    if move >= Move.TO_HAND:
        kind = kind_of(rules, order.gear if order.second == NONE else order.second)
        wanted = Move.TO_HAND if kind.weapon or is_shield(kind) else Move.TO_POCKET
        return 2.0 if move == wanted else 1.0 if move == Move.TO_HAND else 0.0
    if move == Move.REST:
        relief = relief_for(state, rules, seat)
        is_hurt = relief == Relief.DROWNING_INJURIES and not me.enemies_near
        return WORTHLESS if relief == Relief.NOTHING else _STAND if is_hurt else 2 * IDLE
    if move == Move.GUARD:
        return _score_guard(view, bot_weights, seat)
    if move == Move.COUP_DE_GRACE:
        for body in range(rules.count.characters):
            best = max(best, _score_body(state, rules, view, bot_weights, seat, body))
        return best
    return _STAND if move == Move.STAND or move == Move.EVERYTHING else WORTHLESS


@rule
def _score_guard(view: View, bot_weights: BotWeights, seat: int) -> float:
    here = view.zones[view.characters[seat].status.zone]
    if here.foes:
        is_covering = view.characters[seat].injuries_left > 1 and here.allies > here.foes
        return bot_weights.guard * is_covering or WORTHLESS
    is_of_use = here.steps_to_foe <= 2 and not is_pinned(view)
    return bot_weights.guard if is_of_use else min(bot_weights.guard, IDLE)


@rule
def _score_body(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, seat: int, body: int
) -> float:
    row = view.characters[body]
    is_wanted = within(rules.sides[side_of(state, seat)].to_kill, body) and row.here
    return (
        bot_weights.duty * URGENT
        if is_wanted and Fate.STANDING < row.status.fate < Fate.DEAD
        else WORTHLESS
    )


@rule
def _score_block(state: State, view: View, bot_weights: BotWeights, seat: int, block: int) -> float:
    if block != Move.BLOCK_INJURY:
        return 2.0 if block == Move.BLOCK_SEVER else 4.0
    is_last = owed(state.characters[seat].moment, block) == view.characters[seat].injuries_left
    return 3.0 if is_last else -1.0 if bot_weights.thrift > 0 else 1.0


@rule
def _score_way(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    verb: int,
    zone: int,
) -> float:
    seat, best = plan.seat, WORTHLESS
    me = view.characters[seat]
    if verb == Move.RUN:
        ends = ends_of_run(state, rules, seat, zone)
        for end in range(rules.count.zones):
            if within(ends, end):
                best = max(best, _score_run(state, rules, view, bot_weights, plan, zone, end))
        return best
    gain = progress(state, rules, bot_weights, plan, zone, NONE, verb)
    if verb == Move.SNEAK:
        return sneaking_worth(state, rules, view, bot_weights, plan, zone, gain)
    relief = relief_from_hazards(state, rules, bot_weights, plan, zone)
    if verb == Move.MOVE:
        slips_away = me.bearing.shoots and me.enemies_near > 0 and not view.zones[zone].foes
        if slips_away and gain > -2:
            return max(bot_weights.distance, plan.drive * gain)
        return plan.drive * gain * (0.3 if me.bearing.immobile else 1.0) + relief
    attacks = attacks_open_to(state, rules, seat) if view.zones[zone].foes else 0
    for attack in range(rules.count.attacks):
        if within(attacks, attack):
            best = max(best, best_attack(state, rules, view, bot_weights, plan, attack, zone))
    if best == WORTHLESS:
        return best
    best += relief
    risk = delay(state, rules, bot_weights, seat, me.status.zone, zone, verb)
    if plan.is_on_mission or gain < -2:
        return best / (1 + risk) + plan.drive * gain * (_BACKTRACKING if gain < 0 else 1.0)
    return best / (1 + risk) - 0.3 * risk


@rule
def _score_run(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    middle: int,
    end: int,
) -> float:
    gain = progress(state, rules, bot_weights, plan, middle, end, Move.RUN)
    if view.facts.mine.peaceful and not view.characters[plan.seat].status.alert:
        return WORTHLESS  # a patrol walks
    if not plan.is_on_mission and view.zones[end].foes:
        gain = min(gain, 1.0)  # better to stop short, and arrive with a Charge
    return plan.drive * (gain - _EFFORT)


@rule
def _score_zone(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, zone: int
) -> float:
    order, decision = state.characters[plan.seat].order, view.facts.decision
    if decision == Decision.DESTINATION:
        return _score_way(state, rules, view, bot_weights, plan, order.verb, zone)
    if decision == Decision.FURTHER:
        return _score_run(state, rules, view, bot_weights, plan, order.zone, zone)
    if decision == Decision.LEAD:
        return WORTHLESS
    foe, row = order.targets[0], view.zones[zone]
    if is_of(rules, order.attack, Keyword.THROW):
        return throw_worth(state, rules, foe, state.characters[foe].status.zone, zone)
    return 1.0 * (row.hazardous + row.water + (row.fall > 0) + (row.foes == 0))


@rule
def _score_attack(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, attack: int
) -> float:
    if view.facts.decision == Decision.CHALLENGE:
        if attack == rules.escape:
            return 2.0 if plan.is_on_mission else 0.5
        return 1.0 if attack == BASIC_ATTACK else WORTHLESS
    order = state.characters[plan.seat].order
    if is_social(order.verb):
        return best_audience(state, rules, view, bot_weights, plan, order.verb, attack)
    return best_attack(state, rules, view, bot_weights, plan, attack, order.zone)


@rule
def _score_target(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, other: int
) -> float:
    seat, decision, row = plan.seat, view.facts.decision, view.characters[other]
    order = state.characters[seat].order
    if decision == Decision.TARGET and order.ability != NONE:
        return worth_of_firing(state, rules, view, bot_weights, seat, order.ability, other)
    if decision == Decision.BODY:
        return _score_body(state, rules, view, bot_weights, seat, other)
    if decision == Decision.SHIELD:
        return 0.0
    if decision == Decision.DRIVE:
        return 1.0 + row.odds / DIE
    if decision == Decision.PARRY:
        stake = 2 * row.wounding + row.hindering + 2 * row.aims_to_finish + row.aims_at_me
        odds = row.social_odds if is_social(order.verb) else row.odds
        stake += 4 * (row.moving and row.bears_prize)
        return row.foe * odds * (stake + 0.2 * row.order.live) or WORTHLESS
    if decision == Decision.OFF_HAND_TARGET:
        blow = blow_of(state, rules, seat, BASIC_ATTACK, order.off_hand_weapon, order.verb)
    else:
        blow = blow_of(state, rules, seat, order.attack, order.weapon, order.verb)
    is_elsewhere = blow.charging and row.status.zone != order.zone
    return (
        WORTHLESS if is_elsewhere else worth_of(state, rules, view, bot_weights, plan, blow, other)
    )


@rule
def _score_item(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, item: int
) -> float:
    seat, decision = plan.seat, view.facts.decision
    order = state.characters[seat].order
    if decision == Decision.WEAPON or decision == Decision.OFF_HAND_WEAPON:
        attack = order.attack if decision == Decision.WEAPON else BASIC_ATTACK
        blow = blow_of(state, rules, seat, attack, item, order.verb)
        worth = best_with(state, rules, view, bot_weights, plan, blow, order.zone)
        return worth - cost_of_drawing(state, rules, item)
    if item == UNARMED:
        return view.facts.unarmed_odds / DIE
    row = view.items[item]
    if decision == Decision.ITEM:
        return score_equipping(state, rules, view, bot_weights, plan, item)
    if decision == Decision.SECOND_ITEM:
        return score_second_item(state, rules, view, bot_weights, plan, item)
    if decision == Decision.CONCEAL or decision == Decision.LOOT:
        return _score_sleight(state, rules, view, bot_weights, plan, order.verb, item)
    if decision == Decision.READY:
        is_second = row.weapon and has(state.characters[seat].form.keywords, Keyword.OFF_HAND)
        return 1.0 if row.protection > 0 or is_second else WORTHLESS
    if decision == Decision.CHALLENGE_WEAPON:
        return row.odds / DIE
    if decision == Decision.DISARM:
        return 4.0 * row.prize + 2.0 * (row.weapon and row.in_hand) + row.in_hand
    if decision == Decision.DRAW:
        is_subtle = max(bot_weights.stealth, bot_weights.charm) > 0
        would_tell = is_subtle and (row.placed.concealed or view.facts.theirs.peaceful)
        is_wanted = row.weapon and not (view.characters[seat].bearing.armed or would_tell)
        return 1.0 + row.harm if is_wanted else WORTHLESS
    return 1.0 - row.harm / DIE if decision != Decision.SHIELD else 0.0
