"""Finding the document that exhausts memory or kills its worker, so that the run can name it and go on."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from corevent.batch.chunks import Annotator, Chunk, Finished, digest
from corevent.document import Document
from corevent.errors import InputError


@dataclass(frozen=True)
class Unfinished:
    """Stands for the result of a chunk that is to be tried again."""

    chunk: Any


Attempt = Callable[[Iterable[Chunk]], Generator[Finished | Unfinished, None, None]]


def recovering(
    annotator: Annotator, first: Attempt, second: Attempt, chunks: Iterable[Chunk]
) -> Generator[Finished, None, None]:
    """Yield the results in order. What the first attempt leaves, the second takes a record at a time."""
    with closing(first(chunks)) as results:
        for result in results:
            if isinstance(result, Finished):
                yield result
                continue
            *others, last = result.chunk.records
            singles = [*(Chunk([record], None) for record in others), Chunk([last], result.chunk.share)]
            with closing(second(singles)) as again:
                for each in again:
                    yield each if isinstance(each, Finished) else _given_up(annotator, each.chunk)


def _given_up(annotator: Annotator, chunk: Chunk) -> Finished:
    """Treat a lone document as a bad record. Its digest stays its own, which is what a resumed run reads."""
    (record,) = chunk.records
    if isinstance(record, Document):
        record = InputError(
            f"document {record.id!r}",
            f"memory ran out on its {len(record.text):,} characters, or the process that read it was killed. "
            "Split it, or use fewer --workers.",
        )
    finished = annotator(Chunk([record], chunk.share))
    return replace(finished, digest=digest(chunk.records[: finished.records]))


def attempt(task: Callable[[Any], Any], chunk: Any) -> Any:
    """Do a chunk, unless memory runs out."""
    try:
        return task(chunk)
    except MemoryError:
        return Unfinished(chunk)
