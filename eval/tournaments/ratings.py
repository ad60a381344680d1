"""Bradley-Terry ratings on the Elo scale, with intervals."""

from collections.abc import Mapping

import numpy as np

from salle.envs.records import Doubles
from salle.eval.intervals import CONFIDENCE
from salle.eval.tournaments.results import Elo

Samples = Mapping[tuple[int, int], Doubles]  # by pairing, the first agent's score on each seed

ELO = 400 / np.log(10)  # points to a unit of log odds
_PRIOR_WINS = 0.5  # wins, and as many losses, for each agent; shared among its pairings
_MOST_STEPS, _LONGEST_STEP, _SETTLED = 200, 1.0, 1e-10


def ratings(samples: Samples) -> list[Elo]:
    """`elo`, `low` and `high` for each agent, about an average of 0. Pairings must link them all.

    All pairings are played on the same seeds, so a seed with all its games is one sample. The
    interval is the sandwich estimate over seeds, which holds even where the model does not fit.
    """
    from scipy.special import stdtrit  # slow to import

    scores = np.column_stack(list(samples.values()))
    seeds, agents = len(scores), max(map(max, samples)) + 1
    signs = np.zeros((len(samples), agents))  # turns ratings into each pairing's difference
    for row, pairing in enumerate(samples):
        signs[row, list(pairing)] = 1, -1
    prior = _PRIOR_WINS / (agents - 1)
    won, played = scores.sum(axis=0) + prior, seeds + 2 * prior

    strengths = np.zeros(agents)
    for _ in range(_MOST_STEPS):
        expected = 1 / (1 + np.exp(-signs @ strengths))
        curvature = signs.T * (played * expected * (1 - expected)) @ signs
        # The constant pins down the average, which the games leave free.
        inverse = np.linalg.inv(curvature + 1 / agents) - 1 / agents
        step = inverse @ signs.T @ (won - played * expected)
        strengths += step / max(1, np.abs(step).max() / _LONGEST_STEP)
        if np.abs(step).max() < _SETTLED:
            break

    surprises = (scores - scores.mean(axis=0)) @ signs
    spread = surprises.T @ surprises * seeds / max(1, seeds - 1)
    spread += signs.T * (prior * (expected**2 + (1 - expected) ** 2)) @ signs
    reaches = stdtrit(max(1, seeds - 1), (1 + CONFIDENCE) / 2) * np.sqrt(
        np.diag(inverse @ spread @ inverse)
    )
    return [
        {"elo": float(elo), "low": float(elo - reach), "high": float(elo + reach)}
        for elo, reach in zip(ELO * strengths, ELO * reaches, strict=True)
    ]
