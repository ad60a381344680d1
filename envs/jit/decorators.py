"""The decorators that turn engine code into machine code."""

import logging
import os
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from salle.envs.jit.numba_cache import keep_on_disk
from salle.envs.jit.numba_linking import KernelCompiler, make_callable

Function = TypeVar("Function", bound=Callable[..., Any])

INTERPRETED = bool(os.environ.get("NUMBA_DISABLE_JIT", "0") != "0")

# Without Numba's runtime, code that allocates does not compile, and no reference is counted.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "nogil": True, "pipeline_class": KernelCompiler}
_logger = logging.getLogger("salle")


def rule(function: Function) -> Function:
    """Let kernels call `function`. Called from Python, it stays plain Python."""
    make_callable(function, inline=False)
    return function


def inline_rule(function: Function) -> Function:
    """A rule that is cheaper than a call to it, as short loops over arrays are."""
    make_callable(function, inline=True)
    return function


def kernel(function: Function) -> Function:
    """Compile an entry point from Python on its first call. It releases the GIL."""
    if INTERPRETED:
        return np.errstate(over="ignore")(function)  # hashes overflow on purpose
    compiled = numba.njit(**_OPTIONS)(function)
    keep_on_disk(compiled, _OPTIONS)
    _watcher.kernels.append(compiled)
    return cast(Function, compiled)


class _Watcher(event.Listener):  # type: ignore[misc]
    """Says once why the program has gone quiet, and counts how long for."""

    def __init__(self) -> None:
        self.kernels: list[object] = []
        self.seconds = 0.0
        self._started = 0.0

    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] in self.kernels:
            if not self._started:
                _logger.info("Compiling the engine. This happens once, and takes a minute or two.")
            self._started = time.monotonic()

    def on_end(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] in self.kernels:
            self.seconds += time.monotonic() - self._started


_watcher = _Watcher()
event.register("numba:compile", _watcher)


def working_time() -> float:
    """A clock in seconds that leaves out the time spent compiling."""
    return time.monotonic() - _watcher.seconds
