"""Playing a batch of games with the current network, and keeping what an update needs."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from salle.agents.advisor import Advisor
from salle.agents.neural.features import FeatureExtractor, Features
from salle.agents.neural.network import Forward
from salle.envs.batching import Batch
from salle.envs.jit.decorators import kernel, working_time
from salle.envs.records import Doubles, Floats, Ints, Mask
from salle.training.ppo.credit import Credit
from salle.training.ppo.opponent_pool import OpponentPool
from salle.training.ppo.seat_credit import SeatCredit
from salle.training.ppo.turn_credit import TurnCredit

_OPEN_A_SEAT = 3  # decisions that can wait for the next round, where a turn takes several


class Samples(NamedTuple):
    features: Features
    advice: Tensor
    masks: Tensor
    actions: Tensor
    log_probabilities: Tensor
    advantages: Tensor
    returns: Tensor


class Rollout:
    """It plays on the CPU, where the games are, whatever device learns from it."""

    def __init__(
        self,
        games: Batch,
        extractor: FeatureExtractor,
        num_steps: int,
        seed: int,
        unadvised: float = 0.0,
        advice_lapses: float = 0.0,
    ):
        self.games = games
        self.extractor = extractor
        self.num_steps = num_steps
        self.opponent_pool: OpponentPool | None = None
        self.decisions = 0  # made by the network in the latest `collect`
        self.episodes = 0  # finished in it
        self.judged: Ints = np.zeros(0, np.int64)  # those decisions that can be learned from
        self._advisor = Advisor(games.game)
        self._unadvised, self._advice_lapses = unadvised, advice_lapses
        self._rng = np.random.default_rng(seed)
        self._strengths = self._draw_strengths(len(games))
        open_a_seat = 1 if extractor.turn_column is None else _OPEN_A_SEAT
        self._most_open = len(games) * len(games.game.seats) * open_a_seat
        capacity, actions = len(games) * num_steps + self._most_open, len(games.game.action_names)
        self._credit: Credit = (
            SeatCredit(games, capacity)
            if extractor.turn_column is None
            else TurnCredit(games, capacity, extractor.turn_column)
        )
        self._size = 0
        self._shown = [
            *extractor.blank(capacity).parts(),
            torch.empty(capacity, len(self._advisor.features), actions),
            torch.empty(capacity, actions, dtype=torch.int8),
        ]
        self._actions = np.zeros(capacity, np.int64)
        self._log_probabilities, self._values = np.zeros((2, capacity), np.float32)

    @torch.no_grad()
    def collect(self, network: Forward, gae_lambda: float, deadline: float = math.inf) -> None:
        """Play `num_steps` steps, or as many as there is time for, and judge the decisions."""
        self._keep_open_decisions()
        self.decisions = self.episodes = 0
        for _ in range(self.num_steps):
            self._step(network)
            if working_time() > deadline:
                break
        judged, self._advantages, self._returns = self._credit.judge(gae_lambda)
        self.judged = self._rng.permutation(judged)

    def samples(self, decisions: Ints, device: torch.device | str = "cpu") -> Samples:
        rows = torch.from_numpy(decisions)
        *features, advice, masks = (part.index_select(0, rows).to(device) for part in self._shown)
        outcomes = (
            self._actions[decisions],
            self._log_probabilities[decisions],
            self._advantages[decisions],
            self._returns[decisions],
        )
        judged = (torch.from_numpy(each).to(device) for each in outcomes)
        return Samples(Features.from_parts(features), advice, masks, *judged)

    def values_and_returns(self) -> tuple[Floats, Floats]:
        return self._values[self.judged], self._returns[self.judged]

    def _draw_strengths(self, games: int) -> Floats:
        return (self._rng.random(games) >= self._unadvised).astype(np.float32)

    def _strengths_now(self, rows: Ints | slice) -> Floats:
        """In a lapse the network may try what the bot thinks worthless, such as dropping a sword.

        The advice then comes back and makes the most of it. In a whole game without advice, the
        network would have to stumble on the follow-up too.
        """
        strengths = self._strengths[rows]
        if not self._advice_lapses:
            return strengths
        return strengths * (self._rng.random(len(strengths)) >= self._advice_lapses)

    def _step(self, network: Forward) -> None:
        games = self.games
        actions = np.empty(len(games), np.int64)
        rows = self.opponent_pool.play(actions) if self.opponent_pool else slice(None)
        actions[rows] = self._decide(network, rows)
        games.step(actions)
        self._credit.note_step()
        done = games.done
        if finished := int(np.count_nonzero(done)):
            self.episodes += finished
            self._strengths[done] = self._draw_strengths(finished)

    def _decide(self, network: Forward, rows: Ints | slice) -> Ints:
        observations, masks = self.games.observation[rows], self.games.action_mask[rows]
        new = slice(self._size, self._size + len(masks))
        *parts, advice, kept_masks = (part[new] for part in self._shown)
        features = Features.from_parts(parts)
        self.extractor.write(observations, features)
        self._advisor.write(observations, masks, self._strengths_now(rows), advice.numpy())
        kept_masks.numpy()[:] = masks
        logits, values = network(features, advice)
        luck, actions = self._rng.random(len(masks)), self._actions[new]
        _choose(logits.contiguous().numpy(), masks, luck, actions, self._log_probabilities[new])
        self._values[new] = values.numpy()
        self._credit.note_decisions(np.arange(len(self.games))[rows], self._values[new])
        self._size, self.decisions = new.stop, self.decisions + len(masks)
        return actions

    def _keep_open_decisions(self) -> None:
        kept = self._credit.keep_open_decisions(self._most_open)
        self._size = len(kept)
        shown = (part.numpy() for part in self._shown)
        for array in (*shown, self._actions, self._log_probabilities, self._values):
            array[: self._size] = array[kept]


@kernel
def _choose(
    logits: Floats, masks: Mask, luck: Doubles, actions: Ints, log_probabilities: Floats
) -> None:
    """Sample from the softmax of the legal actions, which are few. It overwrites the logits."""
    for index in range(len(masks)):
        row, mask, top, total = logits[index], masks[index], np.float32(-np.inf), 0.0
        for action in range(len(mask)):
            if mask[action]:
                top = max(top, row[action])
        for action in range(len(mask)):
            if mask[action]:
                row[action] = np.exp(row[action] - top)
                total += row[action]
        left = luck[index] * total
        for action in range(len(mask)):
            if mask[action] and not (left < 0 or row[action] == 0):  # so a NaN is still legal
                actions[index], left = action, left - row[action]
        log_probabilities[index] = np.log(row[actions[index]] / total)
