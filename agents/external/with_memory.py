"""Users' agents that remember what they have seen. Each seat of each game has its own memory."""

import copy
import random
import sys
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from salle.agents.agent import Agent, Attempt, legal_action, row_by_row
from salle.agents.external.outside_agent import (
    OutsideAgent,
    has_method,
    luck_for,
    observation_of,
    one_a_row,
)
from salle.envs.errors import IllegalActionError, InputError
from salle.envs.game import Game
from salle.envs.memories import Memory, Remembers
from salle.envs.records import Doubles, Floats, Ints, Mask


class _Recalling(Agent):
    """An agent with the memories of one batch of rows."""

    def __init__(self, owner: Agent, attempt: Callable[[Floats, Mask, Doubles], Attempt]):
        super().__init__(owner.name, owner.game)
        self._attempt = attempt

    def try_batch(self, observations: Floats, masks: Mask, luck: Doubles) -> Attempt:
        return self._attempt(observations, masks, luck)

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        actions, errors = self._attempt(observations, masks, luck)
        for error in errors.values():
            raise error
        return actions


class _WithMemory(Agent, Remembers):
    def recalling(self, memories: list[Memory]) -> Agent:
        return _Recalling(self, partial(self._attempt, memories))

    @abstractmethod
    def _attempt(
        self, memories: list[Memory], observations: Floats, masks: Mask, luck: Doubles
    ) -> Attempt: ...

    @abstractmethod
    def _first_state(self) -> Any: ...

    def _state_in(self, memory: Memory) -> Any:
        if memory.is_blank:
            memory.state, memory.is_blank = self._first_state(), False
        return memory.state

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        raise InputError(
            f"{self.name} has a memory, and this does not say whose decisions these are. Play it "
            "in a match or an environment, or call the object itself in a loop of your own."
        )


class RecurrentAgent(_WithMemory):
    """An object with `initial_state`, whose `act` or `act_batch` takes and returns states."""

    def __init__(self, name: str, game: Game, player: Any, seed: int | None = None):
        super().__init__(name, game, seed)
        if not (has_method(player, "act") or has_method(player, "act_batch")):
            raise InputError(
                f"{name} has initial_state, so it needs act(observation, state) or "
                "act_batch(observations, masks, states)."
            )
        self._player = player

    def for_game(self, game: Game, seed: int | None = None) -> Agent:
        return RecurrentAgent(self.name, game, self._player, seed)

    def copy_of(self, state: Any) -> Any:
        return state  # a new one is returned at each step

    def _first_state(self) -> Any:
        return self._player.initial_state()

    def _attempt(
        self, memories: list[Memory], observations: Floats, masks: Mask, luck: Doubles
    ) -> Attempt:
        def answers_of(rows: slice) -> list[Any]:
            states = [self._state_in(memory) for memory in memories[rows]]
            answers, states = self._ask(observations[rows], masks[rows], states, luck[rows])
            for memory, state in zip(memories[rows], states, strict=True):
                memory.state = state
            return answers

        together: list[Any] = []
        if has_method(self._player, "act_batch"):
            with suppress(Exception):  # the rows that cause it will raise it again
                together = answers_of(slice(None))

        def action_of(row: int) -> int:
            answer = together[row] if together else answers_of(slice(row, row + 1))[0]
            return legal_action(self, answer, masks[row])

        return row_by_row(action_of, len(masks))

    def _ask(
        self, observations: Floats, masks: Mask, states: list[Any], luck: Doubles
    ) -> tuple[list[Any], list[Any]]:
        player, rows = self._player, len(masks)
        if not has_method(player, "act_batch"):
            action, state = self._pair(
                player.act(observation_of(observations[0], masks[0]), *states)
            )
            return [action], [state]
        given = observations.copy(), masks.copy(), states
        actions, after = self._pair(player.act_batch(*given, **luck_for(player.act_batch, luck)))
        return one_a_row(self, actions, rows), one_a_row(self, after, rows, "state")

    def _pair(self, answer: Any) -> tuple[Any, Any]:
        if not (isinstance(answer, tuple) and len(answer) == 2):
            raise IllegalActionError(
                f"{self.name} has initial_state, so it must return both its action and its state."
            )
        return answer


class CopiedAgent(_WithMemory):
    """An object with `reset`, which keeps its memory in itself. Each seat gets a copy of it."""

    def __init__(self, original: OutsideAgent, player: Any, seed: int | None = None):
        super().__init__(original.name, original.game, seed)
        self._original, self._player = original, player

    def for_game(self, game: Game, seed: int | None = None) -> Agent:
        return CopiedAgent(self._original.for_game(game, seed), self._player, seed)

    def copy_of(self, state: Any) -> Any:
        return _copied(state)

    def _first_state(self) -> Any:
        player = _copied(self._player)
        player.reset()
        return player

    def _attempt(
        self, memories: list[Memory], observations: Floats, masks: Mask, luck: Doubles
    ) -> Attempt:
        def action_of(row: int) -> int:
            only, player = slice(row, row + 1), self._state_in(memories[row])
            own = type(self._original)(self.name, self.game, player)
            return int(own.act_batch(observations[only], masks[only], luck[only])[0])

        return row_by_row(action_of, len(masks))

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        """One observation at a time goes to the object itself, which its owner can reset."""
        if len(masks) > 1:
            return super()._choose(observations, masks, luck)
        return self._original.act_batch(observations, masks, luck)


def _copied(thing: Any) -> Any:
    """A deep copy, but for weights, random generators and attributes that cannot be copied.

    Copies of a generator would make the same choices in every game.
    """
    attributes = list(getattr(thing, "__dict__", {}).values())
    generators: tuple[type, ...] = np.random.Generator, np.random.RandomState, random.Random
    shared = []
    if torch := sys.modules.get("torch"):
        generators += (torch.Generator,)
        modules = [each for each in (thing, *attributes) if isinstance(each, torch.nn.Module)]
        shared += [weights for module in modules for weights in module.parameters()]
    shared += [each for each in attributes if isinstance(each, generators)]
    for attribute in attributes:
        try:
            copy.deepcopy(attribute, {id(each): each for each in shared})
        except (TypeError, RuntimeError):  # such as an open file, or onnxruntime's session
            shared.append(attribute)
    return copy.deepcopy(thing, {id(each): each for each in shared})
