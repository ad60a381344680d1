"""Stock MaskablePPO, with Salle's network as its policy, against bots and its own snapshots."""

from typing import Any

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from salle.agents.neural.features import FeatureExtractor, feature_extractor_for
from salle.agents.neural.network import Network
from salle.training.learner import Learner
from salle.training.sb3.vec_env import VersusVecEnv

_SNAPSHOTS_KEPT = 5
_SNAPSHOT_EVERY = 8  # rounds
_METRICS = {
    "policy_loss": "train/policy_gradient_loss",
    "value_loss": "train/value_loss",
    "approx_kl": "train/approx_kl",
}


class _Heads(nn.Module):
    """Stands where SB3 expects hidden layers, and gives the logits and the value at once."""

    def __init__(self, network: Network, extractor: FeatureExtractor):
        super().__init__()
        self.network = network
        self.extractor = extractor

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        logits, values = self.network.unfold(self.extractor)(self.extractor(observations))
        return logits, values[:, None]

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]


class NetworkPolicy(MaskableActorCriticPolicy):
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
        self._progress = 0.0
        self._rounds = 0
        self._models: list[tuple[MaskablePPO, VersusVecEnv]] = []
        for index, game in enumerate(self.games):
            opponents = self.opponents_for(game)
            env = VersusVecEnv(game, self.games_each, opponents, flat=True)
            model = MaskablePPO(
                NetworkPolicy,
                env,
                learning_rate=lambda _: settings.learning_rate_at(self._progress),
                n_steps=settings.num_steps,
                batch_size=self._even_minibatch(),
                n_epochs=1,
                gamma=1.0,
                gae_lambda=settings.gae_lambda,
                clip_range=settings.clip,
                vf_coef=settings.vf_coef,
                max_grad_norm=settings.max_grad_norm,
                policy_kwargs={
                    "heads": _Heads(self.network, feature_extractor_for(game, self.device)),
                    "optimiser": self.optimiser,
                },
                seed=self.seed_for("games", index),
                device=self.device,
            )
            model.set_logger(Logger(None, []))
            self._models.append((model, env))

    def improve(self, progress: float) -> tuple[int, dict[str, float]]:
        self._progress = progress
        steps = self.games_each * self.settings.num_steps
        for model, _ in self._models:
            model.ent_coef = self.settings.ent_coef_at(progress)
            model.learn(steps, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        self._rounds += 1
        if self._rounds % _SNAPSHOT_EVERY == 1:
            self._take_snapshot()
        logged = self._models[0][0].logger.name_to_value
        metrics = {name: float(logged[key]) for name, key in _METRICS.items()}
        return steps * len(self._models), metrics | {"entropy": -logged["train/entropy_loss"]}

    def _take_snapshot(self) -> None:
        snapshot = self.run.policy(f"snapshot at {self.run.steps} steps")
        self.run.snapshots = [*self.run.snapshots, snapshot][-_SNAPSHOTS_KEPT:]
        for _, env in self._models:
            env.opponent = self.opponents_for(env.game)

    def _even_minibatch(self) -> int:
        """SB3 would train on a last minibatch however small, and one of a single sample is NaN."""
        samples = self.games_each * self.settings.num_steps
        sizes = range(min(samples, self.settings.minibatch), samples + 1)
        return next(size for size in sizes if samples % size == 0)
