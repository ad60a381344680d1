"""Masked PPO with one network for every seat: self-play, or against fixed opponents.

A run may begin by imitation, and may mix games against the bots into its self-play.
"""

import copy
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from salle.agents.loading import BASELINE_BOT, bot_names, load
from salle.agents.neural.features import FeatureExtractor, feature_extractor_for
from salle.agents.neural.network import Unfolded, masked_log_probabilities
from salle.agents.threads import torch_threads, use_torch_threads
from salle.envs.batching import Batch
from salle.envs.game import Game
from salle.envs.records import Doubles
from salle.training.devices import allows_threads, working_on
from salle.training.learner import Learner
from salle.training.ppo.opponent_pool import OpponentPool
from salle.training.ppo.rollout import Rollout, Samples

_METRICS = ("policy_loss", "value_loss", "entropy", "approx_kl")


class PPO(Learner):
    """A second thread plays the next rollout while this one is learned from, if the device allows.

    Networks this small gain little from torch's own threads. The price is that samples come from
    weights one round old, which PPO's ratio corrects for; timing never changes the result.
    """

    def prepare(self) -> None:
        settings = self.settings
        self._low_precision = (
            has_bfloat16(self.device) if settings.low_precision is None else settings.low_precision
        )
        self._at_once = min(len(self.games), max(1, settings.rule_sets))
        self._bots_scores: dict[Game, Doubles] = {}  # shared by the copies of a rule set
        self._rollouts = [self._rollout(index, game) for index, game in enumerate(self.games)]
        self._waiting: list[int] = []  # the rule sets that have yet to take their turn
        self._rng = np.random.default_rng(self.seed_for("turns", shared=True))
        self._trailing = copy.deepcopy(self.network).requires_grad_(False)
        self._teachers = {
            game: load(BASELINE_BOT, game) for game in {*self.games} if settings.imitation
        }

    def _rollout(self, index: int, game: Game) -> Rollout:
        settings, size = self.settings, self.share_of(game, self._at_once)
        opponents, share = self.opponents_for(game), 1.0
        if opponents:
            size *= 2  # they make half of the decisions
        elif settings.sparring:
            opponents, share = [load(name, game) for name in bot_names(game)], settings.sparring
        games, extractor = self._stage(index, size, self.seed_for("games", index))
        seed = self.seed_for("actions", index)
        rollout = Rollout(games, extractor, settings.num_steps, seed, self._low_precision)
        if opponents:
            rollout.opponent_pool = OpponentPool(
                games, opponents, share, self.seed_for("bots", index)
            )
            rollout.opponent_pool.scores = self._bots_scores.setdefault(
                game, rollout.opponent_pool.scores
            )
        return rollout

    def _stage(self, index: int, size: int, seed: int) -> tuple[Batch, FeatureExtractor]:
        """The games of one rule set, and what the network is shown of them."""
        game = self.games[index]
        return Batch(game, size, seed), feature_extractor_for(game, self.device)

    @contextmanager
    def running(self) -> Iterator[None]:
        with super().running(), ThreadPoolExecutor(1) as self._player:
            learning = torch.get_num_threads() - 1
            self._player.submit(use_torch_threads, 1).result()
            with torch_threads(learning):
                self._playing = self._play(self.run.progress)
                yield

    def improve(self, progress: float) -> tuple[int, dict[str, float]]:
        played, rollouts, is_taught = self._playing.result(), self._in_play, self._is_taught
        processes = self.run.processes
        steps = processes.total(sum(rollout.decisions for rollout in rollouts))
        self.run.episodes += processes.total(sum(rollout.episodes for rollout in rollouts))
        self._playing = self._play(progress)
        for group in self.optimiser.param_groups:
            group["lr"] = self.settings.learning_rate_at(progress)

        anchors = self._anchors(rollouts, is_taught)

        # One pass over the samples. Every minibatch has a share from each rule set.
        measured = []
        for shares in zip(*played, strict=True):
            self.optimiser.zero_grad()
            for rollout, samples, anchor in zip(rollouts, shares, anchors, strict=True):
                if len(samples.actions) > 1:
                    network = self._unfold(rollout)
                    loss, metrics = self._loss(network, anchor, samples, progress, is_taught)
                    (loss / len(shares)).backward()  # type: ignore[no-untyped-call]
                    measured.append(metrics)
            processes.average_gradients(self.network)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.max_grad_norm)
            self.optimiser.step()
        means = torch.stack(measured).mean(0).tolist() if measured else []
        return steps, dict(zip(_METRICS, means, strict=False))

    def _play(self, progress: float) -> Future[list[list[Samples]]]:
        self._is_taught = progress < self.settings.imitation
        chosen = self._next_rule_sets()
        for index in chosen:
            self._rollouts[index].teacher = (
                self._teachers[self.games[index]] if self._is_taught else None
            )
        self._in_play = [self._rollouts[index] for index in chosen]
        players = [(rollout, self._unfold(rollout).frozen()) for rollout in self._in_play]
        size = sum(self.share_of(self.games[index], self._at_once) for index in chosen)
        minibatches = max(1, size * self.settings.num_steps // self.settings.minibatch)
        kept = 1.0 if self._is_taught else self.settings.kept
        options = self.settings.gae_lambda, minibatches, kept

        @torch.no_grad()
        def play() -> list[list[Samples]]:
            with working_on(self.device):
                return [rollout.collect(network, *options) for rollout, network in players]

        if allows_threads(self.device):
            return self._player.submit(play)
        played = Future[list[list[Samples]]]()
        played.set_result(play())
        return played

    def _next_rule_sets(self) -> list[int]:
        """A few at a time, since small batches of many would be mostly overhead."""
        if len(self._waiting) < self._at_once:
            shuffled = self._rng.permutation(len(self.games)).tolist()
            self._waiting += [index for index in shuffled if index not in self._waiting]
        chosen, self._waiting = self._waiting[: self._at_once], self._waiting[self._at_once :]
        return sorted(chosen)

    def _anchors(self, rollouts: list[Rollout], is_taught: bool) -> list[Unfolded | None]:
        """Without a pull towards its own recent past, self-play circles round an equilibrium."""
        is_in_use = self.settings.anchor_after(self.run.episodes) > 0 and not is_taught
        rate = self.settings.anchor_rate if is_in_use else 1.0
        current = self.network.state_dict()
        for name, weights in self._trailing.state_dict().items():
            weights.lerp_(current[name], rate)
        if not is_in_use:
            return [None] * len(rollouts)
        return [self._trailing.unfold(each.extractor, self._low_precision) for each in rollouts]

    def _unfold(self, rollout: Rollout) -> Unfolded:
        return self.network.unfold(rollout.extractor, self._low_precision)

    def _loss(
        self,
        network: Unfolded,
        anchor: Unfolded | None,
        samples: Samples,
        progress: float,
        is_taught: bool,
    ) -> tuple[Tensor, Tensor]:
        logits, values = network(samples.features)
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
        probabilities = log_probabilities.softmax(1)
        entropy = -(probabilities * log_probabilities).sum(1).mean()

        loss = (
            policy_loss
            + self.settings.vf_coef * value_loss
            - self.settings.ent_coef_at(progress) * entropy
        )
        if anchor:
            past = masked_log_probabilities(anchor(samples.features)[0], samples.masks)
            drift = (probabilities * (log_probabilities - past)).sum(1).mean()
            loss = loss + self.settings.anchor_after(self.run.episodes) * drift
        with torch.no_grad():
            approx_kl = (ratio - 1 - log_ratio).mean()
            return loss, torch.stack([policy_loss, value_loss, entropy, approx_kl])


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulated, it is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.get_device_capability(device)[0] >= 8)
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return device.type == "cpu" and bool(native and native())
