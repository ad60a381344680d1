"""The loops that are timed. Each runs for about the given seconds, and returns its rates.

A step is one decision: the observation and mask are made as arrays, and an action is chosen.
"""

import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from salle.agents.agent import sample_evenly
from salle.envs.batching import Batch
from salle.envs.game import Game
from salle.envs.vectors import Vector

BATCH_SIZE = 1024


class Rate(NamedTuple):
    steps: float  # a second
    games: float | None = None


Workload = Callable[[float], Rate]
Work = tuple[int, int]  # steps made, and games finished


def repeat(play: Callable[[], Work]) -> Workload:
    """`play` does a little work. It runs once untimed, to warm up."""
    play()

    def timed(seconds: float) -> Rate:
        steps, games, started = 0, 0, time.perf_counter()
        while not steps or time.perf_counter() - started < seconds:
            made, finished = play()
            steps, games = steps + made, games + finished
        took = time.perf_counter() - started
        return Rate(steps / took, games / took or None)

    return timed


def on_one_core(workload: Workload) -> Workload:
    """With all the threads of the process, where the system allows it: JAX would use them all."""

    def confine(cores: set[int]) -> None:
        for thread in Path("/proc/self/task").glob("*"):
            with suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)

    def timed(seconds: float) -> Rate:
        allowed = os.sched_getaffinity(0)
        confine({min(allowed)})
        try:
            return workload(seconds)
        finally:
            confine(allowed)

    return timed if sys.platform == "linux" else workload


def side_by_side(workloads: Sequence[Workload]) -> Workload:
    """A thread each."""

    def timed(seconds: float) -> Rate:
        with ThreadPoolExecutor(len(workloads)) as pool:
            rates = list(pool.map(lambda each: each(seconds), workloads))
        return Rate(sum(each.steps for each in rates), sum(each.games or 0 for each in rates))

    return timed


def batch_engine(
    game: Game, size: int = BATCH_SIZE, first_row: int = 0, dtype: DTypeLike = np.float32
) -> Workload:
    games, rng = Batch(game, size, 0, first_row, dtype=dtype), np.random.default_rng(first_row)
    endings = games.results["ending"]

    def play() -> Work:
        games.step(sample_evenly(games.action_mask, rng.random(size)))
        return size, int(np.count_nonzero(endings))

    return repeat(play)


def vector_engine(game: Game, size: int) -> Workload:
    """Only an agent that has a choice makes a step."""
    games, rng = Vector(game, size, 0), np.random.default_rng(0)
    endings, acting = games.results["ending"], games.acting
    actions = np.zeros(acting.shape, np.int64)

    def play() -> Work:
        masks = games.action_mask[acting]
        actions.fill(0)
        actions[acting] = sample_evenly(masks, rng.random(len(masks)))
        games.step(actions)
        return len(masks), int(np.count_nonzero(endings))

    return repeat(play)


def pettingzoo_loop(env: Any) -> Workload:
    """Actions are chosen as in PettingZoo's own benchmark; `Discrete.sample` is far slower."""
    env.reset(seed=0)
    rng = random.Random(0)

    def play() -> Work:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(np.flatnonzero(observation["action_mask"]).tolist()))
                steps += 1
        return steps, 1

    return repeat(play)


def trainer(game: Game, name: str) -> Workload:
    """A whole run as a user starts it, with its scoring and checkpoints."""
    from salle.training import train

    def timed(seconds: float) -> Rate:
        with tempfile.TemporaryDirectory() as folder:
            run = train(game, trainer=name, minutes=seconds / 60, out=folder, device="cpu")
        return Rate(run["steps_per_second"])

    timed(0.01)
    return timed
