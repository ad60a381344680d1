"""The batch engine as a Stable-Baselines3 vector environment."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, tile_images

from salle.agents.loading import AgentSource, load
from salle.agents.registry import BASELINE_BOT
from salle.envs.adapters.base import RENDER_MODES, check_render_mode, outcome_info, print_frame
from salle.envs.adapters.versus import Versus
from salle.envs.game import Player
from salle.envs.records import Array, Bools, Floats, Mask
from salle.envs.registry import GameSource, load_game

_GAMES_PICTURED = 4  # a recorder keeps every frame in memory


class VersusVecEnv(VecEnv):
    """The batch engine as a Stable-Baselines3 `VecEnv`, with the masks that MaskablePPO needs.

    A game's last info has its `ending`, the `winner`, `is_success`, and SB3's `episode`.

    Args:
        game: The rules, in any form that `load_game` takes.
        size: The number of games played at once.
        opponent: An agent, or a list of agents among which the games are shared evenly. Change it
            with `set_attr("opponent", ...)`.
        seed: The seed of the games and of the opponents' choices. With None, each copy of the
            environment deals its own games.
        side: The index or name of the learner's side. By default it alternates from row to row.
        flat: Whether an observation is the array alone, for "MlpPolicy", and not a dict.
        flag_truncation: Whether a game that is cut off sets `TimeLimit.truncated`. SB3 then guesses
            at a future, where the rules have a draw.
        render_mode: "rgb_array", "ansi", "human" or None. Only `render` draws anything.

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
        flag_truncation: bool = False,
        render_mode: str | None = "rgb_array",
    ):
        self.game = load_game(game)
        self.render_mode = check_render_mode(render_mode)
        self.games = Versus(self.game, size, self._load(opponent), seed, side)
        self._flat, self._flag_truncation = flat, bool(flag_truncation)
        self._rng = None if seed is None else np.random.default_rng(seed)
        self._is_fresh = True
        self._lengths = np.zeros(size, np.int64)
        self._began = time.time()
        super().__init__(size, self.game.observation_space(flat), self.game.action_space())
        self.metadata = {"render_modes": list(RENDER_MODES), "render_fps": 1}  # type: ignore[dict-item]

    @property
    def opponent(self) -> list[Player]:
        """The agent that plays the other side, by row. Assign to it as to the argument."""
        return [self.games.opponents[index] for index in self.games.opponent_of_row]

    @opponent.setter
    def opponent(self, opponent: AgentSource | Sequence[AgentSource]) -> None:
        self.set_attr("opponent", opponent)

    def reset(self) -> Any:
        if (seed := self._seeds[0]) is not None:
            self.games.restart(seed)
            self._rng = np.random.default_rng(seed)
        elif self._rng is None:
            self.games.restart(None)
        elif not self._is_fresh:
            self.games.restart(int(self._rng.integers(2**63)))
        self._is_fresh = False
        self._lengths[:] = 0
        self._reset_seeds()
        return self._package(self.games.observation, self.games.action_mask)

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Floats, Bools, list[dict[str, Any]]]:
        games = self.games
        games.step(self._actions)
        self._is_fresh = False
        self._lengths += 1
        rewards = games.reward[np.arange(len(games)), games.side]
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in range(len(games))]
        ended, seconds = np.flatnonzero(games.done), round(time.time() - self._began, 6)
        columns = games.ending, rewards, games.side, self._lengths, games.cut_off
        for row, ending, reward, side, length, cut_off in zip(
            ended.tolist(), *(column[ended].tolist() for column in columns), strict=True
        ):
            final = self._package(games.final_observation[row], games.final_mask[row])
            infos[row] = outcome_info(ending, reward, side) | {
                "TimeLimit.truncated": self._flag_truncation and cut_off,
                "terminal_observation": final,
                "episode": {"r": reward, "l": length, "t": seconds},
            }
        self._lengths[ended] = 0
        return (
            self._package(games.observation, games.action_mask),
            rewards,
            games.done.copy(),
            infos,
        )

    def action_masks(self) -> Bools:
        """Whether each action is legal now, by row and action."""
        return self.games.action_mask.astype(bool)

    def get_images(self) -> list[Array]:
        """A picture of the learner's view of each game."""
        return [self.game.draw(self._seen(row)) for row in range(self.num_envs)]

    def render(self, mode: str | None = None) -> Any:
        """The learner's view of the first four games, as one picture or one text."""
        shown = [self._seen(row) for row in range(min(self.num_envs, _GAMES_PICTURED))]
        return self._render(shown, check_render_mode(mode) or self.render_mode)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        rows = list(self._get_indices(indices))
        if method_name == "action_masks":
            return list(self.action_masks()[rows])
        if method_name == "render":
            return [self._render([self._seen(row)], self.render_mode) for row in rows]
        if method_name == "set_wrapper_attr":  # how SB3's other VecEnvs reach through wrappers
            name, value = args
            self.set_attr(name, value, rows)
            return [True for _ in rows]
        raise AttributeError(f"The games of a batch have no method {method_name!r}.")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        rows = self._get_indices(indices)
        if attr_name == "opponent":
            by_row = self.opponent
            return [by_row[row] for row in rows]
        return [getattr(self, attr_name) for _ in rows]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Change the `opponent` of some rows from its next move, or the `render_mode` of all."""
        if attr_name == "opponent":
            self.games.assign(self._load(value), np.array([*self._get_indices(indices)], np.int64))
        elif attr_name == "render_mode":
            self.render_mode = check_render_mode(value)
        else:
            raise AttributeError(f"Only opponent and render_mode can be set, not {attr_name!r}.")

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Nothing is held open."""

    def _load(self, opponent: AgentSource | Sequence[AgentSource]) -> list[Player]:
        several = opponent if isinstance(opponent, list | tuple) else [opponent]
        return [load(each, self.game) for each in several]

    def _seen(self, row: int) -> dict[str, Array]:
        games = self.games
        return {"observation": games.observation[row], "action_mask": games.action_mask[row]}

    def _render(self, shown: list[dict[str, Array]], mode: str | None) -> str | Array | None:
        if mode is None:
            return None
        if mode == "rgb_array":
            return tile_images([self.game.draw(seen) for seen in shown])
        text = "\n\n".join(str(self.game.view(seen)) for seen in shown)
        if mode == "ansi":
            return text
        print_frame(text)
        return None

    def _package(self, observation: Floats, mask: Mask) -> Any:
        if self._flat:
            return observation.copy()
        return {"observation": observation.copy(), "action_mask": mask.copy()}
