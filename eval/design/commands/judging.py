"""Holding measurements against a goal, and saying what it would take if they do not decide it."""

import math
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.paired_games import MOST_GAMES
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.commands import matchup_goal
from salle.eval.design.commands.goals import FAIL, MEASURES, PASS, UNDECIDED, Goal
from salle.eval.design.commands.results import GoalResult
from salle.eval.design.shortfall import NeededBudget, largest
from salle.eval.intervals import Estimate

_NO_TIME = "There was no time to measure it."
_TOO_WIDE = "Its interval crosses a limit."
_ON_A_LIMIT = "It is so near a limit that no likely budget would settle it."
_ERRORS = 2.5  # an interval's reach, in the standard errors of one adaptation's games
_NEAR = 3  # a figure is on a limit if its interval is this much narrower than the goal, and as near
_MARGIN = 3  # in games, since the figure will move, and training adds a spread of its own
_ENOUGH_TO_SEE = 100  # games, in which a tactic should come up if it ever does


class Stage(Enum):
    """The games that a figure comes from."""

    SURVEY = auto()
    SCREENING = auto()
    BALANCE = auto()
    BANS = auto()
    MATCHUPS = auto()


Pricing = Callable[[Stage, float], NeededBudget]  # the budget that gives a stage so many games


class _Reading(NamedTuple):
    what: str
    figure: Estimate | None
    stage: Stage
    games: int  # in the survey, in the first heat or in one adaptation; 0 if there was no time
    obstacle: str = ""  # why more games are unlikely to decide it


def judge(
    goal: Goal, pipeline: Pipeline, price: Pricing, matchups: matchup_goal.Matchups | None
) -> GoalResult:
    """A goal that has several figures, as for a tactic of each side, goes by the worst."""

    def badness(reading: _Reading) -> tuple[int, float]:
        order = (PASS, UNDECIDED, FAIL).index(goal.outcome(reading.figure))
        return order, goal.miss(reading.figure["score"]) if reading.figure else -math.inf

    if matchups and goal.name == "matchups":
        figures = matchups.figures.items()
        readings = [_Reading(*each, Stage.MATCHUPS, matchups.games) for each in figures]
    else:
        readings = list(_readings(goal, pipeline))
    worst = max(readings, key=badness)
    outcome, why, budget = goal.outcome(worst.figure), None, None
    if outcome == UNDECIDED:
        wanted = {
            index: _games_wanted(goal, each, pipeline)
            for index, each in enumerate(readings)
            if goal.outcome(each.figure) == UNDECIDED
        }
        if hopeless := [readings[index] for index, games in wanted.items() if not games]:
            worst = max(hopeless, key=badness)
            why = worst.obstacle or _ON_A_LIMIT
        else:
            why = _TOO_WIDE if worst.figure else _NO_TIME
            budget = largest(price(readings[index].stage, wanted[index]) for index in wanted)
    return {
        "goal": goal.key,
        "least": goal.least,
        "most": goal.most,
        "outcome": outcome,
        "what": worst.what,
        "measured": worst.figure,
        "why_undecided": why,
        "budget_needed": budget,
    }


def _games_wanted(goal: Goal, reading: _Reading, pipeline: Pipeline) -> float:
    """About how many would decide it, as an interval narrows by their root. 0 if none would."""
    is_surveyed, figure = reading.stage == Stage.SURVEY, reading.figure
    most = pipeline.experiments.most_surveyed if is_surveyed else MOST_GAMES
    most = matchup_goal.MOST_GAMES if reading.stage == Stage.MATCHUPS else most
    if reading.obstacle:
        has_looked = figure or reading.games >= min(most, _ENOUGH_TO_SEE)
        return 0 if has_looked else min(most, 2 * _ENOUGH_TO_SEE)
    if not figure:
        return min(most, (_ERRORS * goal.spread / (goal.slack / 2)) ** 2)
    score, low, high = figure["score"], figure["low"], figure["high"]
    crossed = [goal.floor] * (low < goal.floor) + [goal.most] * (high > goal.most)
    limit = min(crossed, key=lambda each: abs(score - each))
    gap, reach = abs(score - limit), high - score if limit >= score else score - low
    if 2 * reading.games > most:
        return 0
    if _NEAR * reach > goal.slack:  # too rough to tell how near the limit it is
        gap = max(gap, min(reach / 2, 0.75 * goal.slack))
    elif _NEAR * gap <= reach or reading.games * reach**2 > most * gap**2:
        return 0
    return min(most, _MARGIN * reading.games * (reach / gap) ** 2)


