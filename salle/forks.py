"""Keeping torch alive in a forked process.

Its worker threads do not survive a fork, and a child that hands them work waits for ever. So a
child gets one thread, as torch's own data loaders give theirs.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

_FORKED_WITHOUT_EXEC = 0x40  # Linux's PF_FORKNOEXEC


def guard_torch_against_forks() -> None:
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=_use_one_thread)
    # A worker may be the first to import Salle, as with the id "salle:salle/Duel-v0".
    with suppress(OSError):
        flags = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[6]
        if int(flags) & _FORKED_WITHOUT_EXEC:
            _use_one_thread()


def _use_one_thread() -> None:
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
