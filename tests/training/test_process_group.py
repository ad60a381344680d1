"""One run in two real processes, on loopback."""

import json
import os
import socket
import subprocess
import sys

import pytest

from salle.envs import InputError
from salle.eval import match
from salle.training import train

pytestmark = pytest.mark.usefixtures("in_tmp")
PROGRAM = """
import json, os, pathlib, sys
from salle.training import Settings, train
from salle.training.ppo.learner import PPO

improve, seen = PPO.improve, {}

def watched(learner, seconds_left):
    outcome = improve(learner, seconds_left)
    seen["weights"] = [each.sum().item() for each in learner.network.parameters()]
    played = [each for place in learner._rule_sets._places for each in place.rollouts]
    seen["games"] = [each.games.observation.tobytes().hex() for each in played]
    return outcome

PPO.improve = watched
tiny = Settings(num_envs=32, num_steps=8, minibatch=128, width=32, rule_sets=1)
run = train(sys.argv[1:], minutes=0.02, settings=tiny, device="cpu", distributed=True)
pathlib.Path(f"{os.environ['RANK']}.json").write_text(json.dumps(seen | {"run": run}))
"""
OWN_GROUP = """
import sys, torch
from torch import distributed
from salle.training import Settings, train

def run():
    tiny = Settings(num_envs=32, num_steps=8, minibatch=128, width=32)
    assert train("duel", steps=512, settings=tiny, device="cpu", distributed=True)["processes"] == 2

run()
assert not distributed.is_initialized()
run()
distributed.init_process_group("gloo")
run()
run()
distributed.all_reduce(count := torch.ones(()))
assert count == 2
distributed.destroy_process_group()
"""


def torchrun(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    options += " --local-addr 127.0.0.1"
    command = [sys.executable, "-m", "torch.distributed.run", *options.split(), *arguments]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1]}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)


@pytest.mark.slow
@pytest.mark.parametrize("games", ["duel duel:pistols", "skirmish:alley"])
def test_the_processes_play_different_games_and_end_with_the_same_weights(games, in_tmp):
    (in_tmp / "program.py").write_text(PROGRAM)
    done = torchrun("program.py", *games.split())
    assert done.returncode == 0, done.stderr
    first, second = (json.loads((in_tmp / f"{rank}.json").read_text()) for rank in range(2))
    assert first["weights"] == second["weights"]
    assert first["games"] != second["games"]
    assert first["run"]["steps"] == second["run"]["steps"]
    assert len(list(in_tmp.glob("runs/*"))) == 1


@pytest.mark.slow
def test_the_command_learns_answers_once_and_can_be_resumed_alone():
    line = "-m salle train duel --steps 400000 --device cpu --json"
    done = torchrun(*line.split())
    assert done.returncode == 0, done.stderr
    run = json.loads(done.stdout)
    assert (run["processes"], run["steps"] % (2 * 16384)) == (2, 0)
    assert match("duel", run["out"], "random", games=1000)["low"] > 0.8
    assert train("duel", resume=True, steps=run["steps"] + 1)["steps"] == run["steps"] + 16384


@pytest.mark.slow
def test_a_script_trains_again_and_keeps_its_own_group(in_tmp):
    (in_tmp / "program.py").write_text(OWN_GROUP)
    done = torchrun("program.py")
    assert done.returncode == 0, done.stderr


def test_a_distributed_run_needs_torchrun():
    with pytest.raises(InputError, match="started by torchrun"):
        train("duel", steps=256, distributed=True)
