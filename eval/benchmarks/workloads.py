"""The loops that are timed. Each runs for about the given seconds, and returns steps a second.

A step is one decision: the observation and mask are made as arrays, and an action is chosen.
"""

import random
import tempfile
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from salle.agents.agent import RandomAgent
from salle.envs.batching import Batch
from salle.envs.game import Game
from salle.envs.multi_agent import TurnEnv

Workload = Callable[[float], float]

BATCH_SIZE = 1024


def _repeat(play: Callable[[], int]) -> Workload:
    """`play` does a little work and returns its steps. It runs once untimed, to warm up."""
    play()

    def timed(seconds: float) -> float:
        steps, started = 0, time.perf_counter()
        while not steps or time.perf_counter() - started < seconds:
            steps += play()
        return steps / (time.perf_counter() - started)

    return timed


def batch_engine(game: Game, size: int = BATCH_SIZE) -> Workload:
    games, agent = Batch(game, size, seed=0), RandomAgent("random", game, seed=0)

    def play() -> int:
        games.step(agent.act_batch(games.observation, games.action_mask))
        return size

    return _repeat(play)


def open_spiel(name: str) -> Workload:
    import pyspiel

    game, luck = pyspiel.load_game(name), random.Random(0)
    has_history = game.get_type().provides_information_state_tensor  # hanabi has none
    tensor = (
        pyspiel.State.information_state_tensor if has_history else pyspiel.State.observation_tensor
    )

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                np.asarray(tensor(state), np.float32)
                np.asarray(state.legal_actions_mask(), np.int8)
                steps += 1
            state.apply_action(luck.choice(state.legal_actions()))
        return steps

    return _repeat(play)


def pettingzoo_loop(env: Any) -> Workload:
    """Actions are chosen as in PettingZoo's own benchmark; `Discrete.sample` is far slower."""
    env.reset(seed=0)
    luck = random.Random(0)

    def play() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(luck.choice(np.flatnonzero(observation["action_mask"]).tolist()))
                steps += 1
        return steps

    return _repeat(play)


def trainer(game: Game, name: str) -> Workload:
    """A whole run as a user starts it, with its scoring and checkpoints."""
    from salle.training import train

    def timed(seconds: float) -> float:
        with tempfile.TemporaryDirectory() as folder:
            run = train(game, trainer=name, minutes=seconds / 60, out=folder, device="cpu")
        return float(run["steps_per_second"])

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

    def play() -> int:
        model.learn(model.n_steps, reset_num_timesteps=False)
        return model.n_steps

    return _repeat(play)
