"""Writing files so that a crash leaves the old one or the new one, never a mixture."""

import os
import tempfile
from pathlib import Path

from salle.envs.errors import InputError


def write_atomically(path: Path, content: bytes | str) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from None
    finally:
        if partial.is_file():
            partial.unlink()


def require_writable(folder: str | Path) -> Path:
    """Make the folder, and find out before the work starts whether its results can be kept."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}).") from None
    return Path(folder)
