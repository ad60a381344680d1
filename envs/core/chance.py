"""All the luck in a game comes from `roll`: sampled from the seed, forced, or enumerated."""

import operator
import os
from functools import lru_cache
from typing import Annotated, Any

import numpy as np

from salle.envs.errors import InputError
from salle.envs.jit.decorators import rule
from salle.envs.records import Array, Doubles, Record

MAX_FORCED = 64
_SPENT = -1


class Forced(Record):
    stream: int
    outcome: int


class Chance(Record):
    seed: np.uint64
    # The first roll left to luck since these were cleared: where an enumeration branches next.
    free_stream: int
    free_outcomes: int
    forced_count: int
    forced: Annotated[list[Forced], MAX_FORCED]


@rule
def roll(chance: Chance, stream: int, key: int, outcomes: int) -> int:
    """One of `outcomes` equally likely results, counted from 0.

    The result depends on the seed, the stream and the key alone, so two games on one seed get the
    same luck for the same purpose even after their moves have differed.
    """
    for index in range(chance.forced_count):
        forced = chance.forced[index]
        if forced.stream == stream:
            forced.stream = _SPENT
            return int(forced.outcome % outcomes)
    if chance.free_outcomes == 0:
        chance.free_stream = stream
        chance.free_outcomes = outcomes
    bits = mix(mix(chance.seed, np.int64(stream)), key) >> np.uint64(32)
    return int(np.int64((bits * np.uint64(outcomes)) >> np.uint64(32)))


@rule
def turn_key(turn: int, actor: int, nth: int) -> int:
    """The key of an actor's nth roll in a turn."""
    return (int(turn) << 32) | (int(actor) << 16) | int(nth)


@rule
def mix(seed: Any, key: Any) -> Any:
    """A new 64-bit seed from a seed and a key, by the SplitMix64 finaliser. Takes arrays too."""
    bits = seed + (np.uint64(key) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def force(chance: Chance, stream: int, outcome: int) -> None:
    """Queue the result of the stream's next roll. It wraps round, so -1 is the last outcome."""
    waiting = [
        (int(forced.stream), int(forced.outcome))
        for forced in chance.forced[: chance.forced_count]
        if forced.stream != _SPENT
    ]
    if len(waiting) == MAX_FORCED:
        raise InputError(f"At most {MAX_FORCED} forced outcomes can wait at a time.")
    waiting.append((stream, outcome))
    np.asarray(chance.forced)[: len(waiting)] = waiting
    chance.forced_count = len(waiting)


def unseeded_generator() -> np.random.Generator:
    """The luck of all that has no seed. Nothing keeps it, so no copy or fork can repeat it."""
    return _generator_of(os.getpid())


@lru_cache(1)
def _generator_of(process: int) -> np.random.Generator:
    return np.random.default_rng()


def check_seed(seed: int | None) -> int:
    """The seed as a plain number, or a fresh one for `None`."""
    if seed is None:
        return int(unseeded_generator().integers(2**63))
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**64:
        raise InputError(f"A seed is a whole number from 0 to 2**64 - 1, not {seed!r}.")
    return operator.index(seed)


def derive(seed: int | Array, *keys: int | Array) -> Any:
    """An independent seed for each path of keys. An array of keys gives an array of seeds."""
    with np.errstate(over="ignore"):
        derived = mix(np.uint64(seed), 0)
        for key in keys:
            derived = mix(derived, key)
    return derived


def uniform(seeds: Array) -> Doubles:
    """A number in [0, 1) from each derived seed."""
    return np.asarray((seeds >> np.uint64(11)) * 2.0**-53, np.float64)
