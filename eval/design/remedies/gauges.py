"""Measuring one finding's effect again, under changed rules."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from salle.envs.game import Game
from salle.envs.playbook import Playbook, playbook_of
from salle.envs.records import Doubles
from salle.eval.design.ablation.candidates import Candidate, same_option
from salle.eval.design.ablation.effect_intervals import Interval
from salle.eval.design.ablation.paired_games import PairedGames, balance_of
from salle.eval.design.ablation.second_look import without_for_all
from salle.eval.design.ablation.verdicts import least_worth
from salle.eval.design.findings.results import Finding
from salle.training.recipes.bans import Handicap

_SEEN_IN_USE = 0.003  # of worth


class Gauge(ABC):
    aim = 0.7  # the excess to aim under, since a figure will move when it is measured afresh

    @abstractmethod
    def handicaps(self, game: Game) -> list[Handicap] | None:
        """The games to play. None if it cannot be measured there, and none if it is gone."""

    @abstractmethod
    def effects(self, played: Sequence[PairedGames]) -> Doubles:
        """Game by game."""

    @abstractmethod
    def excess(self, effect: float) -> float:
        """1 at the bar, and more on the side of the fault."""

    def overshoots(self, effect: float, limit: float = 1.0) -> bool:
        """Whether it has become the opposite fault."""
        return False

    @abstractmethod
    def in_words(self, figure: Interval) -> str: ...


class BalanceGauge(Gauge):
    aim = 0.5

    def __init__(self, game: Game, finding: Finding):
        self._kind, self._subject, self._bar = finding["kind"], finding["subject"], finding["bar"]
        self._sign = np.sign(finding["effect"])
        self._side = game.side_index(self._subject) if self._kind == "side" else 0

    def handicaps(self, game: Game) -> list[Handicap]:
        return [Handicap(game)]

    def effects(self, played: Sequence[PairedGames]) -> Doubles:
        if self._kind == "side":
            return played[0].scores(self._side) - 0.5
        balance = balance_of(played[0])
        if self._kind == "length":
            return balance["cut_off"]
        return balance.get("first_mover", np.full(1, 0.5)) - 0.5

    def excess(self, effect: float) -> float:
        return float(self._sign * effect / self._bar)

    def overshoots(self, effect: float, limit: float = 1.0) -> bool:
        return self.excess(effect) < -limit

    def in_words(self, figure: Interval) -> str:
        even = 0.5 * (self._kind != "length")
        middle, low, high = (
            min(1, max(0, even + each))
            for each in (figure["effect"], figure["low"], figure["high"])
        )
        if self._kind == "length":
            return f"{middle:.0%} of games ({low:.0%}-{high:.0%}) are cut off"
        who = "the " * (self._kind != "side") + self._subject
        return f"{who} scores {middle:.2f} ({low:.2f}-{high:.2f})"


class WorthGauge(Gauge):
    def __init__(self, playbook: Playbook, tactic: Candidate):
        self._playbook, self._tactic = playbook, tactic

    def handicaps(self, game: Game) -> list[Handicap] | None:
        tactic = self._tactic
        if not (base := without_for_all(game, tactic.hidden_by) if tactic.hidden_by else game):
            return None
        if tactic.taboo:  # it goes by the numbers of actions
            is_alike = base.action_names == self._playbook.game.action_names
            option = tactic.option if is_alike else None
        else:
            option = same_option(tactic.option, self._playbook, playbook_of(base).options)
            if not (option and {*tactic.sides} & {*option.without}):
                return []
        if not (option and {*tactic.sides} <= {*option.without}):
            return None
        same = replace(tactic, option=option, usual=None, handicaps=[])
        usual = [Handicap(base)] * (len(tactic.sides) == 1)  # two equal sides average 0.5
        return [*same.handicaps, *usual] if same.prepare(base) else None

    def effects(self, played: Sequence[PairedGames]) -> Doubles:
        if len(sides := self._tactic.sides) == 1:
            return played[1].scores(sides[0]) - played[0].scores(sides[0])
        return (1 - played[0].scores(0) - played[1].scores(1)) / 2

    def excess(self, effect: float) -> float:
        return effect / self._tactic.option.bar

    def in_words(self, figure: Interval) -> str:
        if not any(figure.values()):
            return "it is out of the game"
        return "it is worth {effect:z.2f} ({low:z.2f} to {high:z.2f})".format(**figure)


class IdleGauge(WorthGauge):
    """For what is worth too little."""

    def excess(self, effect: float) -> float:
        tactic = self._tactic
        return 2 - effect / (_SEEN_IN_USE if tactic.is_unused else least_worth(tactic.option))

    def overshoots(self, effect: float, limit: float = 1.0) -> bool:
        return effect > self._tactic.option.bar
