"""What an attack is worth to a bot."""

from salle.agents.skirmish.scripted.ability_value import worth_of_hitting
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import has, plus, size_of, within
from salle.envs.skirmish.engine.actions.legal_attacks import (
    can_wield,
    foes_in_sight,
    landings_from,
    targets_of,
    weapon_at,
)
from salle.envs.skirmish.engine.actions.legal_moves import can_set_out, can_step
from salle.envs.skirmish.engine.combat.attack_profile import (
    AttackProfile,
    attack_bonus,
    blow_of,
    defence_from,
    odds_of,
)
from salle.envs.skirmish.engine.derived_stats import is_wet
from salle.envs.skirmish.engine.dice import chances
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.world.hazards import ground_under, hazard_odds, stays_aloft
from salle.envs.skirmish.engine.world.inventory import is_active, kind_of
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import (
    AIRBORNE,
    BASIC_ATTACK,
    DIE,
    FIRST_BARRIER,
    NONE,
    TAKES_OUT,
    UNARMED,
    Keyword,
    Move,
    Terrain,
)

WORTHLESS = -1.0
IDLE = 0.02  # better than waiting, and worse than anything else
URGENT = 6.0
_SEVER = 0.8
PRIZE = 2.0  # multiplies harm to a foe who must be stopped
_BREAKING_COVER = 0.4  # multiplies an attack that will raise the alarm
_ESCAPE = 1.5
_DROWNING = 3.0
_IF_APPROACHED = 0.4  # the odds that the foe whom an Immobile bot aims at obliges it
_IF_STILL_THERE = 0.9
_IF_THEY_JOIN_IN = 0.5  # the odds that a trooper's fellows pick the same target
_AT_ANY_COST = 0.3
_NEVER_SURE = 0.05  # so that a foe whom an ally cannot miss is still better to attack than nobody


@rule
def leave_to_allies(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan
) -> None:
    """Allies cannot confer, so each assumes that those of lower seats have picked first."""
    for foe in range(rules.count.characters):
        plan.spared[foe] = 1
    if bot_weights.teamwork == 0 or not rules.rulings.damage_cap:
        return
    for ally in range(plan.seat):
        row = view.characters[ally]
        if (
            row.ally
            and row.seen
            and not (row.bearing.immobile or row.status.unready or state.board.refund)
        ):
            _claim_best(state, rules, view, bot_weights, plan, ally)
    order = state.characters[plan.seat].order
    for target in order.targets:
        if NONE < target < FIRST_BARRIER:
            _claim(bot_weights, plan, target, view.characters[target].odds / DIE)


@rule
def _claim_best(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, ally: int
) -> None:
    weapon = state.characters[ally].bearing.weapon
    blow = blow_of(state, rules, ally, BASIC_ATTACK, weapon, Move.ATTACK)
    targets = targets_of(state, rules, blow, NONE)
    foes, best, most = foes_in_sight(state, rules, ally), NONE, 0.0
    for foe in range(rules.count.characters):
        can_charge = within(foes, foe) and can_charge_at(state, rules, ally, foe)
        if within(targets, foe) or can_charge:
            worth = odds_of(state, rules, blow, foe) * _harm(view, bot_weights, plan, blow, foe)
            worth *= 1.0 if within(targets, foe) else _IF_STILL_THERE
            if worth > most:
                best, most = foe, worth
    if best != NONE:
        _claim(bot_weights, plan, best, odds_of(state, rules, blow, best) / DIE)


@rule
def can_charge_at(state: State, rules: Rules, seat: int, foe: int) -> bool:
    origin, zone = state.characters[seat].status.zone, state.characters[foe].status.zone
    if rules.zones[origin].steps[zone] != 1 or not can_set_out(state, seat, Move.CHARGE):
        return False
    return can_step(state, rules, seat, origin, zone, Move.CHARGE)


@rule
def count_friends(rules: Rules, view: View) -> int:
    friends = 0
    for other in range(rules.count.characters):
        row = view.characters[other]
        is_friend = row.status.sway == Move.FRIENDLY and row.status.victor == view.facts.seat
        friends += is_friend and row.swayed != 0 and not row.status.recovered
    return friends


@rule
def _claim(bot_weights: BotWeights, plan: Plan, foe: int, odds: float) -> None:
    plan.spared[foe] *= max(_NEVER_SURE, 1 - bot_weights.teamwork * odds)


