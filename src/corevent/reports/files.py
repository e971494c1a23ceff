"""The table as a file for spreadsheets, data frames and maps."""

import json
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

from corevent.collection.extents import period
from corevent.collection.table import COLUMNS, Row
from corevent.errors import CoreventError, warn
from corevent.formats.csv.writing import write_table
from corevent.io.atomic import replacing
from corevent.io.output import text_stream

# Excel's own limits.
_SHEET_ROWS, _CELL_CHARACTERS, _FIRST_DAY = 1_048_575, 32_767, date(1900, 3, 1)
_WIDTHS = {"who": 26, "whom": 26, "where": 18, "sources": 30, "evidence": 90, "country": 10, "main": 8}


def write_csv(rows: Sequence[Row], path: Path) -> None:
    with text_stream(path, errors="replace") as stream:
        write_table((row.cells for row in rows), COLUMNS, stream, path.name)


def write_xlsx(rows: Sequence[Row], path: Path) -> None:
    """A day is a real date, and so is a month, shown without its day. A week or a year stays text."""
    import xlsxwriter

    if len(rows) > _SHEET_ROWS:
        raise CoreventError(
            f"{path}: {len(rows):,} events are more than a sheet holds. Write .parquet or .csv."
        )
    cut = 0
    with replacing(path.resolve()) as partial, partial.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True})
        sheet = book.add_worksheet("Events")
        dates = {
            len(form): book.add_format({"num_format": form, "align": "left"})
            for form in ("yyyy-mm-dd", "yyyy-mm")
        }
        for column, name in enumerate(COLUMNS):
            sheet.set_column(column, column, _WIDTHS.get(name, 13))
        sheet.write_row(0, 0, COLUMNS, book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEF1F5"}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(COLUMNS) - 1)
        for number, row in enumerate(rows, 1):
            for column, (name, value) in enumerate(_cells(row).items()):
                when = period(value) if name == "date" else None
                if when and len(value) in dates and when.first >= _FIRST_DAY:
                    sheet.write_datetime(
                        number, column, datetime.fromordinal(when.first.toordinal()), dates[len(value)]
                    )
                elif isinstance(value, str):
                    cut += len(value) > _CELL_CHARACTERS
                    # XlsxWriter would take a string between these tags for markup of its own.
                    guard = " " if value.startswith("<r>") and value.endswith("</r>") else ""
                    sheet.write_string(number, column, value[:_CELL_CHARACTERS] + guard)
                else:
                    sheet.write(number, column, value)
        book.close()
    if cut:
        warn(
            f"{path}: cut {cut:,} of the cells to the {_CELL_CHARACTERS:,} characters that Excel holds. CSV keeps all."
        )


def write_parquet(rows: Sequence[Row], path: Path) -> None:
    """`date` is text, since it may be a month or a year. `first_day` and `last_day` give it as dates."""
    import arro3.io
    from arro3.core import Array, DataType, Table

    kinds = {str: DataType.string(), int: DataType.int64(), float: DataType.float64(), bool: DataType.bool()}
    cells = list(map(_cells, rows))
    columns: dict[str, Any] = {
        name: Array([each[name] for each in cells], kinds[kind]) for name, kind in COLUMNS.items()
    }
    periods = [period(each["date"]) for each in cells]
    for end in ("first", "last"):
        days = [when and (getattr(when, end) - date(1970, 1, 1)).days for when in periods]
        columns[f"{end}_day"] = Array(days, DataType.int32()).cast(DataType.date32())
    with replacing(path.resolve()) as partial, partial.open("wb") as file:
        arro3.io.write_parquet(Table.from_pydict(columns), file, compression="snappy")


def write_geojson(rows: Sequence[Row], path: Path) -> None:
    """An event with no place is a feature with no geometry, so that the file has every row."""
    with text_stream(path, errors="replace") as stream:
        stream.write('{"type": "FeatureCollection", "features": [')
        for number, cells in enumerate(row.cells for row in rows):
            point = {"type": "Point", "coordinates": [cells["longitude"], cells["latitude"]]}
            geometry = None if cells["latitude"] is None else point
            feature = {"type": "Feature", "geometry": geometry, "properties": cells}
            stream.write(("," if number else "") + "\n" + json.dumps(feature, ensure_ascii=False))
        stream.write("\n]}\n")


def _cells(row: Row) -> dict[str, Any]:
    """Half of a surrogate pair, which JSON can spell, has no UTF-8."""
    return {
        name: value.encode(errors="replace").decode() if isinstance(value, str) else value
        for name, value in row.cells.items()
    }
