"""Screening, then proof, and the figures that come of them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import (
    Interval,
    Moments,
    Tallies,
    across,
    screened,
    widened,
)
from salle.eval.design.ablation.experiments import ADAPTATIONS, Adaptation, Experiments
from salle.eval.design.ablation.paired_games import FEWEST_GAMES
from salle.eval.design.ablation.results import Evidence, Tactic
from salle.eval.design.ablation.verdicts import verdict_on
from salle.eval.design.budget import WorkBudget
from salle.eval.design.journal import Journal
from salle.eval.intervals import Estimate
from salle.eval.workers import HERE, Workers

_logger = logging.getLogger("salle")


@dataclass
class Pipeline:
    experiments: Experiments
    journal: Journal = field(default_factory=Journal)
    screening: Tallies = field(default_factory=dict)
    adaptations: list[Adaptation] = field(default_factory=list)

    def screen(self, budget: WorkBudget) -> None:
        _logger.info("Screening %d tactics", len(self.experiments.candidates))
        self.screening = tallies_from(self.journal.stage("screen", budget, self.experiments.screen))

    def prove(
        self, tactics: Sequence[Candidate], budget: WorkBudget, workers: Workers = HERE
    ) -> None:
        """All the adaptations, or none: fewer would prove nothing."""
        needed = 2 * ADAPTATIONS * (len(tactics) + 1)
        has_time = self.experiments.has_time_for(needed, budget)
        if not self.journal.stage("time to adapt", budget.part(0), lambda _: has_time):
            return
        _logger.info("Adapting to %d bans, %d times over", len(tactics), ADAPTATIONS)
        works = {
            f"adaptation {index}": partial(self.experiments.adaptation, index, tactics)
            for index in range(ADAPTATIONS)
        }
        for steps, *kept in self.journal.stages(works, budget, workers):
            self.adaptations.append(Adaptation(steps, *map(tallies_from, kept)))

    def cost_of_proof(self, tactics: int, games: float, for_balance: bool = False) -> float:
        """The budget with which `prove` goes ahead, and plays so many games in each adaptation."""
        cost = self.experiments.cost_of_adapting
        return ADAPTATIONS * max(cost(tactics, games, for_balance), cost(tactics, 2 * FEWEST_GAMES))

    @cached_property
    def _runs(self) -> dict[str, list[Moments]]:
        """By tactic, the placebo among them: its effect in each adaptation."""
        keys = self.adaptations[0].effects if self.adaptations else ()
        return {key: [each.effects[key] for each in self.adaptations] for key in keys}

    def _others(self, key: str) -> list[list[Moments]]:
        """Games that a ban never touched say nothing of how much training varies."""
        others = (runs for name, runs in self._runs.items() if name != key)
        return [runs for runs in others if all(each.squares for each in runs)]

    @cached_property
    def _proofs(self) -> dict[str, Interval]:
        runs = self._runs
        return {key: across(own, self._others(key), len(runs)) for key, own in runs.items()}

    @property
    def placebo(self) -> Interval | None:
        return self._proofs.get(self.experiments.placebo.key)

    def worth(self, tactic: Candidate) -> Interval | None:
        """After adaptation. Whatever the placebo shows beyond its interval widens this one."""
        if not (self.placebo and tactic.key in self._proofs):
            return None
        excess = max(0.0, self.placebo["low"], -self.placebo["high"])
        return widened(self._proofs[tactic.key], excess)

    def worth_as_score(self, tactic: Candidate) -> Estimate | None:
        worth = self.worth(tactic)
        return worth and {"score": worth["effect"], "low": worth["low"], "high": worth["high"]}

    def first_sight(self, tactic: Candidate) -> Interval | None:
        """Before adaptation."""
        tally = self.screening.get(tactic.key)
        return screened(tally, len(self.screening)) if tally else None

    @property
    def balance(self) -> dict[str, Estimate]:
        """The measures of `Adaptation.balance` that every adaptation gave."""
        names, found = [{*each.balance} for each in self.adaptations], {}
        for name in sorted(set.intersection(*names) if names else ()):
            runs = [each.balance[name] for each in self.adaptations]
            found[name] = _estimate(name, across(runs, self._others(name)))
        return found

    def summary(self) -> Evidence:
        """What every result of the designer's tools has."""
        return {
            "balance": self.balance,
            "placebo": self.placebo,
            "adaptation_steps": [each.steps for each in self.adaptations],
        }

    def rows(self) -> list[Tactic]:
        """One for each candidate: those that were proved first, and the largest of each first."""
        rows = list(map(self.row, self.experiments.candidates))
        return sorted(
            rows,
            key=lambda row: (
                not row["worth"],
                -known["effect"] if (known := row["worth"] or row["screened"]) else 1,
            ),
        )

    def row(self, tactic: Candidate) -> Tactic:
        option, worth, sides = tactic.option, self.worth(tactic), self.experiments.game.sides
        runs = self.adaptations if worth else []
        return {
            "kind": option.kind,
            "subject": option.subject,
            "side": sides[tactic.sides[0]] if len(tactic.sides) == 1 else None,
            "key": tactic.key,
            "verdict": verdict_on(tactic, worth),
            "is_new": tactic.is_new,
            "bar": option.bar,
            "chances": tactic.chances,
            "rate": tactic.rate,
            "screened": self.first_sight(tactic),
            "worth": worth,
            "adaptations": [each.effects[tactic.key].mean for each in runs],
            "score": sum(each.scores[tactic.key].mean for each in runs) / len(runs)
            if runs
            else None,
        }


def tallies_from(kept: dict[str, list[Any]]) -> Tallies:
    return {key: Moments(*values) for key, values in kept.items()}


def _estimate(name: str, interval: Interval) -> Estimate:
    high = interval["high"] if name == "length" else min(1.0, interval["high"])
    return {"score": interval["effect"], "low": max(0.0, interval["low"]), "high": high}
