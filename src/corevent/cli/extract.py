"""`corevent extract`."""

import logging
import os
import stat
import sys
from functools import partial
from typing import Annotated, Any

import typer

from corevent import batch
from corevent.cli import arguments
from corevent.cli.arguments import corpus_option, model_option
from corevent.cli.reporting import SOME_UNREAD, messages, results
from corevent.display.progress import ConsoleProgress, duration
from corevent.display.terminal import show
from corevent.display.wording import counted
from corevent.errors import CoreventError, warn
from corevent.extractor import load
from corevent.formats import select, write
from corevent.formats.registry.writing import check_rows


@arguments.writing_flags
@arguments.reading_flags
def extract(
    inputs: Annotated[list[str] | None, arguments.INPUTS] = None,
    *,
    text: arguments.Text = None,
    output: arguments.Output = None,
    quiet: arguments.Quiet = False,
    model: arguments.Model = None,
    revision: arguments.Revision = None,
    types: Annotated[
        str | None,
        model_option(metavar="NAME", help="One of the model's type inventories, such as maven, ere or news."),
    ] = None,
    threshold: arguments.Threshold = None,
    date: arguments.Date = None,
    main: Annotated[bool, model_option("--main", help="Keep only the events that a text is about.")] = False,
    without: Annotated[
        list[str] | None,
        model_option(
            metavar="LAYERS", help="Save time by leaving out arguments, values, salience or relations."
        ),
    ] = None,
    keep_mentions: arguments.KeepMentions = False,
    keep_labels: arguments.KeepLabels = False,
    device: arguments.Device = "cpu",
    workers: arguments.Workers = None,
    scheduler: arguments.Scheduler = None,
    resume: Annotated[
        bool, corpus_option("--resume", help="Continue an interrupted run with the same output.")
    ] = False,
    on_error: Annotated[
        str,
        corpus_option(
            metavar="WHAT",
            help="stop at any bad record; skip it, and list it in OUT.skipped.log; "
            "or skip-files: skip only unreadable files, and exit with 3.",
        ),
    ] = "skip-files",
    source_format: arguments.SourceFormat = None,
    target_format: arguments.TargetFormat = None,
    reading: dict[str, Any],
    writing: dict[str, Any],
) -> None:
    """Find the events in texts. With no -o and no --to, show them for a person.

    Examples:
      corevent extract --text "Rebels attacked the port. The attack failed."
      corevent extract story.txt --date 2024-03-07 --main -o story.html
      corevent extract articles.csv -o attacks.csv --rows events --only-type Attack
      corevent extract news/ -o events.jsonl --resume --on-error skip
      cat posts.jsonl | corevent extract - --to jsonl
    """
    check_input(inputs, text, keep_mentions or keep_labels)
    # The cores go to the workers. NumPy would start threads of its own on each as it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threads = 1 if workers == 1 else None
    extractor = load(
        model,
        types=types,
        threshold=threshold,
        revision=revision,
        device=device,
        threads=threads,
        main=main,
        without=without or (),
    )
    viewed = output is None and target_format is None
    target = "-" if output is None else output
    if text is not None:
        if viewed:
            check_rows(None, writing.get("rows"))
            for document in select([extractor(text, date=date)], **writing):
                show(document, results())
        else:
            tables = reading.get("token_tables")
            write([extractor(text, date=date)], target, format=target_format, token_tables=tables, **writing)
        return
    if scheduler is not None:
        logging.disable()  # Dask logs a traceback for each failure that is also raised, or recovered from.
    # Results on the terminal show their own progress, and a bar would mingle with a pipe's output.
    on_screen = target == "-" and sys.stdout.isatty()
    with ConsoleProgress(messages(quiet), bar=target != "-") as progress:
        summary = batch.run(
            extractor,
            inputs or ["-"],
            partial(show, console=results()) if viewed else target,
            source_format=source_format,
            target_format=target_format,
            keep_mentions=keep_mentions,
            keep_labels=keep_labels,
            date=date,
            workers=workers,
            scheduler=scheduler,
            resume=resume,
            on_error=on_error,
            on_progress=None if on_screen else partial(_show_progress, progress),
            **reading,
            **writing,
        )
    if quiet and summary.skipped:
        warn(_skipped(summary))
    if not viewed or summary.documents != 1 or summary.skipped:
        progress.note(_summary(summary, target))
    if summary.skipped and on_error == "skip-files":
        raise typer.Exit(SOME_UNREAD)


def check_input(inputs: list[str] | None, text: str | None, keep: bool) -> None:
    """Refuse a command with no input, or with two kinds."""
    if text is not None and inputs:
        raise CoreventError(
            f"give --text or files, not both. If {inputs[0]!r} is part of the text, put it all in quotes."
        )
    if text is not None and keep:
        raise CoreventError("--text has no mentions to keep. Give an annotated file, such as JSONL or brat.")
    if text is None and not inputs and not _is_piped():
        raise CoreventError(
            'there is nothing to read. Give files or folders, - for standard input, or --text "...".'
        )


def _is_piped() -> bool:
    try:
        return not stat.S_ISCHR(os.fstat(0).st_mode)
    except OSError:
        return False


def _show_progress(progress: ConsoleProgress, summary: batch.Summary) -> None:
    documents = counted(summary.documents, "document")
    if summary.resumed and summary.resumed == summary.documents:
        progress.update("Resuming", None, f"{documents} finished earlier")
    else:
        progress.update("Extracting", summary.share, f"{documents}, {_speed(summary)}")


def _summary(summary: batch.Summary, target: str) -> str:
    resumed = f" ({summary.resumed:,} resumed)" if summary.resumed else ""
    parts = [
        f"Found {counted(summary.events, 'event')} with {counted(summary.mentions, 'mention')} "
        f"in {counted(summary.documents, 'document')}{resumed}",
        f"{counted(summary.words, 'word')} in {duration(summary.seconds)}, {_speed(summary)}",
        f"wrote {target}" if target != "-" else "",
        _skipped(summary) if summary.skipped else "",
    ]
    return "; ".join(filter(None, parts))


def _speed(summary: batch.Summary) -> str:
    return f"{summary.words_per_second:,.0f} words/s"


def _skipped(summary: batch.Summary) -> str:
    if summary.skipped_file is None:
        return f"skipped {counted(summary.skipped, 'unreadable file')}"
    return f"skipped {counted(summary.skipped, 'bad record')}, listed in {summary.skipped_file}"
