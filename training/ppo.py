"""Masked PPO with one network for every seat: self-play, or against fixed opponents."""

import torch
from torch import Tensor

from salle.agents.network import Unfolded, masked_log_probabilities
from salle.envs.batching import Batch
from salle.envs.versus import Versus
from salle.training.learner import Learner
from salle.training.rollout import Rollout, Samples

_METRICS = ("policy_loss", "value_loss", "entropy", "approx_kl")


class PPO(Learner):
    def prepare(self) -> None:
        settings = self.settings
        self._low_precision = (
            has_bfloat16(self.device) if settings.low_precision is None else settings.low_precision
        )
        self._shuffler = torch.Generator().manual_seed(self.seed_for("minibatches"))
        self._rollouts = []
        for index, game in enumerate(self.games):
            seed, opponents = self.seed_for("games", index), self.opponents_for(game)
            size = self.games_each
            games = Versus(game, size, opponents, seed) if opponents else Batch(game, size, seed)
            inputs = len(self.network.unfold(game.layout).first)
            luck = self.seed_for("actions", index)
            self._rollouts.append(Rollout(games, settings.horizon, inputs, luck))

    def improve(self, progress: float) -> tuple[int, dict[str, float]]:
        for group in self.optimiser.param_groups:
            group["lr"] = self.settings.learning_rate_at(progress)
        with torch.no_grad():
            collected = [
                rollout.collect(self._unfold(index), self.settings.trace_decay)
                for index, rollout in enumerate(self._rollouts)
            ]
        steps = sum(len(rollout.games) * rollout.horizon for rollout in self._rollouts)

        # One pass over the samples. Every minibatch draws on every rule set.
        minibatches = max(1, steps // self.settings.minibatch)
        shares = [
            rows[torch.randperm(len(rows), generator=self._shuffler)].tensor_split(minibatches)
            for _, rows in collected
        ]
        measured = []
        for minibatch in zip(*shares, strict=True):
            self.optimiser.zero_grad()
            for index, rows in enumerate(minibatch):
                if len(rows) > 1:
                    samples = collected[index][0].select(rows.to(self.device))
                    loss, metrics = self._loss(self._unfold(index), samples, progress)
                    (loss / len(minibatch)).backward()  # type: ignore[no-untyped-call]
                    measured.append(metrics)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.max_gradient)
            self.optimiser.step()
        means = torch.stack(measured).mean(0).tolist() if measured else []
        return steps, dict(zip(_METRICS, means, strict=False))

    def _unfold(self, index: int) -> Unfolded:
        return self.network.unfold(self.games[index].layout, self._low_precision)

    def _loss(self, network: Unfolded, samples: Samples, progress: float) -> tuple[Tensor, Tensor]:
        logits, values = network(samples.observations)
        log_probabilities = masked_log_probabilities(logits, samples.masks)
        chosen = log_probabilities.gather(1, samples.actions[:, None]).squeeze(1)
        log_ratio = chosen - samples.log_probabilities
        ratio = log_ratio.exp()

        advantages = samples.advantages
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        clipped = ratio.clamp(1 - self.settings.clip, 1 + self.settings.clip)
        policy_loss = -torch.min(ratio * advantages, clipped * advantages).mean()
        value_loss = (values - samples.returns).square().mean()
        entropy = -(log_probabilities.softmax(1) * log_probabilities).sum(1).mean()

        loss = (
            policy_loss
            + self.settings.value_weight * value_loss
            - self.settings.entropy_at(progress) * entropy
        )
        with torch.no_grad():
            approx_kl = (ratio - 1 - log_ratio).mean()
            return loss, torch.stack([policy_loss, value_loss, entropy, approx_kl])


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulated, it is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.get_device_capability(device)[0] >= 8)
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return device.type == "cpu" and bool(native and native())
