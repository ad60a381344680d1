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

import gymnasium
import numpy as np

from salle.agents.agent import RandomAgent
from salle.envs.adapters.pettingzoo_env import TurnEnv
from salle.envs.batching import Batch
from salle.envs.game import Game

BATCH_SIZE = 1024


class Rate(NamedTuple):
    steps: float  # a second
    games: float | None = None


Workload = Callable[[float], Rate]
Work = tuple[int, int]  # steps made, and games finished


def _repeat(play: Callable[[], Work]) -> Workload:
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


def batch_engine(game: Game, size: int = BATCH_SIZE, first_row: int = 0) -> Workload:
    games, agent = Batch(game, size, 0, first_row), RandomAgent("random", game, seed=first_row)
    endings = games.results["ending"]

    def play() -> Work:
        games.step(agent.act_batch(games.observation, games.action_mask))
        return size, int(np.count_nonzero(endings))

    return _repeat(play)


def pgx_batch(name: str, size: int = BATCH_SIZE) -> Workload:
    """As Pgx recommends: choosing, stepping and resetting are one compiled, vectorised call."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make(name)
    step = jax.vmap(auto_reset(env.step, env.init))

    def turn(state: Any, key: Any) -> Any:
        key, choosing, dealing = jax.random.split(key, 3)
        actions = act_randomly(choosing, state.legal_action_mask)
        state = step(state, actions, jax.random.split(dealing, size))
        return state, key, state.terminated.sum()

    advance = jax.jit(turn)
    key = jax.device_put(jax.random.PRNGKey(0), jax.devices("cpu")[0])
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, size))

    def play() -> Work:
        nonlocal state, key
        state, key, finished = advance(state, key)
        return size, int(finished)

    play()  # the first step changes the state's types, so the second compiles again
    return _repeat(play)


def rlcard_loop(name: str) -> Workload:
    import rlcard

    env, rng = rlcard.make(name, {"seed": 0}), random.Random(0)

    def play() -> Work:
        (state, _), steps = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            steps += 1
        return steps, 1

    return _repeat(play)


def open_spiel(name: str) -> Workload:
    import pyspiel

    game, rng = pyspiel.load_game(name), random.Random(0)
    has_history = game.get_type().provides_information_state_tensor  # hanabi has none
    tensor = (
        pyspiel.State.information_state_tensor if has_history else pyspiel.State.observation_tensor
    )

    def play() -> Work:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                np.asarray(tensor(state), np.float32)
                np.asarray(state.legal_actions_mask(), np.int8)
                steps += 1
            state.apply_action(rng.choice(state.legal_actions()))
        return steps, 1

    return _repeat(play)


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

    return _repeat(play)


def trainer(game: Game, name: str) -> Workload:
    """A whole run as a user starts it, with its scoring and checkpoints."""
    from salle.training import train

    def timed(seconds: float) -> Rate:
        with tempfile.TemporaryDirectory() as folder:
            run = train(game, trainer=name, minutes=seconds / 60, out=folder, device="cpu")
        return Rate(run["steps_per_second"])

    timed(0.01)
    return timed


class _WhoeverIsNext(gymnasium.Env[Any, Any]):
    """One learner in every seat of an AEC environment, as in PettingZoo's SB3 tutorial."""

    def __init__(self, game: Game):
        self._env = TurnEnv(game)
        self.observation_space = game.observation_space(flat=True)
        self.action_space = game.action_space()

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self._env.reset(seed)
        return self._env.observe(self._env.agent_selection)["observation"], {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        env, mover = self._env, self._env.agent_selection
        env.step(action)
        seen = env.observe(env.agent_selection)["observation"]
        return seen, env.rewards[mover], env.terminations[mover], env.truncations[mover], {}

    def action_masks(self) -> Any:
        return self._env.observe(self._env.agent_selection)["action_mask"]


def tutorial_ppo(game: Game) -> Workload:
    """MaskablePPO with its default network and settings, on the same game."""
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.logger import Logger

    model = MaskablePPO("MlpPolicy", _WhoeverIsNext(game), seed=0, device="cpu")
    model.set_logger(Logger(None, []))

    def play() -> Work:
        model.learn(model.n_steps, reset_num_timesteps=False)
        return model.n_steps, 0

    return _repeat(play)
