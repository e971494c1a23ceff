"""One input file, as text, as lines or as bytes."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Protocol, TypeVar

from corevent.errors import CoreventError, InputError, UnreadableFile
from corevent.io import decoding
from corevent.io.discovery import STANDARD_STREAM, stem_of
from corevent.io.notes import Notes, shorten

Built = TypeVar("Built")

_BLOCK = 1 << 16
_SNIFF = 1 << 12
FREE_EXPANSION = 16 << 20

_BINARY = "this is a binary file, not text. Save or export it as plain text, CSV or JSONL."
_UNMARKED = " If it is UTF-16 with no byte-order mark, pass --encoding utf-16-le."
# Nearly any bytes pass for Windows-1252, so another encoding would be garbled in silence.
_GUESSED = "files that are not UTF-8 were read as Windows-1252 (--encoding names another)"
_CUT = "gzip files that are damaged or cut short were read as far as they go"
_UNDECODABLE = (
    "these bytes are not in the encoding of the text around them. "
    "Save the file as UTF-8, or name its encoding with --encoding."
)


@dataclass(frozen=True, kw_only=True)
class Settings(Protocol):
    """The encoding, if the user named one, and the limits on a file."""

    encoding: str | None
    max_line_length: int
    max_json_depth: int
    max_gzip_ratio: int
    max_unpacked_size: int


@dataclass(eq=False)
class TextFile:
    """A file or standard input, unzipped and decoded as it is read. It can be read once.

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
        self.had_bom = False
        self.unit = "line"
        self.position = 0
        self.is_cut_short = self._is_zipped = False
        self._blocks = self._read()
        self._chunks = self._decoded()

    @cached_property
    def size(self) -> int:
        """The file's bytes as they are stored, or 0 for a pipe."""
        return self.path.stat().st_size if self.path != STANDARD_STREAM and self.path.is_file() else 0

    def close(self) -> None:
        self._blocks.close()

    def error(self, reason: str, line: int | None = None) -> InputError:
        """Make an error that names this file, and the line or row if there is one."""
        return InputError(self.name if line is None else f"{self.name}, {self.unit} {line}", reason)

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

    def too_long(self, what: str, option: str, line: int | None = None) -> InputError:
        """Make the error for something that is past the limit that `option` sets."""
        limit, flag = getattr(self.options, option), option.replace("_", "-")
        return self.error(f"{what} is longer than {limit:,} characters. Raise the limit with --{flag}.", line)

    @contextmanager
    def at(self, line: int | None) -> Iterator[None]:
        """Give this place to any error raised inside that has none."""
        try:
            yield
        except InputError:
            raise
        except CoreventError as error:
            raise self.error(str(error), line) from None

    def attempt(self, line: int, build: Callable[..., Built], *arguments: Any) -> Built | InputError:
        """Build the record that begins at a line, or return the error, so that the next can be read."""
        self.line = line
        try:
            return build(*arguments)
        except CoreventError as error:
            return error if isinstance(error, InputError) else self.error(str(error), line)

    @cached_property
    def opening(self) -> bytes:
        """The file's first bytes. Looking at them does not use them up."""
        return next(self._blocks, b"")

    def stream(self) -> BinaryIO:
        """Read the file's bytes in order, for a format that names its own encodings."""
        return io.BufferedReader(_Stream(chain([self.opening], self._blocks)))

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

    @cached_property
    def head(self) -> str:
        """The file's beginning, at least a block of it. Looking at it does not use it up."""
        head = ""
        while len(head) < _BLOCK and (chunk := next(self._chunks, None)) is not None:
            head += chunk
        if not head:
            self.check_whole()
        if self.options.encoding is None and decoding.is_binary(head[:_SNIFF]):
            raise self.error(_BINARY + _UNMARKED if 3 * head.count("\0") > len(head) else _BINARY)
        self.had_bom = head.startswith("\ufeff")
        return head.removeprefix("\ufeff")

    def text(self, limit: str = "max_document_length", *, whole: bool = True) -> str:
        """Read the file, with its line ends as they are. Unless `whole`, a gzip may be cut short."""
        chunks, length = [], 0
        for chunk in chain([self.head], self._chunks):
            chunks.append(chunk)
            length += len(chunk)
            if length > getattr(self.options, limit):
                raise self.too_long("the file", limit)
        if whole:
            self.check_whole()
        text = "".join(chunks)
        if (offset := decoding.first_undecoded(text)) is not None:
            raise self.error(_UNDECODABLE, text.count("\n", 0, offset) + 1)
        return text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line with its number and without its end. Only LF, CRLF or a file's CRs end lines."""
        for number, line in self.raw_lines():
            if isinstance(line, InputError):
                raise line
            yield number, line.rstrip("\r\n")

    def raw_lines(self) -> Iterator[tuple[int, str | InputError]]:
        """Yield each line with its number and its end, or an error for a line that cannot be read."""
        end = "\r" if "\n" not in self.head and "\r" in self.head[:-1] else "\n"
        # Encoded again, because the file's own encoding may be unknown until far into it.
        blocks = (chunk.encode(errors="surrogatepass") for chunk in chain([self.head], self._chunks))
        stream = io.TextIOWrapper(_Stream(blocks), "utf-8", "surrogatepass", newline=end)
        limit = self.options.max_line_length
        for number, line in enumerate(iter(partial(stream.readline, min(limit + 1, sys.maxsize)), ""), 1):
            self.line = number
            if len(line) > limit and line[-1] != end:
                yield number, self.too_long("the line", "max_line_length", number)
                while line and line[-1] != end:
                    line = stream.readline(_BLOCK)
            elif self.is_cut_short and line[-1] != end:
                break
            elif decoding.first_undecoded(line) is not None:
                yield number, self.error(_UNDECODABLE, number)
            else:
                yield number, line
        if self.is_cut_short:
            yield self.line or 1, self.damage(self.line or 1)

    def damage(self, line: int | None = None) -> UnreadableFile:
        """Make the error for a gzip that ended early, after this line if some were read."""
        self.notes.add(_CUT, self.name, line is not None)
        lost = "" if line is None else " here, and the rest is lost"
        return UnreadableFile(
            *self.error(f"the gzip file is damaged or cut short{lost}. Get a whole copy of it.", line).args
        )

    def _read(self) -> Generator[bytes, None, None]:
        try:
            with _open(self.path) as file:
                opening = file.read(_BLOCK)
                blocks = self._counted(chain([opening], iter(partial(file.read1, _BLOCK), b"")))
                self._is_zipped = opening.startswith(b"\x1f\x8b")
                yield from self._unzipped(blocks) if self._is_zipped else blocks
        except OSError as error:
            raise self.error(f"cannot read it: {error.strerror}. Check its name and permissions.") from error

    def _counted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.position += len(block)
            yield block

    def _decoded(self) -> Iterator[str]:
        """Plain ASCII says nothing of the encoding, which is detected at the first block that is not."""
        blocks = chain([self.opening], self._blocks)
        for block in blocks:
            if self.options.encoding is None and block.isascii():
                yield block.decode("ascii")
                continue
            following = next(blocks, b"")
            if (encoding := self.options.encoding) is None:
                encoding = decoding.detect(block + following, whole=not (following or self.is_cut_short))
                self.notes.add(_GUESSED, self.name, encoding == "cp1252")
            try:
                yield from codecs.iterdecode(chain([block, following], blocks), encoding, "surrogateescape")
            except UnicodeError as error:
                if not self.is_cut_short:
                    raise self.error(_UNDECODABLE) from error

    def _unzipped(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """Hold blocks back while the ratio is too high, so that a refusal need not wait for their parsing."""
        stream, held, size = gzip.GzipFile(fileobj=_Stream(blocks), mode="rb"), bytearray(), 0
        try:
            while block := stream.read1(_BLOCK):
                held += block
                size += len(block)
                if size > max(FREE_EXPANSION, allowed := self.position * self.options.max_gzip_ratio):
                    raise self.too_dense("gzip")
                if size <= allowed and len(held) >= _BLOCK:
                    yield bytes(held)
                    held.clear()
        except (gzip.BadGzipFile, EOFError, zlib.error):
            self.is_cut_short = True
        yield bytes(held)


class _Stream(io.RawIOBase):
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
