"""Which parts of a state a rule set uses. A state has room for the largest game that is allowed."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from salle.envs.records import CACHE_LINE, Array, Bools, Ints


class Footprint(NamedTuple):
    spans: Ints  # the start and the stop of each run of 16-bit words that is in use
    busy: Ints  # a byte in each cache line that most steps read

    @classmethod
    def of(cls, states: Array, unused: Iterable[Array], busy: Iterable[Array]) -> "Footprint":
        """From one state, and contiguous views into it."""
        is_used = ~_covered(states, unused)[::2]
        spans = np.flatnonzero(np.diff(is_used, prepend=False, append=False)).reshape(-1, 2)
        # States do not start on a line, so a run's last byte may lie in one more.
        runs = np.flatnonzero(np.diff(_covered(states, busy), prepend=False, append=False))
        lines = [
            byte
            for start, stop in runs.reshape(-1, 2).tolist()
            for byte in (*range(start, stop - 1, CACHE_LINE), stop - 1)
        ]
        return cls(spans.astype(np.int64), np.array(lines, np.int64))


def _covered(states: Array, parts: Iterable[Array]) -> Bools:
    is_covered = np.zeros(states.nbytes, bool)
    for part in parts:
        is_covered[part.ctypes.data - states.ctypes.data :][: part.nbytes] = True
    return is_covered
