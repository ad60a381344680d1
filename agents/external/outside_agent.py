"""A user's own object with `act` or `act_batch`, as an agent."""

import inspect
import logging
from collections import deque
from typing import Any

import numpy as np

from salle.agents.agent import Agent, Attempt, legal_action, row_by_row
from salle.envs.errors import IllegalActionError
from salle.envs.game import Game, Observation
from salle.envs.records import Doubles, Floats, Ints, Mask

_WATCHED_CALLS = 8  # for signs of a memory
_logger = logging.getLogger("salle")


class OutsideAgent(Agent):
    """It is asked about all the rows at once if it has `act_batch`, and otherwise one by one."""

    def __init__(self, name: str, game: Game, player: Any, seed: int | None = None):
        super().__init__(name, game, seed)
        self._player, self._is_batched = player, has_method(player, "act_batch")
        self._calls_to_watch = 0 if has_method(player, "reset") else _WATCHED_CALLS
        self._outline: dict[str, object] = {}

    def for_game(self, game: Game, seed: int | None = None) -> "OutsideAgent":
        return type(self)(self.name, game, self._player, seed)

    def try_batch(self, observations: Floats, masks: Mask, luck: Doubles) -> Attempt:
        if self._is_batched:
            return super().try_batch(observations, masks, luck)
        attempt = row_by_row(
            lambda row: self._ask(observations[row], masks[row], luck[row]), len(luck)
        )
        self._watch_for_memory()
        return attempt

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        if self._is_batched:
            act_batch = self._player.act_batch
            answer = act_batch(observations.copy(), masks.copy(), **luck_for(act_batch, luck))
            answers = one_a_row(self, answer, len(masks))
            actions = [legal_action(self, *pair) for pair in zip(answers, masks, strict=True)]
        else:
            actions = list(map(self._ask, observations, masks, luck))
        self._watch_for_memory()
        return np.array(actions, np.int64)

    def _ask(self, row: Floats, mask: Mask, luck: float) -> int:
        return legal_action(self, self._player.act(observation_of(row, mask)), mask)

    def _watch_for_memory(self) -> None:
        """A count or a log looks the same as a memory, so only the user can say which it is."""
        if not self._calls_to_watch:
            return
        before, self._outline = self._outline, _outline_of(self._player)
        changed = [name for name in before if self._outline.get(name) != before[name]]
        self._calls_to_watch = 0 if changed else self._calls_to_watch - 1
        if changed:
            _logger.warning(
                "%s changes its '%s' as it plays, and is asked about many games and seats in turn. "
                "If that is a memory, give it reset() or initial_state(), so that each seat of "
                "each game has its own.",
                self.name,
                changed[0],
            )


def has_method(player: Any, name: str) -> bool:
    return callable(getattr(player, name, None))


def observation_of(row: Floats, mask: Mask) -> Observation:
    return {"observation": row.copy(), "action_mask": mask.copy()}


def luck_for(method: Any, luck: Doubles) -> dict[str, Doubles]:
    """The keyword argument, for a method that asks for it."""
    return {"luck": luck.copy()} if "luck" in inspect.signature(method).parameters else {}


def one_a_row(agent: Agent, answer: Any, rows: int, what: str = "action") -> list[Any]:
    """From a list, an array or a tensor."""
    try:
        answers = list(
            answer.tolist() if what == "action" and hasattr(answer, "tolist") else answer
        )
    except TypeError:
        answers = None
    if answers is None or len(answers) != rows:
        gave = f"a {type(answer).__name__}" if answers is None else len(answers)
        raise IllegalActionError(
            f"{agent.name}'s act_batch must give one {what} for each of {rows} rows, not {gave}."
        )
    return answers


def _outline_of(player: Any) -> dict[str, object]:
    """Enough of each attribute to tell, cheaply, that it has been replaced or has grown."""

    def outline(value: Any) -> object:
        if isinstance(value, int | float | str | None):
            return repr(value)
        return id(value), len(value) if isinstance(value, list | dict | set | deque) else None

    return {name: outline(value) for name, value in getattr(player, "__dict__", {}).items()}
