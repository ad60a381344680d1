"""`sweep`: the balance, the length and a tactic's worth, over the values of one setting."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from salle.envs.errors import InputError
from salle.envs.files.output import write_atomically
from salle.envs.files.spreadsheet import write_table
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.shortlist import shortlist
from salle.eval.design.budget import WorkBudget
from salle.eval.design.commands.goals import require_subjects
from salle.eval.design.commands.options import DesignOptions, Invocation
from salle.eval.design.commands.ranges import SettingRange, SettingRanges, changed, read_ranges
from salle.eval.design.commands.results import SweepPoint, SweepResult
from salle.eval.html import charts
from salle.eval.html.pages import render_page
from salle.eval.provenance import provenance

_SHARE_EACH = 0.25  # of a study's time, for each value
_logger = logging.getLogger("salle")


def sweep(
    game: GameSource,
    setting: SettingRanges,
    *,
    tactics: Sequence[str] = (),
    **options: Unpack[DesignOptions],
) -> SweepResult:
    """Train players for each value of one setting, and measure the balance and a tactic's worth.

    A budget is for the whole sweep, so more values leave less for each.

    Args:
        game: The rules, in any form that `load_game` takes.
        setting: The setting and its values, as "KEY=a,b,c", as "KEY=least..most" in whole numbers,
            or as a dict from the key to a list.
        tactics: A list of the names of tactics to follow. By default it follows the one that the
            setting changes, or else the strongest.
        **options: Any of `minutes`, `steps`, `seed`, `out`, `device` and `scheduler`, as
            `DesignOptions` describes them. The default time is a quarter of a study's for each
            value. `out` also gets sweep.csv and sweep.html.

    Returns:
        The measurements at each value.

    Raises:
        InputError: There is not exactly one setting with two or more valid values, a tactic is
            unknown, or the rules or an option is not valid.
        TypeError: A keyword is unknown.
    """
    call = Invocation("sweep", options)
    game = load_game(game)
    varied, *more = read_ranges(game, setting)
    if more:
        raise InputError("A sweep varies one setting. To search over several, use tune.")
    values, playbook = varied.listed(), playbook_of(game)
    require_subjects(tactics, playbook.subjects, "--tactic")
    with call.working(_SHARE_EACH * len(values) * playbook.study_minutes) as (budget, workers):
        subjects = tactics or _touched(game, varied)
        parts = budget.divided(0.1 if subjects else 0.8, len(values))
        base, followed = _followed(game, subjects, next(parts), call.seed, call.device)
        jobs = [partial(_point, base, followed, varied, value) for value in values]
        points = list(next(parts).share_among(jobs, workers))
    result: SweepResult = {"setting": varied.key, "points": points, **provenance(game, call.seed)}
    call.save(result)
    if call.folder:
        _write_curves(game, result, call.folder)
    return result


def _point(
    base: Experiments,
    followed: Sequence[Candidate],
    varied: SettingRange,
    value: str,
    budget: WorkBudget,
) -> SweepPoint:
    _logger.info("Trying %s", varied.at(value))
    stages = budget.divided(25, 6, 69)
    game = changed(base.game, [varied.at(value)])
    experiments = Experiments.trained(
        game, next(stages), base.seed, base.device, base.playbook.pupil
    )
    experiments.survey(next(stages))
    own = {base.name_of(each): experiments.counterpart(each, base) for each in followed}
    pipeline = Pipeline(experiments)
    pipeline.prove([each for each in own.values() if each], next(stages))
    worth = {name: pipeline.worth_as_score(each) if each else None for name, each in own.items()}
    use = {name: each.use if each else None for name, each in own.items()}
    return {"value": value, "worth": worth, "use": use, **pipeline.summary()}


def _touched(game: Game, varied: SettingRange) -> list[str]:
    """The subjects whose entries in the rules the setting changes."""
    kept = [
        [
            (each.subject, each.definition)
            for each in playbook_of(changed(game, [varied.at(value)])).options
        ]
        for value in varied.listed()
    ]
    return [
        each.subject
        for each in playbook_of(game).options
        if each.definition and any((each.subject, each.definition) not in own for own in kept)
    ][:1]


def _followed(
    game: Game, subjects: Sequence[str], budget: WorkBudget, seed: int, device: str
) -> tuple[Experiments, list[Candidate]]:
    experiments = Experiments.untrained(game, seed, device, playbook_of(game).pupil)
    experiments.survey(budget.part(1 if subjects else 0.15))
    if subjects:
        return experiments, [each for subject in subjects for each in experiments.named(subject)]
    return experiments, shortlist(
        experiments.candidates, experiments.screen(budget.part(1)), strong=1, idle=0
    )


def curves(game: Game, result: SweepResult) -> dict[str, list[Any]]:
    """By title: an estimate or None for each value."""
    points = result["points"]
    titles = {
        "first_mover": f"Score of the {game.first_mover}",
        "side": f"Score of {game.sides[0]}",
        "length": f"Length in {game.turns}",
        "cut_off": "Share cut off",
    }
    found = {
        title: [each["balance"].get(name) for each in points] for name, title in titles.items()
    }
    for name in points[0]["worth"]:
        found[f"Worth of {name}"] = [each["worth"][name] for each in points]
    for name in points[0]["use"]:
        found[f"Use of {name}"] = [each["use"][name] for each in points]
    return {title: estimates for title, estimates in found.items() if any(estimates)}


def _write_curves(game: Game, result: SweepResult, folder: Path) -> None:
    values, measured = [each["value"] for each in result["points"]], curves(game, result)
    rows = [
        {"setting": result["setting"], "value": value, "measure": title, "format": result["format"]}
        | {end: round(figure[end], 4) for end in figure}
        for title, estimates in measured.items()
        for value, figure in zip(values, estimates, strict=True)
        if figure
    ]
    columns = ("setting", "value", "measure", "score", "low", "high", "format")
    write_atomically(folder / "sweep.csv", write_table(rows, columns))
    shapes = {
        title: charts.curve(values, estimates, least_top=1 if title.startswith("Score") else 0.1)
        for title, estimates in measured.items()
    }
    write_atomically(folder / "sweep.html", render_page("sweep.html", game, result, curves=shapes))
