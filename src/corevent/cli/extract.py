"""`corevent extract`."""

import logging
import os
import stat
import sys
from collections.abc import Callable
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
from corevent.document import Document
from corevent.errors import CoreventError, warn
from corevent.extractor import load
from corevent.formats import check_target, iter_records, select, write
from corevent.formats.registry.writing import check_rows

# The options of writing that apply before sentences are picked.
_FILTERS = {"only_type", "only_realis"}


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
    least_sure: Annotated[
        int | None,
        model_option(
            metavar="N",
            min=1,
            help="Keep only N varied sentences that the model is least sure of, to correct.",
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
      corevent extract news/ -m my-types --least-sure 50 -o review.csv
      cat posts.jsonl | corevent extract - --to jsonl
    """
    check_input(inputs, text, keep_mentions or keep_labels)
    if least_sure is not None and (text is not None or keep_mentions or keep_labels or resume):
        raise CoreventError(
            "--least-sure picks among the sentences of raw files, so it cannot go with "
            "--text, --keep-mentions, --keep-labels or --resume."
        )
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
    deliver = partial(_deliver, target=None if viewed else target, format=target_format, reading=reading)
    if text is not None:
        deliver([extractor(text, date=date)], writing=writing)
        return
    sink: str | Callable[[Document], None] = partial(show, console=results()) if viewed else target
    if least_sure is not None:
        from corevent.collection.uncertainty import LeastSure

        if not viewed:
            files = iter_records(inputs or ["-"], format=source_format, annotations=False, **reading).files
            is_table = check_target(target, format=target_format, inputs=files) == "csv"
            writing = ({"rows": "sentences"} if is_table else {}) | writing
        picker = LeastSure(extractor, least_sure)
        sink, extractor.threshold = picker.add, picker.floor
    if scheduler is not None:
        logging.disable()  # Dask logs a traceback for each failure that is also raised, or recovered from.
    # Results on the terminal show their own progress, and a bar would mingle with a pipe's output.
    on_screen = target == "-" and sys.stdout.isatty()
    with ConsoleProgress(messages(quiet), bar=target != "-") as progress:
        summary = batch.run(
            extractor,
            inputs or ["-"],
            sink,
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
            **{name: value for name, value in writing.items() if least_sure is None or name in _FILTERS},
        )
    if quiet and summary.skipped:
        warn(_skipped(summary))
    if least_sure is not None:
        deliver(picked := picker.sentences(), writing=writing)
        fewer = "; the model is sure of the rest" if len(picked) < least_sure else ""
        progress.note(
            f"Picked {counted(len(picked), 'sentence')} from {counted(summary.documents, 'document')}{fewer}"
        )
    elif not viewed or summary.documents != 1 or summary.skipped:
        progress.note(_summary(summary, target))
    if summary.skipped and on_error == "skip-files":
        raise typer.Exit(SOME_UNREAD)


def _deliver(
    documents: list[Document],
    target: str | None,
    format: str | None,
    reading: dict[str, Any],
    writing: dict[str, Any],
) -> None:
    """Write some documents, or with no target show them."""
    if target is not None:
        write(documents, target, format=format, token_tables=reading.get("token_tables"), **writing)
        return
    check_rows(None, writing.get("rows"))
    for document in select(documents, **writing):
        show(document, results())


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
