"""What the single-game environments share: episodes, illegal actions and rendering."""

from typing import Any

import numpy as np

from salle.envs.core.chance import check_seed
from salle.envs.errors import IllegalActionError, require_choice
from salle.envs.game import Game
from salle.envs.position import Position
from salle.envs.records import Array, Floats

RENDER_MODES = ["ansi", "human", "rgb_array"]


class BaseEnv:
    """One game after another, from one seed."""

    def __init__(self, game: Game, render_mode: str | None, illegal: str, lockstep: bool = False):
        if render_mode is not None:
            require_choice("render mode", render_mode, RENDER_MODES)
        require_choice("way to treat an illegal action", illegal, ["raise", "substitute"])
        self.game = game
        self.render_mode = render_mode
        self.substitutes = illegal == "substitute"
        self.seed = check_seed(None)
        self.episode = -1
        self._lockstep = lockstep
        self._position: Position | None = None
        self._told: dict[int, int] = {}

    @property
    def position(self) -> Position:
        if self._position is None:
            raise RuntimeError("Call reset() first.")
        return self._position

    def reset(self, seed: int | None) -> Position:
        if seed is not None:
            self.seed, self.episode = check_seed(seed), -1
        self.episode += 1
        record = self.render_mode in ("ansi", "human")
        self._position = Position.new(
            self.game, self.seed, self.episode, lockstep=self._lockstep, record=record
        )
        self._told = {}
        return self._position

    def play(self, action: Any, seat: int) -> bool:
        """Returns whether the first legal action was played in place of an illegal one."""
        try:
            self.position.step(action, seat)
        except IllegalActionError:
            if not self.substitutes:
                raise
            self.position.step(int(self.position.observe(seat)["action_mask"].argmax()), seat)
            return True
        return False

    def info(self, substituted: bool = False) -> dict[str, Any]:
        return {"substituted": substituted} if self.substitutes else {}

    def state(self) -> Floats:
        """All the seats' observations end to end, which between them hold every hidden fact."""
        seats = range(len(self.game.seats))
        return np.concatenate([self.position.observe(seat)["observation"] for seat in seats])

    def render(self, seat: int) -> str | Array | None:
        """What one seat sees. Text starts with the story so far; `human` prints only the news."""
        if self.render_mode is None:
            return None
        observation = self.position.observe(seat)
        if self.render_mode == "rgb_array":
            return self.game.draw(observation)
        news = self.position.transcript([seat], self._told.get(seat, 0))
        text = "\n".join([*news, str(self.game.view(observation))])
        if self.render_mode == "ansi":
            return text
        self._told[seat] = len(self.position.events)
        print(text, end="\n\n")
        return None
