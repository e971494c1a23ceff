"""Reading and writing documents, in every format that corevent knows."""

from corevent.formats.registry import READABLE, WRITABLE
from corevent.formats.registry.options import ReadOptions, WriteOptions
from corevent.formats.registry.reading import Records, iter_documents, iter_records, read
from corevent.formats.registry.selection import select
from corevent.formats.registry.writing import check_target, write

__all__ = [
    "READABLE",
    "WRITABLE",
    "ReadOptions",
    "Records",
    "WriteOptions",
    "check_target",
    "iter_documents",
    "iter_records",
    "read",
    "select",
    "write",
]
