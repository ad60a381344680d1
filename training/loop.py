"""Driving a learner through its budget, with scores and checkpoints on the way."""

from pathlib import Path

from salle.agents.arena import effort_of, play_pairs, scores_of
from salle.agents.loading import BASELINE_BOT, POLICY_FILE, load
from salle.agents.neural.policy import save_policy
from salle.envs.core.chance import derive
from salle.envs.errors import RunError
from salle.envs.jit.decorators import working_time
from salle.training.learner import Learner
from salle.training.runs.checkpoints import save_checkpoint
from salle.training.runs.folders import CHECKPOINT_FILE, LOG_FOLDER
from salle.training.runs.monitor import Monitor
from salle.training.runs.run import Run

_CURVE_POINTS = 12
_FEWEST_PAIRS = 5
_CURVE_KEY = 1 << 42  # the curve's games are apart from training's, and from a match's on this seed


def drive(learner: Learner, folder: Path, show_progress: bool) -> None:
    run = learner.run
    with Monitor(run, folder / LOG_FOLDER, show_progress) as monitor, learner.running():
        if not run.curve:
            _score(run, monitor)
            _save(run, folder)
        started = working_time() - run.seconds
        saved_at = run.seconds
        try:
            while run.progress < 1:
                monitor.improved(_play_a_round(learner, started, folder))
                if _point_of(run.progress) > _point_of(run.curve[-1]["progress"]):
                    _score(run, monitor)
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
    steps, metrics = learner.improve(run.progress)
    _check_finite(run, folder)
    run.steps += steps
    run.seconds = run.processes.broadcast(working_time() - started)
    return metrics


def _point_of(progress: float) -> int:
    """The points of the curve crowd together at the start, where it is steep."""
    return int(_CURVE_POINTS * progress**0.5)


def _score(run: Run, monitor: Monitor) -> None:
    """Add a point to the learning curve, at a cost of a few percent of the budget."""
    wanted = run.budget.steps // 25_000 if run.budget.steps else 250 * (run.budget.minutes or 0)
    game = run.games[0]
    pairs = max(_FEWEST_PAIRS, min(2000, max(100, int(wanted))) // effort_of(game))
    players = run.policy(), load(BASELINE_BOT, game)
    score = scores_of(play_pairs(game, players, pairs, derive(run.seed, _CURVE_KEY))).mean()
    run.curve.append(
        {
            "steps": run.steps,
            "seconds": run.seconds,
            "progress": run.progress,
            "games": 2 * pairs,
            "score": float(score),
        }
    )
    monitor.scored()


def _check_finite(run: Run, folder: Path | None) -> None:
    if not all(weights.isfinite().all() for weights in run.network.parameters()):
        kept = f" {folder} keeps its last good checkpoint." if folder else ""
        raise RunError(f"Training diverged after {run.steps:,} steps.{kept}")


def _save(run: Run, folder: Path) -> None:
    _check_finite(run, folder)
    save_checkpoint(folder / CHECKPOINT_FILE, run)
    save_policy(folder / POLICY_FILE, run.network, run.games[0].family, run.summary())
