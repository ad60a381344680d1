"""The compiled loops that step many games: a seat of each at a time, or all its seats at once.

Many states are larger than the processor's cache. So each loop asks for the memory of the next
game while it works on this one, and copies only the part of a state that the rules use.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from salle.envs.core.chance import mix
from salle.envs.core.kernels import NOBODY, WAIT, Engine, first_legal, first_pending, kernel_of
from salle.envs.jit.decorators import inline_rule, kernel, rule
from salle.envs.records import (
    CACHE_LINE,
    Array,
    Bools,
    Floats,
    Ints,
    Mask,
    Record,
    assign,
    prefetch,
)

_LEAST_HALF = 113 << 23  # the bits of the least float32 that is a normal float16


class Row(Record):
    """What is kept beside each game."""

    seed: np.uint64
    episode: np.int64


class RowKernels(NamedTuple):
    step_rows: Callable[..., int]
    step_teams: Callable[..., None]


def build_row_kernels(game: str, engine: Engine) -> RowKernels:
    """With any `halves`, observations go there as float16, by way of row 0 of `observations`."""
    start, legal, apply, observe = engine
    named = kernel_of(game)

    @named
    def step_rows(
        states: Array,
        finals: Array,
        meta: Array,
        results: Array,
        rules: Array,
        spans: Ints,
        busy: Ints,
        logs: Array,
        scratch: Array,
        observations: Floats,
        halves: Array,
        offered: Mask,
        masks: Mask,
        rows: Ints,
        actions: Ints,
        seats: Ints,
    ) -> int:
        """Play one action in each of `rows`, and start a game in each that has none running.

        Returns the index of the first illegal action, having changed nothing, or NOBODY.
        """
        for index in range(len(actions)):
            action = actions[index]
            if not (0 <= action < offered.shape[1] and offered[rows[index], action]):
                return index
        log = logs[0]
        for index in range(len(rows)):
            row = rows[index]
            _fetch_state(states, rows[min(index + 1, len(rows) - 1)], busy)
            _fetch_row(observations, halves, row)
            state, mask = states[row], offered[row]
            seat = first_pending(state)
            action = actions[index] if seat != NOBODY else WAIT
            starts = 0
            while True:
                if seat != NOBODY:
                    apply(state, rules[0], log, seat, action)
                else:
                    _clear(state, finals[row], meta[row], results[row], spans, starts)
                    start(state, rules[0], log)
                    starts += 1
                seat = first_pending(state)
                if seat != NOBODY:
                    # A game in which nobody had a choice is started again, and stops at its first
                    # forced move, so that its result is reported like any other.
                    if legal(state, rules[0], seat, mask) > 1 or starts > 1:
                        break
                    action = first_legal(mask)
            if not starts:
                assign(results[row], state.result)
            seats[row] = seat
            observe(state, rules[0], scratch[0], seat, observations[0 if len(halves) else row])
            if len(halves):
                _narrow(observations[0], halves[row])
            _copy(mask, masks[row])
        return NOBODY

    @named
    def step_teams(
        states: Array,
        finals: Array,
        meta: Array,
        results: Array,
        rules: Array,
        spans: Ints,
        busy: Ints,
        logs: Array,
        scratch: Array,
        observations: Floats,
        halves: Array,
        offered: Mask,
        masks: Mask,
        first: int,
        stop: int,
        actions: Ints,
        asked: Bools,
    ) -> None:
        """Play the checked actions of the `asked` seats, in the games from `first` to `stop`.

        The observations and masks have a row for each seat of each game.
        """
        log, seats = logs[0], asked.shape[1]
        for row in range(first, stop):
            _fetch_state(states, min(row + 1, stop - 1), busy)
            state, own = states[row], row * seats
            for seat in range(seats):
                if asked[row, seat]:
                    apply(state, rules[0], log, seat, actions[row, seat])
            seat = starts = choosers = 0
            while seat < seats or not choosers:
                if seat == seats:
                    _clear(state, finals[row], meta[row], results[row], spans, starts)
                    start(state, rules[0], log)
                    seat, starts = 0, starts + 1
                elif not state.pending[seat]:
                    seat += 1
                elif legal(state, rules[0], seat, offered[own + seat]) > 1 or starts > 1:
                    _fetch_row(observations, halves, own + seat)
                    seat, choosers = seat + 1, choosers + 1
                else:
                    apply(state, rules[0], log, seat, first_legal(offered[own + seat]))
                    seat = seat if choosers else 0  # with nobody waiting, play may have moved on
            if not starts:
                assign(results[row], state.result)
            for seat in range(seats):
                at = own + seat
                if state.pending[seat]:
                    observe(
                        state, rules[0], scratch[0], seat, observations[0 if len(halves) else at]
                    )
                    if len(halves):
                        _narrow(observations[0], halves[at])
                else:
                    offered[at][:] = 0
                    offered[at, WAIT] = 1
                    if asked[row, seat]:
                        _blank(observations, halves, at)
                asked[row, seat] = state.pending[seat] != 0
                _copy(offered[at], masks[at])

    return RowKernels(step_rows, step_teams)


@kernel
def first_refused(offered: Mask, actions: Ints) -> int:
    for index in range(len(actions)):
        if not (0 <= actions[index] < offered.shape[1] and offered[index, actions[index]]):
            return index
    return NOBODY


@rule
def _clear(state: Any, final: Any, row: Any, result: Any, spans: Ints, starts: int) -> None:
    """Leave a blank, seeded state. Unless it is being started again, keep the game that ended."""
    if not starts:
        assign(result, state.result)
        row.episode += 1
    for span in range(len(spans)):
        words = state.words[spans[span, 0] : spans[span, 1]]
        if not starts:
            _copy(words, final.words[spans[span, 0] :])
        for word in range(len(words)):
            words[word] = 0
    state.chance.seed = mix(row.seed, row.episode)


@inline_rule
def _fetch_state(states: Array, row: int, busy: Ints) -> None:
    for index in range(len(busy)):
        prefetch(states, row * states.itemsize + busy[index])


@inline_rule
def _fetch_row(observations: Floats, halves: Array, row: int) -> None:
    size = observations.shape[1] * (2 if len(halves) else 4)
    for offset in range(row * size, (row + 1) * size, CACHE_LINE):
        if len(halves):
            prefetch(halves, offset)
        else:
            prefetch(observations, offset)


@inline_rule
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inline_rule
def _blank(observations: Floats, halves: Array, row: int) -> None:
    if len(halves):
        halves[row][:] = 0
    else:
        observations[row][:] = 0


@rule
def _narrow(row: Floats, halves: Array) -> None:
    """Round to the bits of float16, which Numba lacks. No column is large enough to overflow."""
    for column in range(len(row)):
        bits = np.float32(row[column]).view(np.int32)
        size = np.int32(bits & 0x7FFFFFFF)
        rounded = np.int32(size + 0xFFF + (size >> 13 & 1) - (112 << 23)) >> 13
        halves[column] = (bits >> 16 & -0x8000 | rounded) if size >= _LEAST_HALF else 0
