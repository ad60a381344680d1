"""Playing two agents against each other, in pairs of games on one seed."""

from collections.abc import Callable

import numpy as np

from salle.agents.agent import Agent
from salle.envs.batching import Batch
from salle.envs.chance import derive, uniform
from salle.envs.game import Game
from salle.envs.kernels import RUNNING, Result
from salle.envs.records import Array, Doubles, Floats, Ints, Mask, zeros

Watcher = Callable[[Floats, Mask, Ints], None]  # the first agent's observations, masks and actions

_PAIRS_AT_ONCE = 2048
_SMALL_GAME = 1000  # seats times the size of an observation
_AGENTS = 1 << 40  # a key that no row has, so that agents' luck is apart from the games'


def play_pairs(
    game: Game,
    agents: tuple[Agent, Agent],
    pairs: int,
    seed: int,
    watch: Watcher | None = None,
    pairs_at_once: int = _PAIRS_AT_ONCE,
) -> Array:
    """A `Result` for each pair and side: in column `s`, the first agent is on side `s`."""
    results = zeros(Result, 2 * pairs).reshape(pairs, 2)
    pairs_at_once = max(1, int(pairs_at_once / effort_of(game) ** 0.5))  # to bound the memory
    for first in range(0, pairs, pairs_at_once):
        for side in range(2):
            size = min(pairs_at_once, pairs - first)
            games = Batch(game, size, seed, first_row=first)
            numbers = first + np.arange(size)
            luck = derive(seed, _AGENTS, side, numbers)
            results[first : first + size, side] = _play_out(games, agents, side, luck, watch)
    return results


def effort_of(game: Game) -> int:
    """About how many small games of two seats take as long to play as one of these."""
    return max(1, len(game.seats) * game.layout.size // _SMALL_GAME)


def scores_of(results: Array) -> Doubles:
    """The first agent's score in each game of `play_pairs`: 1 for a win, 0 for a loss."""
    return np.asarray((results["reward"].astype(float) * [1, -1] + 1) / 2)


def _play_out(
    games: Batch, agents: tuple[Agent, Agent], first_side: int, luck: Array, watch: Watcher | None
) -> Array:
    """Play each row's first game to its end, so that short games count no more than long ones."""
    rows = np.arange(len(games))
    step = 0
    while len(rows):
        firsts_turn = games.side[rows] == first_side
        draws = uniform(derive(luck[rows], step))
        actions = np.empty(len(rows), np.int64)
        for agent, turn, watcher in (
            (agents[0], firsts_turn, watch),
            (agents[1], ~firsts_turn, None),
        ):
            if turn.any():
                seen = games.observation[rows[turn]], games.action_mask[rows[turn]]
                actions[turn] = agent.act_batch(*seen, draws[turn])
                if watcher:
                    watcher(*seen, actions[turn])
        games.step(actions, rows)
        rows = rows[games.results["ending"][rows] == RUNNING]
        step += 1
    return games.results
