"""Sharing work among the cores. Compiled code and torch both release the GIL."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import loky

Output = TypeVar("Output")


def cores() -> int:
    """Those that this process may use, by its affinity and its container's quota."""
    return int(loky.cpu_count())


def spread(work: Callable[..., Output], *arguments: Iterable[Any]) -> list[Output]:
    """As `map`, on a thread for each core."""
    jobs = list(zip(*arguments, strict=True))
    with thread_pool(min(len(jobs), cores())) as on_threads:
        return on_threads(lambda job: work(*job), jobs)


@contextmanager
def thread_pool(size: int) -> Iterator[Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]]:
    """A `map` that is worth keeping for many short calls. Meanwhile torch has no threads."""
    if size < 2:
        yield lambda work, jobs: list(map(work, jobs))
        return
    with torch_threads(1):
        pool = ThreadPoolExecutor(size, initializer=use_torch_threads, initargs=(1,))
        try:
            yield lambda work, jobs: list(pool.map(work, jobs))
        finally:
            pool.shutdown(cancel_futures=True)


def use_torch_threads(count: int) -> int:
    """Set the calling thread's share, if torch is loaded, and return what it was."""
    if not (torch := sys.modules.get("torch")):
        return count
    before: int = torch.get_num_threads()  # reading it also stops torch from setting it again later
    torch.set_num_threads(count)
    return before


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """So many for a while, but at least one."""
    before = use_torch_threads(max(1, count))
    try:
        yield
    finally:
        use_torch_threads(before)


def torch_within_cores() -> AbstractContextManager[None]:
    """torch starts a thread for each of the machine's cores, whatever a container's quota."""
    threads = sys.modules["torch"].get_num_threads()
    return torch_threads(cores()) if threads > 1 and threads > cores() else nullcontext()
