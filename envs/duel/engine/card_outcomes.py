"""What two cards do to each other. Nothing here changes the state, so bots can ask too."""

from salle.envs.duel.state import Rules
from salle.envs.duel.terms import NO_CARD, Effect
from salle.envs.jit.decorators import rule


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
def margin(rules: Rules, blow: int, guard: int) -> int:
    """How far the guard is above the blow, whatever their lines."""
    return rules.cards[guard].value - rules.cards[blow].value


@rule
def parries(rules: Rules, blow: int, guard: int) -> bool:
    return in_line(rules, blow, guard) and margin(rules, blow, guard) >= 0


@rule
def locks_hilts(rules: Rules, blow: int, guard: int, stop_hit: bool) -> bool:
    return (
        not stop_hit and has_effect(rules, guard, Effect.LOCK_HILTS) and in_line(rules, blow, guard)
    )


@rule
def evades(rules: Rules, blow: int, guard: int, stop_hit: bool) -> bool:
    return has_effect(rules, guard, Effect.DODGE) or locks_hilts(rules, blow, guard, stop_hit)


@rule
def _counts_in_a_disarm(rules: Rules, blow: int, guard: int) -> bool:
    if rules.rulings.disarm_needs_line:
        return in_line(rules, blow, guard)
    return guard != NO_CARD


@rule
def blow_disarms(rules: Rules, blow: int, guard: int, stop_hit: bool) -> bool:
    if not has_effect(rules, blow, Effect.DISARM) or evades(rules, blow, guard, stop_hit):
        return False
    resistance = rules.cards[guard].value if _counts_in_a_disarm(rules, blow, guard) else 0
    return rules.cards[blow].value - resistance >= rules.rulings.disarm_margin


@rule
def _guards_with_disarm(rules: Rules, blow: int, guard: int) -> bool:
    return has_effect(rules, guard, Effect.DISARM) and _counts_in_a_disarm(rules, blow, guard)


@rule
def guard_disarms(rules: Rules, blow: int, guard: int) -> bool:
    return (
        _guards_with_disarm(rules, blow, guard)
        and margin(rules, blow, guard) >= rules.rulings.disarm_margin
    )


@rule
def damage_rating(rules: Rules, blow: int, guard: int, stop_hit: bool) -> int:
    """The damage before follow-up and armour; 0 if the blow does not land."""
    if evades(rules, blow, guard, stop_hit) or has_effect(rules, blow, Effect.DISARM):
        return 0
    if _guards_with_disarm(rules, blow, guard) and not stop_hit:
        return 0
    if in_line(rules, blow, guard):
        return max(0, -margin(rules, blow, guard))
    return rules.cards[blow].value


@rule
def guard_wins_initiative(rules: Rules, blow: int, guard: int) -> bool:
    """The first that applies of Dodge, Riposte, Feint and the margin."""
    if has_effect(rules, guard, Effect.DODGE):
        return suits_match(rules, blow, guard)
    if not parries(rules, blow, guard):
        return False
    if has_effect(rules, guard, Effect.RIPOSTE):
        return True
    return not has_effect(rules, blow, Effect.FEINT) and margin(rules, blow, guard) > 0


@rule
def printed(rules: Rules, kind: int, effect: int) -> int:
    """The number after Draw or Rip-off, if the card has that effect."""
    return rules.cards[kind].amount if has_effect(rules, kind, effect) else 0
