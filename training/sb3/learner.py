"""Stock MaskablePPO, with Salle's network as its policy, against bots and its own snapshots."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from salle.agents.advisor import Advisor
from salle.agents.neural.features import Features, feature_extractor_for
from salle.agents.neural.network import Network
from salle.envs.game import Game
from salle.training.learner import Learner
from salle.training.sb3.vec_env import VersusVecEnv

_MOST_CELLS = 1 << 25  # of observations in a round, which cannot be cut short
_SNAPSHOTS_KEPT = 5
_SNAPSHOT_EVERY = 8  # rounds
_METRICS = {
    "policy_loss": "train/policy_gradient_loss",
    "value_loss": "train/value_loss",
    "approx_kl": "train/approx_kl",
    "clip_fraction": "train/clip_fraction",
    "explained_variance": "train/explained_variance",
}


class _Heads(nn.Module):
    """Stands where SB3 expects hidden layers, and gives the logits and the value at once."""

    def __init__(self, network: Network, game: Game):
        super().__init__()
        self.network = network
        self._extractor, self._advisor = feature_extractor_for(game), Advisor(game)
        self._actions = len(game.action_names)

    def forward(self, flattened: Tensor) -> tuple[Tensor, Tensor]:
        """SB3 has joined each mask to its observation."""
        masks, observations = np.hsplit(flattened.cpu().numpy(), [self._actions])
        masks, observations = masks.astype(np.int8), np.ascontiguousarray(observations)
        advice = torch.from_numpy(self._advisor(observations, masks))
        *parts, advice = (
            part.to(flattened.device) for part in (*self._extractor(observations).parts(), advice)
        )
        logits, values = self.network.unfold(self._extractor)(Features.from_parts(parts), advice)
        return logits, values[:, None]

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]


class NetworkPolicy(MaskableMultiInputActorCriticPolicy):
    def __init__(
        self,
        *spaces_and_schedule: Any,
        heads: _Heads,
        optimiser: torch.optim.Optimizer,
        **more: Any,
    ):
        super().__init__(*spaces_and_schedule, **more)
        self.mlp_extractor = heads  # type: ignore[assignment]
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        self.optimizer = optimiser

    def _build(self, lr_schedule: Schedule) -> None:
        """The layers and the optimiser come ready made."""


class StockMaskablePPO(Learner):
    """One model for each rule set, since their spaces differ; all share the network."""

    def prepare(self) -> None:
        settings = self.settings
        self._rounds = 0
        self._models: list[tuple[MaskablePPO, VersusVecEnv]] = []
        for index, game in enumerate(self.games):
            opponents = self.opponents_for(game)
            games, steps = self.share_of(game, len(self.games), _MOST_CELLS)
            env = VersusVecEnv(game, games, opponents)
            assert isinstance(self.network, Network)
            model = MaskablePPO(
                NetworkPolicy,
                env,
                learning_rate=lambda _: settings.learning_rate_at(self.run.progress),
                n_steps=steps,
                batch_size=self._even_minibatch(games * steps),
                n_epochs=1,
                gamma=1.0,
                gae_lambda=settings.gae_lambda,
                clip_range=settings.clip,
                vf_coef=settings.vf_coef,
                max_grad_norm=settings.max_grad_norm,
                policy_kwargs={
                    "heads": _Heads(self.network, game),
                    "optimiser": self.optimiser,
                },
                seed=self.seed_for("games", index),
                device=self.device,
            )
            model.set_logger(Logger(None, []))
            self._models.append((model, env))

    def improve(self, seconds_left: float) -> tuple[int, dict[str, float]]:
        sizes = [model.n_envs * model.n_steps for model, _ in self._models]
        for (model, _), steps in zip(self._models, sizes, strict=True):
            model.ent_coef = self.settings.ent_coef_at(self.run.progress)
            model.learn(steps, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        self._rounds += 1
        if self._rounds % _SNAPSHOT_EVERY == 1:
            self._take_snapshot()
        logged = self._models[0][0].logger.name_to_value
        metrics = {name: float(logged[key]) for name, key in _METRICS.items()}
        return sum(sizes), metrics | {
            "entropy": -logged["train/entropy_loss"],
            "batch_size": sum(sizes),
            "minibatch_size": self._even_minibatch(sizes[0]),
        }

    def _take_snapshot(self) -> None:
        snapshot = self.run.policy(f"snapshot at {self.run.steps} steps")
        self.run.snapshots = [*self.run.snapshots, snapshot][-_SNAPSHOTS_KEPT:]
        for _, env in self._models:
            env.opponent = self.opponents_for(env.game)

    def _even_minibatch(self, samples: int) -> int:
        """SB3 would train on a last minibatch however small, and one of a single sample is NaN."""
        sizes = range(min(samples, self.settings.minibatch), samples + 1)
        return next(size for size in sizes if samples % size == 0)
