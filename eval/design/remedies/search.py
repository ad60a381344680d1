"""Playing changed rules, to see which changes move a finding and how far each must go."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations, count, zip_longest
from typing import NamedTuple

from salle.envs.errors import InputError
from salle.envs.files.layers import override_layer
from salle.envs.game import Game
from salle.envs.idle_overrides import Key, leaves
from salle.envs.ladders import Ladder, Settings
from salle.envs.registry import variant
from salle.eval.design.ablation.effect_intervals import Interval, Moments, across
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.paired_games import ENOUGH_GAMES
from salle.eval.design.ablation.players import Panel
from salle.eval.design.budget import OutOfTimeError, WorkBudget
from salle.eval.design.remedies.gauges import Gauge
from salle.training.recipes.bans import Handicap

AS_IT_IS = ()  # the key of the unchanged rules
_CLIMBED, _PAIRED, _FINALISTS, _HALVINGS = 3, 4, 3, 3
_PAIRING_SHARE = 0.2
_FEWEST_GAMES = 2 * ENOUGH_GAMES
_FURTHER_SETTING = 0.25  # in size, where a whole ladder is 1

Rules = Callable[[], Game]


class Checked(NamedTuple):
    settings: Settings
    figure: Interval
    games: int


@dataclass
class _Climb:
    """A binary search for the lowest rung that is enough."""

    ladder: Ladder
    enough: int
    too_little: int = -1

    @property
    def middle(self) -> int:
        return (self.enough + self.too_little + 1) // 2


class Search:
    def __init__(self, experiments: Experiments, gauge: Gauge, name: str):
        self._experiments, self._gauge = experiments, gauge
        self._seeds = (experiments.seed_for(f"remedy {name}", index) for index in count())
        self._handicaps: dict[Hashable, list[Handicap] | None] = {}
        self._tallies: dict[Hashable, Moments] = defaultdict(Moments)

    def figure(self, key: Hashable) -> Interval | None:
        if self._handicaps.get(key) == []:
            return {"effect": 0.0, "low": 0.0, "high": 0.0}
        return self._played(key)

    def _played(self, key: Hashable) -> Interval | None:
        """A change that removes the tactic leaves nothing to play, and so is no fix."""
        return across([self._tallies[key]]) if self._tallies[key].count else None

    def try_out(
        self, others: Mapping[Hashable, Rules], ladders: Sequence[Ladder], budget: WorkBudget
    ) -> None:
        """The rules as they are, the `others`, and the top of each ladder, as time allows."""
        tops = self._rungs(each[-1] for each in ladders)
        in_turn = filter(None, chain(*zip_longest(others.items(), tops.items())))
        self._read({AS_IT_IS: lambda: self._experiments.game, **dict(in_turn)}, budget)

    def smallest(self, ladders: Sequence[Ladder], budget: WorkBudget) -> Checked | None:
        """Of the ladders that were tried out. Its figure is from games that did not choose it."""
        if sum(self._reaches(each[-1]) for each in ladders) < _CLIMBED:
            pairs = self._paired([each for each in ladders if not self._reaches(each[-1])])
            tops = self._rungs(each[-1] for each in pairs)
            self._read(tops, budget.part(_PAIRING_SHARE), is_optional=True)
            ladders = [*ladders, *pairs]
        reaching = [each for each in ladders if self._reaches(each[-1])]
        reaching.sort(
            key=lambda each: (max(self._gauge.aim, self._excess(each[-1])), len(each[-1]))
        )
        climbs = [_Climb(each, len(each) - 1) for each in reaching[:_CLIMBED]]
        parts = budget.divided(*[1] * _HALVINGS, 1.5, 2)
        for part in (next(parts) for _ in range(_HALVINGS)):
            unsettled = [each for each in climbs if each.middle < each.enough]
            self._read(
                self._rungs(each.ladder[each.middle] for each in unsettled), part, is_optional=True
            )
            for climb in (
                each for each in unsettled if self._played(tuple(each.ladder[each.middle]))
            ):
                if self._excess(climb.ladder[climb.middle]) <= self._gauge.aim:
                    climb.enough = climb.middle
                else:
                    climb.too_little = climb.middle
        sizes = {
            tuple(climb.ladder[rung]): (rung + 1) / len(climb.ladder)
            for climb in climbs
            for rung in range(max(0, climb.too_little), min(climb.enough + 2, len(climb.ladder)))
        }
        finalists = self._ranked(sizes)[:_FINALISTS]
        self._read(self._rungs(finalists), next(parts), is_optional=True)
        return self._confirm(self._ranked({each: sizes[each] for each in finalists}), next(parts))

    def _paired(self, ladders: Sequence[Ladder]) -> list[Ladder]:
        """The best that are too little alone: the top of one, with each rung of another."""
        helping = [each for each in ladders if self._excess(each[-1]) < self._excess(AS_IT_IS)]
        best = sorted(helping, key=lambda each: self._excess(each[-1]))[:_PAIRED]
        return [
            [[*short[-1], *rung] for rung in long]
            for short, long in combinations(sorted(best, key=len), 2)
            if _keys(short[-1]).isdisjoint(_keys(long[-1]))
        ]

    def _confirm(self, finalists: Sequence[Settings], budget: WorkBudget) -> Checked | None:
        before = self.figure(AS_IT_IS)
        for settings, part in zip(finalists, budget.divided(3, 1), strict=False):
            self._tallies.pop(key := tuple(settings), None)
            self._read(self._rungs([settings]), part)
            if not (before and (figure := self._played(key))):
                continue
            worst = max(map(self._gauge.excess, (figure["low"], figure["high"])))
            is_better = worst < self._gauge.excess(before["effect"])
            is_within = self._excess(key) <= 1 and not self._gauge.overshoots(figure["effect"])
            if is_better and is_within:
                return Checked(settings, figure, self._tallies[key].count)
        return None

    def _ranked(self, shares: Mapping[tuple[str, ...], float]) -> list[tuple[str, ...]]:
        """The smallest of those that are well inside the bar, and then the nearest to being so."""

        def rank(key: tuple[str, ...]) -> tuple[float, float]:
            figure, aim = self._played(key), self._gauge.aim
            is_beyond = bool(figure and self._gauge.overshoots(figure["effect"], aim))
            miss = abs(self._excess(key)) if is_beyond else self._excess(key)
            return max(aim, miss), shares[key] + _FURTHER_SETTING * len(key)

        return sorted(shares, key=rank)

    def _excess(self, settings: Settings) -> float:
        figure = self._played(tuple(settings))
        return self._gauge.excess(figure["effect"]) if figure else float("inf")

    def _reaches(self, settings: Settings) -> bool:
        """Or may, within a standard error."""
        if not (figure := self._played(tuple(settings))):
            return False
        ends = ((figure["effect"] + figure[end]) / 2 for end in ("low", "high"))
        return min(map(self._gauge.excess, ends)) <= 1

    def _rungs(self, rungs: Iterable[Settings]) -> dict[Hashable, Rules]:
        return {tuple(each): partial(variant, self._experiments.game, each) for each in rungs}

    def _read(
        self, rules: Mapping[Hashable, Rules], budget: WorkBudget, is_optional: bool = False
    ) -> None:
        """More games of each, from the first to as many as can be afforded."""
        experiments, due = self._experiments, {}
        room = experiments.pace.games_in(budget) / _FEWEST_GAMES
        for key, build in rules.items():
            budget.check_time()
            if key not in self._handicaps:
                self._handicaps[key] = self._prepared(key, build)
            if handicaps := self._handicaps[key]:
                if (room := room - len(handicaps)) < 0:
                    break
                due[key] = handicaps
        if not due:
            if room < 0 and not is_optional:
                raise OutOfTimeError
            return
        everything = [each for handicaps in due.values() for each in handicaps]
        seed = next(self._seeds)
        player = Panel(experiments.adapted) if experiments.adapted else experiments.player
        played = iter(experiments.pace.play_all(everything, player, seed, budget, _FEWEST_GAMES))
        for key, handicaps in due.items():
            effects = self._gauge.effects([next(played) for _ in handicaps])
            self._tallies[key] = self._tallies[key].joined(Moments.of(effects))

    def _prepared(self, key: Hashable, build: Rules) -> list[Handicap] | None:
        try:
            game = build()
        except InputError:
            return None
        is_idle = key != AS_IT_IS and game.plays_like(self._experiments.game)
        return None if is_idle else self._gauge.handicaps(game)


def _keys(settings: Settings) -> set[Key]:
    return set(leaves(override_layer(settings).data))
