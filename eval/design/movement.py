"""How far one figure has moved between two rule sets."""

import math

from typing_extensions import TypedDict

from salle.eval.intervals import Estimate


class Movement(TypedDict):
    """One figure under two rule sets. If either lacks it, the last four keys are None."""

    old: Estimate | None
    new: Estimate | None
    change: float | None  # new less old
    low: float | None  # the ends of the change's interval
    high: float | None
    moved: bool | None  # whether that interval leaves out 0


def movement(old: Estimate | None, new: Estimate | None) -> Movement:
    """The two are taken as independent. Shared seeds can only make that cautious."""
    if not (old and new):
        return {"old": old, "new": new, "change": None, "low": None, "high": None, "moved": None}
    change = new["score"] - old["score"]
    low = change - math.hypot(new["score"] - new["low"], old["high"] - old["score"])
    high = change + math.hypot(new["high"] - new["score"], old["score"] - old["low"])
    moved = low > 0 or high < 0
    return {"old": old, "new": new, "change": change, "low": low, "high": high, "moved": moved}
