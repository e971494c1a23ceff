"""A pandas Series as the input of `Extractor.pipe`."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from corevent.document import Document
from corevent.errors import CoreventError, require

if TYPE_CHECKING:
    from pandas import Series


def pipe_series(texts: "Series", pipe: Callable[[Iterable[Document]], Iterator[Document]]) -> "Series":
    """Annotate a column, and return its documents under the same index.

    A missing value gives an empty document, so that what is done next needs no special case.
    """
    pandas = require("pandas", extra="pandas")
    if not isinstance(texts, pandas.Series):
        raise CoreventError('pipe takes one column of a table, such as table["text"], not the whole table.')
    cells = zip(texts.index, texts, texts.isna(), strict=True)
    documents = [_document(label, "" if missing else cell) for label, cell, missing in cells]
    return pandas.Series(list(pipe(documents)), index=texts.index, dtype=object)


def _document(label: object, cell: object) -> Document:
    if isinstance(cell, Document):
        return cell
    if not isinstance(cell, str):
        raise CoreventError(
            f"the row {label!r} holds {cell!r:.40}, which is not text. "
            'Choose the column of texts, or convert this one with .astype("string").'
        )
    return Document(cell, id=str(label))
