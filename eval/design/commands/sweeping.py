"""`sweep`: the balance, the length and a tactic's worth, over the values of one setting."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

from salle.envs.errors import InputError
from salle.envs.files.spreadsheet import write_table
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game, variant
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.shortlist import shortlist
from salle.eval.design.budget import WorkBudget
from salle.eval.design.commands.differences import require_effects
from salle.eval.design.commands.goals import tactics_named
from salle.eval.design.commands.options import DesignOptions, Invocation
from salle.eval.design.commands.ranges import SettingRange, SettingRanges, read_ranges
from salle.eval.design.commands.results import SweepPoint, SweepResult
from salle.eval.design.shortfall import ROUGH_GAMES, needed
from salle.eval.html import charts
from salle.eval.html.pages import render_page
from salle.eval.provenance import provenance

_SHARE_EACH = 0.25  # of a study's time, for each value
_SURVEY_SHARE = 0.15  # of the search for the strongest tactic
_TABLE, _PAGE = "sweep.csv", "sweep.html"
_logger = logging.getLogger("salle")


def sweep(
    game: GameSource,
    setting: SettingRanges,
    *,
    tactics: str | Sequence[str] = (),
    **options: Unpack[DesignOptions],
) -> SweepResult:
    """Train players for each value of one setting, and measure the balance and a tactic's worth.

    A budget is for the whole sweep, so more values leave less for each. If it is too small to
    measure them all, "budget_needed" estimates one that would do. With no time to measure any,
    no file is written.

    Args:
        game: The rules, in any form that `load_game` takes.
        setting: The setting and its values, as "KEY=a,b,c", as "KEY=least..most" in whole numbers,
            or as a dict from the key to a list.
        tactics: The name of a tactic to follow, or a list of them. By default it follows the one
            that the setting changes, or else the strongest.
        **options: Any of `minutes`, `steps`, `seed`, `out`, `overwrite`, `device` and `scheduler`,
            as `DesignOptions` describes them. The default time is a quarter of a study's for each
            value. `out` also gets sweep.csv and sweep.html.

    Returns:
        The measurements at each value.

    Raises:
        InputError: There is not exactly one setting with two or more valid values that all differ
            in play, a tactic is unknown, the rules or an option is not valid, or a file is in the
            way.
        TypeError: A keyword is unknown.
    """
    call = Invocation("sweep", options, (_TABLE, _PAGE))
    game = load_game(game)
    varied, *more = read_ranges(game, setting)
    if more:
        raise InputError("A sweep varies one setting. To search over several, use tune.")
    values, playbook = varied.listed(), playbook_of(game)
    tactics = tactics_named(tactics, playbook.subjects, "--tactic")
    require_effects(game, [SettingRange(varied.key, values)])
    with call.working(_SHARE_EACH * len(values) * playbook.study_minutes) as (budget, workers):
        subjects = tactics or _touched(game, varied)
        weights = 0.1 if subjects else 0.8, len(values)
        parts = budget.divided(*weights)
        base, followed = _followed(game, subjects, next(parts), call.seed, call.device)
        jobs = [partial(_point, base, subjects, followed or [], varied, value) for value in values]
        points, costs = zip(*next(parts).share_among(jobs, workers), strict=True)
    _name_alike(points, subjects)
    result: SweepResult = {
        "setting": varied.key,
        "points": list(points),
        "budget_needed": None,
        **provenance(game, call.seed),
    }
    if followed is None or not all(each["placebo"] for each in points):
        screening = 0 if subjects else base.cost_of_screening(ROUGH_GAMES) / (1 - _SURVEY_SHARE)
        result["budget_needed"] = needed(max(*costs, screening / weights[0]) * sum(weights), budget)
    if any(each["placebo"] for each in points):
        call.save(result, _curve_files(game, result))
    return result


def _point(
    base: Experiments,
    subjects: Sequence[str],
    followed: Sequence[Candidate],
    varied: SettingRange,
    value: str,
    budget: WorkBudget,
) -> tuple[SweepPoint, float]:
    """With the budget that would be enough for it."""
    _logger.info("Trying %s", varied.at(value))
    weights = 12, 5, 83
    stages = budget.divided(*weights)
    game = variant(base.game, [varied.at(value)])
    experiments = Experiments.trained(game, next(stages), base.seed, base.device)
    experiments.survey(next(stages))
    own = {base.name_of(each): experiments.counterpart(each, base) for each in followed}
    for each in (each for subject in subjects for each in experiments.named(subject)):
        if each not in own.values():  # this value is what puts it on offer
            own[experiments.name_of(each)] = each
    pipeline, tactics = Pipeline(experiments), list(dict.fromkeys(filter(None, own.values())))
    pipeline.prove(tactics, next(stages))
    own = own if pipeline.adaptations else dict.fromkeys(own)
    worth = {name: pipeline.worth_as_score(each) if each else None for name, each in own.items()}
    use = {name: each.use if each else None for name, each in own.items()}
    cost = pipeline.cost_of_proof(max(1, len(tactics)), ROUGH_GAMES) * sum(weights) / weights[-1]
    return {"value": value, "worth": worth, "use": use, **pipeline.summary()}, cost


def _name_alike(points: Sequence[SweepPoint], subjects: Sequence[str]) -> None:
    """Have every point name every tactic, even one that was never on offer."""
    names = [name for each in points for name in each["worth"]]
    names += [each for each in subjects if not any(name.startswith(each) for name in names)]
    for each in points:
        each["worth"] = dict.fromkeys(names) | each["worth"]
        each["use"] = dict.fromkeys(names) | each["use"]


def _touched(game: Game, varied: SettingRange) -> list[str]:
    """The subjects whose entries in the rules the setting changes."""
    kept = [
        [
            (each.subject, each.definition)
            for each in playbook_of(variant(game, [varied.at(value)])).options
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
) -> tuple[Experiments, list[Candidate] | None]:
    """None in place of the tactics, if there is no time to find the strongest."""
    experiments = Experiments.untrained(game, seed, device)
    experiments.survey(budget.part(1 if subjects else _SURVEY_SHARE))
    if subjects:
        return experiments, [each for subject in subjects for each in experiments.named(subject)]
    if not (tallies := experiments.screen(budget.part(1))):
        return experiments, None
    return experiments, shortlist(experiments.candidates, tallies, strong=1, idle=0)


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


def _curve_files(game: Game, result: SweepResult) -> dict[str, str]:
    values, measured = [each["value"] for each in result["points"]], curves(game, result)
    rows = [
        {"setting": result["setting"], "value": value, "measure": title, "format": result["format"]}
        | {end: round(figure[end], 4) for end in figure}
        for title, estimates in measured.items()
        for value, figure in zip(values, estimates, strict=True)
        if figure
    ]
    columns = ("setting", "value", "measure", "score", "low", "high", "format")
    shapes = {
        title: charts.curve(values, estimates, least_top=1 if title.startswith("Score") else 0.1)
        for title, estimates in measured.items()
    }
    page = render_page("sweep.html", game, result, curves=shapes)
    return {_TABLE: write_table(rows, columns), _PAGE: page}
