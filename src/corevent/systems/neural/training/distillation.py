"""Passing a teacher's probabilities to a smaller network, so that each text gains the layers that its corpus lacks."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from corevent.progress import Progress
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.protocol import TEACHER, Array, Example
from corevent.systems.neural.heads.spans import FLOOR
from corevent.systems.neural.heads.spans.shapes import REACH, best_spans
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.training.examples import with_candidates, with_targets

# Smaller probabilities are dropped: they teach nothing, and zeros store well.
_FAINT = 0.001


class StaleAnswersError(Exception):
    """The stored answers are for other examples: the release that stored them cut the text differently."""


def consult(
    teacher: Reader, examples: Sequence[Example], heads: Heads, progress: Progress
) -> dict[str, torch.Tensor]:
    """Ask the teacher for every span, and for the other layers of the likely ones."""
    answers: dict[str, list[Array]] = {"spans": [np.zeros((0, len(REACH)), np.float16)]}
    examples = [example for example in examples if example.supervision.distil]
    encoded = teacher.states([example.words for example in examples])
    for done, (example, states) in enumerate(zip(examples, encoded, strict=True), 1):
        answers["spans"].append(_stored(teacher.heads.get("spans").probabilities(states)))
        example = _widened(example, answers["spans"][-1], heads)
        outputs = teacher.heads.outputs(states, example.places)
        for head in heads:
            if head.name != "spans" and (own := teacher.heads.get(head.name)):
                answers.setdefault(head.taught, []).append(_stored(head.soft_targets(own, example, outputs)))
        progress.step("Labelling with the teacher", done, len(examples))
    return {name: torch.from_numpy(np.concatenate(parts)) for name, parts in answers.items()}


def enrich(examples: Sequence[Example], answers: Mapping[str, torch.Tensor], heads: Heads) -> list[Example]:
    """Blend the teacher's answers into the examples' targets."""
    rest, enriched = {name: own.numpy() for name, own in answers.items()}, []
    for example in examples:
        if not example.supervision.distil:
            enriched.append(with_targets(example, heads))
            continue
        enriched.append(_widened(example, rest["spans"][: len(example.words)], heads))
        targets = enriched[-1].targets
        for head in (head for head in heads if head.taught in rest):
            soft, rest[head.taught] = np.split(rest[head.taught], [len(targets[head.taught])])
            if soft.shape != targets[head.taught].shape:
                raise StaleAnswersError
            targets[head.taught] = head.blend(targets[head.taught], soft)
    if any(len(rest.get(head.taught, ())) for head in heads):
        raise StaleAnswersError
    return enriched


def _widened(example: Example, spans: Array, heads: Heads) -> Example:
    """Add the spans that the teacher's decoder would weigh."""
    first, shapes = best_spans(spans.astype(np.float32), FLOOR, memoryview(bytearray(len(spans))))
    added = np.stack([first, first + REACH[shapes]], 1)[~np.isin(first, example.places[:, 0])]
    return with_targets(with_candidates(example, added, [TEACHER] * len(added)), heads)


def _stored(probabilities: Array) -> Array:
    return np.where(probabilities < _FAINT, 0, probabilities).astype(np.float16)
