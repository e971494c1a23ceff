"""Parquet: a document a row, read a few rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from corevent.document import Document
from corevent.errors import InputError, require
from corevent.formats import jsonl
from corevent.formats.registry.source import Source
from corevent.io.fields import find_field
from corevent.io.json_records import whole
from corevent.io.notes import some

_BATCH_ROWS = 64


def read(source: Source) -> Iterator[Document | InputError]:
    source.unit = "row"
    with _opened(source) as table:
        about, names = table.metadata, table.schema_arrow.names
        for group in map(about.row_group, range(about.num_row_groups)):
            source.check_unpacked(group.total_byte_size * min(1, _BATCH_ROWS / max(1, group.num_rows)))
        wanted = source.options.text_field or "text"
        if (column := find_field(names, wanted)) is None and "." not in wanted:
            fix = "Name the right one with --text-field."
            raise source.error(f'there is no "{wanted}" column. The columns are: {some(names, 40)}. {fix}')
        # No threads, because a run's workers are forked from this process.
        batches = table.iter_batches(_BATCH_ROWS, use_threads=False)
        for number, row in enumerate((row for batch in batches for row in _rows(batch)), 1):
            source.position = source.size * number // about.num_rows
            if any(value not in (None, "") for value in row.values()):
                id = f"{source.stem}:{number}" if about.num_rows > 1 else source.stem
                yield source.attempt(number, _document, row, column, id, source)


def first_row(source: Source) -> list[str]:
    with _opened(source) as table:
        return table.schema_arrow.names


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    parquet = require("pyarrow.parquet", extra="parquet")
    # An open file, since pyarrow would take some names for the addresses of servers.
    with source.binary("a Parquet file") as file:
        yield parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)


def _rows(batch: Any) -> list[dict[str, Any]]:
    """Python has no nanoseconds, in which pandas keeps its times."""
    import pyarrow

    fields = [
        field.with_type(pyarrow.timestamp("us", field.type.tz))
        if pyarrow.types.is_timestamp(field.type)
        else field
        for field in batch.schema
    ]
    return batch.cast(pyarrow.schema(fields), safe=False).to_pylist()


def _document(row: dict[str, Any], column: str | None, id: str, source: Source) -> Document:
    if column is not None and row[column] is None:
        row[column] = ""
    # pandas stores a column of whole numbers as floats once it has a blank.
    if key := find_field(row, source.options.id_field or "id"):
        row[key] = whole(row[key])
    return jsonl.from_record(jsonl.plain(row), id, options=source.options, annotations=source.annotations)
