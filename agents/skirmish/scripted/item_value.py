"""What picking up or putting away an item is worth to a bot."""

from salle.agents.skirmish.scripted.attack_value import IDLE, URGENT, WORTHLESS
from salle.agents.skirmish.scripted.plan import BotWeights, Plan
from salle.agents.skirmish.scripted.stealth_value import sheathing_worth
from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import has, lowest, within
from salle.envs.skirmish.engine.actions.legal_attacks import foes_in_sight
from salle.envs.skirmish.engine.combat.attack_profile import blow_of, odds_of
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.engine.world.doors import can_open
from salle.envs.skirmish.engine.world.equipping import can_place, can_place_as_well, is_at_hand
from salle.envs.skirmish.engine.world.inventory import is_shield, kind_of
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import BASIC_ATTACK, DIE, Keyword, Move, Slot

_TURNS_OF_USE = 4  # over which a better weapon pays
_SHIELD = 0.5
_FIND = 0.6


@rule
def score_equipping(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, item: int
) -> float:
    if view.items[item].mine:
        return sheathing_worth(state, rules, view, bot_weights, plan, item)
    return _score_fetching(state, rules, view, bot_weights, plan.seat, item)


@rule
def score_second_item(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, plan: Plan, item: int
) -> float:
    """It costs no time, so anything of use that the first item does not already give will do."""
    order, row = state.characters[plan.seat].order, view.items[item]
    first = view.items[order.gear]
    if is_shield(kind_of(rules, item)):
        is_free = row.loose or not view.characters[row.placed.holder].injuries_left
        is_of_use = first.weapon and order.place == Move.TO_HAND and not row.placed.expended
        if is_free and is_of_use and can_place_as_well(state, rules, plan.seat, item, Move.TO_HAND):
            return _SHIELD
    is_more_of_the_same = first.prize if row.prize else first.weapon and not first.mine
    if is_more_of_the_same:
        return WORTHLESS
    return score_equipping(state, rules, view, bot_weights, plan, item)


@rule
def _score_fetching(
    state: State, rules: Rules, view: View, bot_weights: BotWeights, seat: int, item: int
) -> float:
    """Picking up the prize, or a weapon when it has none."""
    row, me = view.items[item], view.characters[seat]
    holder = row.placed.holder
    is_free = row.seen and (row.loose or not view.characters[holder].injuries_left)
    if is_free and _is_a_find(state, rules, seat, item) and is_at_hand(state, rules, seat, item):
        return _FIND if can_place(state, rules, seat, item, Move.TO_POCKET) else WORTHLESS
    if not (is_free and (row.prize or row.weapon) and is_at_hand(state, rules, seat, item)):
        return WORTHLESS
    fits_hand = can_place(state, rules, seat, item, Move.TO_HAND)
    if rules.kind_of[item] == rules.sides[side_of(state, seat)].carry:
        fits = fits_hand or can_place(state, rules, seat, item, Move.TO_POCKET)
        return bot_weights.duty * URGENT if fits and not me.bears_prize else WORTHLESS
    foes = foes_in_sight(state, rules, seat)
    is_usable = (
        row.weapon
        and not row.placed.expended
        and within(kind_of(rules, item).active_slots, Slot.HAND)
    )
    is_at_ease = view.facts.mine.peaceful and not me.status.alert
    if me.bearing.armed or me.bearing.spare_weapon or is_at_ease or not (fits_hand and is_usable):
        return WORTHLESS
    if not foes:
        return 3 * IDLE
    blow = blow_of(state, rules, seat, BASIC_ATTACK, item, Move.ATTACK)
    gain = odds_of(state, rules, blow, lowest(foes)) * blow.injuries - view.facts.unarmed_odds
    shoots = has(blow.keywords, Keyword.LONG_RANGE)
    return _TURNS_OF_USE * gain / DIE + 0.5 * bot_weights.shooting * shoots or WORTHLESS


@rule
def _is_a_find(state: State, rules: Rules, seat: int, item: int) -> bool:
    """The key to a door that is in its way, or something unused that works from a pocket."""
    kind, is_fresh = kind_of(rules, item), not state.items[item].expended
    if rules.kind_of[item] == rules.sides[side_of(state, seat)].carry:
        return False
    for door in range(rules.count.barriers * (rules.doors != 0)):
        is_barred = not (within(state.board.broken, door) or can_open(state, rules, seat, door))
        if is_barred and rules.barriers[door].key == rules.kind_of[item]:
            return True
    if not (kind.abilities and within(kind.active_slots, Slot.POCKET)):
        return False
    for uses in state.charges[item].used:
        is_fresh &= uses == 0
    return is_fresh