@rule
def _harm(view: View, bot_weights: BotWeights, plan: Plan, blow: AttackProfile, foe: int) -> float:
    """The worth of a blow's injuries, if it hits."""
    row = view.characters[foe]
    if not blow.injuries:
        return 0.0
    can_block = row.bearing.shirt and not is_helpless(view, foe)
    left = row.injuries_left + can_block
    dealt = blow.injuries
    if has(blow.keywords, TAKES_OUT):
        dealt += 1 if can_block else row.injuries_left
    worth = min(dealt, left * (1 + row.bearing.fellows)) * (1 + bot_weights.focus / left)
    worth += bot_weights.kill * (dealt >= left) + _SEVER * has(blow.keywords, Keyword.SEVER)
    is_prize = bot_weights.duty > 0 and (row.prize or row.bears_prize)
    return float(worth * plan.spared[foe] * (PRIZE if is_prize else 1.0))


@rule
def is_helpless(view: View, foe: int) -> bool:
    """Whether a foe could not tear its shirt against the viewer."""
    row = view.characters[foe]
    return row.unready != 0 and not is_wary(view, foe)


@rule
def is_wary(view: View, foe: int) -> bool:
    row = view.characters[foe]
    return bool(row.wary and row.status.alert and view.facts.alert_torn_shirt)


@rule
def throw_worth(state: State, rules: Rules, foe: int, origin: int, landing: int) -> float:
    """The injuries that a foe can expect from being thrown there."""
    keywords = state.characters[foe].form.keywords
    worth = 1.5 * hazard_odds(state, rules, foe, landing, plus(keywords, 0), True) / DIE
    ground, height = ground_under(rules, landing)
    if rules.zones[landing].terrain != Terrain.AIR:
        height = rules.zones[origin].passages[landing].height
    if not has(keywords, AIRBORNE | Keyword.FALL_PROOF):
        worth += 1.2 * height
    if is_wet(rules, ground) and not has(keywords, Keyword.SWIM):
        sinks = state.characters[foe].form.heavy and rules.zones[ground].below != NONE
        worth += _DROWNING if sinks else 0.5
    return worth + 0.05 * (landing != origin)


@rule
def _best_throw(state: State, rules: Rules, seat: int, foe: int) -> float:
    origin, best = state.characters[foe].status.zone, 0.0
    landings = landings_from(state, rules, seat, origin)
    for zone in range(rules.count.zones):
        if within(landings, zone):
            best = max(best, throw_worth(state, rules, foe, origin, zone))
    return best


@rule
def _effects(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    blow: AttackProfile,
    foe: int,
) -> float:
    """Hindering a foe pays most when an ally is hitting it anyway."""
    row, me, worth = view.characters[foe], view.characters[blow.seat], 0.0
    mobbed = (2 - plan.spared[foe]) / (1 + row.bearing.fellows)
    mobbed *= PRIZE if bot_weights.duty > 0 and row.bears_prize else 1.0
    if has(blow.keywords, Keyword.KNOCK) and not row.bearing.immobile:
        is_aloft = stays_aloft(state, foe, AIRBORNE) or row.status.clinging
        height = ground_under(rules, row.status.zone)[1] * is_aloft
        worth += bot_weights.knock * (mobbed + 3 * height)
    if has(blow.keywords, Keyword.DISARM) and row.bearing.armed:
        worth += (
            bot_weights.disarm
            * mobbed
            * (1 + row.bearing.shoots + (row.bearing.power > 1))
            / (1 + row.bearing.spare_weapon)
        )
    if has(blow.keywords, Keyword.GRAB) and not row.bearing.grabbed and me.status.holding == NONE:
        worth += bot_weights.grab * (mobbed + _best_throw(state, rules, blow.seat, foe))
    if has(blow.keywords, Keyword.THROW):
        worth += _best_throw(state, rules, blow.seat, foe) * (
            1 + bot_weights.focus / row.injuries_left
        )
    if has(blow.keywords, Keyword.ESCAPE) and row.status.holding == blow.seat:
        worth += _ESCAPE
    if has(blow.keywords, Keyword.PARRY):
        worth += mobbed * parry_worth(view, bot_weights, foe)
    return worth


@rule
def parry_worth(view: View, bot_weights: BotWeights, foe: int) -> float:
    row, me = view.characters[foe], view.characters[view.facts.seat]
    is_mortal = row.lethal_threat > 0 and not me.bearing.shirt
    is_stalling = view.facts.mine.holds_out and me.prize
    stake = (1 + bot_weights.kill * is_mortal + 2 * is_stalling) * row.threat_now / DIE
    return float(bot_weights.parry * stake * (not row.bearing.immobile) / max(1, me.enemies_near))


