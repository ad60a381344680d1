"""What two cards do to each other. Nothing here changes the state, so bots can ask too."""

from typing import NamedTuple

from salle.envs.duel.state import Rules
from salle.envs.duel.terms import NO_CARD, Effect, Spared
from salle.envs.jit.decorators import rule


class Meeting(NamedTuple):
    """A blow and its guard, which may be NO_CARD. Abilities can alter the last three fields."""

    blow: int
    guard: int
    stop_hit: bool
    blow_value: int
    guard_value: int
    dodges: bool


@rule
def as_printed(rules: Rules, blow: int, guard: int, stop_hit: bool) -> Meeting:
    guard_value = 0 if guard == NO_CARD else rules.cards[guard].value + 0
    dodges = has_effect(rules, guard, Effect.DODGE)
    return Meeting(blow, guard, stop_hit, rules.cards[blow].value + 0, guard_value, dodges)


@rule
def has_effect(rules: Rules, kind: int, effect: int) -> bool:
    return kind != NO_CARD and rules.cards[kind].effect == effect


@rule
def in_line(rules: Rules, blow: int, guard: int) -> bool:
    return guard != NO_CARD and rules.cards[guard].line == rules.cards[blow].line


@rule
def suits_match(rules: Rules, blow: int, guard: int) -> bool:
    return guard != NO_CARD and rules.cards[guard].suit == rules.cards[blow].suit


@rule
def margin(cards: Meeting) -> int:
    """How far the guard is above the blow, whatever their lines."""
    return cards.guard_value - cards.blow_value


@rule
def parries(rules: Rules, cards: Meeting) -> bool:
    return in_line(rules, cards.blow, cards.guard) and margin(cards) >= 0


@rule
def locks_hilts(rules: Rules, cards: Meeting) -> bool:
    locks = has_effect(rules, cards.guard, Effect.LOCK_HILTS)
    return locks and not cards.stop_hit and in_line(rules, cards.blow, cards.guard)


@rule
def evades(rules: Rules, cards: Meeting) -> bool:
    return cards.dodges or locks_hilts(rules, cards)


@rule
def _counts_in_a_disarm(rules: Rules, cards: Meeting) -> bool:
    if rules.rulings.disarm_needs_line:
        return in_line(rules, cards.blow, cards.guard)
    return cards.guard != NO_CARD


@rule
def blow_disarms(rules: Rules, cards: Meeting) -> bool:
    if not has_effect(rules, cards.blow, Effect.DISARM) or evades(rules, cards):
        return False
    resistance = cards.guard_value if _counts_in_a_disarm(rules, cards) else 0
    return cards.blow_value - resistance >= rules.rulings.disarm_margin


@rule
def _guards_with_disarm(rules: Rules, cards: Meeting) -> bool:
    return has_effect(rules, cards.guard, Effect.DISARM) and _counts_in_a_disarm(rules, cards)


@rule
def guard_disarms(rules: Rules, cards: Meeting) -> bool:
    return _guards_with_disarm(rules, cards) and margin(cards) >= rules.rulings.disarm_margin


@rule
def damage_rating(rules: Rules, cards: Meeting) -> int:
    """The damage before follow-up and armour; 0 if the blow does not land."""
    if evades(rules, cards) or has_effect(rules, cards.blow, Effect.DISARM):
        return 0
    if _guards_with_disarm(rules, cards) and not cards.stop_hit:
        return 0
    if in_line(rules, cards.blow, cards.guard):
        return max(0, -margin(cards))
    return cards.blow_value


@rule
def why_spared(rules: Rules, cards: Meeting) -> int:
    if has_effect(rules, cards.blow, Effect.DISARM):
        return Spared.BLOW_DISARMS.value
    is_caught = _guards_with_disarm(rules, cards) and not cards.stop_hit
    return Spared.GUARD_DISARMS.value if is_caught else Spared.NO_FORCE.value


@rule
def follows_up(rules: Rules, cards: Meeting, rating: int) -> bool:
    is_heavy = rating >= rules.rulings.follow_up_rating
    return is_heavy and not suits_match(rules, cards.blow, cards.guard)


@rule
def guard_wins_initiative(rules: Rules, cards: Meeting) -> bool:
    """The first that applies of Dodge, Riposte, Feint and the margin."""
    if cards.dodges:
        return suits_match(rules, cards.blow, cards.guard)
    if not parries(rules, cards):
        return False
    if has_effect(rules, cards.guard, Effect.RIPOSTE):
        return True
    return not has_effect(rules, cards.blow, Effect.FEINT) and margin(cards) > 0


@rule
def printed(rules: Rules, kind: int, effect: int) -> int:
    """The number after Draw or Rip-off, if the card has that effect."""
    return rules.cards[kind].amount if has_effect(rules, kind, effect) else 0
