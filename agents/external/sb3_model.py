"""A user's own MaskablePPO model as an agent."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from salle.agents.agent import MixedAgent
from salle.agents.external.sb3_inputs import form_of, require_statistics
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.records import Array, Floats, Mask


class Sb3Model(MixedAgent):
    """A model, or its `policy`. It is sampled with Salle's luck, and torch's is left alone."""

    def __init__(self, name: str, game: Game, model: Any, seed: int | None = None):
        super().__init__(name, game, seed)
        self._model = model
        self._policy = policy = getattr(model, "policy", model)
        if not isinstance(policy, MaskableActorCriticPolicy):
            raise InputError(
                f"{name} is a {type(model).__name__}, which knows no masks. Use MaskablePPO, or "
                "wrap it in an object with act(observation)."
            )
        self._form = form_of(name, policy.observation_space, policy.action_space, game)
        if model is not policy:
            require_statistics(name, model)

    def for_game(self, game: Game, seed: int | None = None) -> "Sb3Model":
        return Sb3Model(self.name, game, self._model, seed)

    def _weights(self, observations: Floats, masks: Mask) -> Array:
        policy, given = self._policy, self._form(observations, masks)
        if self._model is not policy and (normaliser := self._model.get_vec_normalize_env()):
            given = normaliser.normalize_obs(given)
        was_training = policy.training
        policy.set_training_mode(False)
        try:
            with torch.no_grad():
                choice: Any = policy.get_distribution(policy.obs_to_tensor(given)[0], masks != 0)
                return np.asarray(choice.distribution.probs.float().cpu().numpy() * masks)
        finally:
            policy.set_training_mode(was_training)
