"""`study`: train a player, find and prove the tactics that matter, and report on them."""

import hashlib
import json
import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from salle.envs.game import Game
from salle.envs.jit.decorators import working_time
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game
from salle.eval.design.budget import WorkBudget
from salle.eval.design.journal import Journal
from salle.eval.matches.match import pairs_in, provenance
from salle.eval.workers import Workers, workers_at

if TYPE_CHECKING:
    from salle.agents.neural.policy import Policy

DEFAULT_MINUTES = 3.5  # for the duel; each game has its own, in its playbook
FROM_NOTHING = "nothing"  # as `init`
_TRAINING_SHARE, _WRITING_SHARE = 0.22, 0.04  # of the whole
_SCORING_SHARE = 0.08  # of what is left after training
_logger = logging.getLogger("salle")


def study(
    game: GameSource,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    games: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    **training: Any,
) -> dict[str, Any]:
    """Write a policy, report.html and report.json to a run folder, and return the report.

    `minutes` covers the whole study. `steps` fixes the first training instead, and the rest in
    proportion. `games` is the number played against each bot, and in self-play. Other options are
    those of `train`, but `init` is a shipped level unless it is "nothing". The adaptations can
    go to a Dask cluster, at the address `scheduler`.
    """
    started = working_time()
    from salle.training.runs.run import Budget  # these are slow to import, and `match` needs none

    game = load_game(game)
    if minutes is None and steps is None and not resume:
        minutes = playbook_of(game).study_minutes
    Budget.of(steps, minutes)
    if games is not None:
        pairs_in(games)
    share = None if minutes is None else minutes * _TRAINING_SHARE
    with workers_at(scheduler) as workers:
        run = _train(game, minutes=share, steps=steps, resume=resume, **training)
        return _follow_up(game, run, games, started, workers)


def _follow_up(
    game: Game, run: dict[str, Any], games: int | None, started: float, workers: Workers
) -> dict[str, Any]:
    from salle.training.runs.folders import claim
    from salle.training.runs.run import Budget

    whole = WorkBudget.of(Budget(**run["budget"]))
    whole = WorkBudget(whole.amount / _TRAINING_SHARE * (1 - _WRITING_SHARE), whole.timed)
    whole.deduct(max(run["seconds"], working_time() - started) if whole.timed else run["steps"])
    folder = Path(run["out"])
    try:
        with claim(folder, resume=True, overwrite=False):
            return _report_on(game, run, games, whole, workers)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"The study is saved in {folder}. Add --resume to carry it on.")
        raise


def _train(game: Game, **options: Any) -> dict[str, Any]:
    """A player that knows the built-in games has only the designer's changes to learn."""
    from salle.agents.neural.policy import load_level
    from salle.eval.design.ablation.edited_tactics import first_level
    from salle.training import Settings, train

    init = options.pop("init", None)
    if init is None and not options["resume"]:
        init = load_level(first_level(game), game)
        options["settings"] = options.get("settings") or Settings.for_game(game).warmed()
    return train(game, init=None if init == FROM_NOTHING else init, **options)


def _report_on(
    game: Game, run: dict[str, Any], games: int | None, budget: WorkBudget, workers: Workers
) -> dict[str, Any]:
    from salle.agents.neural.policy import load_policy
    from salle.eval.design.ablation.experiments import Experiments
    from salle.eval.design.findings.example_games import add_examples
    from salle.eval.design.findings.player_strength import against_bots
    from salle.eval.design.findings.report import write_report
    from salle.eval.design.findings.stages import analyse
    from salle.eval.design.findings.text import leading
    from salle.training.runs.folders import JOURNAL_FILE

    folder, seed, file = Path(run["out"]), run["seed"], Path(run["policy"])
    policy = load_policy(file, game, str(file))
    journal = Journal(folder / JOURNAL_FILE, _fingerprint(policy))
    _logger.info("Scoring the player")
    experiments = Experiments(game, policy, seed, run["device"])
    experiments.learn_pace(budget)
    scoring = budget.part(_SCORING_SHARE)
    scored = journal.stage(f"scores {games}", scoring, partial(against_bots, experiments, games))
    played = scored["self_play"]
    balance = {"side": played["sides"][game.sides[0]], "cut_off": played["cut_off"]}
    balance |= {"first_mover": played["first_mover"]} if played["first_mover"] else {}
    found, survey = analyse(experiments, budget, journal, balance, workers)
    replays = add_examples(experiments, survey, leading(found["findings"]), folder)
    report = {
        "out": str(folder),
        **found,
        **scored,
        "training": {key: value for key, value in run.items() if key != "rules"},
        **provenance(game, seed),
    }
    plain: dict[str, Any] = json.loads(json.dumps(report))
    write_report(game, plain, replays, folder)
    return plain


def _fingerprint(policy: "Policy") -> str:
    digest = hashlib.sha256(policy.game.rules.tobytes())
    for weights in policy.network.state_dict().values():
        digest.update(weights.numpy().tobytes())
    return digest.hexdigest()
