"""Worker processes on this machine.

`concurrent.futures` cannot stop a busy worker, and its workers share one pipe, which a killed one
can leave blocked for ever. Here each has a pipe of its own and holds one chunk at a time.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from corevent.batch.recovery import Unfinished, attempt
from corevent.errors import CoreventError, warn

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

# How many chunks a worker may get ahead of a slow one, whose result must be written first.
_AHEAD = 64
# Before Python 3.13, Windows can wait for no more pipes than about this.
_MOST_ON_WINDOWS = 60


def map_chunks(
    task: Callable[[Chunk], Result],
    chunks: Iterable[Chunk],
    *,
    workers: int,
    fork: bool = True,
    is_heavy: Callable[[Chunk], bool] = lambda _: False,
) -> Generator[Result | Unfinished, None, None]:
    """Yield each chunk's result in order, or `Unfinished` if memory ran out or its worker died.

    Work for only one worker is done in this process. A heavy chunk is then left unfinished, where
    `map_apart` can fork for it: the kernel ends a process that outgrows its memory without a word.
    """
    chunks = iter(chunks)
    first = list(islice(chunks, min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers))
    if len(first) < 2:
        for chunk in chain(first, chunks):
            yield Unfinished(chunk) if fork and is_heavy(chunk) and _can_fork() else attempt(task, chunk)
    else:
        yield from _Pool(task, fork, is_last_try=False).run(len(first), chain(first, chunks))


def map_apart(
    task: Callable[[Chunk], Result], chunks: Iterable[Chunk], *, fork: bool, spawn: bool
) -> Generator[Result | Unfinished, None, None]:
    """Like `map_chunks`, in one worker process. If none may be forked or spawned, in this process."""
    if spawn or (fork and _can_fork()):
        yield from _Pool(task, fork, is_last_try=True).run(1, iter(chunks))
    else:
        yield from (attempt(task, chunk) for chunk in chunks)


def _can_fork() -> bool:
    """A forked worker has the model loaded at no cost, but forking is safe only with no other threads."""
    is_daemon = multiprocessing.current_process().daemon
    return sys.platform == "linux" and threading.active_count() == 1 and not is_daemon


class _Pool:
    def __init__(self, task: Callable[[Any], Any], fork: bool, *, is_last_try: bool) -> None:
        self.task = task
        self.fork = fork
        self.processes: dict[Connection, multiprocessing.Process] = {}
        self.idle: list[Connection] = []
        self.busy: dict[Connection, tuple[int, Any]] = {}
        self.is_last_try = is_last_try

    def run(self, count: int, chunks: Iterator[Any]) -> Iterator[Any]:
        try:
            self.start(count)
            yield from self.map(chunks)
        finally:
            for pipe in list(self.processes):
                self.end(pipe)

    def start(self, count: int) -> None:
        fork = self.fork and _can_fork()
        context: Any = multiprocessing.get_context("fork" if fork else "spawn")
        for _ in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, self.task if fork else None), daemon=True)
            with _interrupts_held(), theirs:
                process.start()
                self.processes[ours] = process
            self.idle.append(ours)
        if not fork:
            pickled = pickle.dumps(self.task)
            for pipe in self.idle[-count:]:
                with suppress(ConnectionError):
                    pipe.send_bytes(pickled)

    def map(self, chunks: Iterator[Any]) -> Iterator[Any]:
        numbered = enumerate(chunks)
        ready = deque(islice(numbered, len(self.idle)))
        finished: dict[int, Any] = {}
        due = 0
        while ready or self.busy or finished:
            while ready and self.idle and ready[0][0] < due + _AHEAD * len(self.processes):
                self._send(*ready.popleft())
            # Writing and reading come after sending, so that no worker waits for them.
            while due in finished:
                yield finished.pop(due)
                due += 1
            ready.extend(islice(numbered, len(self.processes) - len(ready)))
            if self.busy:
                finished.update(self._receive(block=not (ready and self.idle and not finished)))

    def _send(self, number: int, chunk: Any) -> None:
        pipe = self.idle.pop()
        self.busy[pipe] = number, chunk
        with suppress(ConnectionError):  # A dead worker is noticed when its answer is awaited.
            pipe.send(chunk)

    def _receive(self, *, block: bool) -> Iterator[tuple[int, Any]]:
        answered: list[Any] = wait(self.busy, None if block else 0)
        for pipe in answered:
            number, chunk = self.busy.pop(pipe)
            try:
                result = pipe.recv()
            except (EOFError, OSError):
                self._replace(pipe)
                yield number, Unfinished(chunk)
                continue
            if isinstance(result, Exception):
                raise result
            self.idle.append(pipe)
            yield number, result

    def _replace(self, pipe: Connection) -> None:
        status = self.end(pipe)
        if not self.is_last_try:
            warn(f"a worker died (exit status {status}), and a new one takes over its documents.")
        elif status is not None and status >= 0:
            # No signal ended it, so no document is to blame.
            raise CoreventError(
                f"a worker ended by itself (exit status {status}). "
                'In a script, call corevent.run under `if __name__ == "__main__":`.'
            )
        self.start(1)

    def end(self, pipe: Connection) -> int | None:
        process = self.processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()
        return process.exitcode


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Keep Ctrl-C and SIGTERM, which may be sent to every process, from a worker that is still starting."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, task: Callable[[Any], Any] | None) -> None:
    """Be a worker: answer chunks until the parent ends this process, or dies."""
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    threading.Thread(target=exit_with_parent, daemon=True).start()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    with suppress(EOFError, OSError):
        task = task or pipe.recv()
        threadpool_limits(1)
        while True:
            chunk = pipe.recv()
            try:
                result = attempt(task, chunk)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                result = error
            pipe.send(result)


def exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
