"""What the single-game environments share: episodes, endings, illegal actions and rendering."""

import sys
from typing import Any

import numpy as np

from salle.envs.core.chance import check_seed
from salle.envs.core.kernels import NOBODY, RUNNING
from salle.envs.errors import IllegalActionError, require_choice
from salle.envs.game import Game, action_number
from salle.envs.position import Position
from salle.envs.records import Array, Floats

RENDER_MODES = ["ansi", "human", "rgb_array"]


def outcome_info(ending: int, reward: float, side: int) -> dict[str, Any]:
    """How a game stands for the side with this reward. TorchRL takes only numbers in an info."""
    winner = NOBODY if reward == 0 else side if reward > 0 else 1 - side
    return {"ending": ending, "winner": winner, "is_success": reward > 0}


_NO_OUTCOME = outcome_info(RUNNING, 0, 0)


class BaseEnv:
    """One game after another, from the last seed given. Until then, each has a fresh seed."""

    def __init__(
        self,
        game: Game,
        render_mode: str | None,
        illegal: str,
        flag_truncation: bool,
        lockstep: bool = False,
    ):
        require_choice("way to treat an illegal action", illegal, ["raise", "substitute"])
        self.game = game
        self.render_mode = check_render_mode(render_mode)
        self.substitutes = illegal == "substitute"
        self.seed: int | None = None
        self.episode = -1
        self._flag_truncation = flag_truncation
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
            if not self.may_replace(action):
                raise
            self.position.step(int(self.position.observe(seat)["action_mask"].argmax()), seat)
            return True
        return False

    def may_replace(self, action: Any) -> bool:
        """A tool that ignores masks gives a wrong number. Anything else is a slip, to be told."""
        return self.substitutes and action_number(action) is not None

    def flags(self) -> tuple[bool, bool]:
        """Whether the game is terminated, and whether it is truncated."""
        if not self.position.over:
            return False, False
        truncated = bool(self._flag_truncation) and self.position.truncated
        return not truncated, truncated

    def info(self, side: int, substituted: bool = False) -> dict[str, Any]:
        """It has the same keys at every step, for tools that lay out their buffers at a reset."""
        position = self.position
        if position.over:
            info = outcome_info(position.ending, position.rewards[side], side)
        else:
            info = _NO_OUTCOME.copy()
        if self.substitutes:
            info["substituted"] = substituted
        return info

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
        print_frame(text)
        return None


def check_render_mode(render_mode: str | None) -> str | None:
    if render_mode is not None:
        require_choice("render mode", render_mode, RENDER_MODES)
    return render_mode


def print_frame(text: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # it may lack a name's letters
    print(text.encode(encoding, "replace").decode(encoding), end="\n\n")
