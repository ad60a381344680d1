"""Sharing work among the cores. Compiled code and torch both release the GIL."""

import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Output = TypeVar("Output")


def cores() -> int:
    """Those that this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def spread(work: Callable[..., Output], *arguments: Iterable[Any]) -> list[Output]:
    """As `map`, on a thread for each core."""
    jobs = list(zip(*arguments, strict=True))
    if min(len(jobs), cores()) < 2:
        return [work(*job) for job in jobs]
    torch_threads = use_torch_threads(1)
    pool = ThreadPoolExecutor(cores(), initializer=use_torch_threads, initargs=(1,))
    try:
        return list(pool.map(lambda job: work(*job), jobs))
    finally:
        pool.shutdown(cancel_futures=True)
        use_torch_threads(torch_threads)


def use_torch_threads(count: int) -> int:
    """Set the calling thread's share, if torch is loaded, and return what it was."""
    if not (torch := sys.modules.get("torch")):
        return count
    before: int = torch.get_num_threads()  # reading it also stops torch from setting it again later
    torch.set_num_threads(count)
    return before
