"""An order tried out on a copy of the game, in which the turn cannot move on."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from salle.envs.events import Log
from salle.envs.game import Observation
from salle.envs.position import Position
from salle.envs.records import Array, zeros
from salle.envs.skirmish.game import Skirmish
from salle.envs.skirmish.observation.view import View
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import Decision

_NO_LOG = zeros(Log)  # it is not enabled, so nothing writes to it


class OrderPreview:
    """`view` and `observation` are the character's own, so they give nothing away."""

    def __init__(self, game: Skirmish, states: Array, seat: int):
        self.game, self.seat, self._states = game, seat, states
        views = zeros(View)
        row, mask = (
            np.empty(game.layout.size, np.float32),
            np.empty(len(game.action_names), np.int8),
        )
        game.kernels.observe(states, game.rules, views, seat, row, mask)
        self.view: Any = views[0]
        self.observation: Observation = {"observation": row, "action_mask": mask}
        self.decision = Decision(self.view["facts"]["decision"])

    @classmethod
    def of(cls, game: Skirmish, position: Position, seat: int) -> Self:
        return cls(game, states_of(position.state), seat)

    @property
    def state(self) -> Any:
        return self._states[0]

    @property
    def order(self) -> Any:
        return self.state.characters[self.seat].order

    @cached_property
    def legal(self) -> list[int]:
        return np.flatnonzero(self.observation["action_mask"]).tolist()

    def then(self, action: int) -> Self:
        """After one choice, even if the next is forced."""
        states, seat = states_of(self.state), self.seat
        pending = states["pending"][0]
        states["lockstep"], pending[seat - 1] = True, True  # someone else is always yet to choose
        mask = np.empty_like(self.observation["action_mask"])
        self.game.kernels.act(states, self.game.rules, _NO_LOG, seat, int(action), mask)
        pending[seat] = states["characters"]["order"]["decision"][0, seat] != Decision.NOTHING
        return type(self)(self.game, states, seat)

    def after(self, choices: Sequence[int]) -> Self:
        """After these choices and those that they force."""
        draft = self
        for action in choices:
            draft = draft.then(action)
            while draft.decision != Decision.NOTHING and len(draft.legal) == 1:
                draft = draft.then(draft.legal[0])
        return draft


def states_of(state: Any) -> Array:
    """A copy, in the array of one that a kernel takes."""
    states = zeros(State)
    states["words"][0] = state["words"]
    return states
