"""What the games' searching bots share: a budget, and a decision's luck as its only seed."""

from abc import abstractmethod
from typing import ClassVar, Self

import numpy as np

from salle.agents.agent import Agent
from salle.agents.threads import cores, spread
from salle.envs.errors import InputError
from salle.envs.game import Game
from salle.envs.records import Array, Doubles, Floats, Ints, Mask

MAX_BUDGET = 1_000_000


class SearchAgent(Agent):
    """`budget` is the number of rollouts that it may play for one decision."""

    default_budget: ClassVar[int]

    def __init__(self, name: str, game: Game, seed: int | None = None, budget: int | None = None):
        super().__init__(name, game, seed)
        self.budget = self.default_budget if budget is None else budget
        if not 1 <= self.budget <= MAX_BUDGET:
            raise InputError(f"A search's budget is from 1 to {MAX_BUDGET:,}, not {budget}.")

    def for_game(self, game: Game, seed: int | None = None) -> Self:
        return type(self)(self.name, game, seed, self.budget)

    def _choose(self, observations: Floats, masks: Mask, luck: Doubles) -> Ints:
        if not (masks.any(axis=1).all() and ((luck >= 0) & (luck < 1)).all()):
            raise InputError("There is no action to choose: a mask is empty, or luck is past 0-1.")
        seeds, actions = (luck * 2.0**53).astype(np.uint64), np.empty(len(masks), np.int64)
        threads = max(1, min(len(masks), cores()))
        shares = (np.array_split(each, threads) for each in (observations, masks, seeds, actions))
        if not all(spread(self._search, *shares)):
            raise InputError(
                f"{self.name} was given an observation that no {self.game.name} makes."
            )
        return actions

    @abstractmethod
    def _search(self, observations: Floats, masks: Mask, seeds: Array, actions: Ints) -> bool:
        """Fill in `actions`; False for an observation that no game makes. Threads share this."""
