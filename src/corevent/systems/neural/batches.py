"""Dealing lessons into training steps, as tensors. A seed and a step's number fix its contents."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from corevent.systems.neural.lessons import Lesson
from corevent.systems.neural.pairs import Pairs
from corevent.systems.neural.windows import Vocabulary, Window

# Lessons of like length share a step, which saves padding, but only within a shuffled pool of this many steps.
_POOL_STEPS = 24
_SUBWORDS_A_WORD = 1.2
_CASES: dict[Callable[[str], str], int] = {str: 90, str.lower: 7, str.upper: 3}


class Batch(NamedTuple):
    """Lessons end to end. `positions` finds each word among the padded windows' subwords, flattened."""

    ids: torch.Tensor
    attention: torch.Tensor
    positions: torch.Tensor
    notions: torch.Tensor
    spans: torch.Tensor
    places: torch.Tensor
    labels: torch.Tensor
    later: torch.Tensor
    earlier: torch.Tensor
    features: torch.Tensor
    links: torch.Tensor

    @property
    def pairs(self) -> Pairs:
        """The pairs of candidates whose links are taught."""
        return Pairs(self.later, self.earlier, self.features.float())

    def to(self, device: torch.device) -> "Batch":
        """Move the tensors."""
        return Batch(*(tensor.to(device, non_blocking=True) for tensor in self))


def subwords(lessons: Iterable[Lesson]) -> int:
    """Estimate how many subwords an epoch reads."""
    return int(_SUBWORDS_A_WORD * sum(len(lesson.words) * lesson.repeat for lesson in lessons))


def group(lessons: Sequence[Lesson], order: Iterable[int], budget: int) -> Iterator[list[int]]:
    """Gather lessons, in the order given, into steps of about `budget` subwords."""
    step: list[int] = []
    size = 0.0
    for index in order:
        step.append(index)
        size += _SUBWORDS_A_WORD * len(lessons[index].words)
        if size >= budget:
            yield step
            step, size = [], 0
    if step:
        yield step


def epoch_steps(lessons: Sequence[Lesson], budget: int, chance: random.Random) -> list[list[int]]:
    """Shuffle the lessons into one epoch's steps."""
    order = [index for index, lesson in enumerate(lessons) for _ in range(lesson.repeat)]
    chance.shuffle(order)
    steps: list[list[int]] = []
    for pool in group(lessons, order, budget * _POOL_STEPS):
        pool.sort(key=lambda index: len(lessons[index].words) * chance.uniform(0.8, 1.2))
        steps += group(lessons, pool, budget)
    chance.shuffle(steps)
    return steps


def pad(windows: Sequence[Window], padding: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Stack windows, and mark their real subwords."""
    lengths = np.array([len(window.ids) for window in windows])
    attention = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(attention.shape, padding)
    ids[attention] = np.concatenate([window.ids for window in windows])
    return torch.from_numpy(ids), torch.from_numpy(attention)


def collate(lessons: Sequence[Lesson], windows: Sequence[Sequence[Window]], padding: int) -> Batch:
    """Join lessons, each with its windows, into one batch."""
    flat = [window for own in windows for window in own]
    ids, attention = pad(flat, padding)
    positions = [
        window.positions[: window.stop - window.start] + row * ids.shape[1] for row, window in enumerate(flat)
    ]
    words = np.cumsum([0, *(len(lesson.words) for lesson in lessons)])
    rows = np.cumsum([0, *(len(lesson.places) for lesson in lessons)])
    columns = (
        positions,
        [np.full(len(lesson.words), lesson.notion) for lesson in lessons],
        [lesson.spans for lesson in lessons],
        [lesson.places + start for lesson, start in zip(lessons, words, strict=False)],
        [lesson.labels for lesson in lessons],
        [lesson.pairs.later + start for lesson, start in zip(lessons, rows, strict=False)],
        [lesson.pairs.earlier + start for lesson, start in zip(lessons, rows, strict=False)],
        [lesson.pairs.features for lesson in lessons],
        [lesson.links for lesson in lessons],
    )
    return Batch(ids, attention, *(torch.from_numpy(np.concatenate(column)) for column in columns))


def varied_windows(lesson: Lesson, vocabulary: Vocabulary, size: int, chance: random.Random) -> list[Window]:
    """Read a lesson in a random letter case, and with its windows cut in random places.

    Quotes, spacing and line wrapping need no varying: words carry no trace of them.
    """
    recase = chance.choices(list(_CASES), list(_CASES.values()))[0]
    size = chance.choice([size, chance.randint(size // 2, size)])
    return list(
        vocabulary.windows(list(map(recase, lesson.words.strings)), lesson.words.sentences, max(size, 64))
    )
