"""Confidence intervals for scores."""

import math
from statistics import NormalDist
from typing import TypedDict

import numpy as np

from salle.envs.records import Doubles

CONFIDENCE = 0.95
_PSEUDO_COUNT = 1.1  # a clean sweep of n then leaves room for about 3 lapses in n


class Estimate(TypedDict):
    score: float
    low: float
    high: float


def estimate(samples: Doubles, confidence: float = CONFIDENCE) -> Estimate:
    """The mean of independent scores in [0, 1], with an interval."""
    return estimate_from_sums(len(samples), samples.sum(), np.square(samples).sum(), confidence)


def estimate_from_sums(
    samples: int, total: float, squares: float, confidence: float = CONFIDENCE
) -> Estimate:
    """The same, from the sums of so many scores and of their squares.

    The low end is the normal one after adding about one imaginary loss, and the high end after
    adding a win. So a clean sweep does not claim certainty. Adding both at once, as Agresti and
    Coull do, drags the high end below the truth when the only lapses are small, such as draws.
    """
    count = samples + _PSEUDO_COUNT

    def end(added: float, sign: int) -> float:
        centre = (total + added) / count
        variance = max(0.0, (squares + added) / count - centre**2)
        reach = normal_reach(confidence) * np.sqrt(variance / count)
        return float(min(1.0, max(0.0, centre + sign * reach)))

    return {"score": float(total / samples), "low": end(0, -1), "high": end(_PSEUDO_COUNT, 1)}


def normal_reach(confidence: float = CONFIDENCE) -> float:
    """In standard errors, either way."""
    return NormalDist().inv_cdf((1 + confidence) / 2)


def games_to_tell(score: float) -> int | None:
    """About how many games it takes for a player with this score to be ahead 19 times in 20."""
    if score <= 0.5:
        return None
    spread = score * (1 - score)
    return max(1, math.ceil(NormalDist().inv_cdf(CONFIDENCE) ** 2 * spread / (score - 0.5) ** 2))
