"""An order tried out on a copy of the game, in which the turn cannot move on."""

from collections.abc import Iterator, Sequence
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
        self._following: dict[int, Self] = {}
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
        if action not in self._following:
            self._following[action] = self._play(action)
        return self._following[action]

    def _play(self, action: int) -> Self:
        states, seat = states_of(self.state), self.seat
        pending = states["pending"][0]
        states["lockstep"], pending[seat - 1] = True, True  # someone else is always yet to choose
        mask = np.empty_like(self.observation["action_mask"])
        self.game.kernels.act(states, self.game.rules, _NO_LOG, seat, int(action), mask)
        pending[seat] = states["characters"]["order"]["decision"][0, seat] != Decision.NOTHING
        return type(self)(self.game, states, seat)

    def steps(self, choices: Sequence[int]) -> Iterator[tuple[Self, int, Self]]:
        """These choices and those that they force, each with the draft before and after it."""
        draft, due = self, list(choices)
        while due:
            action = due.pop(0)
            following = draft.then(action)
            yield draft, action, following
            draft = following
            if draft.decision != Decision.NOTHING and len(draft.legal) == 1:
                due.insert(0, draft.legal[0])

    def after(self, choices: Sequence[int]) -> Self:
        """After these choices and those that they force."""
        return [self, *(following for _, _, following in self.steps(choices))][-1]


def counterpart(fellow: OrderPreview, seat: int, action: int) -> int:
    """The action that is to a fellow what this one is to the seat: each uses its own item."""
    game = fellow.game
    kinds, first = game.names.kinds, int(game.rules[0]["offset"]["items"])
    holders = fellow.state["items"]["holder"]
    if (
        game.action_kinds[action] != "item"
        or holders[action - first] != seat
        or seat == fellow.seat
    ):
        return action
    owned = np.flatnonzero(holders[: len(kinds)] == fellow.seat).tolist()
    copies = (first + item for item in owned if kinds[item] == kinds[action - first])
    return next((copy for copy in copies if copy in fellow.legal), action)


def states_of(state: Any) -> Array:
    """A copy, in the array of one that a kernel takes."""
    states = zeros(State)
    states["words"][0] = state["words"]
    return states
