"""The averaged structured perceptron (Collins 2002), in mini-batches (Zhao and Huang 2013)."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import RawArray
from typing import Any

import numpy as np

from corevent.errors import CoreventError
from corevent.progress import Progress
from corevent.systems.perceptron.examples import Example
from corevent.systems.perceptron.scores import Weights
from corevent.systems.perceptron.settings import Settings
from corevent.systems.perceptron.updates import Update, find_update

Visit = tuple[int, int]
"""One decoding of a training document: its number, and the seed that thins it."""


def learn(
    examples: Sequence[Example], settings: Settings, *, link: bool, seed: int, progress: Progress
) -> Weights:
    """Return the mean of the weights after every batch. The number of workers does not change it."""
    layout = examples[0].lattice.layout
    # Each change, times the batches before it: the mean follows without adding up whole vectors.
    lateness = np.zeros(layout.size)
    batches = done = 0
    with _decoders(examples, settings, link) as (weights, decode):
        for batch in _batches(len(examples), settings, seed):
            updates = [update for update in decode(batch) if update]
            for update in updates:
                slots = np.concatenate([change.slots for change in update])
                sizes = [len(change.slots) for change in update]
                steps = np.repeat([change.step for change in update], sizes)
                steps = (steps * (slots < layout.blank) / len(updates)).astype(np.float32)
                np.add.at(weights, slots, steps)
                np.add.at(lateness, slots, steps.astype(np.float64) * batches)
            batches, done = batches + 1, done + len(batch)
            progress.step("Learning", done, settings.iterations * len(examples))
        lateness /= batches
        return np.subtract(weights, lateness, dtype=np.float32)


def _batches(count: int, settings: Settings, seed: int) -> Iterator[list[Visit]]:
    generator = random.Random(seed)
    for _ in range(settings.iterations):
        visits = [(index, generator.getrandbits(32)) for index in generator.sample(range(count), count)]
        for start in range(0, count, settings.batch_size):
            yield visits[start : start + settings.batch_size]


def _decode(examples: Sequence[Example], settings: Settings, link: bool, memory: Any, visit: Visit) -> Update:
    index, seed = visit
    example, weights = examples[index].thinned(settings.dropout, seed), np.frombuffer(memory, np.float32)
    return find_update(example, weights, settings, link=link)


_worker: list[Callable[[Visit], Update]] = []


def _start_worker(decoder: Callable[[Visit], Update]) -> None:
    _worker.append(decoder)


def _decode_in_worker(visit: Visit) -> Update:
    return _worker[-1](visit)


@contextmanager
def _decoders(
    examples: Sequence[Example], settings: Settings, link: bool
) -> Iterator[tuple[Weights, Callable[[list[Visit]], Iterable[Update]]]]:
    """Yield the weights, and a function that decodes a batch here or in processes that share them."""
    size = examples[0].lattice.layout.size
    workers = min(settings.workers, settings.batch_size, len(examples))
    memory: Any = RawArray("f", size) if workers > 1 else np.zeros(size, dtype=np.float32)
    decoder, weights = partial(_decode, examples, settings, link, memory), np.frombuffer(memory, np.float32)
    if workers == 1:
        yield weights, lambda batch: map(decoder, batch)
        return
    try:
        with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(decoder,)) as pool:
            yield (
                weights,
                lambda batch: pool.map(_decode_in_worker, batch, chunksize=-(-len(batch) // workers)),
            )
    except BrokenExecutor as error:
        raise CoreventError(
            "a training process died. Try fewer workers if memory is short, and in a script "
            'call train under `if __name__ == "__main__":`.'
        ) from error
