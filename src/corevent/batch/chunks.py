"""The unit of work: some records in, their JSONL lines out."""

import hashlib
import io
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from corevent.document import Document
from corevent.errors import CoreventError, InputError
from corevent.extractor import Choices, Extractor
from corevent.fingerprints import serialise, without_later_fields
from corevent.formats import WriteOptions
from corevent.formats.jsonl import line_parts
from corevent.formats.registry.pacing import Paced, weight
from corevent.formats.registry.selection import selected

Record = Document | InputError
Skipped = tuple[type[InputError], ...]
"""The kinds of error that do not stop a run."""


@dataclass(frozen=True)
class Chunk:
    """Consecutive records, and the share of the input that is done by their end."""

    records: list[Record]
    share: float | None


@dataclass(frozen=True)
class Finished:
    """The output for the first `records` of a chunk: all of them, unless `error` stopped the work."""

    records: int
    digest: str
    """Of those records, so that a resumed run can tell that it reads the same ones."""
    counts: dict[str, int]
    skipped: list[str]
    lines: bytes = field(default=b"", repr=False)
    share: float | None = None
    error: InputError | None = None
    onnxruntime: str | None = None
    """The version that did the work, if any did."""


@dataclass(frozen=True)
class Annotator:
    """Does all the work on a chunk, down to the bytes, so that the parent process has only to write."""

    extractor: Extractor
    keep_mentions: bool
    keep_labels: bool
    writing: WriteOptions
    skip: Skipped
    choices: Choices = field(default_factory=Choices)

    def __call__(self, chunk: Chunk) -> Finished:
        annotated = self._annotate([record for record in chunk.records if isinstance(record, Document)])
        documents, skipped, error = [], [], None
        for record in chunk.records:
            result = next(annotated) if isinstance(record, Document) else record
            if isinstance(result, Document):
                documents.append(selected(result, self.writing))
            elif isinstance(result, self.skip):
                skipped.append(str(result))
            else:
                error = result
                break
        done = chunk.records[: len(documents) + len(skipped)]
        counts, lines = _count(documents), _lines(documents)
        return Finished(
            len(done), digest(done), counts, skipped, lines, chunk.share, error, self._onnxruntime
        )

    @property
    def _onnxruntime(self) -> str | None:
        return sys.modules["onnxruntime"].__version__ if self.extractor.manifest.system == "neural" else None

    def _annotate(self, documents: list[Document]) -> Iterator[Record]:
        options: dict[str, Any] = {
            "keep_mentions": self.keep_mentions,
            "keep_labels": self.keep_labels,
            **vars(self.choices),
        }
        try:
            # Not run to its end, where it would warn of other languages once for every chunk.
            return iter(list(islice(self.extractor.pipe(documents, **options), len(documents))))
        except CoreventError as error:
            if len(documents) == 1:
                place = f"document {documents[0].id!r}"
                return iter([error if isinstance(error, InputError) else InputError(place, str(error))])
        # One document spoilt the batch: find it, and keep the others.
        return (result for document in documents for result in self._annotate([document]))


def cut(records: Paced, *, characters: int, skip: Skipped) -> Iterator[Chunk]:
    """Group records into chunks of about equal work. End at the first bad one that is not to be skipped."""
    held: list[Record] = []
    total, share = 0, None
    for record, share in records:
        held.append(record)
        if isinstance(record, InputError) and not isinstance(record, skip):
            break
        total += weight(record)
        if total >= characters:
            yield Chunk(held, share)
            held, total = [], 0
    if held:
        yield Chunk(held, share)


def digest(records: Iterable[Record]) -> str:
    """Sum up records. An error's words are left out: they spell the file's path as the user typed it."""
    summed = hashlib.sha256()
    for record in records:
        spelt = serialise(record) if isinstance(record, Document) else "error"
        summed.update(spelt.encode("ascii", "backslashreplace"))
    return summed.hexdigest()[:16]


def is_digest_of(stored: str, records: list[Record]) -> bool:
    """Say whether a run read these records, be it with the readers of format 1, which kept less."""
    earlier = (without_later_fields(each) if isinstance(each, Document) else each for each in records)
    return stored == digest(records) or stored == digest(earlier)


def _lines(documents: list[Document]) -> bytes:
    lines = io.BytesIO()
    lines.writelines(
        part.encode(errors="backslashreplace") for each in documents for part in line_parts(each)
    )
    return lines.getvalue()


def _count(documents: list[Document]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for document in documents:
        words = sum(1 for _ in re.finditer(r"\S+", document.text))  # A list of a book's words is large.
        chains = [mention.chain for mention in document.mentions]
        events = len(set(chains) - {None}) + chains.count(None)
        counts.update(documents=1, words=words, mentions=len(chains), events=events)
    return dict(counts)
