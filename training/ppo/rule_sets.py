"""Which rule sets each round plays. A few go at a time, as small batches are mostly overhead."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from salle.agents.arena import play_pairs
from salle.agents.loading import load
from salle.agents.registry import BASELINE_BOT
from salle.envs.game import Game
from salle.envs.generation.names import FIRST_HELD_OUT, generated_name
from salle.envs.registry import load_game
from salle.training.hyperparameters import Hyperparameters
from salle.training.ppo.rollout import Rollout

_ROUNDS_APART = 3  # at least, between a generated game's turns, so that none is learned by heart
_GAMES_A_ROW = 3  # of a generated game, before another takes its place
_SCREENING_PAIRS = 8

# From a rule set, its index among the run's own or else None, and a seed.
Opener = Callable[[Game, int | None, int], list[Rollout]]


@dataclass
class _Place:
    own: int | None  # which of the run's rule sets has this place; None for generated games
    rollouts: list[Rollout]
    episodes_left: float = 0


class RuleSets:
    def __init__(self, games: list[Game], settings: Hyperparameters, opener: Opener, seed: int):
        self._games, self._open = games, opener
        self._rng = np.random.default_rng(seed)
        own, generated = _places(len(games), settings)
        self._places = [_Place(index % len(games), []) for index in range(own)]
        self._places += [_Place(None, []) for _ in range(generated)]
        self.at_once = min(len(self._places), settings.rule_sets)
        self._waiting: list[int] = []

    def next_round(self) -> list[Rollout]:
        if len(self._waiting) < self.at_once:
            shuffled = self._rng.permutation(len(self._places)).tolist()
            self._waiting += [index for index in shuffled if index not in self._waiting]
        chosen, self._waiting = self._waiting[: self.at_once], self._waiting[self.at_once :]
        return [each for index in sorted(chosen) for each in self._take_turn(self._places[index])]

    def _take_turn(self, place: _Place) -> list[Rollout]:
        place.episodes_left -= sum(rollout.episodes for rollout in place.rollouts)
        if place.episodes_left <= 0:
            seed = int(self._rng.integers(2**32))
            if place.own is None:
                place.rollouts = self._open(self._draw_contested_game(seed), None, seed)
                place.episodes_left = _GAMES_A_ROW * sum(len(r.games) for r in place.rollouts)
            else:
                place.rollouts = self._open(self._games[place.own], place.own, seed)
                place.episodes_left = math.inf
        return place.rollouts

    def _draw_contested_game(self, seed: int) -> Game:
        """There is nothing to learn where the result is the same whatever happens."""
        while True:
            number = int(self._rng.integers(FIRST_HELD_OUT))
            game = load_game(generated_name(self._games[0].family, number))
            bot = load(BASELINE_BOT, game)
            if np.ptp(play_pairs(game, (bot, bot), _SCREENING_PAIRS, seed)["reward"]):
                return game


def _places(games: int, settings: Hyperparameters) -> tuple[int, int]:
    """How many are for the run's own rule sets, and how many for generated ones."""
    share, fewest = settings.generated, _ROUNDS_APART * settings.rule_sets
    if not share:
        return games, 0
    if share == 1:
        return 0, fewest
    own = games * math.ceil(fewest * (1 - share) / games)
    return own, max(1, round(own * share / (1 - share)))
