"""Other libraries' loops, each driven in the fastest way that its makers describe."""

import random
from typing import Any

import gymnasium
import numpy as np

from salle.envs.adapters.pettingzoo_env import TurnEnv
from salle.envs.game import Game
from salle.eval.benchmarks.workloads import BATCH_SIZE, Work, Workload, repeat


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
    return repeat(play)


def rlcard_loop(name: str) -> Workload:
    import rlcard

    env, rng = rlcard.make(name, {"seed": 0}), random.Random(0)

    def play() -> Work:
        (state, _), steps = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            steps += 1
        return steps, 1

    return repeat(play)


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

    return repeat(play)


def smax_batch(name: str, size: int) -> Workload:
    """As JaxMARL's trainers run it, in one compiled, vectorised call. Every unit makes a step."""
    import jax
    from jaxmarl.environments.smax import SMAX, map_name_to_scenario

    env = SMAX(scenario=map_name_to_scenario(name))

    def turn(state: Any, key: Any) -> Any:
        key, stepping, *choosing = jax.random.split(key, 2 + len(env.agents))
        masks = env.get_avail_actions(state)
        actions = {
            agent: jax.random.categorical(own, jax.numpy.log(masks[agent].astype(float)))
            for agent, own in zip(env.agents, choosing, strict=True)
        }
        observations, state, _, dones, _ = env.step(stepping, state, actions)
        return state, key, observations, dones["__all__"]

    advance = jax.jit(jax.vmap(turn))
    keys = jax.device_put(jax.random.split(jax.random.PRNGKey(0), size), jax.devices("cpu")[0])
    _, states = jax.jit(jax.vmap(env.reset))(keys)

    def play() -> Work:
        nonlocal states, keys
        states, keys, _, finished = jax.block_until_ready(advance(states, keys))
        return size * len(env.agents), int(np.count_nonzero(finished))

    play()  # the first step changes the state's types, so the second compiles again
    return repeat(play)


def magent_battle() -> Workload:
    """Through its arrays, which is far faster than through its PettingZoo dicts."""
    from magent2.environments import battle_v4

    env, rng = battle_v4.parallel_env(), np.random.default_rng(0)
    world, teams = env.env, env.handles

    def play() -> Work:
        env.reset()
        steps = 0
        for _ in range(env.max_cycles):
            for team in teams:
                units = len(world.get_observation(team)[0])
                moves = world.get_action_space(team)[0]
                world.set_action(team, rng.integers(moves, size=units, dtype=np.int32))
                steps += units
            is_over = world.step()
            for team in teams:
                world.get_reward(team)
            world.clear_dead()
            if is_over:
                break
        return steps, 1

    return repeat(play)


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

    return repeat(play)
