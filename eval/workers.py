"""Where independent jobs are done: in this process, or on a Dask cluster."""

import asyncio
import logging
import pickle
import platform
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from salle.agents.threads import cores, torch_threads
from salle.envs.errors import InputError, RunError
from salle.envs.optional_imports import require_extra
from salle.version import VERSION

Output = TypeVar("Output")

_PATIENCE = 10  # seconds, to reach the scheduler
_LOOK_EVERY = 3  # seconds, at whether the workers can go on
_logger = logging.getLogger("salle")


class Workers:
    """This process. A job spreads over the cores by itself, so they are done one at a time."""

    is_remote = False

    @property
    def width(self) -> int:
        """How many jobs are done at once."""
        return 1

    def finish(self, jobs: Sequence[Callable[[], Output]]) -> Iterator[Output]:
        """Their results, in order."""
        return (job() for job in jobs)


HERE = Workers()


@contextmanager
def workers_at(scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield HERE
        return
    require_extra("--scheduler", "cluster", "distributed")
    from distributed import Client

    try:
        with ThreadPoolExecutor(1) as apart:  # a notebook's own thread has an event loop already
            apart.submit(asyncio.run, _greet(scheduler)).result()
        client = Client(scheduler, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        cause = str(error) or f"no answer in {_PATIENCE} seconds"
        raise InputError(f"--scheduler: cannot reach Dask at '{scheduler}': {cause}") from None
    with client:
        if not client.nthreads():
            _logger.info("Waiting for a worker to join %s", scheduler)
            client.wait_for_workers(1)
        _check_machines(client)
        yield _Cluster(client)


async def _greet(scheduler: str) -> None:
    """A client waits for ever on a port that is open but is not Dask's."""
    from distributed import Security
    from distributed.comm import connect

    connecting = connect(scheduler, _PATIENCE, **Security().get_connection_args("client"))
    connection = await asyncio.wait_for(connecting, 1.1 * _PATIENCE)
    await connection.close()


class _Cluster(Workers):
    """A job depends on its arguments alone, so Dask can give a dead worker's to another."""

    is_remote = True

    def __init__(self, client: Any):
        self._client = client

    @property
    def width(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def finish(self, jobs: Sequence[Callable[[], Output]]) -> Iterator[Output]:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        setup, sharing = _setup(), self._jobs_per_machine()
        futures = [
            self._client.submit(_do, setup, _packed(job), sharing, pure=False, priority=-index)
            for index, job in enumerate(jobs)
        ]
        places, early, due = {each.key: at for at, each in enumerate(futures)}, {}, 0
        try:
            # Each result is fetched at once: left on its worker, it would die with it.
            for future in self._as_completed(futures):
                early[places[future.key]] = pickle.loads(future.result())
                future.release()
                while due in early:
                    yield early.pop(due)
                    due += 1
        except KilledWorker as error:
            limit = error.last_worker.memory_limit
            advice = f" If it is memory: {_memory_advice(limit)}" if limit else ""
            raise RunError(f"One job killed several workers. Their logs say why.{advice}") from None
        except FutureCancelledError as error:
            raise RunError(f"The cluster dropped a job ({error.reason}).") from None

    def _workers(self) -> dict[str, Any]:
        return dict(self._client.scheduler_info(n_workers=-1)["workers"])

    def _jobs_per_machine(self) -> dict[str, int]:
        """For each worker, how many jobs may run at once on its machine."""
        workers, jobs = self._workers(), Counter[str]()
        for worker in workers.values():
            jobs[worker["host"]] += worker["nthreads"]
        return {address: jobs[worker["host"]] for address, worker in workers.items()}

    def _as_completed(self, futures: list[Any]) -> Iterator[Any]:
        """Dask's own would wait for ever on workers that it has paused for want of memory."""
        done = SimpleQueue[Any]()
        for future in futures:
            future.add_done_callback(done.put)
        left, was_stalled = len(futures), False
        while left:
            try:
                future = done.get(timeout=_LOOK_EVERY)
            except Empty:
                workers = list(self._workers().values())
                is_stalled = bool(workers) and all(map(_is_stalled, workers))
                if is_stalled and was_stalled:
                    advice = _memory_advice(workers[0]["memory_limit"])
                    raise RunError(f"Every worker is paused for want of memory: {advice}") from None
                was_stalled = is_stalled
            else:
                left, was_stalled = left - 1, False
                yield future


def _is_stalled(worker: dict[str, Any]) -> bool:
    is_busy = worker["metrics"].get("task_counts", {}).get("executing")
    return worker["status"] == "paused" and not is_busy


def _memory_advice(limit: int) -> str:
    return (
        f"Dask allows a worker {limit / 1e9:.1f} GB. Start one on each machine, with "
        "--memory-limit 0.9 for that share of its memory."
    )


def _setup() -> str:
    return f"Salle {VERSION} on Python {_release(platform.python_version())}"


def _release(python: str) -> str:
    """Such as 3.11. A function is sent as bytecode, which crashes any other release."""
    return ".".join(python.split(".")[:2])


def _check_machines(client: Any) -> None:
    """From Dask's own reports, so that no code is sent to where it could not run."""
    versions = client.get_versions(packages=["salle"])
    workers = {f"the worker {address}": each for address, each in versions["workers"].items()}
    own = _release(platform.python_version())
    for who, each in workers.items():
        if (theirs := _release(each["packages"]["python"])) != own:
            raise InputError(f"--scheduler: {who} runs Python {theirs}, but this is Python {own}.")
    for who, each in {"the scheduler": versions["scheduler"], **workers}.items():
        if not each["packages"]["salle"]:
            raise InputError(f"--scheduler: {who} was started without Salle installed.")


def _packed(job: Callable[[], Any]) -> bytes:
    """The user's modules in the working folder go with it, since no worker has them."""
    import cloudpickle

    files = {module: vars(module).get("__file__") for module in list(sys.modules.values())}
    own = [module for module, file in files.items() if file and Path(file).parent == Path.cwd()]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(f"--scheduler: an agent cannot be sent to a worker: {error}") from None
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _do(setup: str, packed: bytes, jobs_per_machine: dict[str, int]) -> bytes:
    """The result is packed too, since Dask's own packing makes plain tuples of named ones."""
    from distributed import get_worker

    if setup != _setup():  # a worker may join at any time
        raise InputError(f"--scheduler: a worker has {_setup()}, but this is {setup}.")
    try:
        job = pickle.loads(packed)  # Dask's own way to send work; it never comes from a file
    except ImportError as error:
        raise InputError(f"--scheduler: a worker lacks what an agent needs: {error}") from None
    # Dask gives torch one thread, expecting a job on each core.
    with torch_threads(cores() // jobs_per_machine.get(get_worker().address, 1)):
        return pickle.dumps(job())
