"""Whole duels between scripted bots in one compiled loop, with no observation encoded."""

from typing import NamedTuple

import numpy as np

from salle.agents.agent import Agent, RandomAgent
from salle.agents.duel.bots import Fencer
from salle.agents.duel.scripted.choosing import choose, find_options
from salle.agents.duel.scripted.pair_table import Style, plain_pair_table
from salle.agents.duel.scripted.scratch import Scratch
from salle.agents.scratch_pool import ScratchPool
from salle.agents.threads import cores, spread
from salle.envs.core.chance import check_seed, derive, mix
from salle.envs.core.kernels import RUNNING, Result, first_pending
from salle.envs.duel.engine.flow import apply, start
from salle.envs.duel.game import Duel
from salle.envs.duel.state import State
from salle.envs.events import Log
from salle.envs.game import Game
from salle.envs.jit.decorators import kernel
from salle.envs.records import Array, assign, zeros


class _Bot(NamedTuple):
    pair_table: Array
    scratches: ScratchPool


_RANDOM = _Bot(plain_pair_table(Style.RANDOM), ScratchPool(Scratch))
_WORTH_A_THREAD = 128  # games


def play_bots(
    game: Game, agents: tuple[Agent, Agent], first_side: int, seed: int, first_row: int, luck: Array
) -> Array | None:
    """A `Result` for each seed in `luck`, or None unless both agents are this game's scripted bots.

    They are the results of asking the agents about `Batch(game, len(luck), seed, first_row)`, with
    `uniform(derive(luck, step))` as their luck at each step and the first agent on `first_side`.
    """
    first, second = (_bot_of(agent, game) for agent in agents)
    if first is None or second is None:
        return None
    bots = (first, second) if first_side == 0 else (second, first)
    pair_tables = bots[0].pair_table, bots[1].pair_table
    alike = np.array_equal(first.pair_table.view(np.uint64), second.pair_table.view(np.uint64))
    seeds = derive(check_seed(seed), first_row + np.arange(len(luck)), 0)
    results = zeros(Result, len(luck))

    def play(seeds: Array, luck: Array, results: Array) -> None:
        with bots[0].scratches.borrow() as one, bots[1].scratches.borrow() as another:
            scratches = (
                one,
                one if alike else another,
            )  # a single one stays in the processor's cache
            _play(
                game.rules, pair_tables, scratches, zeros(State), zeros(Log), seeds, luck, results
            )

    threads = max(1, min(len(luck) // _WORTH_A_THREAD, cores()))
    shares = (np.array_split(each, threads) for each in (seeds, derive(luck), results))
    spread(play, *shares)
    return results


def _bot_of(agent: Agent, game: Game) -> _Bot | None:
    """A subclass may play otherwise, and so may a bot that was made for other rules."""
    if type(game) is not Duel or (agent.game is not game and agent.game.settings != game.settings):
        return None
    if type(agent) is RandomAgent:
        return _RANDOM
    return _Bot(agent.pair_table, agent.scratches) if type(agent) is Fencer else None


@kernel
def _play(
    all_rules: Array,
    pair_tables: tuple[Array, Array],
    scratches: tuple[Array, Array],
    states: Array,
    logs: Array,
    seeds: Array,
    luck: Array,
    results: Array,
) -> None:
    rules, state, log = all_rules[0], states[0], logs[0]
    for row in range(len(results)):
        state.words[:] = 0
        state.chance.seed = seeds[row]
        start(state, rules, log)
        step = 0
        while state.result.ending == RUNNING:
            seat = first_pending(state)
            scratch = scratches[seat][0]
            if find_options(state, rules, seat, scratch) > 1:
                draw = (mix(luck[row], step) >> np.uint64(11)) * 2.0**-53
                action = choose(state, rules, seat, pair_tables[seat][0], scratch, draw)
                step += 1
            else:
                action = scratch.actions[0]
            apply(state, rules, log, seat, action)
        assign(results[row], state.result)
