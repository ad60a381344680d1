"""What all games' engines share, and the compiled loops for one position."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from salle.envs.core.chance import Chance
from salle.envs.events import Log, needs_draining
from salle.envs.jit.decorators import Function, kernel, rule
from salle.envs.records import Array, Bits, FlatRecord, Floats, Ints, Mask, Record

WAIT = 0  # in every game, the action of a seat with nothing to do
NOBODY = -1
RUNNING = 0
REFUSED = -2
UNSETTLED = -3
_NEW_GAME = -4
_NO_MASK = np.zeros(0, np.int8)


class Result(Record):
    ending: int  # RUNNING, or one of the game's endings
    truncated: bool
    length: int
    first_side: int  # the side that had the first move, or NOBODY
    reward: float  # to side 0; side 1 gets the opposite
    turned: Bits  # the seats that are not on the side that they began on


class GameState(FlatRecord):
    """What every game's state starts with. It also has `pending`, a flag for each seat."""

    chance: Chance
    result: Result
    lockstep: bool  # ask every pending seat, even one with a single legal action


class Engine(NamedTuple):
    """A game's rules, as `@rule` functions."""

    start: Callable[[Any, Any, Log], None]  # state, rules, log; leaves some seat pending
    legal: Callable[[Any, Any, int, Mask], int]  # state, rules, seat, mask; returns the count
    apply: Callable[[Any, Any, Log, int, int], None]  # state, rules, log, seat, legal action
    observe: Callable[[Any, Any, Any, int, Floats], None]  # state, rules, scratch, seat, row


class Kernels(NamedTuple):
    start: Callable[..., None]
    act: Callable[..., int]
    observe: Callable[..., None]
    observe_rows: Callable[..., None]


@rule
def first_pending(state: Any) -> int:
    for seat in range(len(state.pending)):
        if state.pending[seat]:
            return seat
    return NOBODY


@rule
def first_legal(mask: Mask) -> int:
    for action in range(len(mask)):
        if mask[action]:
            return action
    return WAIT


def kernel_of(game: str) -> Callable[[Function], Function]:
    """As `kernel`, with a cache file for each game."""

    def named(function: Function) -> Function:
        function.__qualname__ = f"{game}_{function.__name__}"
        return kernel(function)

    return named


def build_kernels(game: str, engine: Engine) -> Kernels:
    """Compile the shared loops around one game's rules."""
    start, legal, apply, observe = engine
    named = kernel_of(game)

    @named
    def act(states: Array, rules: Array, logs: Array, seat: int, action: int, mask: Mask) -> int:
        """Play a seat's action (none for NOBODY), then every forced one. Returns who is next."""
        state, log = states[0], logs[0]
        if seat == _NEW_GAME:  # a kernel of its own would compile all the rules once more
            start(state, rules[0], log)
            return NOBODY
        if seat != NOBODY:
            legal(state, rules[0], seat, mask)
            if not (state.pending[seat] and 0 <= action < len(mask) and mask[action]):
                return REFUSED
        while True:
            if seat != NOBODY:
                apply(state, rules[0], log, seat, action)
            seat = first_pending(state)
            if seat == NOBODY or state.lockstep or legal(state, rules[0], seat, mask) > 1:
                return seat
            if needs_draining(log):
                return UNSETTLED
            action = first_legal(mask)

    def start_one(states: Array, rules: Array, logs: Array) -> None:
        act(states, rules, logs, _NEW_GAME, WAIT, _NO_MASK)

    @named
    def observe_one(
        states: Array, rules: Array, scratch: Array, seat: int, row: Floats, mask: Mask
    ) -> None:
        observe(states[0], rules[0], scratch[0], seat, row)
        legal(states[0], rules[0], seat, mask)

    @named
    def observe_rows(
        states: Array,
        rules: Array,
        scratch: Array,
        rows: Ints,
        seats: Ints,
        observations: Floats,
        masks: Mask,
    ) -> None:
        for index in range(len(rows)):
            state = states[rows[index]]
            observe(state, rules[0], scratch[0], seats[index], observations[index])
            legal(state, rules[0], seats[index], masks[index])

    return Kernels(start_one, act, observe_one, observe_rows)
