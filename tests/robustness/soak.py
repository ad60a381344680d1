"""Long random play over generated rules, with the invariants checked.

NUMBA_BOUNDSCHECK=1 python -m tests.robustness.soak duel 100000000
"""

import sys
import time
from itertools import count

import numpy as np

from salle import agents
from salle.envs import Position, batch, load_game
from salle.envs.core.layout import BOUND
from tests.envs.skirmish.generated import generated_scenario
from tests.envs.skirmish.test_random_play import check_state
from tests.envs.test_random_play import check_cards, generated_rules

FAMILIES = {
    "duel": (lambda seed: load_game(generated_rules(seed)), check_cards, "max_passes"),
    "skirmish": (generated_scenario, check_state, "max_turns"),
}
ROWS, STEPS = 256, 400
MOST_IN_A_TURN = 200  # decisions by one seat; a game that takes more is going round in circles


def soak(family, seed, rows=ROWS, steps=STEPS):
    """Every row is checked from outside at each step, and now and then one from inside."""
    generate, check, limit = FAMILIES[family]
    game = generate(seed)
    games, player = batch(game, rows, seed=seed), agents.load("random", game, seed)
    position, in_turn, turn = Position(game, 0), np.zeros(rows, int), np.zeros(rows, int)
    for step in range(steps):
        games.step(player.act_batch(games.observation, games.action_mask))
        results = games.results
        assert -BOUND <= games.observation.min() <= games.observation.max() <= BOUND
        assert results["length"].max() <= game.settings[limit]
        assert np.abs(results["reward"]).max() <= 1
        assert not results["reward"][~games.done].any()
        in_turn = (in_turn + 1) * ((results["length"] == turn) & ~games.done)
        turn = results["length"].copy()
        assert in_turn.max() < MOST_IN_A_TURN * len(game.seats)
        if step % 10 == 0:
            position._states[0] = games._states[step % rows]
            position.refresh()
            check(position)
    return rows * steps


if __name__ == "__main__":
    import psutil

    family, wanted, made, started = sys.argv[1], float(sys.argv[2]), 0, time.monotonic()
    for seed in count():
        try:
            made += soak(family, seed)
        except Exception as error:
            error.add_note(f"With seed {seed}.")
            raise
        if seed % 50 == 0 or made >= wanted:
            memory, seconds = psutil.Process().memory_info().rss / 1e6, time.monotonic() - started
            print(f"{made:,} decisions in {seed + 1} rule sets: {memory:.0f} MB, {seconds:.0f} s")
        if made >= wanted:
            break
