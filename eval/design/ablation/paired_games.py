"""One network's games against itself under handicaps, on shared seeds, within a budget."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from salle.agents.arena import effort_of, luck_seeds
from salle.agents.neural.features import feature_extractor_for
from salle.agents.neural.network import Network
from salle.agents.threads import spread
from salle.envs.batching import Batch
from salle.envs.core.chance import derive, uniform
from salle.envs.core.kernels import NOBODY, RUNNING
from salle.envs.records import Array, Doubles, Ints
from salle.eval.design.budget import WorkBudget
from salle.training.recipes.bans import BriefedPlayer, Handicap

Watcher = Callable[[Batch, Ints, Ints], None]  # the games, the rows that are asked, their actions

FEWEST_GAMES = 8
MOST_GAMES = 20_000  # of one handicap in one go; more would decide nothing new
_AT_ONCE = 2048
_MARGIN, _FIRST_ROUND = 0.9, 0.35  # of a budget
_TRIAL_GAMES = 1536  # to learn the pace from


class PairedGames(NamedTuple):
    results: Array
    decisions: int

    def scores(self, side: int) -> Doubles:
        return np.asarray((self.results["reward"].astype(float) * (1 - 2 * side) + 1) / 2)


def play(
    handicaps: Sequence[Handicap],
    player: BriefedPlayer,
    numbers: range,
    seed: int,
    watch: Watcher | None = None,
) -> list[PairedGames]:
    """Game `n` has the same deal, dice and luck in choosing whatever the handicap.

    The player is asked about them all at once, since each asking has a cost of its own.
    """
    batches = [each.batch(len(numbers), seed, numbers.start) for each in handicaps]
    luck, decisions = luck_seeds(seed, 0, np.array(numbers)), dict.fromkeys(batches, 0)
    running = dict.fromkeys(batches, np.arange(len(numbers)))
    notices = {b: each.notices(player.network) for b, each in zip(batches, handicaps, strict=True)}
    advisors = {batch: each.advisor for batch, each in zip(batches, handicaps, strict=True)}
    for step in count():
        if not running:
            break
        seen = {b: (b.observation[rows], b.action_mask[rows]) for b, rows in running.items()}
        observations, masks = map(np.concatenate, zip(*seen.values(), strict=True))
        advice = np.concatenate([advisors[batch](*shown) for batch, shown in seen.items()])
        draws = uniform(derive(luck[np.concatenate(list(running.values()))], step))
        told = np.concatenate([notices[batch][batch.seat[rows]] for batch, rows in running.items()])
        actions, start = player.act(observations, masks, told, advice, draws), 0
        for batch, rows in running.items():
            own, start = actions[start : start + len(rows)], start + len(rows)
            if watch:
                watch(batch, rows, own)
            batch.step(own, rows)
            decisions[batch] += len(rows)
            running[batch] = rows[batch.results["ending"][rows] == RUNNING]
        running = {batch: rows for batch, rows in running.items() if len(rows)}
    return [PairedGames(batch.results, decisions[batch]) for batch in batches]


def balance_of(played: PairedGames) -> dict[str, Doubles]:
    """Game by game. "side" is the first side's score."""
    results, first_side = played.results, played.scores(0)
    begun = results["first_side"] != NOBODY
    first_mover = np.where(results["first_side"] == 0, first_side, 1 - first_side)[begun]
    return {
        "side": first_side,
        "cut_off": results["truncated"].astype(float),
        "length": results["length"].astype(float),
        **({"first_mover": first_mover} if begun.any() else {}),
    }


class Pace:
    """What a game costs, as learned from the latest ones."""

    def __init__(self, cost: float = np.inf, games: int = 0):
        self.cost = cost
        self._largest = games, cost  # of the batches so far

    @classmethod
    def measured(cls, player: BriefedPlayer, seed: int, budget: WorkBudget) -> "Pace":
        trials = _TRIAL_GAMES if budget.timed else FEWEST_GAMES  # steps cost alike in any batch
        games, before = max(2, trials // effort_of(player.game)), budget.spent
        [played] = play([Handicap(player.game)], player, range(games), seed)
        budget.charge(decisions=played.decisions)
        return cls((budget.spent - before) / games, games)

    def affordable(self, budget: WorkBudget, handicaps: int = 1) -> int:
        return min(MOST_GAMES, int(_MARGIN * budget.left / max(1, handicaps) / self.cost))

    def cost_of(self, games: float) -> float:
        """The budget in which so many would be afforded. A small batch is too slow to go by."""
        return games * self._largest[1] / _MARGIN

    def play_all(
        self, handicaps: Sequence[Handicap], network: Network, seed: int, budget: WorkBudget
    ) -> list[PairedGames]:
        """As many games of each as can be afforded. The first of two rounds shows how many."""
        groups = [(group, BriefedPlayer(network, group[0].game)) for group in _alike(handicaps)]
        played: dict[Handicap, list[PairedGames]] = {each: [] for each in handicaps}
        done = 0
        for share, fewest in ((_FIRST_ROUND, FEWEST_GAMES), (1.0, 0)):
            games = int(share * self.affordable(budget, len(handicaps)))
            games, before = min(max(games, fewest), MOST_GAMES - done), budget.spent
            if games < FEWEST_GAMES:
                break
            jobs = [job for each in groups for job in _jobs(*each, range(done, done + games))]
            outcomes = spread(partial(play, seed=seed), *zip(*jobs, strict=True))
            for (group, *_), outcome in zip(jobs, outcomes, strict=True):
                for handicap, part in zip(group, outcome, strict=True):
                    played[handicap].append(part)
                    budget.charge(decisions=part.decisions)
            self.cost, done = (budget.spent - before) / (games * len(handicaps)), done + games
            self._largest = max(self._largest, (games * len(handicaps), self.cost))
        return [joined(played[each]) for each in handicaps]


def _alike(handicaps: Sequence[Handicap]) -> Iterable[list[Handicap]]:
    """Groups in which the network is shown the same things. A ban changes no card or odds."""
    groups = defaultdict(list)
    for each in handicaps:
        shown, layout = feature_extractor_for(each.game), each.game.layout
        tables, catalogue = tuple(layout.tables.items()), layout.catalogue.tobytes()
        groups[*shown.scalars, *shown.planes, tables, catalogue].append(each)
    return groups.values()


def _jobs(
    group: Sequence[Handicap], player: BriefedPlayer, numbers: range
) -> Iterator[tuple[Sequence[Handicap], BriefedPlayer, range]]:
    """Each is small enough for the processor's cache."""
    at_once = max(FEWEST_GAMES, int(_AT_ONCE / effort_of(player.game) ** 0.5))
    together = max(1, at_once // len(numbers))
    size = math.ceil(len(numbers) / math.ceil(len(numbers) / at_once))
    for first in range(0, len(group), together):
        for start in range(0, len(numbers), size):
            yield group[first : first + together], player, numbers[start : start + size]


def joined(parts: Sequence[PairedGames]) -> PairedGames:
    results = np.concatenate([each.results for each in parts])
    return PairedGames(results, sum(each.decisions for each in parts))
