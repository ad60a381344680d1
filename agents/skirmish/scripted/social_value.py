"""What a social attack is worth to a bot."""

from salle.agents.skirmish.scripted.attack_value import PRIZE, WORTHLESS, parry_worth
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.agents.skirmish.scripted.stealth_value import ambush_worth
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, lowest, size_of, within
from salle.envs.skirmish.engine.actions.legal_social import (
    appeals_open_to,
    audience_of,
    crowd_of,
    hearers_of,
)
from salle.envs.skirmish.engine.combat.attack_profile import (
    AttackProfile,
    attack_bonus,
    blow_of,
    defence_from,
)
from salle.envs.skirmish.engine.dice import chances
from salle.envs.skirmish.engine.sides import allies_of
from salle.envs.skirmish.engine.sight import seen_by
from salle.envs.skirmish.engine.social.modifiers import crowd_penalty
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import ALL_IN_RANGE, DIE, NONE, VOICE, Keyword, Move

_FICKLE = 0.5  # of a defeat that ends when the victor fights on
_WINNING_BACK = 0.6  # of the same harm to a foe
_DISGUISE, _CALM, _DISTRACTION = 2.0, 0.5, 0.5


@rule
def best_appeal(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, manner: int
) -> float:
    best, seat = WORTHLESS, plan.seat
    appeals = appeals_open_to(state, rules, seat, manner, False) if bot_weights.charm > 0 else 0
    for attack in range(rules.count.attacks):
        if within(appeals, attack):
            best = max(best, best_audience(state, rules, view, bot_weights, plan, manner, attack))
    return best


@rule
def best_audience(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    manner: int,
    attack: int,
) -> float:
    seat, best = plan.seat, WORTHLESS
    blow = blow_of(state, rules, seat, attack, VOICE, manner)
    hearers = hearers_of(state, rules, seat, attack, manner)
    crowd = crowd_of(state, rules, seat, attack, manner)
    for hearer in range(rules.count.characters):
        if within(hearers, hearer):
            best = max(best, appeal_worth(state, rules, view, bot_weights, plan, blow, bit(hearer)))
    for zone in range(rules.count.zones):
        gathered = crowd & state.occupants[zone]
        if size_of(gathered) > 1 and gathered != crowd:
            best = max(best, appeal_worth(state, rules, view, bot_weights, plan, blow, gathered))
    if size_of(crowd) > 1:
        best = max(best, appeal_worth(state, rules, view, bot_weights, plan, blow, crowd))
    return best


@rule
def appeal_worth(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    blow: AttackProfile,
    audience: Bits,
) -> float:
    total, penalty = 0.0, crowd_penalty(rules, blow.targets, audience)
    while audience:
        hearer, audience = lowest(audience), audience & (audience - 1)
        worth = _if_it_hits(state, rules, view, bot_weights, plan, blow, hearer)
        if worth > 0:
            bonus = attack_bonus(state, rules, blow, hearer) - penalty
            total += worth * chances(bonus, defence_from(state, rules, blow, hearer)) / DIE
    return bot_weights.charm * total if total > 0 else WORTHLESS


@rule
def _if_it_hits(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    blow: AttackProfile,
    hearer: int,
) -> float:
    row, me = view.characters[hearer], view.characters[blow.seat]
    if blow.injuries:
        return _harm(rules, view, bot_weights, plan, blow, hearer)
    if has(blow.keywords, Keyword.PARRY):
        return parry_worth(view, bot_weights, hearer)
    if has(blow.keywords, Keyword.SURPRISE):
        can_strike = me.bearing.shoots or row.steps <= 1
        return can_strike * ambush_worth(view, bot_weights, hearer) * (not row.status.sneaking)
    is_infiltrating = plan.is_on_mission and view.facts.theirs.peaceful and not plan.is_late
    if has(blow.keywords, Keyword.DISGUISE):
        is_of_use = rules.sides[me.status.side].off_limits != 0 and not (
            row.prize or me.bearing.armed
        )
        return _DISGUISE * (is_infiltrating and is_of_use and not (row.wary and row.here))
    if has(blow.keywords, Keyword.PREVENT_ALARM):
        is_stirring = row.status.newly_alert or row.status.calmed_by == blow.seat
        return _CALM * (is_infiltrating and is_stirring and view.facts.mine.standing > 1)
    is_covering = state.board.sneaking & allies_of(state, blow.seat) & seen_by(state, blow.seat)
    return _DISTRACTION * (
        has(blow.keywords, Keyword.DISTRACT) and is_covering & ~bit(blow.seat) != 0
    )


@rule
def _harm(
    rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, blow: AttackProfile, hearer: int
) -> float:
    """No shirt blocks a social injury, but one that is not the last still leaves the shirt."""
    row, me = view.characters[hearer], view.characters[blow.seat]
    left = rules.sheets[hearer].max_injuries - row.status.injuries
    is_last = blow.injuries >= left
    worth = min(blow.injuries, left) * (
        1 + bot_weights.focus / (left + (row.bearing.shirt and not is_last))
    )
    worth += bot_weights.kill * is_last
    if not row.foe:
        return float(_WINNING_BACK * worth * row.own_side / left)
    if bot_weights.duty > 0 and (row.prize or row.bears_prize):
        worth *= PRIZE
    elif is_last and me.bearing.armed and has(blow.keywords, Keyword.SEDUCTIVE | Keyword.DECEPTIVE):
        worth *= _FICKLE
    return float(worth * plan.spared[hearer])


@rule
def score_audience(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, action: int
) -> float:
    order, offset = state.characters[plan.seat].order, rules.offset
    blow = blow_of(state, rules, plan.seat, order.attack, VOICE, order.verb)
    crowd = action - offset.zones if action >= offset.zones else NONE
    crowd = ALL_IN_RANGE if action == Move.EVERYTHING else crowd
    audience = audience_of(state, rules, blow, action - offset.characters, crowd)
    return appeal_worth(state, rules, view, bot_weights, plan, blow, audience)
