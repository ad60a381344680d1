"""Working memory that threads borrow. It is kept, as it is large and may hold cached sums."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from salle.envs.records import Array, Record, zeros


class ScratchPool:
    def __init__(self, record: type[Record]):
        self._record = record
        self._idle: list[Array] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return ScratchPool, (self._record,)  # a copy of an agent does not need these megabytes

    @contextmanager
    def borrow(self) -> Iterator[Array]:
        try:
            records = self._idle.pop()
        except IndexError:
            records = zeros(self._record)
        yield records
        self._idle.append(records)
