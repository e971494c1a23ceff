"""`corevent report`."""

import os
from functools import partial
from typing import Annotated, Any

import typer

from corevent import batch, reports
from corevent.cli import arguments
from corevent.cli.extract import check_input
from corevent.cli.flags import with_flags
from corevent.cli.reporting import SOME_UNREAD, messages
from corevent.display.progress import ConsoleProgress
from corevent.display.wording import counted
from corevent.document import Document
from corevent.errors import warn
from corevent.formats import WriteOptions
from corevent.reports.gathering import news_extractor


@with_flags("writing", "Writing", without={"token_tables", "rows"}, writing=WriteOptions)
@arguments.reading_flags
def report(
    inputs: Annotated[list[str] | None, arguments.INPUTS] = None,
    *,
    text: arguments.Text = None,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A .html, .xlsx, .csv, .parquet or .geojson file."
        ),
    ],
    everything: Annotated[
        bool, typer.Option("--all/--main", help="Every event, or only those that an article is about.")
    ] = False,
    quiet: arguments.Quiet = False,
    extract: Annotated[
        bool,
        arguments.model_option(
            "--extract", help="Ignore the input's own mentions, and find its events anew."
        ),
    ] = False,
    model: arguments.Model = None,
    revision: arguments.Revision = None,
    types: Annotated[
        str | None,
        arguments.model_option(metavar="NAME", help="A type inventory. Default: news, if the model has it."),
    ] = None,
    threshold: arguments.Threshold = None,
    date: arguments.Date = None,
    keep_mentions: arguments.KeepMentions = False,
    keep_labels: arguments.KeepLabels = False,
    device: arguments.Device = "cpu",
    workers: arguments.Workers = None,
    scheduler: arguments.Scheduler = None,
    on_error: Annotated[
        str,
        arguments.corpus_option(
            metavar="WHAT",
            help="stop at any bad record; skip it, with a warning; or skip-files: only unreadable files.",
        ),
    ] = "skip-files",
    source_format: arguments.SourceFormat = None,
    reading: dict[str, Any],
    writing: dict[str, Any],
) -> None:
    """Make a table of events from articles: one row an event, with its sources.

    The articles may be raw, extracted or linked.

    Examples:
      corevent report articles/ -o events.html
      corevent report news.csv -o events.xlsx --date-field published
      corevent report linked.jsonl -o attacks.geojson --all --only-type Attack
    """
    check_input(inputs, text, keep_mentions or keep_labels)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The cores go to the workers.
    chosen: dict[str, Any] = {"model": model, "types": types, "threshold": threshold, "revision": revision}
    with ConsoleProgress(messages(quiet)) as progress:
        written = reports.report(
            (inputs or ["-"]) if text is None else Document(text),
            output,
            all=everything,
            extractor=partial(news_extractor, **chosen, device=device, threads=1 if workers == 1 else None),
            extract=extract or text is not None,
            date=date,
            source_format=source_format,
            keep_mentions=keep_mentions,
            keep_labels=keep_labels,
            workers=workers,
            scheduler=scheduler,
            on_error=on_error,
            on_progress=partial(_show_progress, progress),
            **reading,
            **writing,
        )
    given = chosen | {"date": date}
    if not written.extracted and (unused := [name for name, value in given.items() if value is not None]):
        warn(
            f"--{unused[0]} was not used: the input already has its events. To find them anew, add --extract."
        )
    stories = len({row["story"] for row in written.rows} - {None})
    progress.note(
        f"Found {counted(len(written.rows), 'event' if everything else 'main event')} "
        f"in {stories:,} {'story' if stories == 1 else 'stories'}, from {counted(written.documents, 'article')}; "
        f"wrote {output}"
    )
    if written.skipped and on_error == "skip-files":
        raise typer.Exit(SOME_UNREAD)


def _show_progress(progress: ConsoleProgress, summary: batch.Summary) -> None:
    progress.update("Extracting", summary.share, counted(summary.documents, "article"))
