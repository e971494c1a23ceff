"""Excel's and OpenDocument's workbooks. Each sheet is read as a CSV file is."""

from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from corevent.document import Document
from corevent.errors import InputError
from corevent.formats.csv import is_header, read_table
from corevent.formats.registry.source import Source
from corevent.io.archives import open_zip
from corevent.io.table import LINES_ABOVE_HEADER, Header, choose_header, is_content

Rows = Iterator[tuple[int, list[str]]]


def read(source: Source) -> Iterator[Document | InputError]:
    source.unit = "row"
    name, stem, refused, is_first = source.name, source.stem, [], True
    for title, is_only, rows in _sheets(source):
        top = list(islice(rows, LINES_ABOVE_HEADER))
        headers = [Header(number, "", cells) for number, cells in top if any(cells)]
        if (header := choose_header(headers, lambda cells: is_header(cells, source))) is None:
            continue
        source.name = name if is_only else f'{name}, sheet "{title}"'
        source.stem = stem if is_first else f"{stem}:{title}"
        below = (row for row in chain(top, rows) if row[0] > header.line and is_content(row[1], header))
        try:
            yield from read_table(source, header, below)
            is_first = False
        except InputError as error:
            if is_header(header.cells, source):
                raise
            refused.append(error)
    if refused and is_first:
        raise refused[0]
    for each in refused:
        source.notes.add("sheets with no text column were passed over", each.place)


def first_row(source: Source) -> list[str]:
    return next((cells for _, _, rows in _sheets(source) for _, cells in rows), [])


def _sheets(source: Source) -> Iterator[tuple[str, bool, Rows]]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    with source.binary("a spreadsheet") as file:
        if source.opening.startswith(b"PK"):
            open_zip(file, source)
        try:
            book = CalamineWorkbook.from_filelike(file)
        except PasswordError:
            raise source.error("the spreadsheet has a password. Save a copy without one.") from None
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        source.notes.add("hidden sheets were passed over", source.name, len(sheets) - len(shown))
        for title in shown:
            sheet = book.get_sheet_by_name(title)
            if sheet.end is not None:
                yield title, len(shown) == 1, _rows(sheet, sheet.end[0] + 1, source)


def _rows(sheet: Any, count: int, source: Source) -> Rows:
    for number, row in enumerate(sheet.iter_rows(), 1):
        source.position = max(source.position, source.size * number // count)
        if row.count("") < len(row):
            yield number, [_spelt(value) for value in row]


def _spelt(value: Any) -> str:
    """Spell a cell as a CSV file would. Every number is stored as a float, an id too."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
