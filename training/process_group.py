"""The processes that share one training run, as torchrun starts them."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import torch
from torch import distributed
from torch.distributed import PrefixStore, Store  # type: ignore[attr-defined]
from torch.distributed.rendezvous import rendezvous

from salle.envs.errors import InputError

Value = TypeVar("Value")

_SET_BY_TORCHRUN = ("RANK", "WORLD_SIZE", "LOCAL_RANK", "MASTER_ADDR", "MASTER_PORT")
_group_numbers = itertools.count()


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

    def average_gradients(self, network: torch.nn.Module) -> None:
        """Then all take the same step, and their weights stay alike."""


ALONE = ProcessGroup()


def is_under_torchrun() -> bool:
    return all(name in os.environ for name in _SET_BY_TORCHRUN)


@contextmanager
def process_group_for(is_distributed: bool) -> Iterator[ProcessGroup]:
    """A group that the user's script has made gives the processes, and is left as it was."""
    if not is_distributed:
        yield ALONE
        return
    if distributed.is_initialized():
        group = distributed.new_group(backend="gloo")
    elif is_under_torchrun():
        store, rank, size = _meeting_place()
        # torchrun's store outlives a group, whose stale addresses would hang the next one.
        name = f"salle/{os.getenv('TORCHELASTIC_RESTART_COUNT')}/{next(_group_numbers)}"
        own = PrefixStore(name, store)
        distributed.init_process_group("gloo", store=own, rank=rank, world_size=size)
        group = distributed.group.WORLD
    else:
        raise InputError(
            "A distributed run must be started by torchrun, or follow "
            "torch.distributed.init_process_group."
        )
    try:
        yield _Processes(group)
    finally:
        distributed.destroy_process_group(group)


@cache
def _meeting_place() -> tuple[Store, int, int]:
    """The store, this process's rank, and the number of processes."""
    store, rank, size = next(rendezvous("env://"))
    return store, rank, size


class _Processes(ProcessGroup):
    """They talk through the CPU, as the network is small. So any devices will do, even one GPU."""

    def __init__(self, group: distributed.ProcessGroup):
        self._group = group
        self.rank, self.size = group.rank(), group.size()

    def broadcast(self, value: Value) -> Value:
        sent = [value]
        distributed.broadcast_object_list(sent, src=0, group=self._group)
        return sent[0]

    def total(self, count: int) -> int:
        counts = torch.tensor(count)
        distributed.all_reduce(counts, group=self._group)
        return int(counts)

    def average_gradients(self, network: torch.nn.Module) -> None:
        weights = [each for each in network.parameters() if each.requires_grad]
        own = [torch.zeros_like(each) if each.grad is None else each.grad for each in weights]
        joined = torch.cat([gradient.flatten() for gradient in own]).cpu() / self.size
        distributed.all_reduce(joined, group=self._group)
        parts = torch.split(joined.to(weights[0].device), [each.numel() for each in weights])
        for each, mean in zip(weights, parts, strict=True):
            each.grad = mean.view_as(each)
