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
LINES_ABOVE_HEADER = 30
_UNPAIRED = "the quotes in this row do not pair up"
_ENCLOSED = "quoted cells hold lines that look like rows, as when a quote is left open"


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    cells: list[str]
    is_spaced: bool = False
    """Whether the file was typed with a space after each separator."""
    runs_on: bool = False
    """Whether the last cell may be typed without quotes, whatever separators and quotes it holds."""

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
    """Find the header among the first lines, and with it the separator."""
    csv.field_size_limit(2**31 - 1)
    lines = re.split(r"\r*\n" if "\n" in source.head else "\r", source.head)[:LINES_ABOVE_HEADER]
    candidates = [
        _as_header(number, line, delimiter)
        for number, line in enumerate(lines, 1)
        if line.strip(f' "{_DELIMITERS}') and not line.startswith("sep=")
        for delimiter in _DELIMITERS
    ]
    header = choose_header(candidates, wanted)
    return Header(header.line, _NO_DELIMITER, header.cells) if header and len(header.cells) == 1 else header


def choose_header(candidates: list[Header], wanted: Callable[[list[str]], bool]) -> Header | None:
    """Take the first row that is `wanted`, or failing that the likeliest."""
    return max(
        [header for header in candidates if wanted(header.cells)] or candidates, key=_likeness, default=None
    )


def is_content(row: list[str], header: Header) -> bool:
    """Say whether a row is neither empty nor the header again, which in joined files has a byte-order mark."""
    if not any(cell.strip() for cell in row):
        return False
    return [row[0].strip('\ufeff"'), *row[1:]] != header.cells


def read_rows(source: TextFile, header: Header) -> Iterator[tuple[int, list[str] | InputError]]:
    """Yield the rows under the header, each with its first line. A short row is left short."""
    feed = _Feed(source)
    for _ in islice(feed.lines, header.line):
        pass
    reader = csv.reader(feed, delimiter=header.delimiter, strict=True, skipinitialspace=header.is_spaced)
    while True:
        feed.start_row()
        try:
            row = _checked(next(reader), feed, header)
        except StopIteration:
            return
        except csv.Error:
            problem = "a quote in this row is never closed" if feed.ran_out else _UNPAIRED
            fix = 'Put quotes around the whole cell, and double those inside ("").'
            row = _literal(feed, header, len(header.cells)) or _refused(f"{problem}. {fix}", feed, header)
        except InputError as error:
            row = error
        if isinstance(row, InputError) or is_content(row, header):
            yield feed.first_line, row


class _Feed(Iterator[str]):
    """Hands lines to the CSV parser, and keeps those of the current row so that they can be read again."""

    def __init__(self, source: TextFile) -> None:
        self.source = source
        self.lines = source.raw_lines()
        self.again: deque[tuple[int, str | InputError]] = deque()
        self.start_row()

    def start_row(self) -> None:
        self.row: list[tuple[int, str]] = []
        self.first_line = self.length = 0
        self.ran_out = False

    def read_again(self) -> None:
        """Take back all lines of the row but its first."""
        self.again.extendleft(reversed(self.row[1:]))

    def __next__(self) -> str:
        item = self.again.popleft() if self.again else next(self.lines, None)
        if item is None:
            self.ran_out = True
            raise StopIteration
        number, line = item
        self.first_line = self.first_line or number
        if isinstance(line, InputError):
            if not self.row:
                raise line
            # It ends the row, whose quote is left open, and is reported in its turn.
            self.again.appendleft(item)
            self.ran_out = True
            raise StopIteration
        self.length += len(line)
        self.row.append((number, line))
        if len(self.row) > 1 and self.length > self.source.options.max_line_length:
            self.read_again()
            what = "the row, which may have an unclosed quote,"
            raise self.source.too_long(what, "max_line_length", self.first_line)
        return line


def _checked(row: list[str], feed: _Feed, header: Header) -> list[str] | InputError:
    """Doubt a row that has too many cells, or whose quotes enclose what look like other rows."""
    width = len(header.cells)
    below = [line for _, line in feed.row[1:] if line.strip()]
    # A tab that begins a line indents a paragraph.
    is_split = below and not header.runs_on and all(header.delimiter in line.lstrip() for line in below)
    if is_split and (literal := _literal(feed, header, len(row))):
        return literal
    if any(cell.strip() for cell in row[width:]):
        if header.runs_on and (literal := _literal(feed, header, width)):
            return literal
        reason = f"this row has {len(row)} cells, but the header has {width}."
        fix = f"Put quotes around each cell that holds {header.delimiter!r}."
        return _refused(f"{reason} {fix}", feed, header)
    if below and _encloses_rows(row, header, feed.source) and _are_rows(below, header):
        feed.source.notes.add(_ENCLOSED, f"{feed.source.name}, line {feed.first_line}")
    return row[:width]


def _encloses_rows(row: list[str], header: Header, source: TextFile) -> bool:
    """Say whether half of the later lines in a row's cells have a separator."""
    enclosed = [line.strip() for cell in row for line in cell.split("\n")[1:] if line.strip()]
    if header.delimiter == _NO_DELIMITER:  # Then only the name tells that the file may have no quoting.
        return (
            bool(enclosed) and ".tsv" in source.path.name.lower() and "\n\n" not in row[0].replace("\r", "")
        )
    # In prose, a space follows a comma, unless it is inside a number.
    separator = re.escape(header.delimiter) + ("" if header.is_spaced else r"(?!\s|\"?$|(?<=\d,)\d{3}\b)")
    return 2 * sum(bool(re.search(separator, line)) for line in enclosed) >= len(enclosed) > 0


def _literal(feed: _Feed, header: Header, least: int) -> list[str] | None:
    """Most files with tabs or bars have no quoting, so there a cell may simply begin with a quote."""
    cells = (
        feed.row[0][1].rstrip("\r\n").split(header.delimiter, len(header.cells) - 1 if header.runs_on else -1)
    )
    is_unquoted = header.runs_on or header.delimiter in "\t|"
    if not is_unquoted or not min(least, len(header.cells)) <= len(cells) <= len(header.cells):
        return None
    feed.read_again()
    return cells


def _refused(reason: str, feed: _Feed, header: Header) -> InputError:
    """A bad row costs only its first line, unless the lines that it took in are not rows. Those are named."""
    if feed.ran_out or _are_rows([line for _, line in feed.row[1:] if line.strip()], header):
        feed.read_again()
    elif len(feed.row) > 1:
        reason += f" The row runs to line {feed.row[-1][0]}, and none of it was read."
    return feed.source.error(reason, feed.first_line)


def _are_rows(lines: list[str], header: Header) -> bool:
    """Say whether most lines, each read alone, have a cell for each column or open a quoted one."""
    rows = (next(csv.reader([line.replace("\r", "")], delimiter=header.delimiter)) for line in lines)
    opens = re.compile(rf'{re.escape(header.delimiter)}"\w').search
    likely = (
        len(row) == len(header.cells) or bool(opens(line)) for row, line in zip(rows, lines, strict=True)
    )
    return 2 * sum(likely) > len(lines)


def _as_header(number: int, line: str, delimiter: str) -> Header:
    cells = next(csv.reader([line.replace("\r", " ")], delimiter=delimiter, skipinitialspace=True))
    return Header(number, delimiter, cells, line.count(f"{delimiter} ") >= len(cells) - 1 > 0)


def _likeness(header: Header) -> tuple[bool, int]:
    """Rank lines by how much they look like a header: several cells, and early."""
    return sum(bool(cell.strip()) for cell in header.cells) > 1, -header.line
