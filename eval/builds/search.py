"""Looking for the best builds of a cost, by adding best replies to a Nash mixture."""

import json
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations, count
from random import Random

import numpy as np

from salle.agents.arena import scores_of
from salle.envs.core.chance import derive
from salle.envs.errors import InputError
from salle.envs.records import Doubles
from salle.envs.roster import Build
from salle.eval.builds.ring import Ring
from salle.eval.intervals import estimate
from salle.eval.tournaments.nash import nash_mixture

Mixture = list[tuple[Build, float]]

MOST_ROUNDS = 12
_CLEARLY_BETTER = 0.51  # the least that a reply must surely score
_MISSES = 2  # searches in a row that find none, before it stops
_GENERATIONS, _BROOD = 3, 16
_FIRST_HEAT = 1 / 16  # of a pairing's games
_MOST_CHANGES = 200  # in bringing a build to its budget
_RIVALS, _LEAST_SHARE = 3, 0.02  # of a mixture, in a heat
_log = logging.getLogger(__name__)


class Search:
    """Each purpose has its own seeds, so no build is judged on the games that picked it out."""

    def __init__(self, ring: Ring, budget: float, pairs: int, seed: int):
        self._ring, self._roster, self._budget, self._pairs = ring, ring.roster, budget, pairs
        self._luck, self._seeds = Random(seed), (int(derive(seed, n)) % 2**32 for n in count(1))
        self._tried: set[str] = set()
        self._means: dict[tuple[str, str], float] = {}

    @property
    def tried(self) -> int:
        return len(self._tried)

    def run(self, given: dict[str, Build]) -> tuple[dict[str, Build], bool]:
        """The builds given and those found, and whether it settled."""
        builds, misses = {name: self._roster.tidy(each) for name, each in given.items()}, 0
        names = (name for n in count(1) if (name := f"found {n}") not in self._roster.builds)
        if not builds:
            builds[next(names)] = self._first()
        for _ in range(MOST_ROUNDS):
            mixture = self._mixture(builds)
            if reply := self._best_reply(mixture, builds.values()):
                build, scores = reply[0], self.against(reply[0], mixture, self._pairs, self.seed())
                is_better = estimate(scores)["low"] > _CLEARLY_BETTER
                _log.info("%s scores %.3f", self._roster.in_words(build), scores.mean())
                if is_better or len(builds) < 2:
                    builds[next(names)] = build
                misses = 0 if is_better else misses + 1
            if not reply or misses == _MISSES:
                return builds, True
        return builds, False

    def seed(self) -> int:
        return next(self._seeds)

    def against(self, build: Build, mixture: Mixture, pairs: int, seed: int) -> Doubles:
        """Its score on each seed."""
        scores = [scores_of(self._ring.play(build, rival, pairs, seed)) for rival, _ in mixture]
        weights = [weight for _, weight in mixture]
        return np.asarray(np.average(scores, axis=0, weights=weights).mean(axis=1))

    def _first(self) -> Build:
        for _ in range(_BROOD):
            build = self._varied(self._roster.plainest(), 0)
            with suppress(InputError):
                if build is not None and self._roster.meeting(build, build):
                    return build
        raise InputError(f"--budget: no build that can be played costs {self._budget:g} or less.")

    def _mixture(self, builds: dict[str, Build]) -> Mixture:
        table, seed = np.full((len(builds), len(builds)), 0.5), self.seed()
        for (row, one), (column, other) in combinations(enumerate(builds), 2):
            if (one, other) not in self._means:
                played = self._ring.play(builds[one], builds[other], self._pairs, seed)
                self._means[one, other] = float(scores_of(played).mean())
            table[row, column], table[column, row] = (
                self._means[one, other],
                1 - self._means[one, other],
            )
        shares = zip(builds.values(), nash_mixture(table).tolist(), strict=True)
        return [(build, share) for build, share in shares if share > _LEAST_SHARE]

    def _best_reply(self, mixture: Mixture, known: Iterable[Build]) -> list[Build]:
        """One, or none if there is nothing new. Each brood varies the best of the one before."""
        rivals = sorted(mixture, key=lambda each: -each[1])[:_RIVALS]
        seen, best = {json.dumps(build) for build in known}, list[Build]()
        for generation in range(_GENERATIONS):
            parents, brood = best or [build for build, _ in mixture], list(best)
            for _ in range(4 * _BROOD):
                changes = self._luck.choice((1, 1, 2) if generation else (1, 2, 4, 12))
                child = self._varied(self._luck.choice(parents), changes)
                if len(brood) < _BROOD and child is not None and json.dumps(child) not in seen:
                    seen.add(json.dumps(child))
                    brood.append(child)
            self._tried |= set(map(json.dumps, brood))
            best = self._race(brood, rivals)
        return best

    def _race(self, builds: Sequence[Build], rivals: Mixture) -> list[Build]:
        """Each heat keeps a quarter, and has four times the games."""
        pairs = max(2, int(self._pairs * _FIRST_HEAT))
        while True:
            seed, scored = self.seed(), []
            for build in builds:
                with suppress(InputError):  # such as a hand that is too large for the deck
                    scored.append((self.against(build, rivals, pairs, seed).mean(), build))
            scored.sort(key=lambda each: -each[0])
            builds, pairs = [build for _, build in scored[: -(-len(scored) // 4)]], 4 * pairs
            if len(builds) < 2:
                return builds

    def _varied(self, build: Build, changes: int) -> Build | None:
        """Some random changes, and then more until it has spent all that it can."""
        roster, luck = self._roster, self._luck
        for step in range(_MOST_CHANGES):
            ends = (end for trade in roster.trades(build) for end in trade[1:] if end != build)
            cost, options = roster.cost(build), [(roster.cost(end), end) for end in ends]
            if step >= changes and cost > self._budget:
                options = [each for each in options if each[0] < cost]
            elif step >= changes:
                options = [each for each in options if cost < each[0] <= self._budget]
            if not options:
                break
            build = luck.choice(options)[1]
        return build if roster.cost(build) <= self._budget else None
