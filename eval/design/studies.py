"""`study`: train a player, find and prove the tactics that matter, and report on them."""

import hashlib
import json
import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from salle.agents.loading import POLICY_FILE
from salle.envs.files.output import Outputs
from salle.envs.game import Game
from salle.envs.jit.decorators import working_time
from salle.envs.playbook import playbook_of
from salle.envs.registry import GameSource, load_game
from salle.eval.design.budget import WorkBudget
from salle.eval.design.journal import Journal
from salle.eval.design.results import PlayerScores, StudyResult
from salle.eval.matches.match import pairs_in
from salle.eval.provenance import provenance
from salle.eval.workers import Workers, workers_at
from salle.training.results import TrainingRecord, TrainingResult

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
) -> StudyResult:
    """Train a player, find the tactics that matter, prove each by banning it, and write a report.

    With too small a budget nothing is proved: the result's "placebo" is then None, and its tactics
    are untested.

    Args:
        game: The rules, in any form that `load_game` takes.
        minutes: The time for the whole study. The default is 3.5 in the duel and 10 in the
            skirmish.
        steps: The steps of the first training instead, with the later stages in proportion. Unlike
            `minutes`, it gives the same result each time on one machine.
        games: The number of games against each bot, and of self-play. By default it follows from
            the budget.
        resume: Whether to carry on an interrupted study from its last finished stage.
        scheduler: The address of a Dask cluster on which to adapt to the bans.
        **training: Other options of `salle.training.train`, such as `out` and `seed`. Here `init`
            defaults to a shipped level; give "nothing" to start from random weights.

    Returns:
        The report, which is also in the run folder as report.json and report.html, beside the
        policy.

    Raises:
        InputError: An argument is not valid, the folder already holds a run or is in use, or the
            cluster cannot be reached.
        RunError: Training diverged.
    """
    started = working_time()
    # These are slow to import, and `match` needs none of them.
    from salle.training.runs import folders
    from salle.training.runs.run import Budget

    game = load_game(game)
    if minutes is None and steps is None and not resume:
        minutes = playbook_of(game).study_minutes
    Budget.of(steps, minutes)
    if games is not None:
        pairs_in(games)
    share = None if minutes is None else minutes * _TRAINING_SHARE
    out, overwrite = training.pop("out", None), training.pop("overwrite", False)
    folder = Path(out) if out else folders.default_folder([game], resume)
    with (
        workers_at(scheduler) as workers,
        folders.working_folder(folder, resume, overwrite) as work,
    ):
        if resume and not folders.holds_a_study(work):  # a report there is then someone else's
            Outputs((work / name for name in folders.REPORT_FILES), overwrite=False)
        run = _train(game, out=work, minutes=share, steps=steps, resume=resume, **training)
        run |= {"out": str(folder), "policy": str(folder / POLICY_FILE)}
        device = training.get("device", "auto")  # not the run's, which a worker may lack
        return _follow_up(_rules_of(run, game), run, work, games, started, workers, device)


def _rules_of(run: TrainingResult, given: Game) -> Game:
    """A resumed run keeps the rules that it began with, and its study must be of those."""
    if run["rules"] == [given.settings]:
        return given
    stored = load_game(run["rules"][0])
    stored.name = run["games"][0]
    return stored


def _follow_up(
    game: Game,
    run: TrainingResult,
    folder: Path,
    games: int | None,
    started: float,
    workers: Workers,
    device: str,
) -> StudyResult:
    from salle.training.runs.folders import claim
    from salle.training.runs.run import Budget

    whole = WorkBudget.of(Budget(**run["budget"]))
    whole = WorkBudget(whole.amount / _TRAINING_SHARE * (1 - _WRITING_SHARE), whole.timed)
    whole.deduct(max(run["seconds"], working_time() - started) if whole.timed else run["steps"])
    try:
        with claim(folder):
            return _report_on(game, run, folder, games, whole, workers, device)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"The study is saved in {folder}. To carry it on, give --resume.")
        raise


def _train(game: Game, **options: Any) -> TrainingResult:
    """A player that knows the built-in games has only the designer's changes to learn."""
    from salle.agents.neural.policy import load_level
    from salle.eval.design.ablation.edited_tactics import first_level
    from salle.training import train

    init = options.pop("init", None)
    if init is None and not options["resume"]:
        init = load_level(first_level(game), game)
    return train(game, init=None if init == FROM_NOTHING else init, **options)


def _report_on(
    game: Game,
    run: TrainingResult,
    folder: Path,
    games: int | None,
    budget: WorkBudget,
    workers: Workers,
    device: str,
) -> StudyResult:
    from salle.agents.neural.policy import load_policy
    from salle.eval.design.ablation.experiments import Experiments
    from salle.eval.design.findings.example_games import add_examples
    from salle.eval.design.findings.player_strength import against_bots
    from salle.eval.design.findings.report import report_files
    from salle.eval.design.findings.stages import analyse
    from salle.eval.design.findings.text import leading
    from salle.training.runs.folders import JOURNAL_FILE, REPORT_FILES, holds_a_study

    outputs = Outputs((folder / name for name in REPORT_FILES), overwrite=holds_a_study(folder))
    seed, policy = run["seed"], load_policy(folder / POLICY_FILE, game, run["policy"])
    journal = Journal(folder / JOURNAL_FILE, _fingerprint(policy))
    _logger.info("Scoring the player")
    experiments = Experiments(game, policy, seed, device)
    experiments.learn_pace(budget)
    scoring = budget.part(_SCORING_SHARE)
    scored: PlayerScores = journal.stage(
        f"scores {games}", scoring, partial(against_bots, experiments, games)
    )
    played = scored["self_play"]
    balance = {"side": played["sides"][game.sides[0]], "cut_off": played["cut_off"]}
    balance |= {"first_mover": played["first_mover"]} if played["first_mover"] else {}
    found, survey = analyse(experiments, budget, journal, balance, workers)
    replays = add_examples(experiments, survey, leading(found["findings"]))
    training = {key: value for key, value in run.items() if key != "rules"}
    report: StudyResult = {
        "out": run["out"],
        **found,
        **scored,
        "training": cast(TrainingRecord, training),
        **provenance(game, seed),
    }
    plain: StudyResult = json.loads(json.dumps(report))
    files = report_files(game, plain, replays)
    outputs.write({folder / name: content for name, content in files.items()})
    return plain


def _fingerprint(policy: "Policy") -> str:
    digest = hashlib.sha256(policy.game.rules.tobytes())
    for weights in policy.network.state_dict().values():
        digest.update(weights.numpy().tobytes())
    return digest.hexdigest()
