"""`tune`: searching settings for rules that meet their goals, then checking those afresh."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from numbers import Integral
from pathlib import Path
from statistics import fmean
from typing import Any, Unpack

import optuna

from salle.envs.core.chance import derive
from salle.envs.errors import InputError, RunError
from salle.envs.files.layers import Overrides
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game, variant
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.shortlist import by_promise
from salle.eval.design.budget import WorkBudget
from salle.eval.design.commands.checking import checked
from salle.eval.design.commands.differences import require_effects
from salle.eval.design.commands.goals import (
    MEASURES,
    PASS,
    Goal,
    goals_of,
    hold_to,
    require_measurable,
    with_goals,
)
from salle.eval.design.commands.matchup_goal import Matchups
from salle.eval.design.commands.options import DesignOptions, Invocation
from salle.eval.design.commands.ranges import SettingRange, SettingRanges, read_ranges
from salle.eval.design.commands.results import Trial, TuneResult
from salle.eval.design.shortfall import ROUGH_GAMES, as_option, needed
from salle.eval.provenance import provenance
from salle.eval.workers import Workers

DEFAULT_TRIALS = 16
_DEFAULT_FOLDER = Path("runs/tuned")
_PROVED_FILE, _UNPROVED_FILE = "rules.toml", "best-trial.toml"
_USUAL_SHARE = 2.0  # of a study's time
_WATCHED = 3  # the strongest tactics, for a limit on them all
_SAFE_MISS = -0.5  # so far inside a goal that the check should pass; further in is no better
_UNSEEN_LOSS = 2.0  # for a goal that a trial could not measure, and that the check may not either
_CHECK_KEY = 1 << 45
_logger = logging.getLogger("salle")


def tune(
    game: GameSource,
    settings: SettingRanges,
    goals: Overrides = (),
    *,
    trials: int = DEFAULT_TRIALS,
    **options: Unpack[DesignOptions],
) -> TuneResult:
    """Search settings for rules that meet their goals, and check the best afresh.

    They are written as rules.toml only if every goal passes that check. Otherwise they are kept as
    best-trial.toml, and nothing is raised, so read the "outcome" of the result's "check".

    Args:
        game: The rules, in any form that `load_game` takes.
        settings: The settings to vary, as texts such as "KEY=least..most" and "KEY=a,b,c", or as a
            dict from keys to such ranges or to lists.
        goals: Goals to add to those of the rules' [goals] table, as a dict or as texts such as
            "first_mover=0.48..0.52". With none at all, they are those of a fair game that ends.
        trials: The number of combinations to try.
        **options: Any of `minutes`, `steps`, `seed`, `out`, `overwrite`, `device` and `scheduler`,
            as `DesignOptions` describes them. The default time is twice a study's. `out` also gets
            the rules, and defaults to the first free one of runs/tuned, runs/tuned-2 and so on.

    Returns:
        The best settings, the file that has them, their check, and every finished trial.

    Raises:
        InputError: The rules, a range, a goal or an option is not valid, a setting changes nothing
            in play, or a file is in the way.
        RunError: No trial could be finished. The message gives the cause.
        TypeError: A keyword is unknown.
    """
    call = Invocation("tune", options, (_PROVED_FILE, _UNPROVED_FILE), _DEFAULT_FOLDER)
    game, seed, device = with_goals(load_game(game), goals), call.seed, call.device
    ranges = read_ranges(game, settings)
    require_measurable(game)
    if not isinstance(trials, Integral) or trials < 1:
        raise InputError(f"--trials must be a whole number, 1 or more, not {trials!r}.")
    require_effects(game, ranges, has_builds="matchups" in game.goals)

    with call.working(_USUAL_SHARE * playbook_of(game).study_minutes) as (budget, workers):
        weights = 10 if "max_worth" in game.goals else 2, 55, 35
        parts = budget.divided(*weights)
        search = _Search(game, next(parts), seed, device)
        if not (tried := search.run(ranges, trials, next(parts), workers)):
            amount = max(
                search.cost_of_start() / weights[0], trials * search.cost_of_trial() / weights[1]
            )
            advice = f"Give about {as_option(needed(amount * sum(weights), budget))}."
            raise RunError(f"No trial could be finished. {search.obstacle or advice}")
        tuned = variant(game, best := _best(tried))
        rules = tuned.export(separate_tables=False)["rules.toml"]
        call.write({_UNPROVED_FILE: rules})  # at once, so that it outlives a check that is stopped
        _logger.info("Checking %s with fresh training", " ".join(best))
        fresh_seed = int(derive(seed, _CHECK_KEY)) % 2**32
        try:
            check = checked(tuned, next(parts), fresh_seed, device, workers)
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"The best trial is in {call.path(_UNPROVED_FILE)}, unchecked.")
            raise
    has_passed = check["outcome"] == PASS
    result: TuneResult = {
        "best": best,
        "file": str(call.path(_PROVED_FILE if has_passed else _UNPROVED_FILE)),
        "check": check,
        "trials": tried,
        **provenance(tuned, seed),
    }
    call.save(result, {_PROVED_FILE: rules} if has_passed else {})
    if has_passed:
        call.path(_UNPROVED_FILE).unlink(missing_ok=True)
    return result


class _Search:
    """A trial is one short adaptation. It is rough, so only the final check is to be believed."""

    def __init__(self, game: Game, budget: WorkBudget, seed: int, device: str):
        self._goals = goals_of(game)
        self.obstacle = ""  # why a trial gave nothing, if not for want of time
        self._base = Experiments.untrained(game, seed, device)
        base, has_limit = self._base, "max_worth" in game.goals
        base.survey(budget.part(0.15 if has_limit else 1))
        self._watched = {goal: base.named(goal.subject) for goal in self._goals}
        self._is_unscreened = False
        for goal in (each for each in self._goals if each.name == "max_worth"):
            hold_to(base, goal.most)
            ranked = by_promise(base.candidates, base.screen(budget.part(1)), hope=0.0)
            self._is_unscreened = not ranked
            self._watched[goal] = [each for each in ranked if not each.taboo][:_WATCHED]

    def cost_of_start(self) -> float:
        has_limit = "max_worth" in self._base.game.goals
        return self._base.cost_of_screening(ROUGH_GAMES) if has_limit else 0.0

    def cost_of_trial(self) -> float:
        bans = sum(len(each) for goal, each in self._watched.items() if goal.name == "worth")
        bans += _WATCHED * ("max_worth" in self._base.game.goals)
        watching = self._base.cost_of_survey(ROUGH_GAMES)
        return watching + self._base.cost_of_adapting(bans, ROUGH_GAMES, for_balance=not bans)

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
            if isinstance(measured, str):
                self.obstacle = measured
                if measured:
                    _logger.info("Passed over %s: %s", " ".join(chosen[trial]), measured)
                search.tell(trial, state=optuna.trial.TrialState.PRUNED)
                continue
            loss = sum(_loss(goal, value) for goal, value in measured.items())
            loss += _UNSEEN_LOSS * (len(self._goals) - len(measured))
            search.tell(trial, loss)
            figures = {goal.key: value for goal, value in measured.items()}
            told = ", ".join(f"{key} {value:.2f}" for key, value in figures.items())
            _logger.info("Trial %d, %s: %s", trial.number + 1, " ".join(chosen[trial]), told)
            yield {"settings": chosen[trial], "loss": loss, "measured": figures}

    def _measure(
        self, settings: list[str], number: int, budget: WorkBudget
    ) -> dict[Goal, float] | str:
        """A figure for each goal that has one. Or else the obstacle: empty for want of time."""
        base = self._base
        try:
            game = variant(base.game, settings)
            experiments = Experiments(game, base.player, base.seed, base.device)
            found = self._matchups(game, budget)
        except InputError as error:
            return str(error)
        if len(found) == len(self._goals):
            return found
        experiments.pace = base.pace
        experiments.survey(budget.part(0.08), novelty=False)
        own = {
            goal: [same for each in tactics if (same := experiments.counterpart(each, base))]
            or experiments.named(goal.subject)
            for goal, tactics in self._watched.items()
        }
        banned = {each: None for goal in own if goal.name != "use" for each in own[goal]}
        if not experiments.has_time_for(len(banned), budget):
            return ""
        made = experiments.adaptation(number, list(banned), budget.part(1), placebo=False)

        def figures(goal: Goal) -> list[float]:
            if goal.name in MEASURES:
                return [tally.mean] if (tally := made.balance.get(MEASURES[goal.name])) else []
            if goal.name == "use":
                return [use["score"] for each in own[goal] if (use := each.use)]
            worths = [made.effects[each.key].mean for each in own[goal] if each.key in made.effects]
            is_gone = goal.name == "max_worth" and self._watched[goal] and not own[goal]
            return [0.0] if is_gone else worths

        worst = {goal: max(each, key=goal.miss) for goal in self._goals if (each := figures(goal))}
        return found | worst or (
            "" if self._is_unscreened else "No goal's tactic was ever on offer."
        )

    def _matchups(self, game: Game, budget: WorkBudget) -> dict[Goal, float]:
        """The worst of them, if there is such a goal."""
        for goal in (each for each in self._goals if each.name == "matchups"):
            part = budget.part(0.25 if len(self._goals) > 1 else 1)
            figures = Matchups(game, part, self._base.seed).figures.values()
            return {goal: max((each["score"] for each in figures), key=goal.miss)}
        return {}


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
    losses = defaultdict(list)
    for each in tried:
        losses[tuple(each["settings"])].append(each["loss"])
    return list(min(losses, key=lambda settings: (fmean(losses[settings]), -len(losses[settings]))))
