"""Any game as a Gymnasium environment: one side against an opponent."""

from collections.abc import Callable
from typing import Any

import gymnasium

from salle.envs.adapters.base import RENDER_MODES, BaseEnv
from salle.envs.adapters.versus import MAX_IDLE_GAMES, never_asked
from salle.envs.errors import IllegalActionError
from salle.envs.game import Game, Player
from salle.envs.memories import Memories
from salle.envs.records import Array, Bools

_ASSIGNED = -1  # Gymnasium's `np_random_seed`, once a user has put in a generator


class SideEnv(gymnasium.Env[Any, Any]):
    """The Gymnasium form, which `gymnasium.make("salle/Duel-v0")` and "salle/Skirmish-v0" make.

    The caller plays every seat of one side, so successive observations can belong to different
    characters. `gymnasium.make` takes `rules` in place of `game`, and an `opponent` in any form
    that `salle.agents.load` takes, by default "tactician". Every info has the `ending`, the
    `winner` and `is_success`.

    Args:
        game: The rules, from `load_game`.
        opponent: The agent that plays the other side.
        side: The index or name of the caller's side. By default it is drawn at each reset.
        flat: Whether an observation is the array alone. The mask then comes from `action_masks`.
        render_mode: None, "ansi", "human" or "rgb_array".
        illegal: "raise" refuses an illegal action with `IllegalActionError`. "substitute" plays the
            first legal action instead, and sets `info["substituted"]`.
        flag_truncation: Whether a game that is cut off is truncated, and not terminated.
        load_agent: What turns an `opponent` into an agent, now or when one is assigned later.
            `gymnasium.make` supplies `salle.agents.load`.

    Raises:
        InputError: The side, the render mode or the value of `illegal` is unknown. `reset` raises
            it if the caller's side never has a choice to make.
    """

    metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: Game,
        opponent: Any,
        side: int | str | None = None,
        flat: bool = False,
        render_mode: str | None = None,
        illegal: str = "raise",
        *,
        flag_truncation: bool = False,
        load_agent: Callable[[Any, Game], Player] | None = None,
    ):
        self.game = game
        self._load_agent = load_agent
        self.opponent = opponent
        self.render_mode = render_mode
        self.observation_space = game.observation_space(flat)
        self.action_space = game.action_space()
        self.side = side
        self._flat = flat
        self._table = BaseEnv(game, render_mode, illegal, flag_truncation)
        self._side = self._seat = 0
        self._memories = Memories()

    @property
    def opponent(self) -> Player:
        """The agent that plays the other side. A new one takes over from its next move."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: Any) -> None:
        self._opponent = self._load_agent(opponent, self.game) if self._load_agent else opponent

    @property
    def side(self) -> int:
        """The caller's side in this game. One that is assigned holds from the next reset."""
        return self._side

    @side.setter
    def side(self, side: int | str | None) -> None:
        self._fixed_side = None if side is None else self.game.side_index(side)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None and self._table.seed is None and self._np_random_seed != _ASSIGNED:
            self._np_random = None  # a copy would repeat its sides and its opponent's choices
        self._side = (
            int(self.np_random.integers(2)) if self._fixed_side is None else self._fixed_side
        )
        for attempt in range(MAX_IDLE_GAMES):
            self._table.reset(None if attempt else seed)
            self._memories = Memories()
            self._play_opponent()
            if not self._table.position.over:
                return self._observe(), self._table.info(self._side)
        raise never_asked(self.game)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        position = self._table.position
        if position.over:
            raise IllegalActionError("The game is over. Call reset().")
        substituted = self._table.play(action, self._seat)
        self._play_opponent()
        info = self._table.info(self._side, substituted)
        return self._observe(), position.rewards[self._side], *self._table.flags(), info

    def action_masks(self) -> Bools:
        """Whether each action is legal now, under the name that MaskablePPO looks for."""
        return self._table.position.observe(self._seat)["action_mask"].astype(bool)

    def action_name(self, action: int) -> str:
        """The name of the action with this number."""
        return self.game.action_name(action)

    def substitute_illegal_actions(self) -> None:
        """Carry on as if made with `illegal="substitute"`."""
        self._table.substitutes = True

    def render(self) -> Any:
        return self._table.render(self._seat)

    def _play_opponent(self) -> None:
        position = self._table.position
        while not position.over and position.side_of_seat[position.seat] != self._side:
            seen = self.game.split(position.observe())
            opponent = self._memories.of(self._opponent, [0], [position.seat])
            position.step(opponent.act_batch(*seen, self.np_random.random(1))[0])
        if not position.over:
            self._seat = position.seat

    def _observe(self) -> dict[str, Array] | Array:
        if self.render_mode == "human":
            self.render()
        observation = self._table.position.observe(self._seat)
        return observation["observation"] if self._flat else observation
