"""The options that the designer's commands share, and the set-up and saving that they control."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from typing_extensions import TypedDict

from salle.envs.core.chance import check_seed
from salle.envs.files.output import require_writable, write_atomically
from salle.eval.design.budget import WorkBudget
from salle.eval.workers import Workers, workers_at


class DesignOptions(TypedDict, total=False):
    """The keyword options of `compare`, `sweep`, `tune` and `check`. Any may be left out.

    Attributes:
        minutes: The time for the whole command. Each command has its own default, a multiple of
            a study's time, which is 3.5 minutes in the duel and 10 in the skirmish.
        steps: A budget in steps of training instead, against which games are also charged. Unlike
            `minutes`, it gives the same result each time on one machine.
        seed: The seed of all the training and games. The default is 0.
        out: A folder for the result, as COMMAND.json. By default only `tune` writes anything.
        device: The torch device to train on. The default, "auto", takes a GPU if there is one.
        scheduler: The address of a Dask cluster to share the work with. By default all of it is
            done in this process.
    """

    minutes: float | None
    steps: int | None
    seed: int
    out: str | Path | None
    device: str
    scheduler: str | None


class Invocation:
    """One call of a command, with its options. Making one refuses an unknown keyword."""

    def __init__(self, command: str, options: DesignOptions):
        if unknown := [name for name in options if name not in DesignOptions.__annotations__]:
            raise TypeError(f"{command}() got an unexpected keyword argument {unknown[0]!r}")
        self._command, self._options = command, options
        self.seed = check_seed(options.get("seed", 0))
        self.device = options.get("device", "auto")
        self.folder = Path(out) if (out := options.get("out")) else None

    @contextmanager
    def working(self, usual_minutes: float) -> Iterator[tuple[WorkBudget, Workers]]:
        """Start the clock, make sure that the result can be saved, and reach the workers."""
        options = self._options
        budget = WorkBudget.given(options.get("steps"), options.get("minutes"), usual_minutes)
        if self.folder:
            require_writable(self.folder)
        with workers_at(options.get("scheduler")) as workers:
            yield budget, workers

    def save(self, result: Mapping[str, object]) -> None:
        if self.folder:
            write_atomically(self.folder / f"{self._command}.json", json.dumps(result, indent=1))
