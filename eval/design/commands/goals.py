"""Holding measurements against a designer's goals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from salle.envs.errors import InputError, suggest
from salle.envs.files.layers import Overrides
from salle.envs.game import Game
from salle.envs.registry import load_game
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.commands.results import GoalResult
from salle.eval.design.findings import self_play_findings
from salle.eval.intervals import Estimate

PASS, FAIL, UNDECIDED = "pass", "fail", "undecided"
_EVEN = [0.5 - self_play_findings.UNFAIR_EDGE, 0.5 + self_play_findings.UNFAIR_EDGE]
USUAL_GOALS = {"first_mover": _EVEN, "sides": _EVEN, "cut_off": self_play_findings.STALLING_SHARE}
MEASURES = {"first_mover": "first_mover", "sides": "side", "length": "length", "cut_off": "cut_off"}


class Goal(NamedTuple):
    name: str  # its key in the [goals] table
    subject: str  # of "worth" and "use"
    least: float | None
    most: float

    @property
    def key(self) -> str:
        return f"{self.name}.{self.subject}" if self.subject else self.name

    def outcome(self, figure: Estimate | None) -> str:
        least = -float("inf") if self.least is None else self.least
        if figure and (figure["low"] > self.most or figure["high"] < least):
            return FAIL
        return (
            PASS if figure and least <= figure["low"] <= figure["high"] <= self.most else UNDECIDED
        )

    def miss(self, value: float) -> float:
        """How far outside it a value is, in units of its own slack. Negative inside."""
        if self.least is None:
            return (value - self.most) / max(self.most / 2, 0.02)
        slack = max((self.most - self.least) / 2, 0.01 * max(1.0, self.most))
        return max(self.least - value, value - self.most) / slack


def with_goals(game: Game, goals: Overrides) -> Game:
    """The game's own goals and these. With none at all, those of a fair game that ends."""
    if isinstance(goals, Mapping):
        game = load_game(game, {f"goals.{key}": value for key, value in goals.items()})
    else:
        texts = [goals] if isinstance(goals, str) else list(goals)
        if malformed := [text for text in texts if "=" not in text]:
            raise InputError(
                f"--goal: expected KEY=VALUE, such as first_mover=0.48..0.52, not '{malformed[0]}'."
            )
        game = load_game(game, [f"goals.{text}" for text in texts])
    return game if game.goals else load_game(game, {"goals": USUAL_GOALS})


def goals_of(game: Game) -> list[Goal]:
    def goal(name: str, subject: str, limits: Any) -> Goal:
        return Goal(name, subject, *(limits if isinstance(limits, list) else (None, limits)))

    return [
        goal(name, subject, limits)
        for name, given in game.goals.items()
        for subject, limits in (given.items() if isinstance(given, dict) else [("", given)])
    ]


def require_subjects(subjects: Iterable[str], known: Sequence[str], where: str) -> None:
    for subject in subjects:
        if subject.lower() not in map(str.lower, known):
            raise InputError(f"{where}: there is no tactic '{subject}'. {suggest(subject, known)}")


def hold_to(experiments: Experiments, most_worth: float) -> None:
    """Make one limit the bar for every tactic, so that screening looks for the largest."""
    for each in experiments.candidates:
        each.option = replace(each.option, bar=max(most_worth, 1e-3))


def judge(goal: Goal, pipeline: Pipeline) -> GoalResult:
    """A goal that has several figures, as for a tactic of each side, goes by the worst."""
    readings = list(_readings(goal, pipeline)) or [("", None)]

    def badness(reading: tuple[str, Estimate | None]) -> tuple[int, float]:
        figure = reading[1]
        order = (PASS, UNDECIDED, FAIL).index(goal.outcome(figure))
        return order, goal.miss(figure["score"]) if figure else -float("inf")

    what, figure = max(readings, key=badness)
    return {
        "goal": goal.key,
        "least": goal.least,
        "most": goal.most,
        "outcome": goal.outcome(figure),
        "what": what,
        "measured": figure,
    }


def _readings(goal: Goal, pipeline: Pipeline) -> Iterator[tuple[str, Estimate | None]]:
    experiments = pipeline.experiments
    if goal.name in MEASURES:
        game = experiments.game
        words = {"first_mover": game.first_mover, "sides": game.sides[0], "length": game.turns}
        yield words.get(goal.name, "games cut off"), pipeline.balance.get(MEASURES[goal.name])
    elif goal.name == "use":
        yield from (
            (experiments.name_of(each), each.use) for each in experiments.named(goal.subject)
        )
    elif goal.name == "worth":
        yield from (
            (experiments.name_of(each), pipeline.worth_as_score(each))
            for each in experiments.named(goal.subject)
        )
    else:
        for each in experiments.candidates:
            if not each.option.is_core and each.rate != 0 and each.prepare(experiments.game):
                yield (
                    experiments.name_of(each),
                    pipeline.worth_as_score(each) or _ceiling(pipeline, each, goal.most),
                )


def _ceiling(pipeline: Pipeline, tactic: Candidate, limit: float) -> Estimate | None:
    """Screening can clear a tactic but not condemn it, since adapting lowers most figures."""
    seen = pipeline.first_sight(tactic)
    return seen and {"score": seen["effect"], "low": min(seen["low"], limit), "high": seen["high"]}
