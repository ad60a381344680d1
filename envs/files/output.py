"""Writing results, under one rule.

An earlier result, or anyone else's file, is replaced only with `overwrite`, and only once the new
one is whole. Without `overwrite`, a clash is found before the work starts.
"""

import os
import secrets
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from salle.envs.errors import InputError

Content = bytes | str | Path  # a path stands for a finished scratch file, which is moved

# Windows cannot replace a file while another program is reading it, so there it waits for that.
_SECONDS_FOR_READERS = 5.0 if sys.platform == "win32" else 0.0


class Outputs:
    """The files that a piece of work will write. Make it before the work starts.

    Raises:
        InputError: A folder cannot be written to, or a file exists and `overwrite` is not set.
    """

    def __init__(self, paths: Iterable[Path], overwrite: bool):
        self._overwrite = overwrite
        paths = list(paths)
        for path in filter(os.path.lexists, paths):
            if path.is_dir():
                raise InputError(f"{path}: is a folder, where a file is to be written.")
            if path.exists() and not path.is_file():
                raise InputError(f"{path}: is not an ordinary file, so it cannot be replaced.")
            if not overwrite:
                raise InputError(
                    f"{path} already exists. Give --overwrite to replace it, or write elsewhere."
                )
        for folder in dict.fromkeys(path.parent for path in paths):
            _try_out(folder)

    def write(self, files: Mapping[Path, Content]) -> None:
        """Put the files in place, once all of them are whole.

        Raises:
            InputError: A file has appeared since the work began. It is left alone, and the new
                files are kept under the next free names, which the message gives.
        """
        with ExitStack() as stack:
            partials = {path: stack.enter_context(_partial(path, files[path])) for path in files}
            taken = [] if self._overwrite else list(filter(os.path.lexists, files))
            places = {path: path for path in files}
            if not self._overwrite:
                places = {path: reserve(_numbered(path, bool(taken))) for path in files}
            for path, partial in partials.items():
                _replace(partial, places[path])
        if any(place != path for path, place in places.items()):
            raise InputError(
                f"{(taken or [*files])[0]} appeared while the work went on, and is left as it is. "
                f"The result is in {', '.join(map(str, places.values()))}."
            )


def write_atomically(path: Path, content: Content) -> None:
    """Write a file that the work in hand owns, such as its checkpoint. Others go through `Outputs`.

    A crash leaves the old file or the new one, never a mixture.
    """
    with _partial(path, content) as partial:
        _replace(partial, path)


def require_writable(folder: str | Path) -> Path:
    """Make the folder, and find out before the work starts whether its results can be kept."""
    with _refusing(Path(folder)):
        Path(folder).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    return Path(folder)


def numbered_folders(first: Path) -> Iterator[Path]:
    """NAME, NAME-2, NAME-3 and so on."""
    return (first if n == 1 else first.with_name(f"{first.name}-{n}") for n in count(1))


def next_free_folder(first: Path) -> Path:
    """The first of `numbered_folders` that is missing or empty, for a default that nobody chose."""
    return next(each for each in numbered_folders(first) if not _is_in_use(each))


def reserve(paths: Iterable[Path]) -> Path:
    """The first of these that does not exist. It is made, empty, so that nobody else takes it."""
    for path in paths:
        with _refusing(path):
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                continue
        return path
    raise ValueError("There is no name left to try.")


def _try_out(folder: Path) -> None:
    """As `require_writable`, but without making it, so that work which fails leaves no folder."""
    there = next(filter(os.path.lexists, (folder, *folder.parents)), folder)
    with _refusing(folder), tempfile.TemporaryDirectory(prefix=".", dir=there) as scratch:
        for name in folder.relative_to(there).parts:
            Path(scratch, name).mkdir(exist_ok=True)


def _is_in_use(folder: Path) -> bool:
    return os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir()))


def _numbered(path: Path, skips_own_name: bool) -> Iterator[Path]:
    if not skips_own_name:
        yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


@contextmanager
def _partial(path: Path, content: Content) -> Iterator[Path]:
    """The whole content, on disk beside its place."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with _refusing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.move(content, partial)
            else:
                partial.write_bytes(content.encode() if isinstance(content, str) else content)
            with partial.open("ab") as file:
                os.fsync(file.fileno())
        yield partial
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def _replace(partial: Path, path: Path) -> None:
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    with _refusing(path):
        while True:
            try:
                partial.replace(path)
                return
            except PermissionError:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.05)


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from None
