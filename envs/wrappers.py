"""The environments as entity rows, or with the action mask where other libraries look for it."""

import copy
from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.wrappers import BaseParallelWrapper, BaseWrapper

from salle.envs.entities import EntityRows
from salle.envs.errors import IllegalActionError, InputError
from salle.envs.game import Observation, action_number
from salle.envs.registry import GameSource

Info = dict[str, Any]

_NO_ACTION = -1


class _Style:
    """How a wrapper shows an observation, and reads an action."""

    def space(self, space: spaces.Dict) -> spaces.Space[Any]:
        return space["observation"]

    def observation(self, seen: Observation) -> Any:
        return seen["observation"]

    def info(self, seen: Observation) -> Info:
        return {}

    def action_space(self, space: spaces.Space[Any]) -> spaces.Space[Any]:
        return space

    def action(self, action: Any) -> Any:
        return action


class _AgileRL(_Style):
    def info(self, seen: Observation) -> Info:
        return {"action_mask": seen["action_mask"]}


class _RLlib(_Style):
    """The keys are in sorted order, which is how RLlib's preprocessor reads an observation."""

    def space(self, space: spaces.Dict) -> spaces.Space[Any]:
        mask = spaces.Box(0, 1, space["action_mask"].shape, np.float32)
        return spaces.Dict(action_mask=mask, observations=space["observation"])

    def observation(self, seen: Observation) -> Any:
        mask = seen["action_mask"].astype(np.float32)
        return {"action_mask": mask, "observations": seen["observation"]}


class _Entities(_Style):
    def __init__(self, rows: EntityRows):
        self._rows = rows

    def space(self, space: spaces.Dict) -> spaces.Space[Any]:
        return copy.deepcopy(self._rows.observation_space)  # each agent's is seeded by itself

    def observation(self, seen: Observation) -> Any:
        return self._rows(seen["observation"], seen["action_mask"])

    def action_space(self, space: spaces.Space[Any]) -> spaces.Space[Any]:
        return copy.deepcopy(self._rows.action_space)

    def action(self, action: Any) -> Any:
        """The environment itself refuses, or replaces, what is no action of its own."""
        if (number := action_number(action)) is None:
            return action
        try:
            return int(self._rows.own_actions(number))
        except IllegalActionError:
            return _NO_ACTION


def as_entities(env: Any, among: GameSource | Iterable[GameSource] = ()) -> Any:
    """Show each observation as tables of entities, in shapes that several rule sets share.

    Args:
        env: One of Salle's Gymnasium or PettingZoo environments, with dict observations.
        among: The other rule sets that are to have the same spaces.

    Returns:
        A wrapper of the same form, with the observations and the shared actions of `EntityRows`.

    Raises:
        InputError: It is not such an environment, or the rule sets are not all of one game.
    """
    if not hasattr(getattr(env, "unwrapped", None), "game"):
        raise InputError(f"Expected one of Salle's environments, not {env!r}.")
    return _restyled(env, _Entities(EntityRows(env.unwrapped.game, among)))


def for_agilerl(env: Any) -> Any:
    """Put the action mask where AgileRL looks for it.

    Args:
        env: One of Salle's Gymnasium or PettingZoo environments, with dict observations.

    Returns:
        A wrapper of the same form, in which an observation is the array alone and its mask is
        `info["action_mask"]`. In the turn-by-turn form, only the agent to act is given a mask.

    Raises:
        InputError: It is not such an environment, or was made with `flat`.
    """
    return _restyled(env, _AgileRL())


def for_rllib(env: Any) -> Any:
    """Put the action mask where RLlib looks for it.

    RLlib checks an environment by stepping it without the mask. So `env` goes on as if it had been
    made with `illegal="substitute"`.

    Args:
        env: One of Salle's Gymnasium or PettingZoo environments, with dict observations.

    Returns:
        A wrapper of the same form, in which an observation is a dict of "observations" (note the
        plural) and "action_mask", both float32.

    Raises:
        InputError: It is not such an environment, or was made with `flat`.
    """
    wrapped = _restyled(env, _RLlib())
    env.unwrapped.substitute_illegal_actions()
    return wrapped


def _restyled(env: Any, style: _Style) -> Any:
    if isinstance(env, gymnasium.Env):
        return _Single(env, style)
    if isinstance(env, AECEnv):
        return _Turns(env, style)
    if isinstance(env, ParallelEnv):
        return _Parallel(env, style)
    raise InputError(f"Expected a Gymnasium or PettingZoo environment, not {env!r}.")


def _space_in(style: _Style, space: spaces.Space[Any]) -> spaces.Space[Any]:
    if not (isinstance(space, spaces.Dict) and {*space} == {"observation", "action_mask"}):
        raise InputError("Wrap an environment with its usual dict observations, not a flat one.")
    return style.space(space)


class _Single(gymnasium.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gymnasium.Env[Any, Any], style: _Style):
        super().__init__(env)
        self._style = style
        self.observation_space = _space_in(style, env.observation_space)
        self.action_space = style.action_space(env.action_space)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        seen, info = self.env.reset(seed=seed, options=options)
        return self._style.observation(seen), info | self._style.info(seen)

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, Info]:
        seen, reward, terminated, truncated, info = self.env.step(self._style.action(action))
        shown, more = self._style.observation(seen), self._style.info(seen)
        return shown, reward, terminated, truncated, info | more


class _SeatedSpaces:
    def _restyle(self, env: Any, style: _Style) -> None:
        self._style = style
        self.observation_spaces = {
            agent: _space_in(style, env.observation_space(agent)) for agent in env.possible_agents
        }
        self.action_spaces = {
            agent: style.action_space(env.action_space(agent)) for agent in env.possible_agents
        }

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]


class _Turns(_SeatedSpaces, BaseWrapper[str, Any, Any]):
    def __init__(self, env: AECEnv[str, Any, Any], style: _Style):
        super().__init__(env)
        self._restyle(env, style)

    def observe(self, agent: str) -> Any:
        seen: Any = self.env.observe(agent)
        return self._style.observation(seen)

    def reset(self, seed: int | None = None, options: Info | None = None) -> None:
        self.env.reset(seed=seed, options=options)
        self._inform()

    def step(self, action: Any) -> None:
        self.env.step(self._style.action(action))
        self._inform()

    def _inform(self) -> None:
        """Only the agent to act has a mask worth reading."""
        self.infos = dict(self.env.infos)
        if (agent := self.env.agent_selection) in self.infos:
            seen: Any = self.env.observe(agent)
            self.infos[agent] = self.infos[agent] | self._style.info(seen)


class _Parallel(_SeatedSpaces, BaseParallelWrapper[str, Any, Any]):
    def __init__(self, env: ParallelEnv[str, Any, Any], style: _Style):
        super().__init__(env)
        self._restyle(env, style)

    def reset(self, seed: int | None = None, options: Info | None = None) -> Any:
        return self._shown(*self.env.reset(seed=seed, options=options))

    def step(self, actions: dict[str, Any]) -> Any:
        own = {agent: self._style.action(action) for agent, action in actions.items()}
        seen, rewards, terminations, truncations, infos = self.env.step(own)
        shown, infos = self._shown(seen, infos)
        return shown, rewards, terminations, truncations, infos

    def _shown(self, seen: dict[str, Any], infos: dict[str, Info]) -> Any:
        return (
            {agent: self._style.observation(own) for agent, own in seen.items()},
            {agent: infos[agent] | self._style.info(own) for agent, own in seen.items()},
        )
