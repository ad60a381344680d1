"""`check`: whether a rule set meets its goals."""

import json
import logging
from pathlib import Path
from typing import Any

from salle.envs.core.chance import check_seed
from salle.envs.files.layers import Overrides
from salle.envs.files.output import require_writable, write_atomically
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.shortlist import by_promise
from salle.eval.design.budget import WorkBudget
from salle.eval.design.commands.goals import (
    FAIL,
    PASS,
    UNDECIDED,
    goals_of,
    hold_to,
    judge,
    require_subjects,
    with_goals,
)
from salle.eval.matches.match import provenance
from salle.eval.workers import Workers, workers_at

_USUAL_SHARE = 0.75  # of a study's time
_SUSPECTS = 5  # the tactics that are adapted to, for a limit on them all
_logger = logging.getLogger("salle")


def check(
    game: GameSource,
    goals: Overrides = (),
    *,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    device: str = "auto",
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Each goal of the game's [goals] table, and of `goals`, passes, fails or is undecided."""
    game, seed = with_goals(load_game(game), goals), check_seed(seed)
    budget = WorkBudget.given(steps, minutes, _USUAL_SHARE * playbook_of(game).study_minutes)
    if out:
        require_writable(out)
    with workers_at(scheduler) as workers:
        result = checked(game, budget, seed, device, workers) | provenance(game, seed)
    if out:
        write_atomically(Path(out, "check.json"), json.dumps(result, indent=1))
    return result


def require_known_subjects(game: Game) -> None:
    known = playbook_of(game).subjects
    for goal in goals_of(game):
        require_subjects([goal.subject] if goal.subject else [], known, f"goals.{goal.name}")


def checked(
    game: Game, budget: WorkBudget, seed: int, device: str, workers: Workers
) -> dict[str, Any]:
    require_known_subjects(game)
    goals, most_worth = goals_of(game), game.goals.get("max_worth")
    parts = budget.divided(20, 5, 30 if most_worth is not None else 0, 45)
    _logger.info("Training a player for %s", game.name)
    pipeline = Pipeline(experiments := Experiments.trained(game, next(parts), seed, device))
    experiments.survey(next(parts))
    tactics = [
        each for goal in goals if goal.name == "worth" for each in experiments.named(goal.subject)
    ]
    screening = next(parts)
    if most_worth is not None:
        hold_to(experiments, most_worth)
        pipeline.screen(screening)
        tactics += by_promise(experiments.candidates, pipeline.screening, hope=3.0)[:_SUSPECTS]
    pipeline.prove(list(dict.fromkeys(tactics)), next(parts), workers)
    judged = [judge(goal, pipeline) for goal in goals]
    outcomes = {each["outcome"] for each in judged}
    return {
        "outcome": next(each for each in (FAIL, UNDECIDED, PASS) if each in outcomes),
        "goals": judged,
        **pipeline.summary(),
    }
