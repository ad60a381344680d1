"""What a social attack is worth to a bot."""

from salle.agents.skirmish.scripted.attack_value import PRIZE, WORTHLESS, parry_worth
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.agents.skirmish.scripted.stealth_value import ambush_worth, can_strike_at
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits
from salle.envs.skirmish.bitsets import bit, has, lowest, size_of, within
from salle.envs.skirmish.engine.actions.legal_social import (
    appeals_open_to,
    audience_of,
    bystanders_of,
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
from salle.envs.skirmish.engine.social.modifiers import crowd_penalty, is_weakened
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import ALL_IN_RANGE, DIE, NONE, VOICE, Keyword, Move

_FICKLE = 0.5  # of a friendship, which ends when the victor fights on
_SHAKY = 0.8  # of a fear that one injury to the victor would end
_CALMING_AN_ALLY = 1.0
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
    zones = 0
    for zone in range(rules.count.zones):
        gathered = crowd & state.occupants[zone]
        zones += gathered != 0
        if size_of(gathered) > 1:
            best = max(best, appeal_worth(state, rules, view, bot_weights, plan, blow, gathered))
    if zones > 1:
        everyone = crowd | bystanders_of(state, rules, seat, attack, manner)
        best = max(best, appeal_worth(state, rules, view, bot_weights, plan, blow, everyone))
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
    still_wanted = 1.0  # only one of those whom it surprises can be assassinated
    while audience:
        hearer, audience = lowest(audience), audience & (audience - 1)
        worth = _if_it_hits(state, rules, view, bot_weights, plan, blow, hearer)
        if worth != 0:
            bonus = attack_bonus(state, rules, blow, hearer) - penalty
            odds = chances(bonus, defence_from(state, rules, blow, hearer)) / DIE
            total += worth * odds * still_wanted
            still_wanted *= 1 - odds * has(blow.keywords, Keyword.SURPRISE)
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
        return _harm(state, rules, view, bot_weights, plan, blow, hearer)
    if row.ally:
        return -_CALMING_AN_ALLY * has(blow.keywords, Keyword.PREVENT_ALARM)
    if has(blow.keywords, Keyword.PARRY):
        return parry_worth(view, bot_weights, hearer)
    if has(blow.keywords, Keyword.SURPRISE):
        is_open = can_strike_at(state, rules, view, hearer) and not row.status.sneaking
        return float(is_open * ambush_worth(view, bot_weights, hearer) * plan.spared[hearer])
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
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    blow: AttackProfile,
    hearer: int,
) -> float:
    """No shirt blocks a social injury, but one that is not the last still leaves the shirt."""
    row = view.characters[hearer]
    left = rules.sheets[hearer].max_injuries - row.status.injuries
    is_last = blow.injuries >= left
    worth = min(blow.injuries, left) * (
        1 + bot_weights.focus / (left + (row.bearing.shirt and not is_last))
    )
    worth += bot_weights.kill * is_last
    if row.ally:
        return float(-worth)
    if not row.foe:
        return float(_WINNING_BACK * worth * row.own_side / left)
    if bot_weights.duty > 0 and (row.prize or row.bears_prize):
        worth *= PRIZE
    if is_last:
        worth *= _staying_power(state, rules, view, blow, hearer)
    return float(worth * plan.spared[hearer])


@rule
def _staying_power(
    state: State, rules: Rules, view: View, blow: AttackProfile, hearer: int
) -> float:
    """The share of a social defeat's worth that is left, given how it may end."""
    row, me = view.characters[hearer], view.characters[blow.seat]
    if row.status.recovered:
        return 1.0
    if blow.manner == Move.SCARY and is_weakened(state, rules, blow.seat):
        return 0.0
    if blow.manner == Move.SCARY:
        return _SHAKY if me.injuries_left <= 2 else 1.0
    is_armed, form = False, state.characters[blow.seat].form
    for item in form.items[: form.item_count]:
        is_armed |= view.items[item].weapon != 0
    fights_on = is_armed and view.facts.theirs.standing > 1 and not row.prize
    return _FICKLE if blow.manner == Move.FRIENDLY and fights_on else 1.0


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
