"""`corevent link`."""

import json
import marshal
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any

import typer

from corevent import formats
from corevent.cli import arguments
from corevent.cli.memory import without_collection
from corevent.cli.reporting import messages
from corevent.collection.linking import find_links, with_links
from corevent.collection.resolution import Links
from corevent.display.progress import ConsoleProgress
from corevent.display.wording import counted
from corevent.document import Document
from corevent.errors import CoreventError, InputError, warn
from corevent.formats import jsonl

# Beyond this, the waiting documents go to a temporary file.
_HELD_BYTES = 64 << 20


@arguments.reading_flags
def link(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="EXTRACTED", help="What `corevent extract` wrote: files, folders, or -."),
    ],
    *,
    output: arguments.Output = None,
    index: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Keep stories and events in this file, so that later runs join them. It is made if need be.",
        ),
    ] = None,
    quiet: arguments.Quiet = False,
    source_format: arguments.SourceFormat = None,
    target_format: arguments.TargetFormat = None,
    reading: dict[str, Any],
) -> None:
    """Group extracted documents into stories, and give each event one id in all of them.

    Examples:
      corevent link events.jsonl -o linked.jsonl
      corevent link monday.jsonl -o monday.linked.jsonl --index news.db
    """
    target = "-" if output is None else output
    target_format = target_format or ("jsonl" if target == "-" else None)
    records = formats.iter_records(inputs, format=source_format, **reading)
    formats.check_target(target, format=target_format, inputs=records.files)
    if index and Path(index).expanduser().resolve() == Path(target).expanduser().resolve():
        raise CoreventError(f"{index}: the output would replace the index. Give them different names.")

    def read(waiting: IO[bytes]) -> Iterator[Document]:
        count = mentions = 0
        for count, record in enumerate(records, 1):
            if isinstance(record, InputError):
                raise record
            marshal.dump(zlib.compress(jsonl.to_line(record).encode(errors="backslashreplace"), 1), waiting)
            mentions += len(record.mentions)
            progress.update("Reading", records.share, counted(count, "document"))
            yield record
        if count and not mentions:
            warn(
                "the documents have no mentions, so they get stories only. For events, run `corevent extract` first."
            )
        progress.update("Linking", None, counted(count, "document"))

    def linked(waiting: IO[bytes]) -> Iterator[Document]:
        waiting.seek(0)
        for count, own in enumerate(links, 1):
            progress.update("Writing", count / len(links), counted(count, "document"))
            yield with_links(jsonl.from_record(json.loads(zlib.decompress(marshal.load(waiting)))), own)

    # The ids are known only when all is read, and a pipe cannot be read twice, so the documents wait compressed.
    with (
        without_collection(),
        ConsoleProgress(messages(quiet or target == "-")) as progress,
        SpooledTemporaryFile(_HELD_BYTES) as held,
    ):
        links = find_links(read(held), index=index)
        formats.write(linked(held), target, format=target_format)
    progress.note(f"Wrote {counted(len(links), 'document')} to {target}: {_summary(links)}")


def _summary(links: list[Links]) -> str:
    stories: dict[str, list[str]] = defaultdict(list)
    for own in links:
        stories[own.story].append(own.events)
    # An event lies in one story, so no count needs all the ids at once.
    events = shared = 0
    for documents in stories.values():
        counts = Counter(event for own in documents for event in set(own.split()))
        events, shared = events + len(counts), shared + sum(count > 1 for count in counts.values())
    story = "story" if len(stories) == 1 else "stories"
    return f"{len(stories):,} {story}, {counted(events, 'event')}, {shared:,} of them in several documents"
