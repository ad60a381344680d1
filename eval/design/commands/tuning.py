"""`tune`: searching settings for rules that meet their goals, then checking those afresh."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, Unpack

import optuna

from salle.envs.core.chance import derive
from salle.envs.errors import InputError, RunError
from salle.envs.files.layers import Overrides
from salle.envs.files.output import write_atomically
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.shortlist import by_promise
from salle.eval.design.budget import WorkBudget
from salle.eval.design.commands.checking import checked, require_known_subjects
from salle.eval.design.commands.goals import MEASURES, Goal, goals_of, hold_to, with_goals
from salle.eval.design.commands.options import DesignOptions, Invocation
from salle.eval.design.commands.ranges import SettingRange, SettingRanges, changed, read_ranges
from salle.eval.design.commands.results import Trial, TuneResult
from salle.eval.provenance import provenance
from salle.eval.workers import Workers

DEFAULT_FOLDER, RULES_FILE = "runs/tuned", "rules.toml"
DEFAULT_TRIALS = 16
_USUAL_SHARE = 2.0  # of a study's time
_WATCHED = 3  # the strongest tactics, for a limit on them all
_SAFE_MISS = -0.5  # so far inside a goal that the check should pass; further in is no better
_CHECK_KEY = 1 << 45
_logger = logging.getLogger("salle")


def tune(
    game: GameSource,
    settings: SettingRanges,
    goals: Overrides = (),
    *,
    trials: int = DEFAULT_TRIALS,
    overwrite: bool = False,
    **options: Unpack[DesignOptions],
) -> TuneResult:
    """Search settings for rules that meet their goals, write the best, and check them afresh.

    The best rules are written even if they miss the goals. A trial's figures are rough, so go by
    the result's "check".

    Args:
        game: The rules, in any form that `load_game` takes.
        settings: The settings to vary, as texts such as "KEY=least..most" and "KEY=a,b,c", or as a
            dict from keys to such ranges or to lists.
        goals: Goals to add to those of the rules' [goals] table, as a dict or as texts such as
            "first_mover=0.48..0.52". With none at all, they are those of a fair game that ends.
        trials: The number of combinations to try.
        overwrite: Whether to replace a rules.toml that is already in `out`.
        **options: Any of `minutes`, `steps`, `seed`, `out`, `device` and `scheduler`, as
            `DesignOptions` describes them. The default time is twice a study's. `out` defaults to
            runs/tuned, and also gets rules.toml.

    Returns:
        The best settings, the file that has them, their check, and every finished trial.

    Raises:
        InputError: The rules, a range, a goal or an option is not valid, or the file exists.
        RunError: The budget was too small for any trial to finish.
        TypeError: A keyword is unknown.
    """
    folder = Path(DEFAULT_FOLDER if (out := options.get("out")) is None else out)
    call = Invocation("tune", options | {"out": folder})
    game, seed, device = with_goals(load_game(game), goals), call.seed, call.device
    ranges, file = read_ranges(game, settings), folder / RULES_FILE
    require_known_subjects(game)
    if trials < 1:
        raise InputError(f"--trials must be 1 or more, not {trials}.")
    if file.exists() and not overwrite:
        raise InputError(f"{file} already exists. Give --overwrite, or another --out.")

    with call.working(_USUAL_SHARE * playbook_of(game).study_minutes) as (budget, workers):
        parts = budget.divided(10 if "max_worth" in game.goals else 2, 55, 35)
        search = _Search(game, next(parts), seed, device)
        tried = search.run(ranges, trials, next(parts), workers)
        best = _best(tried)
        tuned = changed(game, best)
        write_atomically(file, tuned.export(separate_tables=False)["rules.toml"])
        _logger.info("Checking %s with fresh training", " ".join(best))
        fresh_seed = int(derive(seed, _CHECK_KEY)) % 2**32
        check = checked(tuned, next(parts), fresh_seed, device, workers)
    result: TuneResult = {
        "best": best,
        "file": str(file),
        "check": check,
        "trials": tried,
        **provenance(tuned, seed),
    }
    call.save(result)
    return result


class _Search:
    """A trial is one short adaptation. It is rough, so only the final check is to be believed."""

    def __init__(self, game: Game, budget: WorkBudget, seed: int, device: str):
        self._goals = goals_of(game)
        self._base = Experiments.untrained(game, seed, device, playbook_of(game).pupil)
        base, has_limit = self._base, "max_worth" in game.goals
        base.survey(budget.part(0.15 if has_limit else 1))
        self._watched = {goal: base.named(goal.subject) for goal in self._goals}
        for goal in (each for each in self._goals if each.name == "max_worth"):
            hold_to(base, goal.most)
            ranked = by_promise(base.candidates, base.screen(budget.part(1)), hope=0.0)
            self._watched[goal] = [each for each in ranked if not each.taboo][:_WATCHED]

    def run(
        self, ranges: Sequence[SettingRange], trials: int, budget: WorkBudget, workers: Workers
    ) -> list[Trial]:
        """In rounds of as many trials as can be done at once."""
        sampler = optuna.samplers.TPESampler(
            n_startup_trials=max(2, trials // 3), seed=self._base.seed % 2**32
        )
        verbosity, width = optuna.logging.get_verbosity(), workers.width
        rounds = [min(width, trials - done) for done in range(0, trials, width)]
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        try:
            search = optuna.create_study(sampler=sampler)
            tried: list[Trial] = []
            for size, part in zip(rounds, budget.divided(*[1] * len(rounds)), strict=True):
                asked = [search.ask() for _ in range(size)]
                tried += self._try(search, asked, ranges, part, workers)
        finally:
            optuna.logging.set_verbosity(verbosity)
        return tried

    def _try(
        self,
        search: optuna.Study,
        asked: Sequence[optuna.Trial],
        ranges: Sequence[SettingRange],
        budget: WorkBudget,
        workers: Workers,
    ) -> Iterator[Trial]:
        chosen = {trial: [each.at(_suggest(trial, each)) for each in ranges] for trial in asked}
        jobs = [partial(self._measure, chosen[trial], trial.number + 1) for trial in asked]
        for trial, measured in zip(asked, budget.share_among(jobs, workers), strict=True):
            if not measured:
                search.tell(trial, state=optuna.trial.TrialState.PRUNED)
                continue
            loss = sum(_loss(goal, value) for goal, value in measured.items())
            search.tell(trial, loss)
            figures = {goal.key: value for goal, value in measured.items()}
            told = ", ".join(f"{key} {value:.2f}" for key, value in figures.items())
            _logger.info("Trial %d, %s: %s", trial.number + 1, " ".join(chosen[trial]), told)
            yield {"settings": chosen[trial], "loss": loss, "measured": figures}

    def _measure(self, settings: list[str], number: int, budget: WorkBudget) -> dict[Goal, float]:
        """Nothing, if these settings cannot be played together or there is no time."""
        base = self._base
        try:
            experiments = Experiments(
                changed(base.game, settings), base.policy, base.seed, base.device
            )
        except InputError as error:
            _logger.info("Passed over: %s", error)
            return {}
        experiments.policy, experiments.pace = base.policy.for_game(experiments.game), base.pace
        experiments.survey(budget.part(0.08), novelty=False)
        own = {
            goal: [found for each in tactics if (found := experiments.counterpart(each, base))]
            for goal, tactics in self._watched.items()
        }
        banned = {each: None for goal in own if goal.name != "use" for each in own[goal]}
        if not experiments.has_time_for(len(banned), budget):
            return {}
        made = experiments.adaptation(number, list(banned), budget.part(1), placebo=False)

        def figure(goal: Goal, tactic: Candidate) -> float:
            if goal.name == "use":
                return tactic.rate or 0.0
            return made.effects[tactic.key].mean if tactic.key in made.effects else 0.0

        return {
            goal: made.balance[MEASURES[goal.name]].mean
            if MEASURES.get(goal.name) in made.balance
            else max((figure(goal, each) for each in own[goal]), key=goal.miss, default=0.0)
            for goal in self._goals
        }


def _suggest(trial: optuna.Trial, setting: SettingRange) -> Any:
    if not setting.span:
        return trial.suggest_categorical(setting.key, setting.values)
    least, most = setting.span
    if setting.is_whole:
        return trial.suggest_int(setting.key, int(least), int(most))
    return round(trial.suggest_float(setting.key, least, most), 3)


def _loss(goal: Goal, value: float) -> float:
    return max(goal.miss(value), _SAFE_MISS) - _SAFE_MISS


def _best(tried: Sequence[Trial]) -> list[str]:
    """By the mean, where the same settings came up again. The more trials, the better a tie."""
    if not tried:
        raise RunError("No trial could be finished. Allow more --minutes, or fewer --trials.")
    losses = defaultdict(list)
    for each in tried:
        losses[tuple(each["settings"])].append(each["loss"])
    return list(min(losses, key=lambda settings: (fmean(losses[settings]), -len(losses[settings]))))
