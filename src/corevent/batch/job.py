"""What a run is asked to do: checking it before the work, and describing it for a later `resume`."""

import difflib
import hashlib
import multiprocessing
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from corevent import store
from corevent.batch.chunks import Annotator, Skipped
from corevent.batch.summary import Summary
from corevent.document import label_key
from corevent.errors import CoreventError, InputError, UnreadableFile, warn
from corevent.extractor import Extractor
from corevent.fingerprints import counted_fields
from corevent.formats import ReadOptions, Records, WriteOptions
from corevent.formats.registry.layers import NULL_TYPE
from corevent.io.discovery import STANDARD_STREAM
from corevent.model import Model

# The embedded models of earlier releases, as their runs name them. Add one whenever it is replaced.
_EARLIER_EMBEDDED = ("6a0d157b29c522811482c3423c03896afe37dc3b587b8184fd49d149d1516cfa",)


def check(extractor: object, *, workers: object, scheduler: object, on_error: object) -> None:
    """Refuse arguments that make no sense, alone or together."""
    if not isinstance(extractor, Extractor):
        raise CoreventError(f"the first argument must come from corevent.load, not be {extractor!r:.60}")
    if workers is not None and (type(workers) is not int or workers < 1):
        raise CoreventError(f"--workers must be a whole number of at least 1, not {workers!r}")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise CoreventError(f"--scheduler must be an address such as tcp://HOST:8786, not {scheduler!r}")
    if on_error not in ("stop", "skip", "skip-files"):
        raise CoreventError(f"--on-error must be stop or skip, or skip-files, not {on_error!r}")
    if workers not in (None, 1) and scheduler is None and multiprocessing.current_process().daemon:
        raise CoreventError(
            f"run(workers={workers}) was called in {multiprocessing.current_process().name}, a daemonic "
            "process such as a Pool's worker, which cannot start others. Pass workers=1."
        )
    if workers is not None and scheduler is not None:
        warn("--workers is not used: the cluster has its own.", stacklevel=3)


def skipped_errors(on_error: str, records: Records) -> Skipped:
    """Name the errors that a run passes over. With only one file, there would be no rest to do."""
    if on_error == "skip-files":
        return (UnreadableFile,) if records.has_several_files else ()
    return (InputError,) if on_error == "skip" else ()


def split_options(options: dict[str, Any]) -> tuple[ReadOptions, WriteOptions]:
    """Check the options of reading and writing, given together."""
    reading, writing = ({field.name for field in fields(kind)} for kind in (ReadOptions, WriteOptions))
    if unknown := sorted(options.keys() - reading - writing):
        known = ", ".join(sorted(reading | writing))
        raise CoreventError(f"there is no option {unknown[0]!r}. Those of reading and writing are: {known}")
    to_read, to_write = ({name: options[name] for name in own & options.keys()} for own in (reading, writing))
    return ReadOptions.of(to_read), WriteOptions.of(to_write)


def warn_of_unknown_types(annotator: Annotator) -> None:
    """Say before the work, and not hours later, that the filter asks for a type that cannot be found."""
    extractor = annotator.extractor
    labels = [*extractor.manifest.types.get(extractor.types or "", []), NULL_TYPE]
    known = {label_key(label): label for label in labels}
    for label in () if annotator.keep_labels else annotator.writing.only_type:
        if label_key(label) not in known:
            close = difflib.get_close_matches(label_key(label), known, 1)
            fix = f" Did you mean {known[close[0]]}?" if close else ""
            for name, others in extractor.manifest.types.items():
                if label_key(label) in map(label_key, others):
                    fix = f" It does with --types {name}."
            if subtypes := [each for each in labels if label_key(each.split(".")[-1]) == label_key(label)]:
                fix = f" Did you mean {' or '.join(subtypes)}?"
            message = f"the model does not predict the type {label}.{fix} `corevent info` lists its types."
            warn(message, stacklevel=3)


def warn_of_nothing_kept(annotator: Annotator, summary: Summary) -> None:
    """Explain why an input with no annotations gave no events."""
    filtered = annotator.writing.only_type or annotator.writing.only_realis
    if annotator.keep_mentions and summary.words and not summary.mentions and not filtered:
        fix = "To find some, leave out --keep-mentions and --keep-labels."
        warn(f"the input has no mentions to keep. {fix}", stacklevel=3)


def describe(
    annotator: Annotator, files: Iterable[Path], reading: ReadOptions, source: str | None, target: str | None
) -> dict[str, Any]:
    """Name everything that the output depends on, as a refusal to resume will name it.

    The workers and `on_error` are left out, since the finished documents do not depend on them.
    An option added here must be None when it is not given, as it is for a run that never knew it.
    """
    extractor = annotator.extractor
    options = {
        "types": extractor.types,
        "threshold": extractor.threshold,
        "device": extractor.device,
        "keep_mentions": annotator.keep_mentions,
        "keep_labels": annotator.keep_labels,
        "date": annotator.choices.date,
        "main": annotator.choices.main or None,
        "without": ",".join(sorted(annotator.choices.without)) or None,
        "from": source,
        "to": target,
        **counted_fields(reading),
        **counted_fields(annotator.writing),
    }
    # A limit may be raised to get past the record that stopped the run.
    flags = {f"--{name.replace('_', '-')}": value for name, value in options.items() if name[:4] != "max_"}
    return {"the inputs": _digest(files), "the model": extractor.model.fingerprint, **flags}


def may_go_on_with(model: Model, begun_with: object) -> bool:
    """Say whether a run that names its model by another fingerprint may be finished with this one."""
    if begun_with == model.fingerprint_with_card:
        return True
    if begun_with in _EARLIER_EMBEDDED and model.fingerprint == store.open_model().fingerprint:
        warn(
            "the embedded model has changed since this run began: the documents already written came from "
            "the earlier model. For the same model throughout, run again without --resume."
        )
        return True
    return False


def _digest(files: Iterable[Path]) -> str:
    """Go by content, so that a corpus may be copied. That takes a thousandth of the time of the run."""
    summed = hashlib.sha256()
    for path in files:
        summed.update(os.fsencode(path.name) + b"\0")
        # The reader reports a file that cannot be read.
        with suppress(OSError):
            if path != STANDARD_STREAM and path.is_file():
                with path.open("rb") as file:
                    summed.update(hashlib.file_digest(file, "sha256").digest())
    return summed.hexdigest()
