"""One input file, as text or as lines."""

import gzip
import io
import sys
import zlib
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

from corevent.errors import CoreventError, InputError
from corevent.io import decoding
from corevent.io.discovery import STANDARD_STREAM, stem_of

_BLOCK = 1 << 16
_SNIFF = 1 << 12
_FREE_EXPANSION = 16 << 20

_BINARY = "this is a binary file, not text. Save or export it as plain text, CSV or JSONL."
_UNMARKED = " If it is UTF-16 with no byte-order mark, pass --encoding utf-16-le."
_UNDECODABLE = (
    "these bytes are not in the encoding of the text around them. "
    "Save the file as UTF-8, or name its encoding with --encoding."
)


class Settings(Protocol):
    """The encoding, if the user named one, and the limits on a file."""

    @property
    def encoding(self) -> str | None: ...
    @property
    def max_line_length(self) -> int: ...
    @property
    def max_json_depth(self) -> int: ...
    @property
    def max_gzip_ratio(self) -> int: ...


class TextFile:
    """A file or standard input, unzipped and decoded as it is read. It can be read once.

    `stem` is the id of a record that has none.
    """

    def __init__(self, path: Path, options: Settings, stem: str | None = None) -> None:
        self.path = path
        self.name = "standard input" if path == STANDARD_STREAM else str(path)
        self.stem = stem or stem_of(path)
        self.options = options
        self.position = 0
        self.line: int | None = None
        self.had_bom = False
        self._chunks = self._decode()

    def close(self) -> None:
        self._chunks.close()

    def error(self, reason: str, line: int | None = None) -> InputError:
        """Make an error that names this file, and the line if there is one."""
        return InputError(self.name if line is None else f"{self.name}, line {line}", reason)

    def too_long(self, what: str, option: str, line: int | None = None) -> InputError:
        """Make the error for something that is past the limit that `option` sets."""
        limit, flag = getattr(self.options, option), option.replace("_", "-")
        return self.error(f"{what} is longer than {limit:,} characters. Raise the limit with --{flag}.", line)

    def at(self, line: int | None) -> AbstractContextManager[None]:
        """Give this place to any error raised inside, such as by `Document` or `Mention`."""
        return _located(self, line)

    @cached_property
    def head(self) -> str:
        """The file's beginning, at least a block of it. Looking at them does not use them up."""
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
        for number, line in enumerate(self._split(), 1):
            self.line = number
            if line is None:
                yield number, self.too_long("the line", "max_line_length", number)
            elif decoding.first_undecoded(line) is not None:
                yield number, self.error(_UNDECODABLE, number)
            else:
                yield number, line

    def _split(self) -> Iterator[str | None]:
        """Yield lines, and None for each that is too long, as soon as that is known."""
        end = "\r" if "\n" not in self.head and "\r" in self.head[:-1] else "\n"
        limit = self.options.max_line_length
        parts: list[str] = []
        length = 0
        for chunk in chain([self.head], self._chunks):
            for part in _lines_of(chunk, end):
                was_within, ends = length <= limit, part[-1] == end
                length += len(part) - ends
                if length <= limit:
                    parts.append(part)
                    if ends:
                        yield "".join(parts)
                elif was_within:
                    parts = []
                    yield None
                if ends:
                    parts, length = [], 0
        if parts:
            yield "".join(parts)

    def _decode(self) -> Generator[str, None, None]:
        try:
            with ExitStack() as stack:
                yield from decoding.decode(self._blocks(stack), self.options.encoding)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.error("the gzip file is damaged or cut short. Get a whole copy of it.") from error
        except UnicodeError as error:
            raise self.error(_UNDECODABLE) from error
        except OSError as error:
            raise self.error(f"cannot read it: {error.strerror}. Check its name and permissions.") from error

    def _blocks(self, stack: ExitStack) -> Iterator[bytes]:
        file = (
            _standard_input() if self.path == STANDARD_STREAM else stack.enter_context(self.path.open("rb"))
        )
        raw = _Counted(file, self)
        if raw.opening.startswith(b"\x1f\x8b"):
            return self._unzipped(gzip.GzipFile(fileobj=raw, mode="rb"))
        return iter(lambda: raw.read(_BLOCK), b"")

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


class _Counted(io.RawIOBase):
    """A binary stream that shows its first bytes, and tells its source how many were read."""

    def __init__(self, file: Any, source: TextFile) -> None:
        self.opening: bytes = file.read(_BLOCK)
        self._file = file
        self._source = source

    def read(self, size: int = -1) -> bytes:
        block = self.opening[:size] or self._file.read1(size)
        self.opening = self.opening[size:]
        self._source.position += len(block)
        return block


def _lines_of(chunk: str, end: str) -> list[str]:
    *whole, rest = chunk.split(end)
    return [line + end for line in whole] + ([rest] if rest else [])


def _standard_input() -> Any:
    if sys.stdin is None:
        raise CoreventError("standard input is closed. Name a file instead.")
    return sys.stdin.buffer if hasattr(sys.stdin, "buffer") else io.BytesIO(sys.stdin.read().encode())


@contextmanager
def _located(source: TextFile, line: int | None) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except CoreventError as error:
        raise source.error(str(error), line) from None
