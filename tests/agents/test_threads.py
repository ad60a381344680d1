"""A container's quota limits every count of cores."""

import builtins
import io
import os

import pytest
import torch

from salle import agents
from salle.agents.threads import cores, torch_threads
from salle.envs import batch
from salle.eval import bench
from salle.training import train
from salle.training.runs.monitor import Monitor


@pytest.fixture
def quota(monkeypatch):
    """Two cores' worth of a machine that has 64."""
    limit, exists, real_open = "/sys/fs/cgroup/cpu.max", os.path.exists, open

    def opened(path, *arguments, **options):
        if path == limit:
            return io.StringIO("200000 100000\n")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.setattr(os.path, "exists", lambda path: path == limit or exists(path))
    monkeypatch.setattr(builtins, "open", opened)
    with torch_threads(8):
        yield


def test_the_cores_are_those_of_the_quota(quota):
    assert cores() == bench([])["machine"]["cores"] == 2


def test_a_policy_keeps_within_the_quota(quota, duel):
    policy, games, seen = agents.load("novice", duel), batch(duel, 8, seed=0), []
    perceive = policy._perceive
    policy._perceive = lambda rows: seen.append(torch.get_num_threads()) or perceive(rows)
    policy.act_batch(games.observation, games.action_mask)
    policy.value_batch(games.observation, games.action_mask)
    assert (seen, torch.get_num_threads()) == ([2, 2], 8)


@pytest.mark.parametrize(("trainer", "threads"), [("ppo", 1), ("sb3", 2)])
def test_training_keeps_within_the_quota(quota, trainer, threads, tiny, in_tmp, monkeypatch):
    seen = set()
    monkeypatch.setattr(Monitor, "improved", lambda *_: seen.add(torch.get_num_threads()))
    train("duel", trainer=trainer, steps=256, settings=tiny, device="cpu")
    assert (seen, torch.get_num_threads()) == ({threads}, 8)
