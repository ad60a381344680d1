"""How long a bot's goal takes to reach from each zone, and what a move gains."""

from salle.agents.skirmish.scripted.goals import hunting_grounds, mission_of, post_of, way_home
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import has, plus, within
from salle.envs.skirmish.engine.actions.legal_attacks import best_in_hand
from salle.envs.skirmish.engine.actions.legal_moves import can_step, check_on, move_keywords
from salle.envs.skirmish.engine.combat.attack_profile import blow_of, odds_of
from salle.envs.skirmish.engine.derived_stats import is_wet
from salle.envs.skirmish.engine.dice import chances
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.world.doors import can_open
from salle.envs.skirmish.engine.world.hazards import ground_under, hazard_odds, stays_aloft
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    AIRBORNE,
    BASIC_ATTACK,
    DIE,
    FIRST_BARRIER,
    NONE,
    Keyword,
    Move,
    Terrain,
    Way,
)

NO_WAY = 99.0
_SINKING = 12.0  # turns that going under in armour is as bad as
_TURNS_AN_INJURY = 2.0
_STROLL, _HURRY, _FINISH = 0.55, 3.0, 8.0  # what progress on a mission is worth
_CLOSING_IN = 0.55  # the same, towards a foe who is attacking from afar: more than talking back
_TURNS_TO_FELL = 4  # a quarry, once it is reached
_SLACK = 3  # spare turns below which a mission comes before a fight


@rule
def plan_route(state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan) -> None:
    side = side_of(state, plan.seat)
    mission = mission_of(state, rules, view, plan.seat) if bot_weights.duty > 0 else 0
    goal = mission
    if not goal and bot_weights.duty > 0 and rules.sides[side].hold_out:
        goal = post_of(state, rules, view, bot_weights, plan.seat)
    _count_turns(state, rules, bot_weights, plan, goal or hunting_grounds(rules, view))
    turns = plan.turns_to_goal[state.characters[plan.seat].status.zone]
    if mission and turns >= NO_WAY:
        mission = 0
        _count_turns(state, rules, bot_weights, plan, hunting_grounds(rules, view))
    plan.is_on_mission, plan.is_late, plan.drive = mission != 0, False, bot_weights.advance
    if mission:
        spare = view.facts.turns_left - turns - way_home(state, rules, view, plan.seat)
        plan.is_late = spare < 0
        pace = _HURRY if spare < _SLACK or view.characters[plan.seat].bears_prize else _STROLL
        is_last_lap = turns <= 2 and way_home(state, rules, view, plan.seat) == 0
        is_hunt = rules.sides[side].reach == NONE and rules.sides[side].carry == NONE
        is_hunt |= rules.sides[side].needs_all != 0  # so getting there does not win by itself
        if is_hunt:
            pace = _HURRY / 2 if spare < _SLACK + _TURNS_TO_FELL else _STROLL
        plan.drive = bot_weights.duty * (_FINISH if is_last_lap and not is_hunt else pace)
    elif is_pinned(view) and view.characters[plan.seat].bearing.armed:
        plan.drive = max(plan.drive, _CLOSING_IN * (not view.characters[plan.seat].bearing.shoots))
    plan.is_undercover = _is_undercover(rules, view, plan)


@rule
def is_pinned(view: View) -> bool:
    """Under fire or talk a guard gets no refund, so whoever has to win must close in instead."""
    return view.facts.was_assailed != 0 and not view.facts.mine.holds_out


@rule
def _is_undercover(rules: Rules, view: View, plan: Plan) -> bool:
    if not plan.is_on_mission or plan.is_late:
        return False
    me = view.characters[plan.seat]
    is_expected = not me.status.sneaking
    for foe in range(rules.count.characters):
        row = view.characters[foe]
        if row.foe and row.seen and row.wary and not row.overlooks_me:
            return False
        is_expected &= (
            not row.foe or rules.sheets[foe].start.alert + rules.sheets[foe].start.unready > 0
        )
    return not is_expected


@rule
def _count_turns(
    state: State, rules: Rules, bot_weights: BotWeights, plan: Plan, goal: Bits
) -> None:
    turns, seat = plan.turns_to_goal, plan.seat
    for zone in range(rules.count.zones):
        turns[zone] = 0 if within(goal, zone) else NO_WAY
    for _ in range(rules.count.zones):
        improved = False
        for origin in range(rules.count.zones):
            for zone in range(rules.count.zones):
                is_next = within(rules.zones[origin].neighbours, zone) and turns[origin] > 1
                if is_next and can_step(state, rules, seat, origin, zone, Move.MOVE):
                    onward = turns_after(state, rules, bot_weights, plan, origin, zone)
                    onward = min(onward, _leap_across(state, rules, plan, zone))
                    if onward + 1 < turns[origin]:
                        total = (
                            1
                            + onward
                            + delay(state, rules, bot_weights, seat, origin, zone, Move.MOVE)
                        )
                        improved |= total < turns[origin] - 1e-3
                        turns[origin] = min(turns[origin], total)
        if not improved:
            break


