"""Playing a batch of games with the current network, and keeping what an update needs."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from salle.agents.agent import Agent, sample
from salle.agents.neural.features import FeatureExtractor, Features
from salle.agents.neural.network import Unfolded, masked_probabilities
from salle.envs.adapters.versus import Versus
from salle.envs.batching import Batch
from salle.envs.core.kernels import NOBODY
from salle.envs.records import Ints
from salle.training.ppo.advantages import OPEN, estimate_advantages, link_decisions, link_endings
from salle.training.ppo.opponent_pool import OpponentPool

_ALL = slice(None)


class Samples(NamedTuple):
    features: Features
    masks: Tensor
    actions: Tensor
    log_probabilities: Tensor
    advantages: Tensor
    returns: Tensor


class Rollout:
    def __init__(
        self,
        games: Batch | Versus,
        extractor: FeatureExtractor,
        num_steps: int,
        seed: int,
        low_precision: bool = False,
    ):
        self.games = games
        self.extractor = extractor
        self.num_steps = num_steps
        self.opponent_pool: OpponentPool | None = None
        self.teacher: Agent | None = None  # while set, its choices are kept in place of those made
        self.decisions = 0  # made by the network in the latest `collect`
        self.episodes = 0  # finished in it
        self._low_precision = low_precision
        self._device = extractor.catalogue.device
        self._rng = np.random.default_rng(seed)
        # A seat that changes sides counts as another, so its decisions stay with their side.
        sides = np.array(games.game.side_of_seat)
        self._sides = np.concatenate([sides, 1 - sides]) if games.game.changes_sides else sides
        self._latest = np.full((len(games), len(self._sides)), OPEN)
        capacity = len(games) * (num_steps + len(self._sides))
        self._size = 0
        self._shown = [part.new_zeros(capacity, *part.shape[1:]) for part in self._show()]
        self._actions, self._successors = np.zeros((2, capacity), np.int64)
        self._log_probabilities, self._values, self._rewards = np.zeros((3, capacity), np.float32)

    def collect(
        self, network: Unfolded, gae_lambda: float, minibatches: int, kept: float = 1.0
    ) -> list[Samples]:
        """Play `num_steps` steps, and deal the decisions that can be judged into minibatches.

        Only the share `kept` are dealt, those that turned out least as expected.
        """
        self._keep_open_decisions()
        self.decisions = self.episodes = 0
        for _ in range(self.num_steps):
            self._step(network)
        successors, values = self._successors[: self._size], self._values[: self._size]
        advantages = np.empty_like(values)
        estimate_advantages(successors, self._rewards, values, gae_lambda, advantages)
        outcomes = self._actions, self._log_probabilities, advantages, advantages + values
        dealt = []
        shuffled = self._rng.permutation(np.flatnonzero(successors != OPEN))
        if kept < 1 and len(shuffled):
            surprises = np.abs(advantages[shuffled])
            shuffled = shuffled[surprises >= np.quantile(surprises, 1 - kept)]
        for rows in np.array_split(shuffled, minibatches):
            *features, masks = (part.index_select(0, self._tensor(rows)) for part in self._shown)
            judged = (self._tensor(array[rows]) for array in outcomes)
            dealt.append(Samples(Features.from_parts(features), masks, *judged))
        return dealt

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def _show(self, rows: Ints | slice = _ALL) -> tuple[Tensor, ...]:
        """The parts of each game's features, then its mask."""
        features = self.extractor(self._tensor(self.games.observation[rows]))
        features = features.narrowed() if self._low_precision else features
        return *features.parts(), self._tensor(self.games.action_mask[rows])

    def _step(self, network: Unfolded) -> None:
        games = self.games
        actions, seats = np.empty(len(games), np.int64), np.full(len(games), NOBODY)
        rows = self.opponent_pool.play(actions) if self.opponent_pool else _ALL
        seats[rows] = games.seat[rows]
        if games.game.changes_sides:
            has_turned = games.side[rows] != self._sides[games.seat[rows]]
            seats[rows] += len(games.game.seats) * has_turned
        first = self._size
        actions[rows] = self._decide(network, self._show(rows))
        if self.teacher:
            seen = games.observation[rows], games.action_mask[rows]
            luck = self._rng.random(self._size - first)
            self._actions[first : self._size] = self.teacher.act_batch(*seen, luck)
        link_decisions(first, seats, self._latest, self._successors)
        games.step(actions)
        self.episodes += int(games.done.sum())
        link_endings(
            games.done, games.reward, self._sides, self._latest, self._successors, self._rewards
        )

    def _decide(self, network: Unfolded, shown: tuple[Tensor, ...]) -> Ints:
        *features, masks = shown
        count = len(masks)
        new = slice(self._size, self._size + count)
        for stored, part in zip(self._shown, shown, strict=True):
            stored[new] = part
        logits, values = network(Features.from_parts(features))
        probabilities = masked_probabilities(logits, masks).cpu().numpy()
        self._actions[new] = actions = sample(probabilities, self._rng.random(count))
        self._log_probabilities[new] = np.log(probabilities[np.arange(count), actions])
        self._values[new] = values.cpu().numpy()
        self._size, self.decisions = new.stop, self.decisions + count
        return actions

    def _keep_open_decisions(self) -> None:
        is_open = self._latest != OPEN
        kept = self._latest[is_open]
        self._size = len(kept)
        for part in self._shown:
            part[: self._size] = part[self._tensor(kept)]
        for array in (self._actions, self._log_probabilities, self._values, self._successors):
            array[: self._size] = array[kept]
        self._latest[is_open] = np.arange(self._size)
