"""A policy's estimate of the score, for many observations at once."""

from typing import TYPE_CHECKING

import numpy as np

from salle.envs.records import Doubles, Floats

if TYPE_CHECKING:
    from salle.agents.policy import Policy

DEFAULT_JUDGE = "master"


class Judge:
    def __init__(self, policy: "Policy"):
        from salle.agents.perception import perception_of  # torch takes seconds to import

        self.policy = policy
        self._perceive = perception_of(policy.game)
        self._network = policy.network.unfold(self._perceive)

    def scores(self, observations: Floats) -> Doubles:
        """From 0 to 1, for the side of each row's seat. It knows best when that seat is to act."""
        import torch

        _, values = self._network(self._perceive(torch.from_numpy(observations)))
        return np.asarray((values.clamp(-1, 1).double().numpy().ravel() + 1) / 2)
