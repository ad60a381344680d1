"""Confidence intervals for scores."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from typing_extensions import TypedDict

from salle.envs.records import Doubles

CONFIDENCE = 0.95
_PSEUDO_COUNT = 1.1  # a clean sweep of n then leaves room for about 3 lapses in n


class Estimate(TypedDict):
    """A mean, called `score`, with the `low` and `high` ends of its interval."""

    score: float
    low: float
    high: float


def estimate(samples: Doubles, confidence: float = CONFIDENCE) -> Estimate:
    """Give the mean of some scores, with a confidence interval.

    Args:
        samples: A NumPy array of one or more independent scores, each from 0 to 1. The two games of
            a pair share a deal, so give their mean as one sample.
        confidence: How often the interval should hold the true mean.

    Returns:
        The mean and its interval, which stays within 0 and 1 and never has zero width.
    """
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


def mean_of_strata(strata: Sequence[Doubles]) -> Estimate:
    """The mean of the means of independent sets of scores, all of one size of at least 2.

    The sets are fixed, so how far they differ from one another adds nothing to the doubt.
    """
    scores = np.array(strata)
    mean, count = float(scores.mean()), scores.size + _PSEUDO_COUNT
    within = scores.var(axis=1, ddof=1).mean()

    def end(added: float, sign: int) -> float:
        centre = (scores.sum() + _PSEUDO_COUNT * added) / count
        variance = (scores.size * within + _PSEUDO_COUNT * (added - centre) ** 2) / count
        return float(np.clip(centre + sign * normal_reach() * np.sqrt(variance / count), 0, 1))

    return {"score": mean, "low": end(0, -1), "high": end(1, 1)}


def side_of_even(samples: Doubles, false_alarm: float) -> int:
    """1 if the mean of some scores is surely above 0.5, -1 if it is surely below, and else 0.

    It is a score test, which takes the spread about 0.5 and not about the mean. So it holds for a
    few samples and a tiny `false_alarm`, where an interval's far ends cannot be trusted. An
    imaginary lapse or two is added, for those that are rare and costly.
    """
    edges, reach = samples - 0.5, normal_reach(1 - false_alarm)
    total, lapses = float(edges.sum()), reach**2 / 6
    spread = math.sqrt(np.square(edges).sum() + lapses * 0.5**2)
    return int(np.sign(total)) * (abs(total) - lapses * 0.5 > reach * spread)


def normal_reach(confidence: float = CONFIDENCE) -> float:
    """In standard errors, either way."""
    return NormalDist().inv_cdf((1 + confidence) / 2)


def games_to_tell(score: float) -> int | None:
    """About how many games it takes for a player with this score to be ahead 19 times in 20."""
    if score <= 0.5:
        return None
    spread = score * (1 - score)
    return max(1, math.ceil(NormalDist().inv_cdf(CONFIDENCE) ** 2 * spread / (score - 0.5) ** 2))
