"""From paired games and repeated adaptations to an effect with an interval."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from typing_extensions import TypedDict

from salle.envs.records import Doubles
from salle.eval.intervals import CONFIDENCE, normal_reach

_PRIOR_DIFFERENCE = 0.5  # an imagined difference, so that identical games do not claim certainty


class Interval(TypedDict):
    """A difference of scores, with the ends of its 95% interval."""

    effect: float
    low: float
    high: float


class Moments(NamedTuple):
    """Of independent samples."""

    count: int = 0  # type: ignore[assignment]
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, samples: Doubles) -> "Moments":
        return cls(len(samples), float(samples.sum()), float(np.square(samples).sum()))

    def joined(self, other: "Moments") -> "Moments":
        return Moments._make(mine + theirs for mine, theirs in zip(self, other, strict=True))

    @property
    def mean(self) -> float:
        return self.total / max(1, self.count)

    @property
    def variance(self) -> float:
        """Of the mean."""
        scatter = max(0.0, self.squares - self.total * self.mean) + _PRIOR_DIFFERENCE**2
        return scatter / max(1, self.count) ** 2


Tallies = dict[str, Moments]  # by the key of a candidate, or the name of a measure


def screened(tally: Moments, candidates: int) -> Interval:
    """Such that the intervals of all the candidates hold together (Bonferroni)."""
    reach = normal_reach(1 - (1 - CONFIDENCE) / candidates) * tally.variance**0.5
    return _around(tally.mean, reach)


def across(runs: Sequence[Moments]) -> Interval:
    """The mean over independent runs, with Student's t interval on their own spread.

    That spread is never taken for less than the luck of the games alone, as in the modified
    Hartung-Knapp method. A single run must be of players who learn nothing, and so have only that.
    """
    from scipy.special import stdtrit  # slow to import

    means = [each.mean for each in runs]
    variance, freedom = float(np.mean([each.variance for each in runs])), runs[0].count - 1
    if len(runs) > 1:
        variance, freedom = max(variance, float(np.var(means, ddof=1))), len(runs) - 1
    quantile = stdtrit(max(1, freedom), (1 + CONFIDENCE) / 2)
    return _around(float(np.mean(means)), float(quantile * (variance / len(runs)) ** 0.5))


def widened(interval: Interval, by: float) -> Interval:
    return _around(interval["effect"], interval["high"] - interval["effect"] + by)


def _around(effect: float, reach: float) -> Interval:
    return {"effect": effect, "low": effect - reach, "high": effect + reach}
