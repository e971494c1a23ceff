"""Gathering examples into training steps, as tensors. A seed and a step's number fix its contents."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import torch

from corevent.systems.neural.heads.protocol import Arrays, Example
from corevent.systems.neural.windows import Vocabulary, Window

# Examples of like length share a step, which saves padding, but only within a shuffled pool of this many steps.
_POOL_STEPS = 24
_SUBWORDS_A_WORD = 1.2
_CASES: dict[Callable[[str], str], int] = {str: 90, str.lower: 7, str.upper: 3}


def subwords(examples: Iterable[Example]) -> int:
    """Estimate how many subwords an epoch reads."""
    return int(
        _SUBWORDS_A_WORD * sum(len(example.words) * example.supervision.repeat for example in examples)
    )


def group(examples: Sequence[Example], order: Iterable[int], budget: int) -> Iterator[list[int]]:
    """Gather examples, in the order given, into steps of about `budget` subwords."""
    step: list[int] = []
    size = 0.0
    for index in order:
        step.append(index)
        size += _SUBWORDS_A_WORD * len(examples[index].words)
        if size >= budget:
            yield step
            step, size = [], 0
    if step:
        yield step


def epoch_steps(examples: Sequence[Example], budget: int, chance: random.Random) -> list[list[int]]:
    """Shuffle the examples into one epoch's steps."""
    order = [index for index, example in enumerate(examples) for _ in range(example.supervision.repeat)]
    chance.shuffle(order)
    steps: list[list[int]] = []
    for pool in group(examples, order, budget * _POOL_STEPS):
        pool.sort(key=lambda index: len(examples[index].words) * chance.uniform(0.8, 1.2))
        steps += group(examples, pool, budget)
    chance.shuffle(steps)
    return steps


def pad(windows: Sequence[Window], padding: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Stack windows, and mark their real subwords."""
    lengths = np.array([len(window.ids) for window in windows])
    attention = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(attention.shape, padding)
    ids[attention] = np.concatenate([window.ids for window in windows])
    return torch.from_numpy(ids), torch.from_numpy(attention)


def collate(
    examples: Sequence[Example], windows: Sequence[Sequence[Window]], padding: int, pointers: Sequence[str]
) -> Arrays:
    """Lay examples end to end. `positions` finds each word among the padded windows' subwords, flattened."""
    flat = [window for own in windows for window in own]
    ids, attention = pad(flat, padding)
    columns = {name: [example.targets[name] for example in examples] for name in examples[0].targets}
    columns["positions"] = [
        window.positions[: window.stop - window.start] + row * ids.shape[1] for row, window in enumerate(flat)
    ]
    words = np.cumsum([0, *(len(example.words) for example in examples)])
    columns["places"] = [example.places + start for example, start in zip(examples, words, strict=False)]
    rows = np.cumsum([0, *(len(example.places) for example in examples)])
    for name in pointers:
        columns[name] = [own + start for own, start in zip(columns[name], rows, strict=False)]
    joined = {name: torch.from_numpy(np.concatenate(column)) for name, column in columns.items()}
    tensors = {name: own.float() if own.is_floating_point() else own for name, own in joined.items()}
    return {"ids": ids, "attention": attention, **tensors}


def varied_windows(
    example: Example, vocabulary: Vocabulary, size: int, chance: random.Random
) -> list[Window]:
    """Read an example in a random letter case, and with its windows cut in random places.

    Quotes, spacing and line wrapping need no varying: words carry no trace of them.
    """
    recase = chance.choices(list(_CASES), list(_CASES.values()))[0]
    size = chance.choice([size, chance.randint(size // 2, size)])
    return list(
        vocabulary.windows(list(map(recase, example.words.strings)), example.words.sentences, max(size, 64))
    )
