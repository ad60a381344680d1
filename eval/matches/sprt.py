"""A test that may stop after any pair, and an interval that stays honest when it does.

Both are bets. Someone who bets against a claim about the mean score, at fair odds, has at most a
1 in k chance of ever multiplying their stake by k if the claim is true (Ville's inequality). That
needs no model of how scores are spread, so draws, flights and lopsided sides do no harm. For plain
wins and losses, the best such bet is Wald's likelihood ratio.
"""

from dataclasses import asdict, dataclass
from numbers import Real

import numpy as np

from salle.envs.errors import InputError
from salle.envs.records import Doubles
from salle.eval.intervals import Estimate
from salle.eval.matches.results import SprtReport

BETTER, NOT_BETTER, UNDECIDED = "better", "not better", "undecided"

_MOST_STAKED = 0.9  # of the wealth, on one pair
_PRIOR_PAIRS, _PRIOR_SPREAD = 4, 1 / 8  # until scores show their spread, it is two coins'
_CAUTION = 30  # pairs of imagined even play, which keep a lucky start from raising the stakes
_STAKES = _MOST_STAKED * 0.5 ** np.arange(10)
_TAIL = 0.025
_HALVINGS = 40


@dataclass(frozen=True)
class Sprt:
    """A test that lets `match` stop early: is the score at most `h0`, or at least `h1`?

    If the true score is between the two, either verdict may come.

    Attributes:
        h0: The score that counts as "not better".
        h1: The score that counts as "better".
        alpha: The greatest chance of "better" when the score is at most `h0`.
        beta: The greatest chance of "not better" when the score is at least `h1`.

    Raises:
        InputError: The scores are not 0 < h0 < h1 < 1, or a chance is not between 0 and 0.5.
    """

    h0: float = 0.5
    h1: float = 0.55
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not isinstance(value, Real):
                raise InputError(f"--{name} must be a number, not {value!r}.")
        if not 0 < self.h0 < self.h1 < 1:
            raise InputError(f"Scores must be 0 < --h0 < --h1 < 1, not {self.h0} and {self.h1}.")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise InputError(
                f"--alpha and --beta must be between 0 and 0.5, not {self.alpha} and {self.beta}."
            )

    def decide(self, samples: Doubles) -> tuple[str, int]:
        """The verdict on these scores of pairs, and how many of them it took."""
        gap = self.h1 - self.h0
        up = _log_wealth(samples, self.h0, gap) >= -np.log(self.alpha)
        down = _log_wealth(1 - samples, 1 - self.h1, gap) >= -np.log(self.beta)
        if not (up | down).any():
            return UNDECIDED, len(samples)
        first = int(np.argmax(up | down))
        return BETTER if up[first] else NOT_BETTER, first + 1

    def report(self, verdict: str, games_played: int) -> SprtReport:
        return {
            "verdict": verdict,
            "h0": float(self.h0),
            "h1": float(self.h1),
            "alpha": float(self.alpha),
            "beta": float(self.beta),
            "games_played": games_played,
        }


def estimate_at_any_time(samples: Doubles) -> Estimate:
    """The mean, with a 95% interval that holds whatever rule chose the number of samples."""
    return {
        "score": float(samples.mean()),
        "low": _lower_bound(samples),
        "high": 1 - _lower_bound(1 - samples),
    }


def _log_wealth(samples: Doubles, claim: float, gap: float) -> Doubles:
    """After each sample, for bets that the mean is above `claim`, each sized on earlier ones."""
    gains, earlier = samples - claim, np.arange(len(samples))
    edge = np.maximum(gap, (np.cumsum(gains) - gains) / (earlier + _CAUTION))
    squares = np.cumsum(gains**2) - gains**2
    spread = (squares + _PRIOR_PAIRS * _PRIOR_SPREAD) / (earlier + _PRIOR_PAIRS)
    bets = np.minimum(edge / spread, _MOST_STAKED / claim)  # Kelly's, to second order
    return np.cumsum(np.log1p(bets * gains))


def _lower_bound(samples: Doubles) -> float:
    """The highest mean that is refuted by a purse split among fixed stakes, large and small."""
    values, counts = np.unique(samples, return_counts=True)
    low, high = 0.0, float(samples.mean())
    for _ in range(_HALVINGS if high > 0 else 0):
        claim = (low + high) / 2
        wealths = np.log1p(np.outer(_STAKES, values / claim - 1)) @ counts
        refuted = np.logaddexp.reduce(wealths) >= np.log(len(_STAKES) / _TAIL)
        low, high = (claim, high) if refuted else (low, claim)
    return low