@rule
def _leap_across(state: State, rules: Rules, plan: Plan, gap: int) -> float:
    character, best = state.characters[plan.seat], NO_WAY
    can_leap = has(character.form.keywords, Keyword.JUMP) and not character.status.run_spent
    if can_leap and rules.zones[gap].terrain == Terrain.AIR:
        for zone in range(rules.count.zones):
            if (
                rules.zones[gap].passages[zone].way == Way.LEVEL
                and rules.zones[zone].terrain != Terrain.AIR
            ):
                best = min(best, plan.turns_to_goal[zone])
    return best


@rule
def turns_after(
    state: State, rules: Rules, bot_weights: BotWeights, plan: Plan, origin: int, zone: int
) -> float:
    """The turns still to go after ending a move in a zone, and falling or sinking from it."""
    seat, turns, place = plan.seat, plan.turns_to_goal, rules.zones[zone]
    clings = rules.zones[origin].passages[zone].way == Way.CLIMB
    harm = 0.0
    if place.terrain == Terrain.AIR and not (clings or stays_aloft(state, seat, Keyword.FLY)):
        if stays_aloft(state, seat, Keyword.GLIDE):
            return float(turns[place.below])
        zone, height = ground_under(rules, zone)
        harm = _fear_of_falling(state, bot_weights, seat, height)
    sinks = (
        state.characters[seat].form.heavy
        and is_wet(rules, zone)
        and rules.zones[zone].below != NONE
    )
    return float(turns[zone] + harm + bot_weights.caution * _SINKING * sinks)


@rule
def _fear_of_falling(state: State, bot_weights: BotWeights, seat: int, height: int) -> float:
    if has(state.characters[seat].form.keywords, Keyword.FALL_PROOF):
        return 0.0
    return bot_weights.caution * (_TURNS_AN_INJURY * height + 1) * (height > 0)


@rule
def delay(
    state: State,
    rules: Rules,
    bot_weights: BotWeights,
    seat: int,
    origin: int,
    zone: int,
    verb: int,
) -> float:
    """What crossing an edge costs beyond its turn: a barrier, a check, a hazard or a fall."""
    passage, turns = rules.zones[origin].passages[zone], 0.0
    is_shut = passage.barrier != NONE and not within(state.board.broken, passage.barrier)
    if is_shut and not can_open(state, rules, seat, passage.barrier):
        barrier = rules.barriers[passage.barrier]
        blows = barrier.max_injuries - state.damage[passage.barrier]
        odds = chances(0, barrier.defence) or _odds_of_smashing(state, rules, seat, passage.barrier)
        turns += blows * DIE / max(0.1, odds) - 1
    bonus, difficulty = check_on(state, rules, seat, origin, zone)
    if difficulty:
        turns += DIE / max(0.1, chances(bonus, difficulty)) - 1
    if rules.zones[zone].hazards:
        keywords = move_keywords(state, rules, seat, origin, zone, verb)
        odds = hazard_odds(state, rules, seat, zone, keywords, False)
        turns += bot_weights.caution * _TURNS_AN_INJURY * odds / DIE
    if passage.way == Way.LEAP_DOWN and not stays_aloft(state, seat, AIRBORNE):
        turns += _fear_of_falling(state, bot_weights, seat, passage.height)
    return turns + bot_weights.caution * rules.zones[zone].airless


@rule
def relief_from_hazards(
    state: State, rules: Rules, bot_weights: BotWeights, plan: Plan, zone: int
) -> float:
    """What a move gains by leaving hazards that strike those who stay, or loses by meeting them."""
    if not rules.has_lingering:
        return 0.0
    seat, staying = plan.seat, plus(rules.staying, 0)
    odds = hazard_odds(state, rules, seat, state.characters[seat].status.zone, staying, False)
    if plan.turns_to_goal[zone] == 0 and not plan.is_on_mission:
        odds -= hazard_odds(state, rules, seat, zone, staying, False) // 2
    return bot_weights.caution * odds / DIE


@rule
def _odds_of_smashing(state: State, rules: Rules, seat: int, barrier: int) -> int:
    target = FIRST_BARRIER + barrier
    weapon = best_in_hand(state, rules, seat, BASIC_ATTACK, target)
    return odds_of(
        state, rules, blow_of(state, rules, seat, BASIC_ATTACK, weapon, Move.MOVE), target
    )


@rule
def progress(
    state: State,
    rules: Rules,
    bot_weights: BotWeights,
    plan: Plan,
    first: int,
    second: int,
    verb: int,
) -> float:
    """The turns that a move gains. Of a slow edge on the best way, a try gains about one."""
    seat, here = plan.seat, state.characters[plan.seat].status.zone
    cost = delay(state, rules, bot_weights, seat, here, first, verb)
    if second == NONE:
        cost += turns_after(state, rules, bot_weights, plan, here, first)
    else:
        cost += delay(state, rules, bot_weights, seat, first, second, verb)
        cost += turns_after(state, rules, bot_weights, plan, first, second)
    return float(min(2.0, plan.turns_to_goal[here] - cost))
