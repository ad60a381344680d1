"""The examples for other libraries run on both games. This is for `make ecosystem`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from tianshou.env import PettingZooEnv

from salle.envs import duel_v0, skirmish_v0

EXAMPLES = Path(__file__).parents[2] / "examples/trainers"
AMOUNTS = {
    "mappo": 512,
    "pettingzoo_loop": 3,
    "maskable_ppo": 512,
    "torchrl_ppo": 512,
    "tianshou_dqn": 256,
}


@pytest.mark.parametrize("game", ["duel", "skirmish:alley"])
@pytest.mark.parametrize("example", AMOUNTS)
def test_an_example_trains_without_an_illegal_move_and_is_scored(example, game, tmp_path):
    command = [sys.executable, EXAMPLES / f"{example}.py", game, str(AMOUNTS[example])]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"Score against random: [01]\.\d\d", done.stdout)


@pytest.mark.parametrize("module", [duel_v0, skirmish_v0])
def test_tianshous_multi_agent_form_gets_masks_and_every_reward(module):
    env = PettingZooEnv(module.env())
    seen, ends = env.reset(seed=0)[0], [False]
    while not any(ends):
        legal = [action for action, offered in enumerate(seen["mask"]) if offered]
        seen, rewards, *ends, _ = env.step(legal[-1])
    position = env.env.position
    assert rewards == [position.rewards[side] for side in position.side_of_seat]
