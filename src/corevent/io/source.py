"""One input file, as text or as lines."""

import codecs
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain
from typing import Any, TypeVar

from corevent.errors import CoreventError, InputError
from corevent.io import decoding
from corevent.io.binary import BLOCK, BinaryFile, Stream

Built = TypeVar("Built")

_SNIFF = 1 << 12

_BINARY = "this is a binary file, not text. Save or export it as plain text, CSV or JSONL."
_MIXED = (
    "this is UTF-16 with no byte-order mark, or UTF-16 joined to something else, as by >>. "
    "Save all of it as UTF-8, or if all of it is UTF-16, pass --encoding utf-16-le."
)
# Nearly any bytes pass for Windows-1252, so another encoding would be garbled in silence.
_GUESSED = "files that are not UTF-8 were read as Windows-1252 (--encoding names another)"
_UNDECODABLE = (
    "these bytes are not in the encoding of the text around them. "
    "Save the file as UTF-8, or name its encoding with --encoding."
)


class TextFile(BinaryFile):
    """A file that is decoded as it is read. It can be read once."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.had_bom = False
        self._chunks = self._decoded()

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

    def attempt(self, line: int | None, build: Callable[..., Built], *arguments: Any) -> Built | InputError:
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
        while len(head) < BLOCK and (chunk := next(self._chunks, None)) is not None:
            head += chunk
        if not head:
            self.check_whole()
        if self.options.encoding is None and decoding.is_binary(head[:_SNIFF]):
            raise self.error(_BINARY)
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
        stream = io.TextIOWrapper(Stream(blocks), "utf-8", "surrogatepass", newline=end)
        limit = self.options.max_line_length
        for number, line in enumerate(iter(partial(stream.readline, min(limit + 1, sys.maxsize)), ""), 1):
            self.line = number
            if len(line) > limit and line[-1] != end:
                yield number, self.too_long("the line", "max_line_length", number)
                while line and line[-1] != end:
                    line = stream.readline(BLOCK)
            elif self.is_cut_short and line[-1] != end:
                break
            elif decoding.first_undecoded(line) is not None:
                yield number, self.error(_UNDECODABLE, number)
            else:
                yield number, line
        if self.is_cut_short:
            yield self.line or 1, self.damage(self.line or 1)

    def _decoded(self) -> Iterator[str]:
        """Plain ASCII says nothing of the encoding, which is detected at the first block that is not."""
        blocks = chain([self.opening], self._blocks)
        for block in blocks:
            if self.options.encoding is None and block.isascii() and b"\0" not in block:
                yield block.decode("ascii")
                continue
            following = next(blocks, b"")
            rest: Iterable[bytes] = chain([block, following], blocks)
            if (encoding := self.options.encoding) is None:
                encoding = decoding.detect(block + following, whole=not (following or self.is_cut_short))
                rest = (self._unmixed(each, encoding) for each in rest)
                self.notes.add(_GUESSED, self.name, encoding == "cp1252" and b"\0" not in block)
            try:
                yield from codecs.iterdecode(rest, encoding, "surrogateescape")
            except UnicodeError as error:
                if not self.is_cut_short:
                    raise self.error(_UNDECODABLE) from error

    def _unmixed(self, block: bytes, encoding: str) -> bytes:
        if decoding.is_mixed(block, encoding):
            raise self.error(_MIXED)
        return block
