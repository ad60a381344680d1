"""`check`: whether a rule set meets its goals."""

import logging
from typing import Unpack

from salle.envs.files.layers import Overrides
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
    require_measurable,
    with_goals,
)
from salle.eval.design.commands.judging import Stage, judge
from salle.eval.design.commands.matchup_goal import Matchups
from salle.eval.design.commands.options import DesignOptions, Invocation
from salle.eval.design.commands.results import CheckResult, Judgement
from salle.eval.design.shortfall import NeededBudget, largest, needed
from salle.eval.provenance import provenance
from salle.eval.workers import Workers

_USUAL_SHARE = 0.75  # of a study's time
_SUSPECTS = 5  # the tactics that are adapted to, for a limit on them all
_logger = logging.getLogger("salle")


def check(
    game: GameSource,
    goals: Overrides = (),
    **options: Unpack[DesignOptions],
) -> CheckResult:
    """Train players for a rule set, and measure whether it meets its goals.

    A goal that fails raises nothing, so read the result's "outcome": only "pass" shows that the
    rules meet their goals. A goal is undecided if it could not be measured, or if its interval
    crosses a limit. Then "budget_needed" estimates the budget that would settle it.

    Args:
        game: The rules, in any form that `load_game` takes.
        goals: Goals to add to those of the rules' [goals] table, as a dict or as texts such as
            "first_mover=0.48..0.52". With none at all, they are those of a fair game that ends.
        **options: Any of `minutes`, `steps`, `seed`, `out`, `overwrite`, `device` and `scheduler`,
            as `DesignOptions` describes them. The default time is three quarters of a study's.

    Returns:
        "pass", "fail" or "undecided" for each goal and for the whole, with the measurements.

    Raises:
        InputError: The rules, a goal or an option is not valid, a goal cannot be measured in this
            game, or a file is in the way.
        TypeError: A keyword is unknown.
    """
    call = Invocation("check", options)
    game = with_goals(load_game(game), goals)
    require_measurable(game)
    with call.working(_USUAL_SHARE * playbook_of(game).study_minutes) as (budget, workers):
        judgement = checked(game, budget, call.seed, call.device, workers)
    result: CheckResult = {**judgement, **provenance(game, call.seed)}
    call.save(result)
    return result


def checked(game: Game, budget: WorkBudget, seed: int, device: str, workers: Workers) -> Judgement:
    goals, most_worth = goals_of(game), game.goals.get("max_worth")
    # Matchups need no trained player, so with no other goal that gets next to nothing.
    for_matchups = 0 if "matchups" not in game.goals else 25 if len(goals) > 1 else 700
    weights = for_matchups, 10, 5, 25 if most_worth is not None else 0, 60
    parts = budget.divided(*weights)
    part = next(parts)
    matchups = Matchups(game, part, seed) if for_matchups else None
    if matchups and len(goals) == 1:
        parts = budget.part(1 - for_matchups / sum(weights)).divided(*weights[1:])
    _logger.info("Training a player for %s", game.name)
    pipeline = Pipeline(experiments := Experiments.trained(game, next(parts), seed, device))
    experiments.survey(next(parts))
    tactics = [
        each for goal in goals if goal.name == "worth" for each in experiments.named(goal.subject)
    ]
    bans, screening = len(tactics), next(parts)
    if most_worth is not None:
        hold_to(experiments, most_worth)
        pipeline.screen(screening)
        tactics += by_promise(experiments.candidates, pipeline.screening, hope=3.0)[:_SUSPECTS]
        bans += _SUSPECTS
    pipeline.prove(list(dict.fromkeys(tactics)), next(parts), workers)

    def price(stage: Stage, games: float) -> NeededBudget:
        _, _, surveying, screening, proving = weights
        if matchups and stage == Stage.MATCHUPS:
            amount = games * matchups.cost_of_a_game / for_matchups
        elif stage == Stage.SURVEY:
            amount = experiments.cost_of_survey(games) / surveying
        else:
            amount = pipeline.cost_of_proof(bans, games, stage == Stage.BALANCE) / proving
        if stage == Stage.SCREENING:
            amount = max(amount, experiments.cost_of_screening(games) / screening)
        return needed(amount * sum(weights), budget)

    judged = [judge(goal, pipeline, price, matchups) for goal in goals]
    outcomes = {each["outcome"] for each in judged}
    return {
        "outcome": next(each for each in (FAIL, UNDECIDED, PASS) if each in outcomes),
        "goals": judged,
        "budget_needed": largest(each["budget_needed"] for each in judged),
        **pipeline.summary(),
    }
