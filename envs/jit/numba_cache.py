"""Keeping compiled kernels on disk, safely when several processes compile at once."""

import inspect
import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import caching, sigutils

from salle.envs.errors import InputError
from salle.envs.files.output import require_writable
from salle.envs.jit import numba_linking
from salle.envs.jit.fingerprint import fingerprint

_logger = logging.getLogger("salle")


@cache
def cache_folder() -> Path | None:
    root = os.environ.get("SALLE_CACHE_DIR") or platformdirs.user_cache_dir("salle")
    try:
        return require_writable(Path(root, "kernels"))
    except InputError as error:
        _cannot_cache(str(error))
        return None


def keep_on_disk(dispatcher: Any, options: dict[str, Any]) -> None:
    """Have a kernel that is compiled with these options look for its machine code there first."""
    if not (folder := cache_folder()):
        return
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()  # it would otherwise want to write beside the source
    finally:
        numba.config.CACHE_DIR = users_folder
    dispatcher._cache._cache_file = _Entries(folder, dispatcher.py_func, options)


@cache
def _toolchain() -> tuple[object, ...]:
    """All but the kernel itself that decides its machine code."""
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    switches = numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT
    return *versions, *switches, inspect.getsource(numba_linking)


class _Entries(caching.IndexDataCacheFile):  # type: ignore[misc]
    """A whole file for each signature, named after its fingerprint.

    Numba numbers its files in a shared index. Two processes can pick the same number, which leaves
    one signature with another's code.
    """

    def __init__(self, folder: Path, kernel: Callable[..., Any], options: dict[str, Any]):
        super().__init__(str(folder), kernel.__name__, source_stamp=None)
        self._folder, self._kernel, self._options = folder, kernel, options

    def load(self, key: Any) -> Any:
        name = self._name(key)
        try:
            return self._load_data(name)
        except Exception:  # missing, or damaged in any of many ways: compiling mends it
            return None

    def save(self, key: Any, data: Any) -> None:
        try:
            self._save_data(self._name(key), data)
        except OSError as error:
            _cannot_cache(f"{self._folder}: cannot be written ({error.strerror}).")

    def _name(self, key: Any) -> str:
        signature, processor, *_ = key
        arguments, _ = sigutils.normalize_signature(signature)
        digest = fingerprint(self._kernel, arguments, (_toolchain(), self._options, processor))
        return f"{self._kernel.__qualname__.rpartition('.')[2]}.{digest}.nbc"


@cache
def _cannot_cache(reason: str) -> None:
    _logger.warning("Compiled code is not cached. %s Set SALLE_CACHE_DIR to start faster.", reason)
