"""What abilities add to an exchange, found by trying them on the engine's own rules."""

import numpy as np

from salle.agents.duel.scripted.pair_table import PairTable, harm_of, position_after
from salle.envs.core.chance import mix
from salle.envs.duel.engine import card_outcomes
from salle.envs.duel.engine.abilities import altered, among, of_card, ready, total
from salle.envs.duel.observation.ability_columns import owned_in, ready_in
from salle.envs.duel.observation.view import View
from salle.envs.duel.state import Rules, other, protection_at
from salle.envs.duel.terms import NO_CARD, Deed, Trigger
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits, Record


class Prospects(Record):
    """All that the worth of one side's abilities depends on, but for the cards."""

    owned: Bits
    ready: Bits
    ready_if_wounded: Bits
    waiting: Bits  # at hand, and with uses left, whatever their conditions
    health: int  # hit points, as far as one exchange can matter
    hurt: int  # likewise, how many it could heal
    is_me: bool


@rule
def size_up(
    view: View, rules: Rules, pair_table: PairTable, whose: int, strikes: bool, prospects: Prospects
) -> int:
    """Fill in the viewer (0) or its foe (1). Returns a hash of that."""
    facts = view.facts
    own, theirs = (facts.foe, facts.me) if whose else (facts.me, facts.foe)
    seat, after = other(facts.seat) if whose else facts.seat + 0, own.hit_points_left
    after = max(0, after - pair_table.top_value)
    prospects.owned, prospects.ready = owned_in(view, rules, whose), ready_in(view, rules, whose)
    prospects.ready_if_wounded = rules.triggered_by[Trigger.IS_WOUNDED.value] & ready(
        rules, seat, view.usages[whose], after, own.hand_size, theirs.status.disarmed != 0
    )
    reach = pair_table.most_wounded + 1 if strikes else pair_table.longest_reach
    prospects.health = min(own.hit_points_left, reach)
    prospects.hurt = min(own.sheet.hit_points - own.hit_points_left, pair_table.most_healed)
    prospects.is_me = whose == 0
    waiting = prospects.owned
    for kind in range(rules.kinds * prospects.is_me):
        waiting |= rules.abilities_of_card[kind] if view.hand[kind] else 0
    for index in range(rules.ability_count):
        is_spent = 0 < rules.abilities[index].uses <= view.usages[whose].spent[index]
        waiting &= ~(int(is_spent) << index)
    prospects.waiting = waiting & pair_table.followers & ~rules.banned_abilities[seat]
    key = mix(mix(np.uint64(prospects.owned), prospects.ready), prospects.ready_if_wounded)
    key = mix(key, prospects.waiting)
    return int(
        np.int64(mix(key, int(prospects.health) << 16 | int(prospects.hurt)) >> np.uint64(12))
    )


@rule
def is_in_play(rules: Rules, pair_table: PairTable, prospects: Prospects, card: int) -> bool:
    if card != NO_CARD and prospects.waiting & pair_table.follow[card]:
        return True
    usable = prospects.ready | prospects.ready_if_wounded
    at_hand = prospects.owned & ~rules.triggered_by[Trigger.PASS_ENDS.value] | of_card(rules, card)
    return at_hand & usable & ~rules.triggered_by[Trigger.DUEL_STARTS.value] != 0  # type: ignore[no-any-return]


