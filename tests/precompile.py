"""Fill the compile cache on every core, so that parallel tests do not each compile everything.

Nothing depends on this: a kernel that it leaves out is compiled by the first test to need it.
"""

from concurrent.futures import ProcessPoolExecutor
from operator import call

import numpy as np

from salle import agents
from salle.agents.threads import cores
from salle.envs import Position, batch, load_game, vector
from salle.envs.records import zeros
from salle.eval import match


def no_rows(game):
    """Observations and masks that make a kernel compile without the engine having to."""
    widths = game.layout.size, len(game.action_names)
    return np.zeros((0, widths[0]), np.float32), np.zeros((0, widths[1]), np.int8)


def skirmish_engine():
    batch("skirmish", 1, 0)
    vector("skirmish", 1, 0)
    Position.sample("skirmish", Position.new("skirmish").observe())


def skirmish_agents():
    game = load_game("skirmish")
    for name in ("search", "tactician"):
        agents.load(name, game).act_batch(*no_rows(game))
    nobody = np.zeros(0, np.int64)
    records = zeros(game.state_type), game.rules, zeros(game.scratch_type)
    game.kernels.observe_rows(*records, nobody, nobody, *no_rows(game))


def duel():
    Position.sample("duel", Position.new("duel").observe())
    match("duel", "tactician", "random", games=2)
    match("duel", "search:1", "tactician", games=2)


if __name__ == "__main__":
    with ProcessPoolExecutor(min(3, cores())) as pool:
        list(pool.map(call, (skirmish_engine, skirmish_agents, duel)))
