"""A designer's goals, and the tactics that they name."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from salle.envs.errors import InputError, suggest
from salle.envs.files.layers import Overrides
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import variant
from salle.eval.builds.ring import meetings_of, require_builds, roster_of
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.commands.options import as_texts
from salle.eval.design.findings import self_play_findings
from salle.eval.intervals import Estimate

PASS, FAIL, UNDECIDED = "pass", "fail", "undecided"
_EVEN = [0.5 - self_play_findings.UNFAIR_EDGE, 0.5 + self_play_findings.UNFAIR_EDGE]
MEASURES = {"first_mover": "first_mover", "sides": "side", "length": "length", "cut_off": "cut_off"}


class Goal(NamedTuple):
    name: str  # its key in the [goals] table
    subject: str  # of "worth" and "use"
    least: float | None
    most: float

    @property
    def key(self) -> str:
        return f"{self.name}.{self.subject}" if self.subject else self.name

    @property
    def floor(self) -> float:
        """A choice is never worth less than nothing, so only luck puts a worth below 0."""
        if self.least is None or (self.name == "worth" and self.least == 0):
            return -math.inf
        return self.least

    @property
    def slack(self) -> float:
        """From its middle to a limit."""
        if self.least is None:
            return max(self.most / 2, 0.02)
        return max((self.most - self.least) / 2, 0.01 * max(1.0, self.most))

    @property
    def spread(self) -> float:
        """A guess at the standard deviation of one game, under rules that meet it."""
        if self.name == "length":
            return max(self.most - self.slack, 1.0) / 2
        return math.sqrt(self.slack * (1 - self.slack)) if self.name == "cut_off" else 0.5

    def outcome(self, figure: Estimate | None) -> str:
        if not figure:
            return UNDECIDED
        if figure["low"] > self.most or figure["high"] < self.floor:
            return FAIL
        return PASS if self.floor <= figure["low"] <= figure["high"] <= self.most else UNDECIDED

    def miss(self, value: float) -> float:
        """How far outside it a value is, in units of its own slack. Negative inside."""
        return max(self.floor - value, value - self.most) / self.slack


def with_goals(game: Game, goals: Overrides) -> Game:
    """The game's own goals and these. With none at all, those of a fair game that ends."""
    if isinstance(goals, Mapping):
        game = variant(game, {f"goals.{key}": value for key, value in goals.items()})
    else:
        texts = as_texts(goals, "--goal")
        if malformed := [text for text in texts if "=" not in text]:
            raise InputError(
                f"--goal: expected KEY=VALUE, such as first_mover=0.48..0.52, not '{malformed[0]}'."
            )
        game = variant(game, [f"goals.{text}" for text in texts])
    if game.goals:
        return game
    usual = {"first_mover": _EVEN} if game.has_first_mover else {}
    usual_goals = usual | {"sides": _EVEN, "cut_off": self_play_findings.STALLING_SHARE}
    return variant(game, {"goals": usual_goals})


def require_measurable(game: Game) -> None:
    """A goal that nothing could measure would stay undecided on any budget."""
    playbook = playbook_of(game)
    chosen = [each.subject.lower() for each in playbook.options if each.actions]
    for goal in goals_of(game):
        if goal.name == "first_mover" and not game.has_first_mover:
            raise InputError(
                f"goals.first_mover: nobody moves first in a {game.family}. Remove this goal."
            )
        if goal.name == "matchups":
            require_builds(roster_of(game), "goals.matchups")
            meetings_of(roster_of(game))
        if goal.subject:
            tactics_named(goal.subject, playbook.subjects, f"goals.{goal.name}")
        if goal.name == "use" and goal.subject.lower() not in chosen:
            raise InputError(
                f"goals.{goal.key}: '{goal.subject}' works without being chosen, so it has no rate "
                "of use. Set a goal on its worth."
            )


def goals_of(game: Game) -> list[Goal]:
    def goal(name: str, subject: str, limits: Any) -> Goal:
        return Goal(name, subject, *(limits if isinstance(limits, list) else (None, limits)))

    return [
        goal(name, subject, limits)
        for name, given in game.goals.items()
        for subject, limits in (given.items() if isinstance(given, dict) else [("", given)])
    ]


def tactics_named(given: str | Iterable[str], known: Sequence[str], where: str) -> list[str]:
    """One name or several, each once and as the rules spell it."""
    spellings = {name.lower(): name for name in known}
    subjects = as_texts(given, where)
    for subject in subjects:
        if subject.lower() not in spellings:
            raise InputError(f"{where}: there is no tactic '{subject}'. {suggest(subject, known)}")
    return list(dict.fromkeys(spellings[subject.lower()] for subject in subjects))


def hold_to(experiments: Experiments, most_worth: float) -> None:
    """Make one limit the bar for every tactic, so that screening looks for the largest."""
    for each in experiments.candidates:
        each.option = replace(each.option, bar=max(most_worth, 1e-3))
