"""Timing whole commands, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

from salle.envs.errors import RunError


class Cost(NamedTuple):
    seconds: float
    gigabytes: float | None  # peak resident memory, where the system reports it


def cost_of(*arguments: str, compile_afresh: bool = False) -> Cost:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        cache = {"SALLE_CACHE_DIR": folder} if compile_afresh else {}
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "salle", *arguments],
            cwd=folder,
            env=os.environ | cache,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        gigabytes = None
        if sys.platform != "win32":
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
        if process.wait() != 0:
            errors.seek(0)
            raise RunError(f"salle {' '.join(arguments)} failed: {errors.read()[-500:]}")
        return Cost(time.perf_counter() - started, gigabytes)
