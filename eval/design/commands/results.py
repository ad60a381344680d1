"""The types of what `compare`, `sweep`, `tune` and `check` return. Each is a plain dict."""

from typing import Any

from typing_extensions import TypedDict

from salle.eval.design.ablation.results import Evidence
from salle.eval.design.movement import Movement
from salle.eval.design.shortfall import NeededBudget
from salle.eval.intervals import Estimate
from salle.eval.provenance import Provenance


class BalanceMovement(Movement):
    measure: str  # "side", "first_mover", "cut_off" or "length"


class UseMovement(Movement):
    """Of the share of its chances in which a tactic is used."""

    tactic: str


class WorthMovement(Movement):
    """Of a tactic's worth."""

    tactic: str
    verdicts: list[str | None]  # under the old rules and the new; None where it does not exist


class OldEvidence(Evidence):
    game: str  # the name of the old rules
    rules: dict[str, Any]  # the old rules in full


class CompareResult(Provenance):
    """What `compare` returns. `game` and `rules` are the new ones."""

    balance: list[BalanceMovement]
    tactics: list[WorthMovement]
    habits: list[UseMovement]  # the largest clear changes in what players do
    old: OldEvidence
    new: Evidence
    budget_needed: NeededBudget | None  # None unless there was no time to measure something


class SweepPoint(Evidence):
    value: str  # of the setting, as `--set` takes it
    worth: dict[str, Estimate | None]  # of each tactic that is followed; None if not measured
    use: dict[str, Estimate | None]  # the share of its chances in which each is used


class SweepResult(Provenance):
    """What `sweep` returns. `rules` are those before the setting is varied."""

    setting: str  # its dotted key
    points: list[SweepPoint]  # one for each value, in the order given
    budget_needed: NeededBudget | None  # None unless there was no time to measure something


class GoalResult(TypedDict):
    goal: str  # its key in the [goals] table
    least: float | None  # the range that is wanted; None if it has no lower end
    most: float
    outcome: str  # "pass", "fail" or "undecided"
    what: str  # the thing measured; of several, the one that does worst
    measured: Estimate | None  # None if there was no evidence
    why_undecided: str | None  # in a sentence; None if it passes or fails
    budget_needed: NeededBudget | None  # to decide it; None if it is decided, or none is likely to


class Judgement(Evidence):
    """A check without its provenance."""

    outcome: str  # "fail" if any goal fails, else "undecided" if any is, else "pass"
    goals: list[GoalResult]
    budget_needed: NeededBudget | None  # the largest of the goals', as a budget for `check`


class CheckResult(Judgement, Provenance):
    """What `check` returns."""


class Trial(TypedDict):
    settings: list[str]  # each as KEY=VALUE
    loss: float  # how far they are from meeting the goals safely; 0 is best
    measured: dict[str, float]  # a rough figure for each goal that could be measured


class TuneResult(Provenance):
    """What `tune` returns. `rules` are the best found, and are tuned only if `check` passes."""

    best: list[str]  # the settings that were chosen, each as KEY=VALUE
    file: str  # their rules: rules.toml if the check passes, and otherwise best-trial.toml
    check: Judgement  # of those rules, with fresh training
    trials: list[Trial]  # those that were finished
