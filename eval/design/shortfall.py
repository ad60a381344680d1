"""The budget that would give the evidence that is missing, from the pace that was measured."""

import math
from collections.abc import Iterable

from typing_extensions import TypedDict

from salle.eval.design.budget import WorkBudget

ROUGH_GAMES = 100  # of each kind in an adaptation, for intervals that are worth showing
_MARGIN = 1.25  # for the setting up, and for a pace that was measured on few games
_LEAST_GROWTH = 2


class NeededBudget(TypedDict, total=False):
    """An estimate, in the unit that was given. It has one key, which is the option to pass."""

    minutes: float
    steps: int


def needed(amount: float, whole: WorkBudget) -> NeededBudget:
    """As an option, from the seconds or steps that a whole command should take.

    On a small budget the least training and the least survey eat up the later stages' shares, so
    it is also well above what this attempt has spent.
    """
    amount = max(_MARGIN * amount, _LEAST_GROWTH * max(whole.amount, whole.spent))
    if whole.timed:
        return {"minutes": _rounded_up(max(0.1, amount / 60))}
    return {"steps": int(_rounded_up(amount))}


def largest(budgets: Iterable[NeededBudget | None]) -> NeededBudget | None:
    known = filter(None, budgets)
    return max(known, key=lambda each: each.get("steps") or each["minutes"], default=None)


def as_option(budget: NeededBudget) -> str:
    return f"--steps {budget['steps']}" if "steps" in budget else f"--minutes {budget['minutes']:g}"


def _rounded_up(amount: float) -> float:
    """To two figures."""
    digits = 1 - math.floor(math.log10(amount))
    return round(math.ceil(amount * 10.0**digits) / 10.0**digits, digits)
