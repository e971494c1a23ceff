"""CSV and TSV. Input is a document a row, or the mention a row that `writing` makes."""

from collections.abc import Iterator
from itertools import chain, islice

from corevent.document import Document
from corevent.errors import InputError
from corevent.formats.csv.mentions import is_mention_table, read_mentions
from corevent.formats.csv.writing import HOLDS, write
from corevent.formats.registry.source import Source
from corevent.io.fields import find_field
from corevent.io.notes import some
from corevent.io.table import LINES_ABOVE_HEADER, Header, find_header, read_rows

__all__ = ["HOLDS", "is_header", "read", "read_table", "write"]


Rows = Iterator[tuple[int, list[str] | InputError]]


def read(source: Source) -> Iterator[Document | InputError]:
    if (header := find_header(source, lambda cells: is_header(cells, source))) is None:
        raise source.error(
            f"the file is empty, or its first {LINES_ABOVE_HEADER} lines are. Add a header that names a text column."
        )
    return read_table(source, header, read_rows(source, header))


def is_header(cells: list[str], source: Source) -> bool:
    """Say whether a row names the columns that documents are read from."""
    return _is_ours(cells, source) or find_field(cells, source.options.text_field or "text") is not None


def read_table(source: Source, header: Header, rows: Rows) -> Iterator[Document | InputError]:
    """Make documents of the rows under a header, in a file or a sheet."""
    return (read_mentions if _is_ours(header.cells, source) else _documents)(source, header, rows)


def _is_ours(cells: list[str], source: Source) -> bool:
    return source.options.text_field is None and is_mention_table(cells)


def _documents(source: Source, header: Header, rows: Rows) -> Iterator[Document | InputError]:
    text_column = _column(source, header, source.options.text_field or "text", "--text-field")
    id_column = find_field(header.names, "id") or ""
    if source.options.id_field is not None:
        id_column = _column(source, header, source.options.id_field, "--id-field")
    is_export = source.annotations and "annotation_id" in header.names
    source.notes.add("Label Studio's tables were read as texts alone (export JSON)", source.name, is_export)
    ahead = list(islice(rows, 2))
    for line, row in chain(ahead, rows):
        source.line = line
        if isinstance(row, InputError):
            yield row
        elif len(row) <= header.names.index(text_column):
            yield source.error(f'the row ends before its "{text_column}". Complete or remove it.', line)
        else:
            cells = header.label(row)
            id, text = cells.get(id_column, "").strip(), cells.get(text_column, "")
            unnamed = f"{source.stem}:{line}" if len(ahead) > 1 else source.stem
            extra = {name: cell for name, cell in cells.items() if name not in (text_column, id_column)}
            yield Document(text, id=id or unnamed, extra=extra)


def _column(source: Source, header: Header, wanted: str, flag: str) -> str:
    name = find_field(header.names, wanted)
    if name is None:
        columns = some(header.names, 40)
        reason = f'there is no "{wanted}" column. The columns are: {columns}. Name the right one with {flag}.'
        raise source.error(reason, header.line)
    if [cell.strip() for cell in header.cells].count(name) > 1:
        raise source.error(f'several columns are called "{name}". Rename all but one.', header.line)
    return name
