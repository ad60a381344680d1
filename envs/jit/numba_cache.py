"""Keeping compiled kernels on disk, safely when several processes compile at once."""

import hashlib
import logging
import os
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching

_logger = logging.getLogger("salle")


@cache
def cache_folder(name: str) -> Path | None:
    folder = Path(os.environ.get("SALLE_CACHE_DIR") or platformdirs.user_cache_dir("salle")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        _cannot_cache(folder, error.strerror)
        return None
    return folder


def keep_in(folder: Path, dispatcher: Any) -> None:
    """The folder must be named after every source that the kernel was compiled from."""
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()  # it would otherwise want to write beside the source
    finally:
        numba.config.CACHE_DIR = users_folder
    dispatcher._cache._cache_file = _Entries(folder, dispatcher._cache._impl.filename_base)


class _Entries(caching.IndexDataCacheFile):  # type: ignore[misc]
    """A whole file for each signature, named after it.

    Numba numbers its files in a shared index. Two processes can pick the same number, which leaves
    one signature with another's code.
    """

    def __init__(self, folder: Path, kernel: str):
        super().__init__(str(folder), kernel, source_stamp=None)
        self._folder, self._kernel = folder, kernel

    def load(self, key: Any) -> Any:
        try:
            return self._load_data(self._name(key))
        except Exception:  # missing, or damaged in any of many ways: compiling mends it
            return None

    def save(self, key: Any, data: Any) -> None:
        try:
            self._save_data(self._name(key), data)
        except OSError as error:
            _cannot_cache(self._folder, error.strerror)

    def _name(self, key: Any) -> str:
        signature, *rest = key
        text = repr((numba.__version__, [*map(str, signature)], rest))
        return f"{self._kernel}.{hashlib.sha256(text.encode()).hexdigest()[:16]}.nbc"


@cache
def _cannot_cache(folder: Path, reason: str | None) -> None:
    advice = "Set SALLE_CACHE_DIR to start faster."
    _logger.warning("Cannot cache compiled code in %s (%s). %s", folder, reason, advice)
