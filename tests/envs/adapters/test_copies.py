"""Copies of an environment or an agent, as vector environments make them."""

import copy
import multiprocessing
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from salle import agents
from salle.envs import Position, batch, duel_v0, skirmish_v0
from salle.training import VersusVecEnv


def pickled(thing, use):
    return use(pickle.loads(pickle.dumps(thing)))


def copied(thing, use):
    return use(copy.deepcopy(thing))


def forked(thing, use):
    if sys.platform != "linux":
        pytest.skip("Forking is safe only on Linux.")
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(target=lambda: theirs.send(use(thing)))
    child.start()
    try:
        assert ours.poll(60), "The child hangs, or has failed."
        return ours.recv()
    finally:
        child.kill()
        child.join()


def next_game(env):
    env.reset()
    return int(env.unwrapped._table.position.state.chance.seed)


def first_observations(env):
    return env.reset().tobytes()


def later_observations(games):
    """Each game that was in progress is over by then."""
    done = np.zeros(len(games), bool)
    while not done.all():
        games.step(games.action_mask.argmax(axis=1))
        done |= games.done
    return games.observation.tobytes()


every_copy = pytest.mark.parametrize("in_a_copy", [pickled, copied, forked])
SINGLES = [duel_v0.env, skirmish_v0.parallel_env, lambda: gymnasium.make("salle/Duel-v0")]


@every_copy
@pytest.mark.parametrize("make", SINGLES)
def test_copies_deal_alike_only_when_seeded(make, in_a_copy):
    env = make()
    for _ in ("before any reset", "after one"):
        assert len({in_a_copy(env, next_game), in_a_copy(env, next_game), next_game(env)}) == 3
    env.reset(seed=0)
    assert in_a_copy(env, next_game) == next_game(env)


@every_copy
def test_unseeded_copies_draw_their_own_sides_and_opponents_luck(in_a_copy):
    def luck(env):
        env.reset()
        return env.np_random.random()

    env = gymnasium.make("salle/Duel-v0", opponent="random")
    env.reset()
    assert in_a_copy(env, luck) != in_a_copy(env, luck)


@every_copy
def test_copies_of_a_batch_deal_alike_only_when_seeded(in_a_copy):
    def shown(games):
        return games.observation.tobytes()

    unseeded, seeded = batch("duel", 4), batch("duel", 4, seed=0)
    assert len({in_a_copy(unseeded, shown), in_a_copy(unseeded, shown), shown(unseeded)}) == 3
    assert in_a_copy(unseeded, shown) == shown(unseeded)  # the games in progress are kept
    assert in_a_copy(unseeded, later_observations) != in_a_copy(unseeded, later_observations)
    assert in_a_copy(seeded, later_observations) == later_observations(seeded)


@every_copy
def test_copies_of_a_vec_env_deal_alike_only_when_seeded(in_a_copy):
    def played(env):
        env.reset()
        return [env.step(env.action_masks().argmax(axis=1))[0].tobytes() for _ in range(20)]

    env = VersusVecEnv("duel", 4, "random", flat=True)
    for _ in ("before any reset", "after one"):
        assert in_a_copy(env, first_observations) != first_observations(env)
    env.seed(0)
    env.reset()
    assert in_a_copy(env, played) == played(env)


@every_copy
def test_copies_of_an_agent_choose_alike_only_when_seeded(in_a_copy, duel):
    def choices(agent):
        seen = Position.new(duel, 0).observe()
        return [agent.act(seen) for _ in range(60)]

    unseeded, seeded = agents.load("random", duel), agents.load("random", duel, seed=0)
    choices(unseeded)
    assert in_a_copy(unseeded, choices) != choices(unseeded)
    assert in_a_copy(seeded, choices) == choices(seeded)


FORKING = """
import os, signal, sys, torch
torch.set_num_threads(2)

def work():
    import gymnasium
    env = gymnasium.make("salle:salle/Duel-v0", opponent="master", illegal="substitute")
    env.reset(seed=0)
    env.step(0)
    torch.ones(1 << 20).exp()

def child_ends():
    if not (child := os.fork()):
        signal.alarm(60)
        work()
        os._exit(0)
    return os.waitpid(child, 0)[1] == 0

torch.ones(1 << 20).exp()  # starts torch's threads
assert child_ends(), "where the child is the first to import Salle"
work()
assert child_ends(), "where the parent has used Salle"
assert torch.get_num_threads() == 2
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Forking is safe only on Linux.")
def test_a_forked_child_does_not_hang_on_the_threads_of_its_parents_torch():
    done = subprocess.run([sys.executable, "-c", FORKING], capture_output=True, timeout=600)
    assert done.returncode == 0, done.stderr.decode()
