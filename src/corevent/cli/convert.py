"""`corevent convert`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from corevent import formats
from corevent.cli import arguments
from corevent.cli.reporting import SOME_UNREAD, messages
from corevent.display.progress import ConsoleProgress
from corevent.display.wording import counted
from corevent.document import Document
from corevent.errors import CoreventError, InputError, UnreadableFile
from corevent.formats.registry.pacing import paced
from corevent.io.notes import UnreadableFiles


@arguments.writing_flags
@arguments.reading_flags
def convert(
    inputs: Annotated[list[str], arguments.INPUTS],
    *,
    output: arguments.Output = None,
    quiet: arguments.Quiet = False,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="X", help="Leave out the mentions whose score is below this, from 0 to 1."),
    ] = None,
    source_format: arguments.SourceFormat = None,
    target_format: arguments.TargetFormat = None,
    reading: dict[str, Any],
    writing: dict[str, Any],
) -> None:
    """Write documents and their annotations in another format.

    Examples:
      corevent convert annotated/ -o gold.jsonl
      corevent convert events.jsonl -o events.html
      corevent convert events.jsonl -o actual.csv --rows events --only-realis Actual
      corevent convert events.jsonl --to tbf
    """
    if output is None and target_format is None:
        raise CoreventError("name the output with -o, or its format with --to to print it.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise CoreventError(f"the threshold must be a number from 0 to 1, not {threshold}")
    target = "-" if output is None else output
    records = formats.iter_records(inputs, format=source_format, **reading)
    formats.check_target(target, format=target_format, inputs=records.files)
    count, unreadable = 0, UnreadableFiles()

    def documents() -> Iterator[Document]:
        nonlocal count
        for record, share in paced(records):
            if isinstance(record, UnreadableFile) and records.has_several_files:
                unreadable.add(str(record))
            elif isinstance(record, InputError):
                raise record
            else:
                count += 1
                if target != "-":
                    progress.update("Converting", share, counted(count, "document"))
                yield record if threshold is None else _confident(record, threshold)
        unreadable.check(count)

    with ConsoleProgress(messages(quiet)) as progress:
        formats.write(
            documents(), target, format=target_format, **writing, token_tables=reading.get("token_tables")
        )
    if target != "-":
        progress.note(f"Wrote {counted(count, 'document')} to {target}")
    if unreadable.count:
        raise typer.Exit(SOME_UNREAD)


def _confident(document: Document, threshold: float) -> Document:
    """A mention with no score was annotated, and stays."""
    return document.with_mentions(m for m in document.mentions if m.score is None or m.score >= threshold)
