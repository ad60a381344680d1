"""The batch engine as a Stable-Baselines3 vector environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from salle.agents.loading import BASELINE_BOT, AgentSource, load
from salle.envs.adapters.versus import Versus
from salle.envs.records import Array, Bools, Floats, Mask
from salle.envs.registry import GameSource, load_game


class VersusVecEnv(VecEnv):
    """The batch engine as a Stable-Baselines3 `VecEnv`, with the masks that MaskablePPO needs.

    Args:
        game: The rules, in any form that `load_game` takes.
        size: The number of games played at once.
        opponent: An agent, or a list of agents among which the games are shared evenly.
        seed: The seed of the games and of the opponents' choices. None draws a fresh one.
        side: The index or name of the learner's side. By default it alternates from row to row.
        flat: Whether an observation is the array alone, for "MlpPolicy", and not a dict.
        flag_truncation: Whether a game that is cut off sets `TimeLimit.truncated`. SB3 then guesses
            at a future that the rules do not have, so pass False to learn it as a draw.

    Raises:
        InputError: An argument is not valid, or the learner's side never has a choice to make.
    """

    def __init__(
        self,
        game: GameSource,
        size: int,
        opponent: AgentSource | Sequence[AgentSource] = BASELINE_BOT,
        *,
        seed: int | None = None,
        side: int | str | None = None,
        flat: bool = False,
        flag_truncation: bool = True,
    ):
        self.game = load_game(game)
        several = opponent if isinstance(opponent, list | tuple) else [opponent]
        self.games = Versus(
            self.game, size, [load(each, self.game) for each in several], seed, side
        )
        self.render_mode = None
        self._side, self._flat, self._flag_truncation = side, flat, flag_truncation
        self._is_fresh = True
        self._rng = np.random.default_rng(seed)
        super().__init__(size, self.game.observation_space(flat), self.game.action_space())

    def reset(self) -> Any:
        seed = self._seeds[0]
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        elif not self._is_fresh:
            seed = int(self._rng.integers(2**63))
        if seed is not None:
            self.games = Versus(self.game, self.num_envs, self.games.opponents, seed, self._side)
        self._is_fresh = False
        self._reset_seeds()
        return self._package(self.games.observation, self.games.action_mask)

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Floats, Bools, list[dict[str, Any]]]:
        games = self.games
        games.step(self._actions)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in range(len(games))]
        for row in np.flatnonzero(games.done):
            final = self._package(games.final_observation[row], games.final_mask[row])
            infos[row]["terminal_observation"] = final
            infos[row]["TimeLimit.truncated"] = self._flag_truncation and bool(games.truncated[row])
        rewards = games.reward[np.arange(len(games)), games.side]
        return (
            self._package(games.observation, games.action_mask),
            rewards,
            games.done.copy(),
            infos,
        )

    def action_masks(self) -> Bools:
        """Whether each action is legal now, by row and action."""
        return self.games.action_mask.astype(bool)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"The games of a batch have no method {method_name!r}.")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError("The games of a batch have no attributes of their own to set.")

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Nothing is held open."""

    def _package(self, observation: Floats, mask: Mask) -> Any:
        if self._flat:
            return observation.copy()
        return {"observation": observation.copy(), "action_mask": mask.copy()}