def _readings(goal: Goal, pipeline: Pipeline) -> Iterator[_Reading]:
    """One or more."""
    experiments, game = pipeline.experiments, pipeline.experiments.game
    if goal.name in MEASURES:
        words = {"first_mover": game.first_mover, "sides": game.sides[0], "length": game.turns}
        figure = pipeline.balance.get(MEASURES[goal.name])
        games = min((each.balance["side"].count for each in pipeline.adaptations), default=0)
        obstacle = f"No game had a {game.first_mover}." if games and not figure else ""
        yield _Reading(
            words.get(goal.name, "games cut off"), figure, Stage.BALANCE, games, obstacle
        )
        return
    if goal.name == "max_worth":
        tactics = [
            each
            for each in experiments.candidates
            if not each.option.is_core and each.rate != 0 and each.prepare(game)
        ]
        if not pipeline.screening and tactics:
            yield _Reading("", None, Stage.SCREENING, 0)
        readings = [_worth(each, pipeline) for each in tactics]
        readings = [
            reading if reading.figure else _ceiling(tactic, pipeline, goal.most)
            for tactic, reading in zip(tactics, readings, strict=True)
            if reading.figure or pipeline.screening
        ]
    else:
        tactics = experiments.named(goal.subject)
        tactics = [each for each in tactics if each.chances or goal.name == "worth"]
        readings = [(_worth if goal.name == "worth" else _use)(each, pipeline) for each in tactics]
    yield from readings
    if not tactics:
        never = "It was never on offer" if goal.subject else "Nothing but core tactics was used"
        obstacle = f"{never} in the {experiments.surveyed:,} games that were watched."
        yield _Reading(goal.subject, None, Stage.SURVEY, experiments.surveyed, obstacle)


def _use(tactic: Candidate, pipeline: Pipeline) -> _Reading:
    experiments = pipeline.experiments
    return _Reading(experiments.name_of(tactic), tactic.use, Stage.SURVEY, experiments.surveyed)


def _worth(tactic: Candidate, pipeline: Pipeline) -> _Reading:
    name, figure = pipeline.experiments.name_of(tactic), pipeline.worth_as_score(tactic)
    if not tactic.prepare(pipeline.experiments.game):
        obstacle = "The rules cannot be played without it."
        return _Reading(name, None, Stage.BANS, MOST_GAMES, obstacle)
    games = min(each.effects[tactic.key].count for each in pipeline.adaptations) if figure else 0
    return _Reading(name, figure, Stage.BANS, games)


def _ceiling(tactic: Candidate, pipeline: Pipeline, limit: float) -> _Reading:
    """Screening can clear a tactic but not condemn it, since adapting lowers most figures."""
    name, seen = pipeline.experiments.name_of(tactic), pipeline.first_sight(tactic)
    if not seen or (seen["high"] > limit and not pipeline.adaptations):
        return _Reading(name, None, Stage.SCREENING, 0)
    figure: Estimate = {
        "score": seen["effect"],
        "low": min(seen["low"], limit),
        "high": seen["high"],
    }
    games = min(each.count for each in pipeline.screening.values())
    advice = f"Screening cannot clear {name}. To have it measured in full, give it a worth goal."
    return _Reading(name, figure, Stage.SCREENING, games, advice * (seen["low"] > limit))
