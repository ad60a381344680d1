"""Showing a run as it goes: a progress bar on stderr, and a TensorBoard log."""

from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from torch.utils.tensorboard import SummaryWriter

from salle.agents.registry import BASELINE_BOT
from salle.training.runs.run import Run

_SCORE = ", {score:.2f} ({low:.2f} to {high:.2f}) against " + BASELINE_BOT


class Monitor:
    def __init__(self, run: Run, log_folder: Path, show: bool):
        self._run = run
        self._console = Console(stderr=True, quiet=not show, highlight=False)
        self._bar = Progress(
            TextColumn("Training"),
            BarColumn(bar_width=16),
            TaskProgressColumn(),
            TimeRemainingColumn(compact=True),
            TextColumn("{task.description}", markup=False),
            console=self._console,
            refresh_per_second=2,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("", total=1.0)
        # After a kill, the log runs past the checkpoint; this hides the part that was lost.
        self._log = SummaryWriter(str(log_folder), purge_step=run.steps + 1, flush_secs=10)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()
        self._log.close()

    def improved(self, metrics: dict[str, float]) -> None:
        for name, value in metrics.items():
            self._log.add_scalar(f"train/{name}", value, self._run.steps)
        self._bar.update(self._task, completed=self._run.progress, description=self._status())

    def scored(self) -> None:
        run = self._run
        point = run.curve[-1]
        for suffix, value in ("", point["score"]), ("_low", point["low"]), ("_high", point["high"]):
            self._log.add_scalar(f"score/{BASELINE_BOT}{suffix}", value, run.steps)
        self._bar.update(self._task, description=self._status())
        if not self._console.is_terminal:
            self._console.print(f"Training {run.progress:4.0%}  {self._status()}", markup=False)

    def _status(self) -> str:
        run = self._run
        speed = f" at {run.steps / run.seconds / 1e3:.0f}k/s" if run.steps else ""
        score = _SCORE.format(**run.curve[-1]) if run.curve else ""
        return f"{run.steps / 1e6:.1f}M steps{speed}{score}"
