"""Where independent jobs are done: in this process, or on a Dask cluster."""

import asyncio
import logging
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from salle.envs.errors import InputError, RunError
from salle.envs.optional_imports import require_extra
from salle.version import VERSION

Output = TypeVar("Output")

_PATIENCE = 10  # seconds, to reach the scheduler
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
        from distributed import KilledWorker, as_completed
        from distributed.client import FutureCancelledError

        futures = [
            self._client.submit(_do, VERSION, _packed(job), pure=False, priority=-index)
            for index, job in enumerate(jobs)
        ]
        places, early, due = {each.key: at for at, each in enumerate(futures)}, {}, 0
        try:
            # Each result is fetched at once: left on its worker, it would die with it.
            for future in as_completed(futures, loop=self._client.loop):
                early[places[future.key]] = pickle.loads(future.result())
                future.release()
                while due in early:
                    yield early.pop(due)
                    due += 1
        except KilledWorker:
            raise RunError("One job killed several workers. Are they short of memory?") from None
        except FutureCancelledError as error:
            raise RunError(f"The cluster dropped a job ({error.reason}).") from None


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


def _do(version: str, packed: bytes) -> bytes:
    """The result is packed too, since Dask's own packing makes plain tuples of named ones."""
    if version != VERSION:
        raise InputError(f"--scheduler: a worker has Salle {VERSION}, but this is {version}.")
    try:
        job = pickle.loads(packed)  # Dask's own way to send work; it never comes from a file
    except ImportError as error:
        raise InputError(f"--scheduler: a worker lacks what an agent needs: {error}") from None
    return pickle.dumps(job())
