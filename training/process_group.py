"""The processes that share one training run, as torchrun starts them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import distributed

from salle.agents.neural.network import Network
from salle.envs.errors import InputError

Value = TypeVar("Value")

_SET_BY_TORCHRUN = ("RANK", "WORLD_SIZE", "LOCAL_RANK", "MASTER_ADDR", "MASTER_PORT")


class ProcessGroup:
    """A group of one process."""

    rank, size = 0, 1

    @property
    def is_leader(self) -> bool:
        """Only the leader scores the run, and writes to its folder."""
        return self.rank == 0

    def broadcast(self, value: Value) -> Value:
        """The leader's value, for all."""
        return value

    def total(self, count: int) -> int:
        return count

    def average_gradients(self, network: Network) -> None:
        """Then all take the same step, and their weights stay alike."""

    def device(self, named: torch.device) -> torch.device:
        return named


ALONE = ProcessGroup()


def is_under_torchrun() -> bool:
    return all(name in os.environ for name in _SET_BY_TORCHRUN)


@contextmanager
def process_group_for(is_distributed: bool, device: torch.device) -> Iterator[ProcessGroup]:
    if not is_distributed:
        yield ALONE
        return
    if not is_under_torchrun():
        raise InputError("A distributed run must be started by torchrun.")
    processes = _Processes(device)
    try:
        yield processes
    finally:
        distributed.destroy_process_group()


class _Processes(ProcessGroup):
    def __init__(self, device: torch.device):
        self._device = self.device(device)
        is_gpu = device.type == "cuda"
        if is_gpu:
            torch.cuda.set_device(self._device)
        distributed.init_process_group("nccl" if is_gpu else "gloo")
        self.rank, self.size = distributed.get_rank(), distributed.get_world_size()

    def broadcast(self, value: Value) -> Value:
        sent = [value]
        distributed.broadcast_object_list(sent, src=0)
        return sent[0]

    def total(self, count: int) -> int:
        counts = torch.tensor(count, device=self._device)
        distributed.all_reduce(counts)
        return int(counts)

    def average_gradients(self, network: Network) -> None:
        weights = list(network.parameters())
        own = [torch.zeros_like(each) if each.grad is None else each.grad for each in weights]
        joined = torch.cat([gradient.flatten() for gradient in own]) / self.size
        distributed.all_reduce(joined)
        parts = torch.split(joined, [each.numel() for each in weights])
        for each, mean in zip(weights, parts, strict=True):
            each.grad = mean.view_as(each)

    def device(self, named: torch.device) -> torch.device:
        """A GPU for each process on a machine."""
        if named.type != "cuda":
            return named
        own, count = int(os.environ["LOCAL_RANK"]), torch.cuda.device_count()
        if own >= count:
            raise InputError(f"There are more processes than GPUs ({count}). Give --device cpu.")
        return torch.device("cuda", own)
