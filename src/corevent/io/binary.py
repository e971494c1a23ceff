"""One input file as bytes, unzipped as it is read."""

import gzip
import io
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from corevent.errors import CoreventError, InputError, UnreadableFile
from corevent.io.discovery import STANDARD_STREAM, stem_of
from corevent.io.notes import Notes, shorten

BLOCK = 1 << 16
FREE_EXPANSION = 16 << 20

_CUT = "gzip files that are damaged or cut short were read as far as they go"


@dataclass(frozen=True, kw_only=True)
class Settings(Protocol):
    """What the user named of a file's encoding and its text, and the limits on it."""

    encoding: str | None
    text_field: str | None
    max_line_length: int
    max_json_depth: int
    max_gzip_ratio: int
    max_unpacked_size: int


@dataclass(eq=False)
class BinaryFile:
    """A file or standard input, unzipped as it is read. It can be read once.

    `stem` is the id of a record that has none, and `position` is how many of the file's bytes have been read.
    """

    path: Path
    options: Settings
    stem: str = ""
    notes: Notes = field(default_factory=Notes)

    def __post_init__(self) -> None:
        self.name = "standard input" if self.path == STANDARD_STREAM else str(self.path)
        self.stem = self.stem or stem_of(self.path)
        self.line: int | None = None
        self.item: int | None = None
        self.unit = "line"
        self.position = 0
        self.is_cut_short = self._is_zipped = False
        self._blocks = self._read()

    @cached_property
    def size(self) -> int:
        """The file's bytes as they are stored, or 0 for a pipe."""
        return self.path.stat().st_size if self.path != STANDARD_STREAM and self.path.is_file() else 0

    def close(self) -> None:
        self._blocks.close()

    def error(self, reason: str, line: int | None = None) -> InputError:
        """Make an error that names this file, and the line or row if there is one."""
        item = "" if self.item is None else f", item {self.item}"
        return InputError(self.name if line is None else f"{self.name}, {self.unit} {line}{item}", reason)

    def damage(self, line: int | None = None) -> UnreadableFile:
        """Make the error for a gzip that ended early, after this line if some were read."""
        self.notes.add(_CUT, self.name, line is not None)
        lost = "" if line is None else " here, and the rest is lost"
        return UnreadableFile(
            *self.error(f"the gzip file is damaged or cut short{lost}. Get a whole copy of it.", line).args
        )

    def check_whole(self) -> None:
        """Refuse a gzip that ended early. Call this after using what came before the damage."""
        if self.is_cut_short:
            raise self.damage()

    def check_unpacked(self, size: float) -> None:
        """Refuse a file that would take this many bytes once it is unpacked."""
        if size > (limit := self.options.max_unpacked_size):
            raise self.error(
                f"it unpacks to more than {limit:,} bytes. Raise the limit with --max-unpacked-size."
            )

    def too_dense(self, what: str) -> InputError:
        """Make the error for a file that is packed more tightly than real text can be."""
        ratio = self.options.max_gzip_ratio
        return self.error(
            f"the {what} expands to more than {ratio:,} times its size. Raise the limit with --max-gzip-ratio."
        )

    @cached_property
    def opening(self) -> bytes:
        """The file's first bytes. Looking at them does not use them up."""
        return next(self._blocks, b"")

    def stream(self) -> BinaryIO:
        """Read the file's bytes in order, for a format that names its own encodings."""
        return io.BufferedReader(Stream(chain([self.opening], self._blocks)))

    @contextmanager
    def binary(self, kind: str) -> Iterator[BinaryIO]:
        """Open the file for a library that seeks in it. What the library raises is the file's fault."""
        opening = self.opening
        with self.path.open("rb") if self.size and not self._is_zipped else io.BytesIO() as file:
            for block in chain([opening], self._blocks) if isinstance(file, io.BytesIO) else ():
                self.check_unpacked(file.tell() + len(block))
                file.write(block)
            self.check_whole()
            file.seek(0)
            try:
                yield file
            except (CoreventError, ImportError, MemoryError):
                raise
            except BaseException as error:
                # A library in Rust panics with an exception that is no `Exception`.
                if not (isinstance(error, Exception) or type(error).__name__ == "PanicException"):
                    raise
                reason = shorten(str(error).rstrip("."), 100)
                raise self.error(
                    f"this cannot be read as {kind} ({reason}). Get a whole copy, or save it again."
                ) from error

    def _read(self) -> Generator[bytes, None, None]:
        try:
            with _open(self.path) as file:
                opening = file.read(BLOCK)
                blocks = self._counted(chain([opening], iter(partial(file.read1, BLOCK), b"")))
                self._is_zipped = opening.startswith(b"\x1f\x8b")
                yield from self._unzipped(blocks) if self._is_zipped else blocks
        except OSError as error:
            raise self.error(f"cannot read it: {error.strerror}. Check its name and permissions.") from error

    def _counted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.position += len(block)
            yield block

    def _unzipped(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """Hold blocks back while the ratio is too high, so that a refusal need not wait for their parsing."""
        stream, held, size = gzip.GzipFile(fileobj=Stream(blocks), mode="rb"), bytearray(), 0
        try:
            while block := stream.read1(BLOCK):
                held += block
                size += len(block)
                if size > max(FREE_EXPANSION, allowed := self.position * self.options.max_gzip_ratio):
                    raise self.too_dense("gzip")
                if size <= allowed and len(held) >= BLOCK:
                    yield bytes(held)
                    held.clear()
        except (gzip.BadGzipFile, EOFError, zlib.error):
            self.is_cut_short = True
        yield bytes(held)


class Stream(io.RawIOBase):
    """Blocks of bytes as a file to read."""

    name = ""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = map(io.BytesIO, blocks)
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        while not (block := self._current.read(size)) and (following := next(self._blocks, None)):
            self._current = following
        return block

    def readinto(self, buffer: Any) -> int:
        block = self.read(len(buffer))
        buffer[: len(block)] = block
        return len(block)


def _open(path: Path) -> Any:
    if path != STANDARD_STREAM:
        return path.open("rb")
    if sys.stdin is None:
        raise CoreventError("standard input is closed. Name a file instead.")
    stream = sys.stdin.buffer if hasattr(sys.stdin, "buffer") else io.BytesIO(sys.stdin.read().encode())
    return nullcontext(stream)
