"""Screening, then proof, and the figures that come of them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from salle.envs.game import Game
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
from salle.eval.design.ablation.outcomes import averaged, outcomes_of
from salle.eval.design.ablation.paired_games import (
    ENOUGH_GAMES,
    FEWEST_GAMES,
    PairedGames,
    balance_of,
)
from salle.eval.design.ablation.results import Evidence, Fairness, Outcome, Tactic
from salle.eval.design.ablation.second_look import look_again, uncovered
from salle.eval.design.ablation.verdicts import UNSCREENED, UNTESTED, verdict_on
from salle.eval.design.budget import WorkBudget
from salle.eval.design.journal import Journal
from salle.eval.intervals import Estimate
from salle.eval.workers import HERE, Workers

_FEWEST_RUNS = 3
_GAMES_APIECE = {False: ENOUGH_GAMES, True: 2 * FEWEST_GAMES}  # by whether half goes on training
_logger = logging.getLogger("salle")


@dataclass
class Pipeline:
    experiments: Experiments
    journal: Journal = field(default_factory=Journal)
    screening: Tallies = field(default_factory=dict)
    adaptations: list[Adaptation] = field(default_factory=list)
    hidden: list[Candidate] = field(default_factory=list)  # found by looking again

    @property
    def tactics(self) -> list[Candidate]:
        return [*self.experiments.candidates, *self.hidden]

    def screen(self, budget: WorkBudget) -> None:
        _logger.info("Screening %d tactics", len(self.experiments.to_screen))
        kept = self.journal.stage("screen", budget, self.experiments.screen)
        self.screening = tallies_from(kept or {})

    def look_again(self, budget: WorkBudget) -> list[Candidate]:
        work = partial(look_again, self.experiments, self.screening)
        found = uncovered(
            self.experiments.game, self.journal.stage("look again", budget, work) or []
        )
        self.hidden = list(found)
        self.screening |= {tactic.key: tally for tactic, tally in found.items()}
        return self.hidden

    def prove(
        self, tactics: Sequence[Candidate], budget: WorkBudget, workers: Workers = HERE
    ) -> None:
        """All the tactics, or none."""
        has_time = self._has_time_for(tactics, budget)
        if self.journal.stage("time to adapt", budget.part(0), lambda _: has_time):
            self._adapt(tactics, budget, workers)

    def prove_what_time_allows(
        self, tactics: Sequence[Candidate], budget: WorkBudget, workers: Workers
    ) -> bool:
        """From the first. True if that was all of them."""
        counts = range(len(tactics), -1, -1)
        most = next((n for n in counts if self._has_time_for(tactics[:n], budget)), None)
        if (most := self.journal.stage("tactics to prove", budget.part(0), lambda _: most)) is None:
            return False
        self._adapt(tactics[:most], budget, workers)
        return most == len(tactics) and len(self.adaptations) == self.experiments.runs

    def rest_on(self, played: PairedGames) -> None:
        """Take the balance from these games, for want of any others."""
        tallies = {name: Moments.of(each) for name, each in balance_of(played).items()}
        outcomes = outcomes_of(self.experiments.game, played)
        self.adaptations = [Adaptation(0, {}, {}, tallies, outcomes)]

    def _has_time_for(self, tactics: Sequence[Candidate], budget: WorkBudget) -> bool:
        each = _GAMES_APIECE[self.experiments.learns] / FEWEST_GAMES * self.experiments.runs
        return self.experiments.has_time_for(int(each * (len(_with_trials(tactics)) + 1)), budget)

    def _adapt(self, tactics: Sequence[Candidate], budget: WorkBudget, workers: Workers) -> None:
        experiments = self.experiments
        each = f", with {experiments.runs} players trained apart" * experiments.learns
        _logger.info("Measuring %d tactics in full%s", len(tactics), each)
        works = {
            f"adaptation {index}": partial(experiments.adaptation, index, _with_trials(tactics))
            for index in range(experiments.runs)
        }
        done = list(filter(None, self.journal.stages(works, budget, workers)))
        if len(done) >= min(experiments.runs, _FEWEST_RUNS):
            self.adaptations = [
                Adaptation._make([steps, *map(tallies_from, tallies), outcomes])
                for steps, *tallies, outcomes in done
            ]

    def cost_of_proof(self, tactics: int, games: float, for_balance: bool = False) -> float:
        """The budget with which `prove` goes ahead, and plays so many games in each adaptation."""
        cost = self.experiments.cost_of_adapting
        return ADAPTATIONS * max(cost(tactics, games, for_balance), cost(tactics, 2 * FEWEST_GAMES))

    def _proof(self, key: str) -> Interval | None:
        runs = [each.effects[key] for each in self.adaptations if key in each.effects]
        return across(runs) if runs else None

    @property
    def placebo(self) -> Interval | None:
        return self._proof(self.experiments.placebo.key)

    def worth(self, tactic: Candidate) -> Interval | None:
        """After adaptation. Whatever the placebo shows beyond its interval widens this one."""
        worth, placebo = self._proof(tactic.key), self.placebo
        if not (worth and placebo):
            return worth
        return widened(worth, max(0.0, placebo["low"], -placebo["high"]))

    def trial(self, tactic: Candidate) -> Interval | None:
        """What a side gains by being made to try it."""
        cost = self.worth(tactic.trial) if tactic.trial else None
        return cost and {"effect": -cost["effect"], "low": -cost["high"], "high": -cost["low"]}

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
            found[name] = _estimate(name, across(runs))
        return found

    @property
    def fairness(self) -> Fairness:
        return fairness_of(self.experiments.game, self.balance)

    @property
    def outcomes(self) -> list[Outcome]:
        return averaged([each.outcomes for each in self.adaptations])

    def summary(self) -> Evidence:
        """What every result of the designer's tools has."""
        return {
            "balance": self.balance,
            "placebo": self.placebo,
            "adaptation_steps": [
                each.steps for each in self.adaptations if self.experiments.learns
            ],
        }

    def rows(self) -> list[Tactic]:
        """One for each candidate: those that were proved first, and the largest of each first."""
        rows = list(map(self.row, self.tactics))
        return sorted(
            rows,
            key=lambda row: (
                not row["worth"],
                -known["effect"] if (known := row["worth"] or row["screened"]) else 1,
            ),
        )

    def row(self, tactic: Candidate) -> Tactic:
        option, worth, sides = tactic.option, self.worth(tactic), self.experiments.game.sides
        runs, trial = self.adaptations if worth else [], self.trial(tactic)
        verdict = verdict_on(tactic, worth, trial)
        if verdict == UNTESTED and tactic.rate != 0 and tactic.key not in self.screening:
            verdict = UNTESTED if tactic.is_needed else UNSCREENED
        return {
            "kind": option.kind,
            "subject": option.subject,
            "side": sides[tactic.sides[0]] if len(tactic.sides) == 1 else None,
            "key": tactic.key,
            "verdict": verdict,
            "hidden_by": tactic.hidden_by or None,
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
            "trial": trial,
        }


def fairness_of(game: Game, balance: dict[str, Estimate]) -> Fairness:
    first = balance["side"]
    second: Estimate = {
        "score": 1 - first["score"],
        "low": 1 - first["high"],
        "high": 1 - first["low"],
    }
    return {
        "first_mover": balance.get("first_mover"),
        "sides": dict(zip(game.sides, (first, second), strict=True)),
        "cut_off": balance["cut_off"],
    }


def _with_trials(tactics: Sequence[Candidate]) -> list[Candidate]:
    return [*tactics, *(each.trial for each in tactics if each.trial)]


def tallies_from(kept: dict[str, list[Any]]) -> Tallies:
    return {key: Moments(*values) for key, values in kept.items()}


def _estimate(name: str, interval: Interval) -> Estimate:
    high = interval["high"] if name == "length" else min(1.0, interval["high"])
    return {"score": interval["effect"], "low": max(0.0, interval["low"]), "high": high}
