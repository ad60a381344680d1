"""Masked PPO with one network for every seat: self-play, or against fixed opponents."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from torch import Tensor

from salle.agents.loading import bot_names, load
from salle.agents.neural.features import FeatureExtractor
from salle.agents.neural.network import Forward, Network
from salle.agents.threads import cores, thread_pool
from salle.envs.batching import Batch
from salle.envs.core.chance import derive
from salle.envs.game import Game
from salle.envs.jit.decorators import working_time
from salle.envs.records import Ints
from salle.training.learner import Learner
from salle.training.ppo.objective import METRICS, loss_of
from salle.training.ppo.opponent_pool import OpponentPool
from salle.training.ppo.rollout import Rollout
from salle.training.ppo.rule_sets import RuleSets

_MOST_CELLS = 1 << 28  # of observations kept for one round, so that a large scenario fits in memory
_FEWEST_CELLS = 100_000  # in a step of one thread's games; with fewer, it would wait for the GIL
_PLAYING_SHARE = 0.5  # of a round's time


class PPO(Learner):
    """Every core plays its own games, and then works out the gradient of its own samples.

    Networks this small gain little from torch's own threads. Timing never changes the result.
    """

    def prepare(self) -> None:
        settings = self.settings
        self._low_precision = (
            has_bfloat16(self.device) if settings.low_precision is None else settings.low_precision
        )
        self._is_on_cpu = self.device.type == "cpu"
        self._rule_sets = RuleSets(self.games, settings, self._rollouts, self.seed_for("games"))
        self._trailing = copy.deepcopy(self.network).requires_grad_(False)
        self._weights = [each for each in self.network.parameters() if each.requires_grad]
        # A user's network may not be safe to share. It gets torch's own threads instead.
        self._is_shared = isinstance(self.network, Network)

    def _rollouts(self, game: Game, own: int | None, seed: int) -> list[Rollout]:
        """One rule set's games, in a part for each core that they can keep busy."""
        settings, at_once = self.settings, self._rule_sets.at_once
        size, steps = self.share_of(game, at_once, _MOST_CELLS)
        opponents, share = self.opponents_for(game), 1.0
        if opponents:
            size *= 2  # they make half of the decisions
        elif settings.sparring:
            opponents, share = [load(name, game) for name in bot_names(game)], settings.sparring
        threads = cores() if self._is_shared else 1
        parts = max(1, min(threads // at_once, size // 2, size * game.layout.size // _FEWEST_CELLS))
        rollouts = []
        for part, rows in enumerate(np.array_split(range(size), parts)):
            deals, choices, bots = (int(derive(seed, part, key)) for key in range(3))
            games, extractor = self._stage(game, own, len(rows), deals)
            withheld = settings.unadvised, settings.advice_lapses
            rollouts.append(Rollout(games, extractor, steps, choices, *withheld))
            if opponents:
                rollouts[-1].opponent_pool = OpponentPool(games, opponents, share, bots)
        return rollouts

    def _stage(
        self, game: Game, own: int | None, size: int, seed: int
    ) -> tuple[Batch, FeatureExtractor]:
        """The games of one rule set, and what the network is shown of them."""
        return Batch(game, size, seed), self.network.extractor_for(game)

    @contextmanager
    def running(self) -> Iterator[None]:
        with super().running():
            threads = torch.get_num_threads() if self._is_shared else 1
            with thread_pool(threads) as self._on_threads:
                yield

    def improve(self, seconds_left: float) -> tuple[int, dict[str, float]]:
        run, rollouts = self.run, self._rule_sets.next_round()
        self._play(rollouts, working_time() + _PLAYING_SHARE * seconds_left)
        steps = run.processes.total(sum(rollout.decisions for rollout in rollouts))
        run.episodes += run.processes.total(sum(rollout.episodes for rollout in rollouts))
        batch_size = run.processes.total(sum(len(rollout.judged) for rollout in rollouts))
        minibatches = max(1, round(batch_size / run.processes.size / self.settings.minibatch))
        for group in self.optimiser.param_groups:
            group["lr"] = self.settings.learning_rate_at(run.progress)

        # One pass over the samples. Every minibatch has a share from each rollout.
        anchors = self._anchors(rollouts)
        dealt = (np.array_split(rollout.judged, minibatches) for rollout in rollouts)
        measured = [self._update(rollouts, anchors, shares) for shares in zip(*dealt, strict=True)]
        if not any(each.any() for each in measured):
            return steps, {}
        return steps, {
            **dict(zip(METRICS, torch.stack(measured).mean(0).tolist(), strict=True)),
            "explained_variance": _explained_variance(rollouts),
            "batch_size": batch_size,
            "minibatch_size": batch_size / minibatches,
        }

    def _play(self, rollouts: list[Rollout], deadline: float) -> None:
        player = self.network if self._is_on_cpu else copy.deepcopy(self.network).cpu()
        low_precision = self._low_precision and self._is_on_cpu

        def play(rollout: Rollout) -> None:
            with torch.no_grad():
                network = player.unfold(rollout.extractor, low_precision)
            rollout.collect(network, self.settings.gae_lambda, deadline)

        self._on_threads(play, rollouts)

    def _update(
        self, rollouts: list[Rollout], anchors: list[Forward | None], shares: tuple[Ints, ...]
    ) -> Tensor:
        """One step of the optimiser. Returns the metrics."""
        jobs = [job for job in zip(rollouts, anchors, shares, strict=True) if len(job[-1]) > 1]
        gradients_of = partial(self._gradients, sum(len(share) for *_, share in jobs))
        # Only one thread uses a GPU. Two would crash Apple's.
        each = self._on_threads if self._is_on_cpu else map
        parts = list(each(lambda job: gradients_of(*job), jobs))
        for index, weights in enumerate(self._weights):
            terms = [gradients[index] for gradients, _ in parts]
            weights.grad = sum(terms[1:], terms[0]).contiguous() if terms else None
        self.run.processes.average_gradients(self.network)
        torch.nn.utils.clip_grad_norm_(self._weights, self.settings.max_grad_norm, foreach=True)
        self.optimiser.step()
        return sum((metrics.cpu() for _, metrics in parts), torch.zeros(len(METRICS)))

    def _gradients(
        self, total: int, rollout: Rollout, anchor: Forward | None, decisions: Ints
    ) -> tuple[tuple[Tensor, ...], Tensor]:
        """Some decisions' share of the gradients and of the metrics of a minibatch."""
        network = self.network.unfold(rollout.extractor, self._low_precision)
        loss, metrics = loss_of(self.run, network, anchor, rollout.samples(decisions, self.device))
        share = len(decisions) / total
        gradients = torch.autograd.grad(loss * share, self._weights, materialize_grads=True)
        return gradients, metrics * share

    def _anchors(self, rollouts: list[Rollout]) -> list[Forward | None]:
        """Without a pull towards its own recent past, self-play circles round an equilibrium."""
        is_in_use = self.settings.anchor_after(self.run.episodes) > 0
        rate = self.settings.anchor_rate if is_in_use else 1.0
        current = self.network.state_dict()
        for name, weights in self._trailing.state_dict().items():
            if weights.is_floating_point():
                weights.lerp_(current[name], rate)
        if not is_in_use:
            return [None] * len(rollouts)
        return [self._trailing.unfold(each.extractor, self._low_precision) for each in rollouts]


def _explained_variance(rollouts: list[Rollout]) -> float:
    values, returns = map(
        np.concatenate, zip(*(each.values_and_returns() for each in rollouts), strict=True)
    )
    return float(1 - np.var(returns - values) / max(np.var(returns), 1e-12))


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulated, it is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.get_device_capability(device)[0] >= 8)
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return device.type == "cpu" and bool(native and native())
