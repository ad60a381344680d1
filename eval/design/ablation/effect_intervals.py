"""From paired games and repeated adaptations to an effect with an interval."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from typing_extensions import TypedDict

from salle.envs.records import Doubles
from salle.eval.intervals import CONFIDENCE, normal_reach

_BORROWED_FREEDOM = 6  # the most that the other tactics' spreads count for, beside a tactic's own 2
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


def across(
    adaptations: Sequence[Moments], others: Sequence[Sequence[Moments]] = (), tests: int = 1
) -> Interval:
    """The mean over independent adaptations, with a t interval that holds for all the `tests`.

    Three adaptations say little about their own spread. So it is pooled with that of the other
    measurements from the same runs, and is never taken for less than the luck of the games alone.
    """
    from scipy.stats import t  # slow to import

    means, own = [each.mean for each in adaptations], len(adaptations) - 1
    sampling_variance = float(np.mean([each.variance for each in adaptations]))
    # Each other measurement tells by what factor training widens the luck of its games.
    factors = [_scatter(each) / np.mean([one.variance for one in each]) for each in others]
    borrowed = min(_BORROWED_FREEDOM, own * len(factors))
    usual = sampling_variance * float(np.mean(factors)) if factors else 0.0
    variance = max(
        sampling_variance, (own * _scatter(adaptations) + borrowed * usual) / (own + borrowed)
    )
    quantile = t.ppf(1 - (1 - CONFIDENCE) / tests / 2, own + borrowed)
    return _around(float(np.mean(means)), float(quantile * (variance / len(means)) ** 0.5))


def widened(interval: Interval, by: float) -> Interval:
    return _around(interval["effect"], interval["high"] - interval["effect"] + by)


def _scatter(adaptations: Sequence[Moments]) -> float:
    return float(np.var([each.mean for each in adaptations], ddof=1))


def _around(effect: float, reach: float) -> Interval:
    return {"effect": effect, "low": effect - reach, "high": effect + reach}