@rule
def worth_of(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    blow: AttackProfile,
    foe: int,
) -> float:
    row, me = view.characters[foe], view.characters[blow.seat]
    if not row.foe:
        return _worth_of_finishing(state, rules, bot_weights, blow, foe)
    worth = _harm(view, bot_weights, plan, blow, foe)
    worth += _effects(state, rules, view, bot_weights, plan, blow, foe)
    if rules.count.abilities and not has(blow.keywords, Keyword.PARRY):
        # Thorns make a hit dearer, but never hitting would lose the fight.
        worth = max(
            worth * _AT_ANY_COST,
            worth + worth_of_hitting(state, rules, view, bot_weights, blow, foe),
        )
    worth *= _chance_to_hit(state, rules, view, blow, foe)
    if worth <= 0:
        return WORTHLESS
    if not row.prize:
        worth /= 1 + plan.friends
    if plan.is_undercover and me.status.sneaking and not (row.prize or row.bears_prize):
        worth *= _BREAKING_COVER
    crowd = (
        1 + row.friends_near
        if has(blow.keywords, Keyword.CLOSE_RANGE | Keyword.ONE_ZONE)
        else size_of(foes_in_sight(state, rules, blow.seat))
    )
    worth *= min(blow.targets, crowd) * (1 + (blow.repeats - 1) / 2)
    if has(blow.keywords, Keyword.LONG_RANGE):
        return worth * bot_weights.shooting
    if blow.charging:
        return worth * _IF_STILL_THERE
    is_stuck = me.bearing.immobile and row.status.holding != blow.seat
    return worth * _IF_APPROACHED if is_stuck else worth


@rule
def _chance_to_hit(state: State, rules: Rules, view: View, blow: AttackProfile, foe: int) -> float:
    """What one trooper cannot hit, its group may."""
    faces, fellows = odds_of(state, rules, blow, foe), view.characters[blow.seat].bearing.fellows
    if faces or not (fellows and rules.rulings.group_attacks):
        return faces / DIE
    bonus = attack_bonus(state, rules, blow, foe) + min(1 + fellows, rules.rulings.group_size) // 2
    return _IF_THEY_JOIN_IN * chances(bonus, defence_from(state, rules, blow, foe)) / DIE


@rule
def _worth_of_finishing(
    state: State, rules: Rules, bot_weights: BotWeights, blow: AttackProfile, other: int
) -> float:
    """An ally, or someone won over, is attacked only if it must die."""
    must_die = bot_weights.duty > 0 and within(
        rules.sides[side_of(state, blow.seat)].to_kill, other
    )
    return PRIZE if must_die and has(blow.keywords, TAKES_OUT) else WORTHLESS


@rule
def best_with(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    blow: AttackProfile,
    zone: int,
) -> float:
    """Over the targets of a blow. For a Charge, only those who are in `zone` now."""
    targets, best = targets_of(state, rules, blow, zone), WORTHLESS
    if blow.charging:
        targets &= state.occupants[zone]
    for foe in range(rules.count.characters):
        if within(targets, foe):
            best = max(best, worth_of(state, rules, view, bot_weights, plan, blow, foe))
    return best


@rule
def best_attack(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    attack: int,
    zone: int,
) -> float:
    """Over all weapons and targets: standing still, or charging into `zone`."""
    seat, best = plan.seat, WORTHLESS
    verb = Move.ATTACK if zone == NONE else Move.CHARGE
    for index in range(NONE, state.characters[seat].form.item_count):
        weapon = weapon_at(state, seat, index)
        if can_wield(state, rules, seat, attack, weapon):
            blow = blow_of(state, rules, seat, attack, weapon, verb)
            worth = best_with(state, rules, view, bot_weights, plan, blow, zone)
            best = max(best, worth - cost_of_drawing(state, rules, weapon))
    return best


@rule
def cost_of_drawing(state: State, rules: Rules, weapon: int) -> float:
    """Drawing may drop what is in hand, so a pocketed weapon must be clearly better."""
    is_pocketed = weapon != UNARMED and not is_active(state, rules, weapon)
    if not is_pocketed:
        return 0.0
    is_full = (
        state.characters[state.items[weapon].holder].form.free_hands < kind_of(rules, weapon).bulk
    )
    return 0.25 if is_full else 0.0
