"""One input file, as text or as lines."""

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
from typing import Any, Protocol, TypeVar

from corevent.errors import CoreventError, InputError
from corevent.io import decoding
from corevent.io.discovery import STANDARD_STREAM, stem_of
from corevent.io.notes import Notes

Built = TypeVar("Built")

_BLOCK = 1 << 16
_SNIFF = 1 << 12
_FREE_EXPANSION = 16 << 20

_BINARY = "this is a binary file, not text. Save or export it as plain text, CSV or JSONL."
_UNMARKED = " If it is UTF-16 with no byte-order mark, pass --encoding utf-16-le."
# Nearly any bytes pass for Windows-1252, so another encoding would be garbled in silence.
_GUESSED = "files that are not UTF-8 were read as Windows-1252 (--encoding names another)"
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


@dataclass(eq=False)
class TextFile:
    """A file or standard input, unzipped and decoded as it is read. It can be read once.

    `stem` is the id of a record that has none.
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
        self._raw = _Stream(())
        self._chunks = self._read()

    @property
    def position(self) -> int:
        """How many of the file's bytes have been read."""
        return self._raw.position

    def close(self) -> None:
        self._chunks.close()

    def error(self, reason: str, line: int | None = None) -> InputError:
        """Make an error that names this file, and the line if there is one."""
        return InputError(self.name if line is None else f"{self.name}, line {line}", reason)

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
    def head(self) -> str:
        """The file's beginning, at least a block of it. Looking at it does not use it up."""
        head = ""
        while len(head) < _BLOCK and (chunk := next(self._chunks, None)) is not None:
            head += chunk
        if self.options.encoding is None and decoding.is_binary(head[:_SNIFF]):
            raise self.error(_BINARY + _UNMARKED if 3 * head.count("\0") > len(head) else _BINARY)
        self.had_bom = head.startswith("\ufeff")
        return head.removeprefix("\ufeff")

    def text(self, limit: str = "max_document_length") -> str:
        """Read the whole file, with its line ends as they are."""
        chunks, length = [], 0
        for chunk in chain([self.head], self._chunks):
            chunks.append(chunk)
            length += len(chunk)
            if length > getattr(self.options, limit):
                raise self.too_long("the file", limit)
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
            elif decoding.first_undecoded(line) is not None:
                yield number, self.error(_UNDECODABLE, number)
            else:
                yield number, line

    def _read(self) -> Generator[str, None, None]:
        try:
            with _open(self.path) as file:
                opening = file.read(_BLOCK)
                self._raw = raw = _Stream(chain([opening], iter(partial(file.read1, _BLOCK), b"")))
                if opening.startswith(b"\x1f\x8b"):
                    yield from self._decoded(self._unzipped(gzip.GzipFile(fileobj=raw, mode="rb")))
                else:
                    yield from self._decoded(iter(partial(raw.read, _BLOCK), b""))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.error("the gzip file is damaged or cut short. Get a whole copy of it.") from error
        except UnicodeError as error:
            raise self.error(_UNDECODABLE) from error
        except OSError as error:
            raise self.error(f"cannot read it: {error.strerror}. Check its name and permissions.") from error

    def _decoded(self, blocks: Iterator[bytes]) -> Iterator[str]:
        """Plain ASCII says nothing of the encoding, which is detected at the first block that is not."""
        for block in blocks:
            if self.options.encoding is None and block.isascii():
                yield block.decode("ascii")
                continue
            following = next(blocks, b"")
            if (encoding := self.options.encoding) is None:
                encoding = decoding.detect(block + following, whole=not following)
                self.notes.add(_GUESSED, self.name, encoding == "cp1252")
            yield from codecs.iterdecode(chain([block, following], blocks), encoding, "surrogateescape")

    def _unzipped(self, stream: gzip.GzipFile) -> Iterator[bytes]:
        """Hold blocks back while the ratio is too high, so that a refusal need not wait for their parsing."""
        held, size = [], 0
        while block := stream.read(_BLOCK):
            held.append(block)
            size += len(block)
            if size <= self.position * self.options.max_gzip_ratio:
                yield from held
                held = []
            elif size > _FREE_EXPANSION:
                raise self.error(
                    f"the gzip expands to more than {self.options.max_gzip_ratio:,} times its size. "
                    "Raise the limit with --max-gzip-ratio."
                )
        yield from held


class _Stream(io.RawIOBase):
    """Blocks of bytes as a file to read."""

    name = ""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = map(io.BytesIO, blocks)
        self._current = io.BytesIO()
        self.position = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        while not (block := self._current.read(size)) and (following := next(self._blocks, None)):
            self._current = following
        self.position += len(block)
        return block


def _open(path: Path) -> Any:
    if path != STANDARD_STREAM:
        return path.open("rb")
    if sys.stdin is None:
        raise CoreventError("standard input is closed. Name a file instead.")
    stream = sys.stdin.buffer if hasattr(sys.stdin, "buffer") else io.BytesIO(sys.stdin.read().encode())
    return nullcontext(stream)
