"""Where requests are worked on, away from the loop that answers `/health`."""

import asyncio
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import NamedTuple

from corevent.batch.processes import exit_with_parent
from corevent.errors import CoreventError, CoreventWarning
from corevent.extractor import Extractor

Job = Callable[[Extractor, bytes], str]

_own = threading.local()


class Answer(NamedTuple):
    body: bytes
    warnings: list[str]


class Workers:
    """One thread, or a process a worker. Each has a pool of its own, so that one's death fails one request at most."""

    def __init__(self, extractor: Extractor, count: int) -> None:
        self._extractor = extractor
        self._count = count
        self._idle: asyncio.Queue[Executor] = asyncio.Queue()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Start the workers, and have each load the model before the first request."""
        pools = [self._start() for _ in range(self._count)]
        await asyncio.gather(*(asyncio.wrap_future(pool.submit(_answer, _warm_up, b"")) for pool in pools))
        for pool in pools:
            self._idle.put_nowait(pool)
        try:
            yield
        finally:
            while not self._idle.empty():
                self._idle.get_nowait().shutdown()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Callable[[Job, bytes], "asyncio.Future[Answer]"]]:
        """Wait for a worker, first come first served, and yield the function that gives it a job."""
        pool = await self._idle.get()

        def run(job: Job, body: bytes) -> "asyncio.Future[Answer]":
            nonlocal pool
            try:
                return asyncio.wrap_future(pool.submit(_answer, job, body))
            except BrokenExecutor:  # It died earlier, and not of this request.
                pool.shutdown(wait=False)
                pool = self._start()
                return asyncio.wrap_future(pool.submit(_answer, job, body))

        try:
            yield run
        finally:
            self._idle.put_nowait(pool)

    def _start(self) -> Executor:
        if self._count == 1:
            return ThreadPoolExecutor(1, initializer=_hold, initargs=(self._extractor,))
        return ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _become_worker, (self._extractor,)
        )


def _become_worker(extractor: Extractor) -> None:
    # A terminal or systemd signals every process, and running requests must finish. The server ends its workers.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    _hold(extractor)


def _hold(extractor: Extractor) -> None:
    _own.extractor = extractor


def _warm_up(extractor: Extractor, _: bytes) -> str:
    return extractor("A ferry sank near Oslo on Monday.").text


def _answer(job: Job, body: bytes) -> Answer:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CoreventWarning)
        try:
            text = job(_own.extractor, body)
        except RecursionError:
            raise CoreventError("the JSON is nested too deeply.") from None
    said = [str(each.message) for each in caught if issubclass(each.category, CoreventWarning)]
    # In a JSON string, the backslash form of a lone surrogate is its proper escape.
    return Answer(text.encode(errors="backslashreplace"), list(dict.fromkeys(said)))
