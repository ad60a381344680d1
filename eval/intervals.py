"""Confidence intervals for scores."""

from statistics import NormalDist
from typing import TypedDict

import numpy as np

from salle.envs.records import Doubles

_Z = NormalDist().inv_cdf(0.975)


class Estimate(TypedDict):
    score: float
    low: float
    high: float


def estimate(samples: Doubles) -> Estimate:
    """The mean of independent scores in [0, 1], with a 95% interval.

    This is Agresti and Coull's interval carried over to scores between 0 and 1: the normal one,
    after adding about two imaginary losses and two wins. So a clean sweep does not claim certainty.
    """
    imagined = _Z**2 / 2
    count = len(samples) + 2 * imagined
    centre = (samples.sum() + imagined) / count
    variance = (np.square(samples).sum() + imagined) / count - centre**2
    reach = _Z * np.sqrt(variance / count)
    return {
        "score": float(samples.mean()),
        "low": float(max(0.0, centre - reach)),
        "high": float(min(1.0, centre + reach)),
    }
