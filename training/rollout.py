"""Playing a batch of games with the current network, and keeping what an update needs."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from salle.agents.agent import sample
from salle.agents.network import Unfolded, masked_probabilities
from salle.envs.batching import Batch
from salle.envs.versus import Versus
from salle.training.returns import OPEN, estimate_advantages, link_decisions, link_endings


class Samples(NamedTuple):
    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probabilities: Tensor
    advantages: Tensor
    returns: Tensor

    def select(self, rows: Tensor) -> "Samples":
        return Samples(*(tensor.index_select(0, rows) for tensor in self))


class Rollout:
    def __init__(self, games: Batch | Versus, horizon: int, inputs: int, seed: int):
        self.games = games
        self.horizon = horizon
        self._luck = np.random.default_rng(seed)
        self._sides = np.array(games.game.side_of_seat)
        self._latest = np.full((len(games), len(self._sides)), OPEN)
        capacity = len(games) * (horizon + len(self._sides))
        self._size = 0
        self._observations = np.zeros((capacity, inputs), np.float32)
        self._masks = np.zeros((capacity, games.action_mask.shape[1]), np.int8)
        self._actions = np.zeros(capacity, np.int64)
        self._successors = np.zeros(capacity, np.int64)
        self._log_probabilities, self._values, self._rewards = np.zeros((3, capacity), np.float32)

    def collect(self, network: Unfolded, trace_decay: float) -> tuple[Samples, Tensor]:
        """Play `horizon` steps. Returns the samples, and the rows that can be trained on."""
        self._keep_open_decisions()
        for _ in range(self.horizon):
            self._step(network)
        successors, values = self._successors[: self._size], self._values[: self._size]
        advantages = np.empty_like(values)
        estimate_advantages(successors, self._rewards, values, trace_decay, advantages)
        stored = self._observations, self._masks, self._actions, self._log_probabilities
        arrays = (*stored, advantages, advantages + values)
        device = network.first.device
        samples = Samples(*(torch.from_numpy(array[: self._size]).to(device) for array in arrays))
        return samples, torch.from_numpy(np.flatnonzero(successors != OPEN))

    def _step(self, network: Unfolded) -> None:
        games, device = self.games, network.first.device
        new = slice(self._size, self._size + len(games))
        self._observations[new] = games.observation[:, : self._observations.shape[1]]
        self._masks[new] = games.action_mask
        logits, values = network(torch.from_numpy(self._observations[new]).to(device))
        masks = torch.from_numpy(self._masks[new]).to(device)
        probabilities = masked_probabilities(logits, masks).cpu().numpy()
        actions = sample(probabilities, self._luck.random(len(games)))
        self._actions[new] = actions
        self._log_probabilities[new] = np.log(probabilities[np.arange(len(games)), actions])
        self._values[new] = values.cpu().numpy()
        link_decisions(new.start, games.seat, self._latest, self._successors)
        games.step(actions)
        link_endings(
            games.done, games.reward, self._sides, self._latest, self._successors, self._rewards
        )
        self._size = new.stop

    def _keep_open_decisions(self) -> None:
        is_open = self._latest != OPEN
        kept = self._latest[is_open]
        self._size = len(kept)
        stored = self._observations, self._masks, self._actions, self._log_probabilities
        for array in (*stored, self._values, self._successors):
            array[: self._size] = array[kept]
        self._latest[is_open] = np.arange(self._size)
