"""A player whose strength lies between those of two levels."""

import numpy as np

from salle.agents.agent import MixedAgent
from salle.envs.game import Game
from salle.envs.records import Array, Floats, Mask


class Blend(MixedAgent):
    """It makes each choice as the stronger would with probability `strength`."""

    thread_safe = True

    def __init__(
        self, name: str, weak: MixedAgent, strong: MixedAgent, strength: float, seed: int | None
    ):
        super().__init__(name, strong.game, seed)
        self._weak, self._strong, self._strength = weak, strong, strength

    def for_game(self, game: Game, seed: int | None = None) -> "Blend":
        weak, strong = self._weak.for_game(game), self._strong.for_game(game)
        assert isinstance(weak, MixedAgent)
        assert isinstance(strong, MixedAgent)
        return Blend(self.name, weak, strong, self._strength, seed)

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        weak = self._weak.probabilities_batch(observations, masks)
        strong = self._strong.probabilities_batch(observations, masks)
        return np.asarray((1 - self._strength) * weak + self._strength * strong)
