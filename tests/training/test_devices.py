"""Choosing a device, against stand-ins for GPUs."""

import threading
from contextlib import nullcontext
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from salle.agents.neural.features import feature_extractor_for
from salle.agents.neural.network import Network
from salle.agents.threads import torch_threads
from salle.envs import InputError, batch, load_game
from salle.training import train
from salle.training.devices import device_named
from salle.training.hyperparameters import Hyperparameters
from salle.training.ppo import learner
from salle.training.ppo.objective import loss_of
from salle.training.ppo.rollout import Rollout
from salle.training.runs.run import Budget, Run


@pytest.fixture
def gpus(monkeypatch):
    """Gives torch so many GPUs. Returns a list that gains each one that is used."""

    def install(count, has_kernels=True):
        used, ones = [], torch.ones

        def ones_on(*size, device):
            used.append(str(device))
            if (device.index or 0) >= count:
                raise RuntimeError("CUDA error: invalid device ordinal\nAdvice on debugging")
            if not has_kernels:
                raise RuntimeError("CUDA error: no kernel image is available")
            return ones(*size)

        monkeypatch.delenv("LOCAL_RANK", raising=False)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
        monkeypatch.setattr(torch.cuda, "device", nullcontext)
        monkeypatch.setattr(torch, "ones", ones_on)
        return used

    return install


def test_auto_takes_a_gpu_only_if_it_works(gpus):
    gpus(1)
    assert device_named("auto").type == "cuda"
    gpus(1, has_kernels=False)
    with pytest.warns(UserWarning, match="no kernel image.*uses the CPU"):
        assert device_named("auto").type == "cpu"
    with pytest.raises(InputError, match=r"'cuda' cannot be used: .*no kernel image"):
        device_named("cuda")


@pytest.mark.parametrize("name", ["abacus", "meta", "cuda:99", "cuda:x", "hpu", "", None])
def test_a_device_that_cannot_be_used_is_named(name):
    with pytest.raises(InputError, match=f"'{name}' cannot be used"):
        device_named(name)


@pytest.mark.parametrize(
    ("rank", "name", "own"),
    [(1, "auto", 1), (2, "cuda", 2), (4, "auto", 1), (2, "cuda:1", 1), (0, "cuda:1", 1)],
)
def test_under_torchrun_a_process_opens_only_its_own_gpu(gpus, monkeypatch, rank, name, own):
    used = gpus(3)
    monkeypatch.setenv("LOCAL_RANK", str(rank))
    assert [str(device_named(name))] == used == [f"cuda:{own}"]
    with pytest.raises(InputError, match=r"invalid device ordinal\.$"):
        device_named("cuda:3")


@pytest.mark.parametrize("name", ["duel:pistols", "skirmish:gatehouse"])
def test_off_the_cpu_one_thread_learns_and_gets_the_same(name, tiny, in_tmp, monkeypatch):
    """Two threads on Apple's GPU crash the process."""
    prepare, threads = learner.PPO.prepare, set()

    def as_if_on_a_gpu(self):
        prepare(self)
        self._is_on_cpu = False

    def watched(*arguments):
        threads.add(threading.current_thread())
        return loss_of(*arguments)

    def weights():
        threads.clear()
        with torch_threads(2):
            run = train([name] * 2, steps=768, settings=replace(tiny, low_precision=False))
        return load_file(run["policy"])["second"]

    monkeypatch.setattr(learner, "loss_of", watched)
    usual = weights()
    monkeypatch.setattr(learner.PPO, "prepare", as_if_on_a_gpu)
    torch.testing.assert_close(weights(), usual)
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize("name", ["duel:pistols", "skirmish:gatehouse"])
def test_the_loss_and_its_gradients_stay_on_the_networks_device(name):
    """torch's meta device takes a GPU's path, and refuses any tensor that is left on the CPU."""
    game = load_game(name)
    extractor, network = feature_extractor_for(game), Network.untrained(game, 32, seed=0)
    rollout = Rollout(batch(game, 4, seed=0), extractor, 30, seed=0)
    rollout.collect(network.unfold(extractor), 0.5)
    samples = rollout.samples(rollout.judged, "meta")
    run = Run([game], "ppo", Hyperparameters.for_game(game), Budget(1), 0, network, [])
    unfolded = network.to("meta").unfold(extractor)
    loss, metrics = loss_of(run, unfolded, unfolded, samples)
    assert (loss.is_meta, metrics.is_meta) == (True, True)
    assert torch.autograd.grad(loss, network.advice)[0].is_meta
    parts = *samples.features.parts(), *samples[1:]
    assert torch.float64 not in {part.dtype for part in parts}  # mps has none
