"""pandas: a table of mentions or events."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from corevent.document import Document
from corevent.errors import CoreventError, require
from corevent.formats.csv.layers import header
from corevent.formats.csv.writing import COLUMNS, table_rows

if TYPE_CHECKING:
    from pandas import DataFrame

# Stated, so that a table has the same types when it is empty or a layer is absent.
_DTYPES = {
    **dict.fromkeys(("start", "end", "sentence_start", "mentions"), "int64"),
    "chain": "Int64",
    "score": "float64",
}


def to_pandas(documents: Document | Iterable[Document], *, rows: str = "mentions") -> "DataFrame":
    """Return a table with a row for each of the `"mentions"` or `"events"`, in the columns of corevent's CSV.

    Given a Series of documents, each row takes its document's index, so that it joins to the source table.
    An index called `id` takes the place of that column, as pandas cannot group or sort by a name that is both.
    """
    pandas = require("pandas", extra="pandas")
    if rows not in COLUMNS:
        raise CoreventError(f"rows cannot be {rows!r}. Choose from: {', '.join(COLUMNS)}")
    is_one = isinstance(documents, Document | str) or not isinstance(documents, Iterable)
    given: Any = [documents] if is_one else documents
    records, positions = [], []
    for position, document in enumerate(given):
        if not isinstance(document, Document):
            raise CoreventError(
                f"to_pandas takes documents, but item {position} is a {type(document).__name__}. "
                "Pass texts through extractor.pipe first."
            )
        found = list(table_rows(document, rows))
        records += found
        positions += [position] * len(found)
    names = header(dict.fromkeys(COLUMNS[rows]) | {key: None for record in records for key in record})
    index = given.index.take(positions) if isinstance(given, pandas.Series) else None
    table = pandas.DataFrame(records, index=index, columns=list(names)).rename(columns=names)
    if "id" in table.index.names:
        del table["id"]
    return table.astype({name: _DTYPES[name] for name in COLUMNS[rows] if name in _DTYPES})
