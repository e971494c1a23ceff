"""How much of the input is done by each record, though files are read ahead in blocks, or whole."""

from collections import deque
from collections.abc import Iterator

from corevent.document import Document
from corevent.errors import InputError
from corevent.formats.registry.reading import Records

Paced = Iterator[tuple[Document | InputError, float | None]]

# What a record costs besides its text, in characters.
_RECORD_COST = 40
_MOST_AHEAD = 2_000_000


def weight(record: Document | InputError) -> int:
    """Measure the work that a record takes, in characters."""
    return _RECORD_COST + (len(record.text) if isinstance(record, Document) else 0)


def paced(records: Records) -> Paced:
    """Yield each record with its share. Those that one read gave divide that read's share by their weights.

    The share is None for a pipe, and while the end of a read is too far off to wait for.
    """
    held: deque[Document | InputError] = deque()
    start, stop, done, total = 0.0, 0.0, 0, 0

    def release() -> Paced:
        nonlocal done
        while held:
            done += weight(held[0])
            yield held.popleft(), stop - (stop - start) * (1 - done / total)

    for record in records:
        if (share := records.share) is None:
            yield record, None
            continue
        if share > stop:
            yield from release()
            start, stop, done, total = stop, share, 0, 0
        held.append(record)
        total += weight(record)
        while len(held) > 1 and total - done > _MOST_AHEAD:
            done += weight(held[0])
            yield held.popleft(), None
    yield from release()
