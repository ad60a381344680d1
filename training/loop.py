"""Driving a learner through its budget, with scores and checkpoints on the way."""

import math
from pathlib import Path

from salle.agents.loading import POLICY_FILE
from salle.agents.neural.policy import save_policy
from salle.envs.errors import RunError
from salle.envs.files.output import write_atomically
from salle.envs.jit.decorators import working_time
from salle.training.learner import Learner
from salle.training.runs.checkpoints import save_checkpoint
from salle.training.runs.curve import Curve
from salle.training.runs.curve_files import curve_files
from salle.training.runs.folders import CHECKPOINT_FILE, LOG_FOLDER
from salle.training.runs.monitor import Monitor
from salle.training.runs.run import Run


def drive(learner: Learner, folder: Path, show_progress: bool) -> None:
    run, curve = learner.run, Curve(learner.run)
    with Monitor(run, folder / LOG_FOLDER, show_progress) as monitor, learner.running():
        started = working_time() - run.seconds
        if not run.curve:
            if curve.add_point():
                monitor.scored()
            _save(run, folder)
        started -= curve.cost  # the last point will take as long, so its time is set aside
        saved_at = run.seconds
        try:
            while run.progress < 1:
                monitor.improved(_play_a_round(learner, started, folder))
                if curve.is_due() and curve.add_point():
                    monitor.scored()
                if run.seconds - saved_at >= run.settings.checkpoint_seconds:
                    _save(run, folder)
                    saved_at = run.seconds
        except KeyboardInterrupt as interrupt:
            _save(run, folder)
            interrupt.add_note(f"The run is saved in {folder}. To carry it on, give --resume.")
            raise
        _save(run, folder)


def drive_in_memory(learner: Learner) -> None:
    """For short runs that are only a step in a measurement, and for processes that do not lead."""
    with learner.running():
        started = working_time() - learner.run.seconds
        while learner.run.progress < 1:
            _play_a_round(learner, started, None)


def _play_a_round(learner: Learner, started: float, folder: Path | None) -> dict[str, float]:
    run = learner.run
    run.network.temperature.fill_(run.settings.temperature_at(run.progress))
    seconds_left = started + 60 * (run.budget.minutes or math.inf) - working_time()
    steps, metrics = learner.improve(seconds_left)
    _check_finite(run, folder)
    run.steps += steps
    run.seconds = run.processes.broadcast(working_time() - started)
    return metrics


def _check_finite(run: Run, folder: Path | None) -> None:
    if not all(weights.isfinite().all() for weights in run.network.parameters()):
        kept = f" {folder} keeps its last good checkpoint." if folder else ""
        raise RunError(f"Training diverged after {run.steps:,} steps.{kept}")


def _save(run: Run, folder: Path) -> None:
    _check_finite(run, folder)
    save_checkpoint(folder / CHECKPOINT_FILE, run)
    save_policy(folder / POLICY_FILE, run.network, run.games[0].family, run.summary())
    for name, text in curve_files({run.seed: run.curve}).items():
        write_atomically(folder / name, text)
