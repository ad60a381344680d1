"""Run folders: choosing one, and keeping the run in it safe from any other."""

import errno
import logging
import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from salle.agents.loading import POLICY_FILE
from salle.envs.errors import InputError
from salle.envs.files.output import (
    next_free_folder,
    numbered_folders,
    require_writable,
    write_atomically,
)
from salle.envs.game import Game

CHECKPOINT_FILE = "checkpoint.safetensors"
CURVE_FILE, PLOT_FILE = "learning-curve.csv", "learning-curve.svg"
LOG_FOLDER = "tensorboard"
REPORT_FILES = ("report.html", "report.json", "tactics.csv")
EXAMPLE_FILES = tuple(f"example-{number}.json" for number in range(1, 10))
JOURNAL_FILE = "journal.json"  # the finished stages of a study
RULES_FILE = "studied-rules.toml"  # for rules that are in no file of the user's
EXPLOIT_FILE = "exploit.json"
_STUDY_FILES = (*REPORT_FILES, *EXAMPLE_FILES, RULES_FILE, JOURNAL_FILE)
_RUN_FILES = (*_STUDY_FILES, EXPLOIT_FILE, CURVE_FILE, PLOT_FILE, POLICY_FILE, CHECKPOINT_FILE)
_LOGS = f"{LOG_FOLDER}/events.out.tfevents.*"
_REPLACEMENT = ".replacement"  # a new run grows here until it can take the old one's place
_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)
_logger = logging.getLogger("salle")


def default_folder(games: Sequence[Game], resume: bool, part: str = "") -> Path:
    """The first unused of runs/NAME, runs/NAME-2 and so on, or the last with a run in `part`."""
    first = Path("runs", "+".join(map(file_stem, games))[:100])
    free = next_free_folder(first)
    if not resume:
        return free
    used = takewhile(lambda folder: folder != free, numbered_folders(first))
    return [first, *(folder for folder in used if checkpoint_in(folder / part).is_file())][-1]


def file_stem(game: Game) -> str:
    return re.sub(r"\W+", "-", game.name.removesuffix(".toml"))


def checkpoint_in(folder: Path, overwrite: bool = False) -> Path:
    """The one to resume: with `overwrite`, that of an unfinished replacement if there is one."""
    newer = folder / _REPLACEMENT / CHECKPOINT_FILE
    return newer if overwrite and newer.is_file() else folder / CHECKPOINT_FILE


def holds_a_study(folder: Path) -> bool:
    return (folder / JOURNAL_FILE).exists() or all(
        (folder / each).exists() for each in REPORT_FILES
    )


def check_folder(folder: Path, resume: bool, overwrite: bool) -> None:
    checkpoint = checkpoint_in(folder, overwrite)
    if resume and overwrite and checkpoint.parent == folder:
        raise InputError(
            f"{folder} has no unfinished replacement, so give --resume or --overwrite, not both."
        )
    can_resume = checkpoint.is_file()
    if resume and not can_resume:
        raise InputError(f"{folder} has no checkpoint to resume. Leave out --resume to start.")
    if resume or overwrite:
        return
    if can_resume:
        raise InputError(
            f"{folder} already holds a run. Give --resume to carry it on, --overwrite to replace "
            "it, or another --out."
        )
    if taken := _files_of_run(folder, logs=False):
        raise InputError(f"{taken[0]} already exists. Give --overwrite, or another --out.")


@contextmanager
def working_folder(folder: Path, resume: bool, overwrite: bool) -> Iterator[Path]:
    """Where a run is made. If it replaces another, that one stays until the work has finished."""
    check_folder(folder, resume, overwrite)
    replacement = folder / _REPLACEMENT
    to_finish = f"To finish the run that is to replace {folder}, give --resume with --overwrite."
    if not (overwrite and (resume or _files_of_run(folder, logs=False))):
        if resume and replacement.exists():
            _logger.warning("This carries on the earlier run. %s", to_finish)
        yield folder
        return
    with claim(folder):
        if not resume and replacement.exists():
            shutil.rmtree(replacement)
        try:
            yield replacement
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"The earlier run is as it was. {to_finish}")
            raise
        new = [file.relative_to(replacement) for file in _files_of_run(replacement)]
        discard_run(folder, but=new)
        for name in new:  # the checkpoint is last, so after a crash here the run can be resumed
            write_atomically(folder / name, replacement / name)
        shutil.rmtree(replacement)


def discard_run(folder: Path, but: Collection[Path]) -> None:
    """Remove what is left of an old run, and nothing else that the user keeps there."""
    for file in _files_of_run(folder):
        if file.relative_to(folder) not in but:
            file.unlink()


def set_aside_study(folder: Path) -> None:
    """Before its policy is trained further, move a study away with a copy of that policy."""
    if not holds_a_study(folder):
        return
    shelf = require_writable(next_free_folder(folder / "earlier-study"))
    if (folder / POLICY_FILE).is_file():
        write_atomically(shelf / POLICY_FILE, (folder / POLICY_FILE).read_bytes())
    for name in _STUDY_FILES:
        if (folder / name).is_file():
            write_atomically(shelf / name, folder / name)
    _logger.warning("The study of the policy as it was is now in %s.", shelf)


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Hold the folder for one process."""
    lock = _acquired_lock(require_writable(folder))
    try:
        yield
    finally:
        lock.release()


def _acquired_lock(folder: Path) -> BaseFileLock:
    """A lock that dies with the process or, on a file system without those, a marker file."""
    # filelock's own fallback begins by deleting the marker, even if another process holds it.
    lock: BaseFileLock = FileLock(folder / ".lock", timeout=0, fallback_to_soft=False)
    advice = ""
    try:
        try:
            lock.acquire()
        except OSError as error:
            if error.errno not in _NO_FLOCK:
                raise
            lock = SoftFileLock(folder / ".claimed", timeout=0)
            advice = f" If it has stopped, delete {lock.lock_file}."
            lock.acquire()
    except Timeout:
        raise InputError(f"Another process is training in {folder}.{advice}") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a run folder ({error.strerror}).") from None
    return lock


def _files_of_run(folder: Path, logs: bool = True) -> list[Path]:
    named = [folder / name for name in _RUN_FILES if (folder / name).exists()]
    return [*sorted(folder.glob(_LOGS)), *named] if logs else named
