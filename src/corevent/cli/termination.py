"""SIGTERM, which ends a command as Ctrl-C does: with its files closed, and a word on how to go on."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

STATUS = 128 + signal.SIGTERM


class Terminated(KeyboardInterrupt):
    """The process was asked to end."""


@contextmanager
def terminable() -> Iterator[None]:
    """Raise `Terminated` in the block on SIGTERM, and end the process once the block has cleaned up."""
    signal.signal(signal.SIGTERM, _terminate)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGTERM) is _ignore:
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError, ValueError):
                    stream.flush()
            # Python's own shutdown aborts if a thread is still inside onnxruntime.
            os._exit(STATUS)


def _terminate(number: int, frame: FrameType | None) -> None:
    if any("importlib._bootstrap" in each.f_code.co_filename for each, _ in traceback.walk_stack(frame)):
        # An exception inside the import of a C++ library can abort the process.
        threading.Timer(0.05, os.kill, (os.getpid(), number)).start()
        return
    signal.signal(number, _ignore)
    raise Terminated


def _ignore(*_: object) -> None:
    """A second signal must not break off the cleaning up."""
