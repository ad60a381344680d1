"""A bot that scores every legal action, and plays one of the best."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from salle.agents.agent import MixedAgent
from salle.envs.errors import InputError
from salle.envs.jit.decorators import kernel, rule
from salle.envs.records import Array, Floats, Mask

TIED = 1e-4  # scores this close differ only by rounding


class ScriptedBot(MixedAgent):
    worthless: ClassVar[float]  # the score of an action that it sees no point in
    # Whether a score says how much an action achieves, and not just which of two is better.
    has_absolute_scores: ClassVar[bool]

    def scores(self, observations: Floats, masks: Mask) -> Floats:
        """By row and action, for rows that have been checked. An illegal action has 0."""
        scores = np.zeros(masks.shape, np.float32)
        if not self._score(observations, masks, scores):
            raise InputError(
                f"{self.name} was given an observation that no {self.game.name} makes."
            )
        return scores

    @abstractmethod
    def _score(self, observations: Floats, masks: Mask, scores: Floats) -> bool:
        """False if an observation cannot be read."""

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        scores = self.scores(observations, masks)
        _keep_each_best(masks, scores)
        return scores


@kernel
def _keep_each_best(masks: Mask, scores: Floats) -> None:
    for row in range(len(masks)):
        keep_the_best(masks[row], scores[row])


@rule
def keep_the_best(mask: Mask, scores: Floats) -> None:
    """Turn scores into weights: 1 for the best legal actions, and 0 for the rest."""
    best = best_of(mask, scores)
    for action in range(len(mask)):
        scores[action] = mask[action] != 0 and scores[action] >= best - TIED


@rule
def best_of(mask: Mask, scores: Floats) -> float:
    best = -np.inf
    for action in range(len(mask)):
        best = max(best, scores[action] if mask[action] else -np.inf)
    return best
