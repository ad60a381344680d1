"""Random play, and the bots' thinking about it, with every index checked: `make bounds`."""

import numpy as np
import pytest

from salle import agents
from salle.envs import batch, load_game
from salle.envs.jit.decorators import kernel
from tests.helpers import DUELS, SCENARIOS
from tests.robustness.soak import FAMILIES

GENERATED = [(family, seed) for family in FAMILIES for seed in range(30)]
NUMBERED = [f"{family}:generated-{number}" for family in FAMILIES for number in range(20)]


def test_bounds_checks_are_on():
    with pytest.raises(IndexError):
        kernel(lambda row: row[2])(np.zeros(9)[:2])


@pytest.mark.parametrize("rules", [*DUELS, *SCENARIOS, *GENERATED, *NUMBERED], ids=str)
def test_no_index_is_out_of_bounds(rules):
    game = load_game(rules) if isinstance(rules, str) else FAMILIES[rules[0]][0](rules[1])
    games = batch(game, 16, seed=0)
    random, tactician = (agents.load(name, game, seed=0) for name in ("random", "tactician"))
    for step in range(600):
        actions = (random if step % 4 else tactician).act_batch(
            games.observation, games.action_mask
        )
        assert games.action_mask[np.arange(len(games)), actions].all()
        games.step(actions)
