"""One network's games against itself under handicaps, on shared seeds, within an allowance."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from salle.agents.agent import Agent
from salle.agents.arena import effort_of, luck_of
from salle.agents.network import Network
from salle.agents.threads import spread
from salle.envs.batching import Batch
from salle.envs.chance import derive, uniform
from salle.envs.kernels import RUNNING
from salle.envs.records import Array, Doubles, Ints
from salle.eval.design.allowance import Allowance
from salle.training.handicaps import Handicap

Watcher = Callable[[Batch, Ints, Ints], None]  # the games, the rows that are asked, their actions

FEWEST_GAMES = 8
_MOST_GAMES = 20_000  # of one handicap in one go; more would decide nothing new
_AT_ONCE = 2048
_MARGIN = 0.9


class Played(NamedTuple):
    results: Array
    decisions: int

    def scores(self, side: int) -> Doubles:
        return np.asarray((self.results["reward"].astype(float) * (1 - 2 * side) + 1) / 2)


def play(
    handicap: Handicap, player: Agent, games: int, seed: int, watch: Watcher | None = None
) -> Played:
    """Game `n` has the same deal, dice and luck in choosing whatever the handicap."""
    at_once = games if watch else max(1, int(_AT_ONCE / effort_of(handicap.game) ** 0.5))
    results, decisions = [], 0
    for first in range(0, games, at_once):
        batch = handicap.batch(min(at_once, games - first), seed, first)
        rows, step = np.arange(len(batch)), 0
        luck = luck_of(seed, 0, first + rows)
        while len(rows):
            seen = batch.observation[rows], batch.action_mask[rows]
            actions = player.act_batch(*seen, uniform(derive(luck[rows], step)))
            if watch:
                watch(batch, rows, actions)
            batch.step(actions, rows)
            decisions, step = decisions + len(rows), step + 1
            rows = rows[batch.results["ending"][rows] == RUNNING]
        results.append(batch.results)
    return Played(np.concatenate(results), decisions)


class Pace:
    """What a game costs, as learned from the latest ones."""

    def __init__(self, cost: float):
        self.cost = cost

    def affordable(self, allowance: Allowance, handicaps: int = 1) -> int:
        return min(_MOST_GAMES, int(_MARGIN * allowance.left / self.cost / handicaps))

    def play_all(
        self, handicaps: Sequence[Handicap], network: Network, seed: int, allowance: Allowance
    ) -> list[Played | None]:
        """As many games of each as can be afforded; None for those that time does not reach."""
        games, before = self.affordable(allowance, len(handicaps)), allowance.spent
        if games < FEWEST_GAMES:
            return [None] * len(handicaps)

        def play_one(handicap: Handicap) -> Played | None:
            if allowance.spent > allowance.amount / _MARGIN**3:
                return None
            return play(handicap, handicap.player(network), games, seed)

        played = spread(play_one, handicaps)
        finished = [each for each in played if each]
        allowance.charge(decisions=sum(each.decisions for each in finished))
        if finished:
            self.cost = (allowance.spent - before) / (games * len(finished))
        return played
