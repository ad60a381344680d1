"""One player's games against itself under handicaps, on shared seeds, within a budget."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from salle.agents.arena import effort_of, luck_seeds
from salle.agents.threads import cores, spread
from salle.envs.batching import Batch
from salle.envs.core.chance import derive, uniform
from salle.envs.core.kernels import NOBODY, RUNNING
from salle.envs.records import Array, Doubles, Ints
from salle.eval.design.ablation.players import Asked, Player
from salle.eval.design.budget import OutOfTimeError, WorkBudget
from salle.training.recipes.bans import Handicap

Watcher = Callable[[Batch, Ints, Ints], None]  # the games, the rows that are asked, their actions

FEWEST_GAMES = 8
ENOUGH_GAMES = 24  # for anything to be said of them
MOST_GAMES = 20_000  # of one handicap in one go; more would decide nothing new
_AT_ONCE = 2048
_MARGIN, _ROUNDS = 0.9, (0.35, 1.0, 1.0)  # of what is left of a budget
_TRIAL_GAMES = 1536  # to learn the pace from
_WORTH_A_THREAD = 64  # games


class PairedGames(NamedTuple):
    results: Array
    decisions: int

    def scores(self, side: int) -> Doubles:
        return np.asarray((self.results["reward"].astype(float) * (1 - 2 * side) + 1) / 2)


def play(
    group: Sequence[Handicap],
    player: Player,
    numbers: range,
    seed: int,
    budget: WorkBudget,
    watch: Watcher | None = None,
) -> list[PairedGames]:
    """Game `n` has the same deal, dice and luck in choosing whatever the handicap.

    The player is asked about them all at once, since each asking has a cost of its own.
    """
    budget.check_time()
    if not watch and (results := player.whole_games(group[0], numbers, seed)) is not None:
        return [PairedGames(results, len(group[0].game.seats) * int(results["length"].sum()))]
    batches = {each.batch(len(numbers), seed, numbers.start): each for each in group}
    luck, decisions = luck_seeds(seed, 0, np.array(numbers)), dict.fromkeys(batches, 0)
    running, choose = dict.fromkeys(batches, np.arange(len(numbers))), player.chooser(group)
    for step in count():
        if not running:
            break
        budget.check_time()
        asked = [
            Asked(batches[b], b.observation[rows], b.action_mask[rows], b.seat[rows])
            for b, rows in running.items()
        ]
        draws = uniform(derive(luck[np.concatenate(list(running.values()))], step))
        actions, start = choose(asked, draws), 0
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
    def measured(cls, free: Handicap, player: Player, seed: int, budget: WorkBudget) -> "Pace":
        trials = _TRIAL_GAMES if budget.timed else FEWEST_GAMES  # steps cost alike in any batch
        games = max(2, trials // effort_of(free.game))
        if games > ENOUGH_GAMES:  # the first game also loads the compiled code
            play([free], player, range(1), seed, budget)
        before = budget.spent
        _play_round([free], player, range(games), seed, budget)
        return cls((budget.spent - before) / games, games)

    def affordable(self, budget: WorkBudget, handicaps: int = 1) -> int:
        return min(MOST_GAMES, int(_MARGIN * budget.left / self.cost / max(1, handicaps)))

    def games_in(self, budget: WorkBudget) -> float:
        """In large batches."""
        return _MARGIN * budget.left / min(self.cost, self._largest[1])

    def cost_of(self, games: float) -> float:
        """The budget in which so many would be afforded. A small batch is too slow to go by."""
        return games * self._largest[1] / _MARGIN

    def play_all(
        self,
        handicaps: Sequence[Handicap],
        player: Player,
        seed: int,
        budget: WorkBudget,
        fewest: int = FEWEST_GAMES,
    ) -> list[PairedGames]:
        """As many games of each as can be afforded. Each round shows how many the next can have.

        A round that time cuts short is dropped whole, since its finished games are the short ones.
        """
        rounds: list[list[PairedGames]] = []
        done = 0
        for share in _ROUNDS:
            games = int(share * self.affordable(budget, len(handicaps)))
            games, before = (
                min(games if done else max(games, fewest), MOST_GAMES - done),
                budget.spent,
            )
            if games < max(FEWEST_GAMES, done // 4):
                break
            try:
                rounds.append(
                    _play_round(handicaps, player, range(done, done + games), seed, budget)
                )
            except OutOfTimeError:
                if not rounds:
                    raise
                break
            self.cost, done = (budget.spent - before) / (games * len(handicaps)), done + games
            self._largest = max(self._largest, (games * len(handicaps), self.cost))
        return list(map(joined, zip(*rounds, strict=True)))


def _play_round(
    handicaps: Sequence[Handicap], player: Player, numbers: range, seed: int, budget: WorkBudget
) -> list[PairedGames]:
    groups = list(player.groups(handicaps))
    shares = player.shares(numbers, seed)
    threads = math.ceil(cores() / len(groups) / len(shares)) if budget.timed else 1
    jobs = [
        (part, member, some)
        for group in groups
        for member, own in shares
        for part, some in _jobs(group, own, threads)
    ]
    outcomes = spread(lambda job: play(job[0], job[1], job[2], seed, budget), jobs)
    played: dict[Handicap, list[PairedGames]] = {each: [] for each in handicaps}
    for (group, *_), outcome in zip(jobs, outcomes, strict=True):
        for handicap, part in zip(group, outcome, strict=True):
            played[handicap].append(part)
            budget.charge(decisions=player.effort * part.decisions)
    return [joined(played[each]) for each in handicaps]


def _jobs(
    group: Sequence[Handicap], numbers: range, threads: int
) -> Iterator[tuple[Sequence[Handicap], range]]:
    """Each is small enough for the processor's cache, and there is one for each thread."""
    at_once = max(FEWEST_GAMES, int(_AT_ONCE / effort_of(group[0].game) ** 0.5))
    at_once = min(at_once, max(_WORTH_A_THREAD, math.ceil(len(group) * len(numbers) / threads)))
    together = max(1, at_once // len(numbers))
    size = math.ceil(len(numbers) / math.ceil(len(numbers) / at_once))
    for first in range(0, len(group), together):
        for start in range(0, len(numbers), size):
            yield group[first : first + together], numbers[start : start + size]


def joined(parts: Sequence[PairedGames]) -> PairedGames:
    results = np.concatenate([each.results for each in parts])
    return PairedGames(results, sum(each.decisions for each in parts))