@rule
def gain_with_abilities(
    rules: Rules,
    pair_table: PairTable,
    view: View,
    striker: Prospects,
    target: Prospects,
    blow: int,
    guard: int,
    stop_hit: bool,
    as_printed: float,
) -> float:
    """The worth of an exchange to its striker."""
    facts = view.facts
    own, theirs = (facts.me, facts.foe) if striker.is_me else (facts.foe, facts.me)
    when, fitting = rules.triggered_by, pair_table.fitting
    mine = (striker.owned | of_card(rules, blow)) & striker.ready & fitting[blow + 1, guard + 1]
    yours = (target.owned | of_card(rules, guard)) & fitting[guard + 1, blow + 1]
    if_wounded, yours = yours & target.ready_if_wounded, yours & target.ready
    struck, guarded = mine & when[Trigger.ATTACKS.value], yours & when[Trigger.DEFENDS.value]
    cards = altered(rules, card_outcomes.as_printed(rules, blow, guard, stop_hit), struck, guarded)
    rating = card_outcomes.damage_rating(rules, cards)
    if rating > 0:
        struck, guarded = struck | mine & when[Trigger.HITS.value], guarded | if_wounded
    elif not cards.dodges and card_outcomes.parries(rules, cards):
        guarded |= yours & when[Trigger.PARRIES.value]
        struck |= mine & when[Trigger.IS_PARRIED.value]
    at_the_end = rules.triggered_by[Trigger.PASS_ENDS.value]
    struck |= of_card(rules, blow) & at_the_end & striker.ready & ~striker.owned
    guarded |= of_card(rules, guard) & at_the_end & target.ready & ~target.owned
    gain = _worth_of(rules, pair_table, struck, striker, target, 0)
    gain -= _worth_of(rules, pair_table, guarded, target, striker, rating)
    taken = total(rules, guarded, Deed.TAKE_INITIATIVE) + total(rules, guarded, Deed.DISARM) > 0
    kept = total(rules, struck, Deed.TAKE_INITIATIVE) > 0
    if striker.waiting | target.waiting and not stop_hit:
        keeps = 0.0 if taken else 1.0 if kept else _odds_of_keeping(rules, cards)
        gain += _worth_of_setting_up(rules, pair_table, striker, blow, keeps)
        gain -= _worth_of_setting_up(rules, pair_table, target, guard, 1 - keeps)
    if not struck | guarded:
        return gain + as_printed
    if rating > 0:
        damage = rating + total(rules, struck, Deed.DAMAGE) + total(rules, guarded, Deed.DAMAGE)
        protection = protection_at(theirs.sheet.armour, rules.cards[blow].line)
        protection *= total(rules, struck, Deed.IGNORE_ARMOUR) == 0
        follows_up = card_outcomes.follows_up(rules, cards, rating)
        harm = harm_of(
            pair_table, own.sheet, theirs.sheet, target.health, protection, damage, follows_up
        )
        gain += harm * (pair_table.dealt if striker.is_me else pair_table.taken)
    seat = facts.seat + 0 if striker.is_me else other(facts.seat)
    return gain + position_after(rules, pair_table, seat, cards, taken, kept)


@rule
def _odds_of_keeping(rules: Rules, cards: card_outcomes.Meeting) -> float:
    """The initiative."""
    if card_outcomes.locks_hilts(rules, cards):
        return 0.5
    is_lost = card_outcomes.guard_wins_initiative(rules, cards)
    return 0.0 if is_lost or card_outcomes.guard_disarms(rules, cards) else 1.0


@rule
def _worth_of(
    rules: Rules, pair_table: PairTable, fired: Bits, owner: Prospects, foe: Prospects, wounds: int
) -> float:
    """To their owner, of the effects that do not alter the blow or the initiative."""
    if not fired:
        return 0.0
    worth = 0.0
    for ability in range(rules.ability_count):
        worth += pair_table.worth_of_spoils[ability] * among(fired, ability)
    dealt, taken = pair_table.dealt, pair_table.taken
    mine, theirs = (taken, dealt) if owner.is_me else (dealt, taken)
    worth += mine * min(total(rules, fired, Deed.HEAL), owner.hurt + wounds)
    worth -= mine * _wound(pair_table, total(rules, fired, Deed.WOUND_SELF), owner.health)
    return float(
        worth + theirs * _wound(pair_table, total(rules, fired, Deed.WOUND_FOE), foe.health)
    )


@rule
def _wound(pair_table: PairTable, damage: int, health: int) -> float:
    return float(damage if damage < health else health + pair_table.kill)


@rule
def _worth_of_setting_up(
    rules: Rules, pair_table: PairTable, prospects: Prospects, card: int, attacks_next: float
) -> float:
    """What playing a card does for the abilities that ask about the last card."""
    worth, follow = 0.0, 0 if card == NO_CARD else prospects.waiting & pair_table.follow[card]
    for index in range(rules.ability_count * (follow != 0)):
        if among(follow, index):
            trigger = rules.abilities[index].trigger
            is_a_blows = trigger in (Trigger.ATTACKS, Trigger.HITS, Trigger.IS_PARRIED)
            has_its_chance = attacks_next if is_a_blows else 1 - attacks_next
            # A promise allows for an even chance of attacking or defending.
            odds = 1.0 if trigger == Trigger.PASS_ENDS else 2 * has_its_chance
            is_spoilt = among(pair_table.spoilt[card], index)
            worth += odds * pair_table.promise[index] * (1 - 2 * is_spoilt)
    return worth
