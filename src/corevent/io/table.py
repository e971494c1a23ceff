"""The header and rows of a CSV or TSV file, however a spreadsheet saved it."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest

from corevent.errors import InputError
from corevent.io.source import TextFile

_DELIMITERS = ",;\t|"
# With one column there is nothing to separate, so a comma is part of the text.
_NO_DELIMITER = "\x1f"
_LINES_ABOVE_HEADER = 30


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    cells: list[str]
    is_spaced: bool = False
    """Whether the file was typed with a space after each separator."""

    @cached_property
    def names(self) -> list[str]:
        """A name of its own for each column, though a cell be blank or repeated."""
        names: dict[str, None] = {}
        for number, cell in enumerate(self.cells, 1):
            name = cell.strip() or f"column {number}"
            while name in names:
                name = f"{name} ({number})"
            names[name] = None
        return list(names)

    def label(self, row: list[str]) -> dict[str, str]:
        """Name a row's cells. A column with no header counts only where it holds something."""
        columns = zip_longest(self.names, self.cells, row, fillvalue="")
        return {name: cell for name, heading, cell in columns if cell or heading.strip()}


def find_header(source: TextFile, wanted: Callable[[list[str]], bool]) -> Header | None:
    """Find the header among the first lines: the first that is `wanted`, or failing that the likeliest."""
    csv.field_size_limit(2**31 - 1)
    lines = re.split(r"\r*\n" if "\n" in source.head else "\r", source.head)[:_LINES_ABOVE_HEADER]
    candidates = [
        _as_header(number, line, delimiter)
        for number, line in enumerate(lines, 1)
        if line.strip(f' "{_DELIMITERS}') and not line.startswith("sep=")
        for delimiter in _DELIMITERS
    ]
    fitting = [header for header in candidates if wanted(header.cells)]
    if not fitting:
        return max(candidates, key=_likeness, default=None)
    header = next((header for header in fitting if len(header.cells) > 1), fitting[0])
    return header if len(header.cells) > 1 else Header(header.line, _NO_DELIMITER, header.cells)


def read_rows(source: TextFile, header: Header) -> Iterator[tuple[int, list[str] | InputError]]:
    """Yield the rows under the header, each with its first line. A short row is left short."""
    feed = _Feed(source)
    for _ in islice(feed.lines, header.line):
        pass
    width = len(header.cells)
    reader = csv.reader(feed, delimiter=header.delimiter, strict=True, skipinitialspace=header.is_spaced)
    while True:
        feed.start_row()
        try:
            row: list[str] | InputError = next(reader)
        except StopIteration:
            return
        except csv.Error:
            row = _misquoted(feed, header)
        except InputError as error:
            row = error
        if isinstance(row, list) and any(cell.strip() for cell in row[width:]):
            reason = f"this row has {len(row)} cells, but the header has {width}."
            fix = f"Put quotes around each cell that holds {header.delimiter!r}."
            yield feed.first_line, source.error(f"{reason} {fix}", feed.first_line)
        elif isinstance(row, InputError):
            yield feed.first_line, row
        elif any(cell.strip() for cell in row) and row != header.cells:
            yield feed.first_line, row[:width]


class _Feed(Iterator[str]):
    """Hands lines to the CSV parser, and keeps those of the current row so that they can be read again."""

    def __init__(self, source: TextFile) -> None:
        self.source = source
        self.lines = source.raw_lines()
        self.again: deque[tuple[int, str]] = deque()
        self.start_row()

    def start_row(self) -> None:
        self.row: list[tuple[int, str]] = []
        self.first_line = self.length = 0
        self.ran_out = False

    def __next__(self) -> str:
        item = self.again.popleft() if self.again else next(self.lines, None)
        if item is None:
            self.ran_out = True
            raise StopIteration
        number, line = item
        self.first_line = self.first_line or number
        if isinstance(line, InputError):
            raise line
        self.length += len(line)
        if self.row and self.length > self.source.options.max_line_length:
            what = "the row, which may have an unclosed quote,"
            raise self.source.too_long(what, "max_line_length", self.first_line)
        self.row.append((number, line))
        return line


def _misquoted(feed: _Feed, header: Header) -> list[str] | InputError:
    """Most TSV has no quoting, so there a cell may simply begin with a quote."""
    cells = feed.row[0][1].rstrip("\r\n").split(header.delimiter)
    is_literal = header.delimiter == "\t" and len(cells) == len(header.cells)
    if is_literal or feed.ran_out:
        feed.again.extendleft(reversed(feed.row[1:]))
    if is_literal:
        return cells
    problem = (
        "a quote in this row is never closed" if feed.ran_out else "the quotes in this row do not pair up"
    )
    fix = 'Put quotes around the whole cell, and double those inside ("").'
    return feed.source.error(f"{problem}. {fix}", feed.first_line)


def _as_header(number: int, line: str, delimiter: str) -> Header:
    cells = next(csv.reader([line.replace("\r", " ")], delimiter=delimiter, skipinitialspace=True))
    return Header(number, delimiter, cells, line.count(f"{delimiter} ") >= len(cells) - 1 > 0)


def _likeness(header: Header) -> tuple[bool, int]:
    """Rank lines by how much they look like a header: several cells, and early."""
    return sum(bool(cell.strip()) for cell in header.cells) > 1, -header.line
