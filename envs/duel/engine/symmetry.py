"""One form for all the states that differ only in the order of a pile, which means nothing."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from salle.envs.duel.state import Pile
from salle.envs.jit.decorators import kernel
from salle.envs.records import Array, Bytes, Ints, dtype_of

_PILE = dtype_of(Pile)
_ROOM = _PILE["cards"].shape[0]


def pile_sorter(states: Array) -> Callable[[], None]:
    """A function that puts these states into that form, in place."""
    octets = states.view(np.uint8)
    starts = np.array(list(_pile_offsets(states.dtype, len(states), 0)), np.int64)
    return lambda: _sort_piles(octets, starts)


def _pile_offsets(record: np.dtype[Any], count: int, first: int) -> Iterator[int]:
    for start in range(first, first + count * record.itemsize, record.itemsize):
        if record == _PILE:
            yield start
            continue
        for field, offset, *_ in (record.fields or {}).values():
            if field.base.fields:
                yield from _pile_offsets(field.base, int(np.prod(field.shape)), start + offset)


@kernel
def _sort_piles(octets: Bytes, starts: Ints) -> None:
    for start in starts:
        count = octets[start] | octets[start + 1]  # one of its two bytes is 0
        cards = octets[start + 2 : start + 2 + _ROOM]
        cards[count:] = 0  # what was taken off the pile is still written there
        for end in range(1, count):
            place = end
            while place > 0 and cards[place - 1] > cards[place]:
                cards[place - 1], cards[place] = cards[place], cards[place - 1]
                place -= 1
