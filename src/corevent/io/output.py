"""Output that is written whole or not at all."""

import errno
import gzip
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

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
        yield _Encoder(binary, errors)  # type: ignore[misc]


@contextmanager
def staged_folder(path: Path) -> Iterator[Path]:
    """Gather files out of sight, then move them into `path`. Its other files are left alone."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    existed = path.is_dir()
    stage = _hidden(path / "corevent" if existed else path)
    stage.mkdir()
    try:
        yield stage
        if existed:
            _merge(stage, path)
        else:
            stage.rename(path)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def is_device(path: Path) -> bool:
    """Say whether a path is standard output, a pipe or the like, which cannot be replaced."""
    return path == STANDARD_STREAM or path == Path("/dev/stdout") or path.is_char_device() or path.is_fifo()


class _Encoder(io.TextIOBase):
    """Unlike a TextIOWrapper, this holds nothing back and never closes the stream beneath it."""

    def __init__(self, binary: Any, errors: str) -> None:
        self._binary = binary
        self._errors = errors

    def write(self, text: str) -> int:
        self._binary.write(text.encode("utf-8", self._errors))
        return len(text)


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
        with _replacing(path.resolve()) as file:
            yield file


@contextmanager
def _replacing(path: Path) -> Iterator[Any]:
    partial = _hidden(path)
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _merge(stage: Path, folder: Path) -> None:
    """Move files into a folder. If one cannot be moved, or the user interrupts, put back what was there."""
    replaced = _hidden(folder / "replaced")
    replaced.mkdir()
    with ExitStack() as undo:
        undo.callback(replaced.rmdir)
        for file in sorted(stage.iterdir()):
            target, old = folder / file.name, replaced / file.name
            if target.is_dir():
                raise IsADirectoryError(errno.EISDIR, f"{file.name} is a folder")
            undo.callback(_restore, target, old, existed=os.path.lexists(target))
            with suppress(FileNotFoundError):
                target.rename(old)
            file.rename(target)
        undo.pop_all()
    shutil.rmtree(replaced, ignore_errors=True)


def _restore(target: Path, old: Path, *, existed: bool) -> None:
    if not existed:
        target.unlink(missing_ok=True)
    elif os.path.lexists(old):
        old.replace(target)


def _hidden(path: Path) -> Path:
    return path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.partial")
