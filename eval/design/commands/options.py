"""The options that the designer's commands share, and the set-up and saving that they control."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from typing_extensions import TypedDict

from salle.envs.core.chance import check_seed
from salle.envs.errors import InputError
from salle.envs.files.output import Content, Outputs, next_free_folder
from salle.eval.design.budget import WorkBudget
from salle.eval.workers import Workers, workers_at
from salle.training.devices import device_named


class DesignOptions(TypedDict, total=False):
    """The keyword options of `compare`, `sweep`, `tune` and `check`. Any may be left out.

    Attributes:
        minutes: The time for the whole command. Each command has its own default, a multiple of
            a study's time, which is 3.5 minutes in the duel and 7.5 in the skirmish.
        steps: A budget in steps of training instead, against which games are also charged. Unlike
            `minutes`, it gives the same result each time on one machine.
        seed: The seed of all the training and games. The default is 0.
        out: A folder for the result, as COMMAND.json. By default only `tune` writes anything.
        overwrite: Whether the result may replace files in `out`. Without it, a file that is in the
            way is an `InputError` before the work starts.
        device: The torch device to train on. The default, "auto", takes a GPU if there is one.
        scheduler: The address of a Dask cluster to share the work with. By default all of it is
            done in this process.
    """

    minutes: float | None
    steps: int | None
    seed: int
    out: str | Path | None
    overwrite: bool
    device: str
    scheduler: str | None


class Invocation:
    """One call of a command, with its options. Making one refuses an unknown keyword."""

    def __init__(
        self,
        command: str,
        options: DesignOptions,
        files: Sequence[str] = (),
        default_folder: Path | None = None,
    ):
        """`files` are those that it may write beside COMMAND.json."""
        if unknown := [name for name in options if name not in DesignOptions.__annotations__]:
            raise TypeError(f"{command}() got an unexpected keyword argument {unknown[0]!r}")
        self._options, self._files = options, (f"{command}.json", *files)
        self.seed = check_seed(options.get("seed", 0))
        self.device = options.get("device", "auto")
        self.overwrite = options.get("overwrite", False)
        self._folder = Path(out) if (out := options.get("out")) else None
        self._default_folder = default_folder

    @contextmanager
    def working(self, usual_minutes: float) -> Iterator[tuple[WorkBudget, Workers]]:
        """Start the clock, make sure that the result can be saved, and reach the workers."""
        options = self._options
        budget = WorkBudget.given(options.get("steps"), options.get("minutes"), usual_minutes)
        if options.get("scheduler") is None:  # a cluster may have a device that is not here
            device_named(self.device)
        folder = self._chosen_folder()
        paths = [folder / name for name in self._files] if folder else []
        self._outputs = Outputs(paths, self.overwrite) if paths else None
        with workers_at(options.get("scheduler")) as workers:
            yield budget, workers

    def path(self, name: str) -> Path:
        """Where a file will go, for a command that has a default folder."""
        self._folder = self._chosen_folder()
        return Path(self._folder or "", name)

    def write(self, files: Mapping[str, Content]) -> None:
        """By their names. With no folder, nothing is written."""
        if self._outputs:
            self._outputs.write({self.path(name): content for name, content in files.items()})

    def save(self, result: Mapping[str, object], more: Mapping[str, Content] | None = None) -> None:
        self.write({self._files[0]: json.dumps(result, indent=1), **(more or {})})

    def _chosen_folder(self) -> Path | None:
        """A default is fixed only by the first file, since another run may take it until then."""
        return self._folder or (self._default_folder and next_free_folder(self._default_folder))


def as_texts(given: str | Iterable[str], where: str) -> list[str]:
    """One text stands for a list of one, and is not taken letter by letter."""
    texts = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if wrong := [each for each in texts if not isinstance(each, str)]:
        raise InputError(f"{where}: expected a text or a list of texts, not {wrong[0]!r}.")
    return texts
