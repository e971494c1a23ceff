"""Workers on a Dask cluster."""

import socket
import time
import uuid
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corevent.batch.chunks import Annotator, Chunk, Finished
from corevent.batch.recovery import Attempt, Unfinished, attempt
from corevent.errors import CoreventError, require, warn
from corevent.version import __version__

if TYPE_CHECKING:
    import distributed
else:
    distributed = require("distributed", extra="dask")

_CONNECT_SECONDS = 4
_CHUNKS_A_THREAD = 4
_RECOUNT_SECONDS = 5


class _Holder(distributed.WorkerPlugin):
    """The scheduler sends a plugin to each worker once, to those that join later too.

    Dask keeps a plugin whose `setup` fails, so only one that passes has an `annotator`.
    """

    def __init__(self, annotator: Annotator) -> None:
        self._unchecked = annotator
        self.version = __version__

    def setup(self, worker: object) -> None:
        if self.version != __version__:
            raise CoreventError(f"a worker has corevent {__version__}, not {self.version}")
        self.annotator = self._unchecked
        self.annotator.extractor.threads = 1  # Dask gives each of its threads a chunk.


@contextmanager
def connect(address: str, annotator: Annotator, output: Path | None) -> Iterator[Attempt]:
    """Load the model on a cluster, and give a function that yields each chunk's result in order."""
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise CoreventError(
            f"cannot reach a Dask scheduler at {address}. Check that `dask scheduler` is running, "
            "and give the address that it prints, such as tcp://HOST:8786."
        ) from error
    # A killed run leaves its model on the workers. By having the same name, the next one replaces it.
    place = output and f"{socket.gethostname()}{output.resolve()}"
    name = f"corevent-{uuid.uuid5(uuid.NAMESPACE_URL, place) if place else uuid.uuid4()}"
    try:
        _load(client, _Holder(annotator), name, address)
        yield partial(_map_chunks, client, name, address)
    finally:
        with suppress(Exception):
            if client.status == "running":
                client.unregister_worker_plugin(name)
        with suppress(Exception):
            client.close(timeout=_CONNECT_SECONDS)


def _load(client: Any, holder: _Holder, name: str, address: str) -> None:
    try:
        client.register_plugin(holder, name=name)
    except Exception as error:  # Whatever went wrong on a worker is raised again here.
        raise CoreventError(
            f"the workers at {address} could not load the model: {error}. "
            f"Install corevent {__version__}, with the same extras, on every machine."
        ) from error
    if not client.nthreads():
        warn(f"the scheduler at {address} has no workers yet. Waiting for `dask worker {address}`.")


def _map_chunks(
    client: Any, name: str, address: str, chunks: Iterable[Chunk]
) -> Generator[Finished | Unfinished, None, None]:
    running: deque[Any] = deque()
    most, recount = 0, 0.0
    try:
        for chunk in chunks:
            if client.status != "running":
                raise CancelledError
            if time.monotonic() > recount:
                most = _CHUNKS_A_THREAD * max(1, sum(client.nthreads().values()))
                recount = time.monotonic() + _RECOUNT_SECONDS
            running.append((client.submit(annotate, name, chunk, pure=False), chunk))
            while len(running) >= most or (running and running[0][0].done()):
                yield _result(*running.popleft())
        while running:
            yield _result(*running.popleft())
    except (CancelledError, OSError, distributed.client.ClosedClientError) as error:
        raise CoreventError(f"the connection to the Dask scheduler at {address} was lost.") from error


def _result(future: Any, chunk: Chunk) -> Finished | Unfinished:
    try:
        return future.result()
    except distributed.KilledWorker:
        return Unfinished(chunk)


def annotate(name: str, chunk: Chunk) -> Finished | Unfinished:
    """The task that a worker runs."""
    worker = distributed.get_worker()
    if (annotator := getattr(worker.plugins.get(name), "annotator", None)) is None:
        raise CoreventError(
            f"the worker {worker.address}, which has corevent {__version__}, could not load the model. "
            "Stop it, or install the run's version of corevent there."
        )
    return attempt(annotator, chunk)
