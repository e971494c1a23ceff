"""A run's work on this machine: how many processes share it, and which documents get one of their own."""

import multiprocessing
from collections.abc import Generator, Iterable
from functools import partial

from corevent.batch import processes
from corevent.batch.chunks import Annotator, Chunk, Finished
from corevent.batch.recovery import recovering
from corevent.formats.registry.pacing import weight
from corevent.systems import usable_cores

# Longer than any article, and so much work that a fork costs nothing beside it.
_HEAVY_CHARACTERS = 200_000


def map_chunks(
    annotator: Annotator, workers: int | None, chunks: Iterable[Chunk]
) -> Generator[Finished, None, None]:
    """Yield each chunk's result in order."""
    # One process keeps a GPU busy, and a forked one cannot use it.
    on_cpu = annotator.extractor.device == "cpu"
    count = workers or (usable_cores() if on_cpu and not multiprocessing.current_process().daemon else 1)
    first = partial(processes.map_chunks, annotator, workers=count, fork=on_cpu, is_heavy=_is_heavy)
    alone = partial(_on_all_cores, annotator, multiprocessing.current_process().pid)
    second = partial(processes.map_apart, alone, fork=on_cpu, spawn=count > 1)
    return recovering(annotator, first, second, chunks)


def _is_heavy(chunk: Chunk) -> bool:
    return sum(map(weight, chunk.records)) > _HEAVY_CHARACTERS


def _on_all_cores(annotator: Annotator, parent: int | None, chunk: Chunk) -> Finished:
    """A worker keeps to one core, unless it is the only one at work."""
    if multiprocessing.current_process().pid != parent:
        annotator.extractor.threads = annotator.extractor.threads or usable_cores()
    return annotator(chunk)
