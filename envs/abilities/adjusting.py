"""The smallest edit that makes an ability weaker or stronger."""

from salle.envs.abilities.phrases import MOST_AMOUNT
from salle.envs.abilities.schema import MAX_USES, AbilityKeys


def adjusted(ability: AbilityKeys, step: int) -> tuple[str, int] | None:
    """A key of the ability and its new value. `step` is 1 to strengthen it, and -1 to weaken it."""
    first = ability.effects[0]
    size = abs(first.amount) + step * max(1, abs(first.amount) // 3)
    if first.has_amount and first.form != "wound self N" and 1 <= size <= MOST_AMOUNT:
        return "amount", size if first.amount >= 0 else -size
    if ability.uses is None:
        return ("uses", 1) if step < 0 else None
    return ("uses", ability.uses + step) if 1 <= ability.uses + step <= MAX_USES else None
