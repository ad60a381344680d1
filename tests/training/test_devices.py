"""Choosing a device, against stand-ins for GPUs."""

import threading
from contextlib import nullcontext
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from salle.agents.neural.features import feature_extractor_for
from salle.agents.neural.network import Network, Shape
from salle.envs import InputError, load_game
from salle.training import devices, train
from salle.training.devices import device_named
from salle.training.ppo.rollout import Rollout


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


def test_on_apples_gpu_one_thread_plays_and_learns_and_gets_the_same(tiny, in_tmp, monkeypatch):
    collect, threads = Rollout.collect, set()

    def watched(*arguments):
        threads.add(threading.current_thread())
        return collect(*arguments)

    def weights():
        threads.clear()
        run = train("duel", steps=768, settings=replace(tiny, low_precision=False), device="cpu")
        return load_file(run["policy"])["second"]

    monkeypatch.setattr(Rollout, "collect", watched)
    usual = weights()
    assert threading.current_thread() not in threads
    answer = devices.allows_threads(torch.device("mps"))
    monkeypatch.setattr("salle.training.ppo.learner.allows_threads", lambda device: answer)
    torch.testing.assert_close(weights(), usual)
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize("name", ["duel:pistols", "skirmish:gatehouse"])
@pytest.mark.parametrize("rows", [0, 3])
def test_the_network_runs_off_the_cpu_on_any_number_of_rows(name, rows):
    """torch's meta device takes a GPU's path, and checks the shapes."""
    game = load_game(name)
    extractor = feature_extractor_for(game, "meta")
    network = Network(Shape.of(extractor, width=32)).to("meta")
    features = extractor(torch.zeros(rows, game.layout.size, device="meta"))
    logits, values = network.unfold(extractor)(features)
    assert (logits.shape, values.shape) == ((rows, len(game.action_names)), (rows,))
    assert torch.float64 not in {part.dtype for part in features.parts()}  # mps has none
