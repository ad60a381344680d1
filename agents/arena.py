"""Playing two agents against each other, in pairs of games on one seed."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from salle.agents.agent import Agent
from salle.agents.external.with_memory import CopiedAgent
from salle.agents.registry import AGENT_FAMILIES
from salle.agents.threads import cores, spread
from salle.envs.batching import Batch
from salle.envs.core.chance import derive, uniform
from salle.envs.core.kernels import RUNNING, Result
from salle.envs.game import Game
from salle.envs.memories import Memories
from salle.envs.records import Array, Doubles, Floats, Ints, Mask, zeros

Watcher = Callable[[Floats, Mask, Ints], None]  # the first agent's observations, masks and actions

FORFEIT = -1  # the `Result.ending` of a game that an agent lost by a fault

_PAIRS_AT_ONCE = 2048
_FEWEST_PAIRS = 64  # in a smaller block, threads would mostly wait for the GIL
_PAIRS_OF_COPIES = 16  # at once, where each seat has a copy of a user's object
_SMALL_GAME = 1000  # seats times the size of an observation
_AGENTS = 1 << 40  # a key that no row has, so that agents' luck is apart from the games'


class Fault(NamedTuple):
    """An agent raised an error, or chose an action that was not on offer."""

    error: Exception
    agent: int  # 0 for the first
    pair: int
    first_side: int  # the first agent's
    luck: float  # of this decision
    actions: list[int]  # those of the game so far, by both agents


class Moves(NamedTuple):
    """One decision in each of several games. The first agent has the same side in them all."""

    first_side: int
    pairs: Ints
    seats: Ints
    sides: Ints
    observations: Floats
    masks: Mask
    actions: Ints


class _Listeners(NamedTuple):
    watch: Watcher | None
    record: Callable[[Moves], None] | None
    on_fault: Callable[[Fault], None] | None


def play_pairs(
    game: Game,
    agents: tuple[Agent, Agent],
    pairs: int,
    seed: int,
    watch: Watcher | None = None,
    pairs_at_once: int = _PAIRS_AT_ONCE,
    *,
    first_pair: int = 0,
    sides: Sequence[int] = (0, 1),
    record: Callable[[Moves], None] | None = None,
    on_fault: Callable[[Fault], None] | None = None,
) -> Array:
    """A `Result` for each pair and side: in column `s`, the first agent is on side `s`.

    Pairs are numbered from `first_pair`, so a long match can be played in parts. Only the columns
    of `sides` are played. `record` is shown the moves of both agents. With `on_fault`, an agent's
    error forfeits that game instead.
    """
    compiled_matches = AGENT_FAMILIES[game.family].compiled_matches
    play_bots = compiled_matches() if compiled_matches and not (watch or record) else None
    results = zeros(Result, 2 * pairs).reshape(pairs, 2)
    pairs_at_once = max(1, int(pairs_at_once / effort_of(game) ** 0.5))  # to bound the memory
    if any(isinstance(agent, CopiedAgent) for agent in agents):
        pairs_at_once = min(pairs_at_once, _PAIRS_OF_COPIES)

    def play(numbers: Ints, side: int) -> list[Fault]:
        faults: list[Fault] = []
        listeners = _Listeners(watch, record, on_fault and faults.append)
        games, luck = Batch(game, len(numbers), seed, numbers[0]), luck_seeds(seed, side, numbers)
        results[numbers - first_pair, side] = _play_out(
            games, agents, side, numbers, luck, listeners
        )
        return faults

    def play_compiled(numbers: Ints, side: int) -> bool:
        luck = luck_seeds(seed, side, numbers)
        played = play_bots(game, agents, side, seed, numbers[0], luck) if play_bots else None
        if played is not None:
            results[numbers - first_pair, side] = played
        return played is not None

    # A subclass may be a user's, with state of its own.
    may_share = all(vars(type(agent)).get("thread_safe") for agent in agents)
    is_shared = may_share and not (watch or record)
    each = spread if is_shared else map
    if is_shared:  # a block is two jobs, one for each way round that the agents sit
        pairs_at_once = min(pairs_at_once, max(_FEWEST_PAIRS, math.ceil(2 * pairs / cores())))
    stride = pairs_at_once * cores()
    for start in range(first_pair, first_pair + pairs, stride):
        numbers = np.arange(start, min(start + stride, first_pair + pairs))
        parts = np.split(numbers, range(pairs_at_once, len(numbers), pairs_at_once))
        jobs = [(part, side) for part in parts for side in sides]
        jobs = [job for job in jobs if not play_compiled(*job)]
        for faults in each(lambda job: play(*job), jobs):
            for fault in faults if on_fault else ():
                on_fault(fault)  # type: ignore[misc]
    return results


def luck_seeds(seed: int, first_side: int, pairs: Ints) -> Array:
    """For each game, the seed of its agents' choices."""
    return np.asarray(derive(seed, _AGENTS, first_side, pairs))


def effort_of(game: Game) -> int:
    """About how many small games of two seats take as long to play as one of these."""
    return max(1, len(game.seats) * game.layout.size // _SMALL_GAME)


def scores_of(results: Array) -> Doubles:
    """The first agent's score in each game of `play_pairs`: 1 for a win, 0 for a loss."""
    return np.asarray((results["reward"].astype(float) * [1, -1] + 1) / 2)


def _play_out(
    games: Batch,
    agents: tuple[Agent, Agent],
    first_side: int,
    pairs: Ints,
    luck: Array,
    listeners: _Listeners,
) -> Array:
    """Play each row's first game to its end, so that short games count no more than long ones."""
    watch, record, on_fault = listeners
    rows = np.arange(len(games))
    memories = Memories()
    history: list[Ints] = []  # for each step, the action in each row
    while len(rows):
        firsts_turn = games.side[rows] == first_side
        draws = uniform(derive(luck[rows], len(history)))
        actions = np.zeros(len(games), np.int64)
        for index, turn in enumerate((firsts_turn, ~firsts_turn)):
            if not turn.any():
                continue
            asked, side = rows[turn], first_side ^ index
            seen = games.observation[asked], games.action_mask[asked]
            agent = memories.of(agents[index], asked, games.seat[asked])
            if on_fault is None:
                actions[asked] = agent.act_batch(*seen, draws[turn])
            else:
                actions[asked], errors = agent.try_batch(*seen, draws[turn])
                for at, error in errors.items():
                    row, drawn = asked[at], float(draws[turn][at])
                    so_far = [int(step[row]) for step in history]
                    on_fault(Fault(error, index, int(pairs[row]), first_side, drawn, so_far))
                    games.results["ending"][row] = FORFEIT
                    games.results["reward"][row] = 1 if side else -1
                if errors:
                    asked = np.delete(asked, list(errors))
                    seen = games.observation[asked], games.action_mask[asked]
            if watch and index == 0:
                watch(*seen, actions[asked])
            if record:
                who = games.seat[asked], np.full(len(asked), side)
                record(Moves(first_side, pairs[asked], *who, *seen, actions[asked]))
        if on_fault:
            rows = rows[games.results["ending"][rows] != FORFEIT]
        games.step(actions[rows], rows)
        history.append(actions)
        rows = rows[games.results["ending"][rows] == RUNNING]
    return games.results
