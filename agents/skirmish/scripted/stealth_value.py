"""What stealth, and raising the alarm against it, are worth to a bot."""

from salle.agents.skirmish.scripted.attack_value import PRIZE, WORTHLESS, can_charge_at, is_wary
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.stealth.theft import can_conceal, can_steal
from salle.envs.skirmish.engine.world.equipping import can_place
from salle.envs.skirmish.engine.world.inventory import kind_of
from salle.envs.skirmish.observation.stealth_social_features import stealth_odds
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import DIE, NONE, Move

_TURNS_TO_AMBUSH = 2
_COVER = 2.0  # of staying unnoticed on a mission, beside a step's progress
_LYING_LOW = 1.0  # of hiding, to a quarry
_BELL = 2.5
_FREE = 100.0  # so that it comes before whatever else the bot does
_PLAIN_IS_SIMPLER = 0.01
_TIDINESS = 0.7  # of putting away what would cause alarm
_PATIENCE = 3  # in one turn of so many, a bot that has to win stops lying in wait


@rule
def ambush_worth(view: View, bot_weights: BotWeights, foe: int) -> float:
    """For each turn spent, of having a foe Unready for an Assassinate."""
    row = view.characters[foe]
    dealt = 2 if row.bearing.shirt and is_wary(view, foe) else row.injuries_left
    worth = min(dealt, row.injuries_left) * (1 + bot_weights.focus / row.injuries_left)
    worth += bot_weights.kill * (dealt >= row.injuries_left)
    is_prize = bot_weights.duty > 0 and (row.prize or row.bears_prize)
    is_barred = view.facts.mine.peaceful and not row.alarmed
    return float(
        worth * (PRIZE if is_prize else 1.0) * row.odds / DIE / _TURNS_TO_AMBUSH * (not is_barred)
    )


@rule
def can_strike_at(state: State, rules: Rules, view: View, foe: int) -> bool:
    """With its next action, if both stay where they are."""
    seat = view.facts.seat
    is_in_range = view.characters[seat].bearing.shoots | view.characters[foe].here
    return is_in_range != 0 or can_charge_at(state, rules, seat, foe)


@rule
def _best_ambush(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, zone: int
) -> float:
    """From a zone, on foes who are not yet Unready or not yet in reach."""
    me, best = view.characters[view.facts.seat], 0.0
    for foe in range(rules.count.characters):
        row = view.characters[foe]
        if row.foe and row.seen:
            steps = rules.zones[zone].steps[row.status.zone]
            reach = 1.0 if me.bearing.shoots else 1 / max(1, steps)
            is_at_hand = row.unready and can_strike_at(state, rules, view, foe)
            best = max(best, 0.0 if is_at_hand else reach * ambush_worth(view, bot_weights, foe))
    return best


@rule
def hiding_worth(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan
) -> float:
    me = view.characters[plan.seat]
    worth = _best_ambush(state, rules, view, bot_weights, me.status.zone)
    is_lying_in_wait = me.status.sneaking and not view.facts.mine.holds_out
    if is_lying_in_wait and view.facts.turn % _PATIENCE == 0:
        return WORTHLESS
    is_hunted = me.prize and view.facts.mine.holds_out and me.status.alert
    return bot_weights.stealth * view.facts.hide_odds / DIE * max(worth, _LYING_LOW * is_hunted)


@rule
def sneaking_worth(
    state: State,
    rules: Rules,
    view: View,
    bot_weights: BotWeights,
    plan: Plan,
    zone: int,
    gain: float,
) -> float:
    """`gain` is the progress of the same move made openly."""
    if bot_weights.stealth == 0 or gain <= 0:
        return WORTHLESS
    odds = stealth_odds(state, rules, plan.seat, Move.SNEAK, NONE, zone) / DIE
    worth = odds * _best_ambush(state, rules, view, bot_weights, zone)
    if plan.is_undercover:
        worth = max(
            worth,
            odds * (plan.drive + _COVER) * (1 + view.characters[plan.seat].status.sneaking),
        )
    return plan.drive * gain + bot_weights.stealth * worth - _PLAIN_IS_SIMPLER


@rule
def theft_worth(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, seat: int, item: int
) -> float:
    """As a share of the worth of simply having the prize."""
    row = view.items[item]
    if rules.kind_of[item] != rules.sides[side_of(state, seat)].carry or not row.seen:
        return 0.0
    if (
        bot_weights.stealth == 0
        or view.characters[seat].bears_prize
        or not can_steal(state, rules, seat, item)
    ):
        return 0.0
    odds = stealth_odds(state, rules, seat, Move.STEAL, item, NONE) / DIE
    return odds * (1 + bot_weights.stealth * view.characters[seat].status.sneaking)


@rule
def concealing_worth(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, item: int
) -> float:
    """Armour that would give it away in some zone."""
    if not (kind_of(rules, item).armour and _must_look_harmless(view, plan)):
        return WORTHLESS
    is_telling = False
    for zone in range(rules.count.zones):
        is_telling |= view.zones[zone].armour_off_limits and not view.zones[zone].off_limits
    if not (is_telling and can_conceal(state, rules, plan.seat, item)):
        return WORTHLESS
    odds = stealth_odds(state, rules, plan.seat, Move.CONCEAL, item, NONE) / DIE
    return max(bot_weights.stealth, bot_weights.charm) * _TIDINESS * odds


@rule
def sheathing_worth(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, item: int
) -> float:
    """A drawn weapon that nobody has seen yet, unless it must trespass and so alarm them anyway."""
    row, side = view.items[item], rules.sides[side_of(state, plan.seat)]
    if not (row.weapon and row.in_hand and _must_look_harmless(view, plan)):
        return WORTHLESS
    if view.facts.theirs.in_sight or side.off_limits:
        return WORTHLESS
    fits = can_place(state, rules, plan.seat, item, Move.TO_POCKET)
    return max(bot_weights.stealth, bot_weights.charm) * _TIDINESS * fits or WORTHLESS


@rule
def _must_look_harmless(view: View, plan: Plan) -> bool:
    """Among the peaceful, while it is not hidden anyway."""
    is_seen = not view.characters[plan.seat].status.sneaking
    return plan.is_undercover != 0 and view.facts.theirs.peaceful != 0 and is_seen


@rule
def alarm_worth(view: View, bot_weights: BotWeights, verb: int) -> float:
    """Only a side that holds out calls for help, and a bell is rung once for an alarm."""
    facts = view.facts
    if not (bot_weights.vigilance > 0 and facts.mine.holds_out):
        return WORTHLESS
    if verb == Move.YELL:
        return _FREE if facts.theirs.in_sight else WORTHLESS
    is_news = facts.mine.standing > facts.mine.in_sight and not facts.bell_alarm
    is_first = view.characters[facts.seat].rank == 0  # of those beside the bell
    return bot_weights.vigilance * _BELL if is_news and is_first else WORTHLESS
