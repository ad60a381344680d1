"""An optional reward for progress, which changes no agent's best policy."""

import math

import numpy as np

from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.records import Array, Bools, Floats

_NUMBER = int | float | np.number


class Shaping:
    """The discounted gain in a potential, for each seat of some games.

    The potential is 0 at a game's first decision and after its end. So over a whole game these
    rewards, discounted by `gamma`, add up to 0 for every seat, even one that changes sides.
    """

    def __init__(self, game: Game, weight: float, gamma: float = 1.0):
        if not (isinstance(weight, _NUMBER) and 0 <= weight < math.inf):
            raise InputError(f"shaping is a number from 0 up, not {weight!r}.")
        if not (isinstance(gamma, _NUMBER) and 0 < gamma <= 1):
            raise InputError(f"gamma is above 0 and at most 1, not {gamma!r}.")
        self._game, self._weight, self._gamma = game, float(weight), float(gamma)

    def __bool__(self) -> bool:
        return self._weight > 0

    def begin(self, states: Array) -> None:
        self._first_leads = self._game.potential_of(states)
        self._potentials = np.zeros((len(states), len(self._game.seats)), np.float32)

    def rewards(self, states: Array, done: Bools) -> Floats:
        """By game and seat, for the step just played. A game that is `done` may have restarted."""
        leads, before = self._game.potential_of(states), self._potentials
        self._first_leads[done] = leads[done]
        signs = 1 - 2 * self._game.sides_in(states["result"])
        self._potentials = (signs * (leads - self._first_leads)[:, None]).astype(np.float32)
        return np.asarray(self._weight * (self._gamma * self._potentials - before), np.float32)
