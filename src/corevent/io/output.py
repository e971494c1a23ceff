"""Text written to a file, a pipe or standard output."""

import codecs
import gzip
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from corevent.io.atomic import replacing
from corevent.io.discovery import STANDARD_STREAM


@contextmanager
def text_stream(path: Path, *, errors: str) -> Iterator[TextIO]:
    """Write UTF-8 with no translation of line ends, zipped if the name ends in .gz."""
    if path == STANDARD_STREAM and not hasattr(sys.stdout, "buffer"):
        yield sys.stdout
        return
    with ExitStack() as stack:
        binary = stack.enter_context(_binary_stream(path))
        if path.suffix.lower() == ".gz":
            binary = stack.enter_context(gzip.GzipFile("", "wb", compresslevel=6, fileobj=binary, mtime=0))
        # Unlike a TextIOWrapper, this holds nothing back and never closes the stream beneath it.
        yield codecs.getwriter("utf-8")(binary, errors)  # type: ignore[misc]


def is_device(path: Path) -> bool:
    """Say whether a path is standard output, a pipe or the like, which cannot be replaced."""
    return path == STANDARD_STREAM or path == Path("/dev/stdout") or path.is_char_device() or path.is_fifo()


@contextmanager
def _binary_stream(path: Path) -> Iterator[Any]:
    if path == STANDARD_STREAM:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif is_device(path):
        with path.open("ab") as device:
            yield device
    else:
        with replacing(path.resolve()) as partial, partial.open("wb") as file:
            yield file
