"""Which abilities fire. Nothing here changes the state, so views and bots can ask too."""

from salle.envs.duel.engine.card_outcomes import Meeting, suits_match
from salle.envs.duel.state import Ability, Condition, Rules, Usage
from salle.envs.duel.terms import MAX_CARD_VALUE, NO_CARD, Check, Deed
from salle.envs.jit.decorators import rule
from salle.envs.records import Bits


@rule
def among(abilities: Bits, ability: int) -> bool:
    return bool(abilities >> ability & 1)


@rule
def ready(
    rules: Rules, seat: int, usage: Usage, hit_points: int, hand: int, foe_disarmed: bool
) -> Bits:
    """Those that a seat may use, with uses left, and whose conditions hold but for the cards."""
    found = 0
    for index in range(rules.ability_count):
        ability = rules.abilities[index]
        holds = not 0 < ability.uses <= usage.spent[index]
        for condition in ability.conditions[: ability.condition_count]:
            if condition.check == Check.AFTER:
                holds &= names(condition, usage.last_card - 1) != (condition.negated != 0)
            elif condition.check == Check.HIT_POINTS:
                holds &= (hit_points <= condition.amount) != (condition.negated != 0)
            elif condition.check == Check.HAND:
                holds &= (hand >= condition.amount) != (condition.negated != 0)
            elif condition.check == Check.FOE_DISARMED:
                holds &= foe_disarmed != (condition.negated != 0)
        found |= int(holds) << index
    return int(found & ~rules.banned_abilities[seat])


@rule
def names(condition: Condition, kind: int) -> bool:
    return kind != NO_CARD and condition.cards[kind] != 0


@rule
def of_card(rules: Rules, kind: int) -> Bits:
    return 0 if kind == NO_CARD else int(rules.abilities_of_card[kind])


@rule
def firing(rules: Rules, candidates: Bits, trigger: int, card: int, foes_card: int) -> Bits:
    """Of some that are ready and at hand, those that this trigger sets off with these cards."""
    candidates, index = candidates & rules.triggered_by[trigger], 0
    while candidates >> index:
        if among(candidates, index) and not _suits(rules, rules.abilities[index], card, foes_card):
            candidates &= ~(1 << index)
        index += 1
    return candidates  # type: ignore[no-any-return]


@rule
def _suits(rules: Rules, ability: Ability, card: int, foes_card: int) -> bool:
    holds = True
    for condition in ability.conditions[: ability.condition_count]:
        if condition.check == Check.CARD:
            holds &= names(condition, card) != (condition.negated != 0)
        elif condition.check == Check.FOES_CARD:
            holds &= names(condition, foes_card) != (condition.negated != 0)
        elif condition.check == Check.SUITS_MATCH:
            match = card != NO_CARD and suits_match(rules, card, foes_card)
            holds &= match != (condition.negated != 0)
    return holds


@rule
def total(rules: Rules, abilities: Bits, deed: int) -> int:
    """The sum of their numbers for one effect. An effect with no number counts 1."""
    amount = index = 0
    while abilities >> index:
        amount += rules.abilities[index].totals[deed] * among(abilities, index)
        index += 1
    return amount


@rule
def altered(rules: Rules, cards: Meeting, attacking: Bits, defending: Bits) -> Meeting:
    """As the abilities that fire on the attack and on the defence leave them."""
    blow_value = cards.blow_value + total(rules, attacking, Deed.VALUE)
    guard_value = cards.guard_value + total(rules, defending, Deed.VALUE)
    return Meeting(
        cards.blow,
        cards.guard,
        cards.stop_hit,
        min(MAX_CARD_VALUE, max(0, blow_value)),
        min(MAX_CARD_VALUE, max(0, guard_value)),
        cards.dodges and not total(rules, attacking, Deed.IGNORE_DODGE),
    )
