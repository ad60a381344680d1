"""The results of the designer's tools, for the terminal."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from salle.cli.result_text import columns
from salle.envs import Game
from salle.eval.design.movement import Movement
from salle.eval.design.shortfall import NeededBudget, as_option
from salle.eval.intervals import Estimate

if TYPE_CHECKING:  # these would import torch
    from salle.eval.design.commands.results import (
        CompareResult,
        GoalResult,
        Judgement,
        SweepResult,
        TuneResult,
    )


def movements(game: Game, moves: Sequence[tuple[str, Movement]]) -> str:
    """Each is under the name of a measure of balance, or in words. Empty if there are none."""
    names = {
        "first_mover": f"score of the {game.first_mover}",
        "side": f"score of {game.sides[0]}",
        "length": f"length in {game.turns}",
        "cut_off": "share cut off",
    }
    rows = [
        (names.get(name, name), _figure(each["old"]), _figure(each["new"]), _direction(each))
        for name, each in moves
    ]
    return columns([("", "Old", "New", "Change"), *rows]) if rows else ""


def compare(game: Game, result: "CompareResult") -> str:
    rows: list[tuple[str, Movement]] = [
        *((each["measure"], each) for each in result["balance"]),
        *((f"worth of {each['tactic']}", each) for each in result["tactics"]),
        *((f"use of {each['tactic']}", each) for each in result["habits"]),
    ]
    lines = [movements(game, rows)] if rows else []
    lines += _never_offered(
        each["tactic"] for each in result["tactics"] if not any(each["verdicts"])
    )
    return "\n".join(
        lines + _shortfall(result["budget_needed"], "the tactics" if rows else "anything")
    )


def sweep(game: Game, result: "SweepResult", out: str | None) -> str:
    from salle.eval.design.commands.sweeping import curves  # slow to import

    points, budget = result["points"], result["budget_needed"]
    rows = [(title, *map(_figure, each)) for title, each in curves(game, result).items()]
    if not rows:
        return "\n".join(_shortfall(budget, "anything"))
    lines = [columns([(result["setting"], *(point["value"] for point in points)), *rows])]
    if all(point["placebo"] for point in points):
        lines += _never_offered(
            name for name in points[0]["worth"] if not any(each["worth"][name] for each in points)
        )
        lines += _shortfall(budget, "the tactics")
    else:
        lines += _shortfall(budget, "every value")
    return "\n".join(lines + ([f"Page: {Path(out, 'sweep.html')}"] if out else []))


def tune(result: "TuneResult") -> str:
    judgement, file = result["check"], result["file"]
    lines = [
        f"The best of {len(result['trials'])} trials: {_as_options(result['best'])}",
        "Checked with fresh training:",
        *_goals(judgement),
    ]
    if judgement["outcome"] == "pass":
        return "\n".join([*lines, f"Wrote the tuned rules to {file}."])
    lines.append(f"These rules are not shown to meet the goals. They are kept in {file}.")
    if budget := judgement["budget_needed"]:
        lines.append(f"To settle it, run: salle check {shlex.quote(file)} {as_option(budget)}")
    return "\n".join(lines)


def check(result: "Judgement") -> str:
    lines = _goals(result)
    if budget := result["budget_needed"]:
        goals = ", ".join(each["goal"] for each in result["goals"] if each["budget_needed"])
        lines.append(f"To settle {goals}, give about {as_option(budget)}")
    return "\n".join(lines)


def missed(result: "Judgement") -> str:
    """The goals that did not pass, by name."""
    return " ".join(
        f"{heading}: {', '.join(goals)}."
        for outcome, heading in (("fail", "Goals not met"), ("undecided", "Goals undecided"))
        if (goals := [each["goal"] for each in result["goals"] if each["outcome"] == outcome])
    )


def _goals(result: "Judgement") -> list[str]:
    rows = [
        (each["outcome"], each["goal"], _limits(each), _figure(each["measured"]), each["what"])
        for each in result["goals"]
    ]
    causes = [
        f"{each['goal']}: {each['why_undecided']}"
        for each in result["goals"]
        if each["why_undecided"]
    ]
    return [columns([("", "Goal", "Wanted", "Measured", ""), *rows]), *causes]


def _never_offered(tactics: Iterable[str]) -> list[str]:
    return [f"'{each}' was never on offer, so it has no figures." for each in tactics]


def _shortfall(budget: NeededBudget | None, what: str) -> list[str]:
    return (
        [f"There was no time to measure {what}. Give about {as_option(budget)}"] if budget else []
    )


def _limits(goal: "GoalResult") -> str:
    least, most = goal["least"], goal["most"]
    return f"at most {most:g}" if least is None else f"{least:g} to {most:g}"


def _figure(estimate: Estimate | None) -> str:
    if not estimate:
        return "-"
    digits = 1 if estimate["score"] > 1 else 3
    return "{score:.{0}f} ({low:.{0}f} to {high:.{0}f})".format(digits, **estimate)


def _direction(movement: Movement) -> str:
    if movement["change"] is None:
        return ""
    return f"{movement['change']:+.3f}" if movement["moved"] else "none that is clear"


def _as_options(settings: Sequence[str]) -> str:
    return " ".join(f"--set {shlex.quote(each)}" for each in settings)
