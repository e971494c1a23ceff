"""One corpus run, from its files to its output."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from os import PathLike
from typing import Any

from corevent import formats
from corevent.batch import job, local
from corevent.batch.chunks import Annotator, Chunk, Finished, cut, is_digest_of
from corevent.batch.journal import Journal
from corevent.batch.recovery import recovering
from corevent.batch.summary import Summary, Tally
from corevent.batch.target import Target
from corevent.document import Document
from corevent.errors import CoreventError, InputError
from corevent.extractor import Choices, Extractor, Layers
from corevent.formats.registry.pacing import Paced, paced
from corevent.formats.registry.reading import Sources
from corevent.model import Model
from corevent.text.language import ForeignTexts

# About a tenth of a second of work: far more than it costs to hand over, and little to wait for at the end.
_LOCAL_CHARACTERS = 16_000
# A Dask task costs the scheduler and the client a few milliseconds.
_CLUSTER_CHARACTERS = 100_000


def run(
    extractor: Extractor,
    source: Sources,
    target: str | PathLike[str] | Callable[[Document], None],
    *,
    source_format: str | None = None,
    target_format: str | None = None,
    keep_mentions: bool = False,
    keep_labels: bool = False,
    date: object = None,
    main: bool | None = None,
    without: Layers | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    on_error: str = "stop",
    on_progress: Callable[[Summary], None] | None = None,
    **options: Any,
) -> Summary:
    """Find the events in files of any size, and write them in order to `target`, or pass it each document.

    The work is shared by `workers` processes, by default one a core, or by the Dask cluster at
    `scheduler`. Until it is whole, a file's content is kept in `TARGET.partial`, from which `resume`
    continues. With `on_error="skip"`, bad records are listed in `TARGET.skipped.log` and passed over.
    With "skip-files", only unreadable files are passed over, each with a warning.
    `date`, `main` and `without` are those of `pipe`, and `options` those of `corevent.read` and `corevent.write`.
    """
    job.check(extractor, workers=workers, scheduler=scheduler, on_error=on_error)
    choices = Choices.of(extractor, date=date, main=main, without=without)
    reading, writing = job.split_options(options)
    keep_mentions = keep_mentions or keep_labels
    records = formats.iter_records(source, format=source_format, annotations=keep_mentions, **asdict(reading))
    foreign = ForeignTexts()
    records.on_document = foreign.add
    skip = job.skipped_errors(on_error, records)
    annotator = Annotator(extractor, keep_mentions, keep_labels, writing, skip, choices)
    output = Target(target, target_format, writing, inputs=records.files)
    if resume and output.file is None:
        raise CoreventError("only a run that writes to a file can be resumed. Name one with -o.")
    job.warn_of_unknown_types(annotator)
    tally = Tally(output.skipped_file, on_progress, by_file=on_error == "skip-files")
    unread = paced(records)
    chunks = cut(unread, characters=_CLUSTER_CHARACTERS if scheduler else _LOCAL_CHARACTERS, skip=skip)
    finishing = _finishing(chunks, annotator, workers, scheduler, output)
    if output.file is None:
        with finishing as finished:
            tally.report()
            output.write(line for chunk in _counted(finished, tally) for line in chunk.lines.splitlines(True))
    else:
        described = job.describe(annotator, records.files, reading, source_format, output.format)
        # The lock comes first: a second run would take the first one's model off its cluster.
        with Journal(output.file, described) as journal, finishing as finished:
            tally.report()
            if resume:
                _replay(journal, extractor.model, unread, tally)
            else:
                journal.restart()
            _work(finished, journal, output, tally)
    summary = replace(tally.summary(), share=1.0)
    foreign.warn()
    job.warn_of_nothing_kept(annotator, summary)
    return summary


@contextmanager
def _finishing(
    chunks: Iterable[Chunk], annotator: Annotator, workers: int | None, scheduler: str | None, output: Target
) -> Iterator[Iterator[Finished]]:
    """Give the chunks' results, from this machine or a cluster."""
    if scheduler is None:
        with closing(local.map_chunks(annotator, workers, chunks)) as finished:
            yield finished
        return
    from corevent.batch import cluster

    with (
        cluster.connect(scheduler, annotator, output.file) as attempt,
        closing(recovering(annotator, attempt, attempt, chunks)) as finished,
    ):
        yield finished


def _counted(finished: Iterable[Finished], tally: Tally) -> Iterator[Finished]:
    """Count each chunk once its output is taken, and stop after one that met a bad record."""
    for chunk in finished:
        yield chunk
        tally.add(chunk)
        if chunk.error is not None:
            raise chunk.error
    tally.check_any_read()


def _replay(journal: Journal, model: Model, records: Paced, tally: Tally) -> None:
    """Read past the finished records, and compare them: a pipe's content cannot be known beforehand."""
    for chunk in journal.replay(partial(job.may_go_on_with, model)):
        if not is_digest_of(chunk.digest, [record for record, _ in islice(records, chunk.records)]):
            raise journal.refusal("the inputs")
        tally.add(chunk, resumed=True)


def _work(finished: Iterable[Finished], journal: Journal, output: Target, tally: Tally) -> None:
    try:
        for chunk in _counted(finished, tally):
            journal.add(chunk)
        output.complete(journal)
    except (CoreventError, KeyboardInterrupt) as error:
        if done := tally.summary().documents:
            flags = "--resume --on-error skip" if isinstance(error, InputError) else "--resume"
            kept = "1 finished document is" if done == 1 else f"{done:,} finished documents are"
            error.add_note(f"{kept} kept in {journal.folder}. To go on from there, add {flags}.")
        raise
    tally.drop_stale_list()
