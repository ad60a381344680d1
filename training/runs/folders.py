"""Run folders: choosing one, and keeping a run in it safe from another."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from salle.agents.loading import POLICY_FILE
from salle.envs.errors import InputError
from salle.envs.files.output import require_writable
from salle.envs.game import Game

CHECKPOINT_FILE = "checkpoint.safetensors"
LOG_FOLDER = "tensorboard"
REPORT_FILES = ("report.html", "report.json")
JOURNAL_FILE = "journal.json"  # the finished stages of a study
TACTICS_FILE, EXAMPLE_FILES = "tactics.csv", "example-*.json"
_RUN_FILES = (CHECKPOINT_FILE, POLICY_FILE, JOURNAL_FILE, TACTICS_FILE, *REPORT_FILES)


def holds_a_run(folder: Path) -> bool:
    return any((folder / name).exists() for name in _RUN_FILES)


def default_folder(games: Sequence[Game], resume: bool) -> Path:
    """The first unused of runs/NAME, runs/NAME-2 and so on; to resume, the last used."""
    name = "+".join(re.sub(r"\W+", "-", game.name.removesuffix(".toml")) for game in games)[:100]
    last = Path("runs", name)
    for number in count(1):
        folder = Path("runs", name if number == 1 else f"{name}-{number}")
        if not holds_a_run(folder):
            break
        last = folder
    return last if resume else folder


def check_folder(folder: Path, resume: bool, overwrite: bool) -> None:
    if resume and overwrite:
        raise InputError("Give --resume or --overwrite, not both.")
    if resume and not (folder / CHECKPOINT_FILE).is_file():
        raise InputError(f"{folder} has no checkpoint to resume. Leave out --resume to start.")
    if holds_a_run(folder) and not (resume or overwrite):
        raise InputError(
            f"{folder} already holds a run. Give --resume to carry it on, --overwrite to replace "
            "it, or another --out."
        )


@contextmanager
def claim(folder: Path, resume: bool, overwrite: bool) -> Iterator[None]:
    """Hold the folder for one process. The lock dies with the process."""
    lock = FileLock(require_writable(folder) / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is training in {folder}.") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a run folder ({error.strerror}).") from None
    try:
        check_folder(folder, resume, overwrite)
        if overwrite:
            _clear(folder)
        yield
    finally:
        lock.release()


def _clear(folder: Path) -> None:
    """Remove the old run, and nothing else that the user keeps there."""
    for name in _RUN_FILES:
        (folder / name).unlink(missing_ok=True)
    for pattern in (f"{LOG_FOLDER}/events.out.tfevents.*", EXAMPLE_FILES.replace("*", "[0-9]")):
        for file in folder.glob(pattern):
            file.unlink()
