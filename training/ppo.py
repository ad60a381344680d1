"""Masked PPO with one network for every seat: self-play, or against fixed opponents.

A run may begin by imitation, and may mix games against the bots into its self-play.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import torch
from torch import Tensor

from salle.agents.loading import YARDSTICK, bot_names, load
from salle.agents.network import Unfolded, masked_log_probabilities
from salle.agents.perception import perception_of
from salle.envs.batching import Batch
from salle.envs.versus import Versus
from salle.training.learner import Learner
from salle.training.rollout import Rollout, Samples
from salle.training.sparring import Sparring

_METRICS = ("policy_loss", "value_loss", "entropy", "approx_kl")


class PPO(Learner):
    """A second thread plays the next rollout while this one is learned from.

    Networks this small gain little from torch's own threads. The price is that samples come from
    weights one round old, which PPO's ratio corrects for; timing never changes the result.
    """

    def prepare(self) -> None:
        settings = self.settings
        self._low_precision = (
            has_bfloat16(self.device) if settings.low_precision is None else settings.low_precision
        )
        self._rollouts = []
        for index, game in enumerate(self.games):
            seed, opponents = self.seed_for("games", index), self.opponents_for(game)
            size = self.games_each
            games = Versus(game, size, opponents, seed) if opponents else Batch(game, size, seed)
            perception, luck = perception_of(game, self.device), self.seed_for("actions", index)
            rollout = Rollout(games, perception, settings.horizon, luck, self._low_precision)
            if settings.sparring and isinstance(games, Batch):
                bots = [load(name, game) for name in bot_names(game)]
                rollout.sparring = Sparring(
                    games, bots, settings.sparring, self.seed_for("bots", index)
                )
            self._rollouts.append(rollout)
        self._steps = len(self.games) * self.games_each * settings.horizon

    @contextmanager
    def running(self) -> Iterator[None]:
        threads = torch.get_num_threads()
        try:
            with ThreadPoolExecutor(1) as self._player:
                self._player.submit(_use_threads, 1).result()
                _use_threads(max(1, threads - 1))
                self._playing = self._play(self.run.progress)
                yield
        finally:
            _use_threads(threads)

    def improve(self, progress: float) -> tuple[int, dict[str, float]]:
        played, is_taught = self._playing.result(), self._is_taught
        steps = sum(rollout.decisions for rollout in self._rollouts)
        self._playing = self._play(progress)
        for group in self.optimiser.param_groups:
            group["lr"] = self.settings.learning_rate_at(progress)

        # One pass over the samples. Every minibatch has a share from each rule set.
        measured = []
        for shares in zip(*played, strict=True):
            self.optimiser.zero_grad()
            for rollout, samples in zip(self._rollouts, shares, strict=True):
                if len(samples.actions) > 1:
                    loss, metrics = self._loss(self._unfold(rollout), samples, progress, is_taught)
                    (loss / len(shares)).backward()  # type: ignore[no-untyped-call]
                    measured.append(metrics)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.max_gradient)
            self.optimiser.step()
        means = torch.stack(measured).mean(0).tolist() if measured else []
        return steps, dict(zip(_METRICS, means, strict=False))

    def _play(self, progress: float) -> Future[list[list[Samples]]]:
        self._is_taught = progress < self.settings.imitation
        for rollout in self._rollouts:
            rollout.teacher = load(YARDSTICK, rollout.games.game) if self._is_taught else None
        players = [(rollout, self._unfold(rollout).frozen()) for rollout in self._rollouts]
        minibatches = max(1, self._steps // self.settings.minibatch)

        @torch.no_grad()
        def play() -> list[list[Samples]]:
            decay = self.settings.trace_decay
            return [rollout.collect(network, decay, minibatches) for rollout, network in players]

        return self._player.submit(play)

    def _unfold(self, rollout: Rollout) -> Unfolded:
        return self.network.unfold(rollout.perception, self._low_precision)

    def _loss(
        self, network: Unfolded, samples: Samples, progress: float, is_taught: bool
    ) -> tuple[Tensor, Tensor]:
        logits, values = network(samples.percept)
        log_probabilities = masked_log_probabilities(logits, samples.masks)
        chosen = log_probabilities.gather(1, samples.actions[:, None]).squeeze(1)
        log_ratio = chosen - samples.log_probabilities
        ratio = log_ratio.exp()

        advantages = samples.advantages
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        clipped = ratio.clamp(1 - self.settings.clip, 1 + self.settings.clip)
        policy_loss = -torch.min(ratio * advantages, clipped * advantages).mean()
        if is_taught:
            policy_loss = -chosen.mean()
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


def _use_threads(count: int) -> None:
    """Set the calling thread's share. Reading it first stops torch from setting it again later."""
    torch.get_num_threads()
    torch.set_num_threads(count)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulated, it is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.get_device_capability(device)[0] >= 8)
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return device.type == "cpu" and bool(native and native())
