"""Passing a teacher's beliefs to a smaller network, so that each text gains the layers that its corpus lacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch

from corevent.progress import Progress
from corevent.systems.neural.decoding import Decoding, floor
from corevent.systems.neural.evidence import Floats, best_spans, sigmoid
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.layout import REACH, Layout
from corevent.systems.neural.lessons import UNCHAINED, Lesson, Targets, link_targets
from corevent.systems.neural.reader import Reader

# Fainter beliefs are dropped: they teach nothing, and zeros store well.
_FAINT = 0.001


def consult(
    teacher: Reader, lessons: Sequence[Lesson], layout: Layout, progress: Progress
) -> dict[str, torch.Tensor]:
    """Ask the teacher for every span of the lessons, and for the labels and links of the likely ones."""
    answers = []
    for done, lesson in enumerate(lessons, 1):
        answers.append(_believe(teacher, lesson, layout))
        progress.step("Labelling with the teacher", done, len(lessons))
    return {
        name: torch.from_numpy(np.concatenate(parts))
        for name, parts in zip(("spans", "labels", "links"), zip(*answers, strict=True), strict=True)
    }


def enrich(lessons: Sequence[Lesson], beliefs: Mapping[str, torch.Tensor], layout: Layout) -> list[Lesson]:
    """Fill what the lessons leave untaught with the teacher's beliefs, and average the two elsewhere."""
    spans = list(_deal(beliefs["spans"], [len(lesson.words) for lesson in lessons]))
    widened = [_with_candidates(lesson, own, layout) for lesson, own in zip(lessons, spans, strict=True)]
    labels = _deal(beliefs["labels"], [len(lesson.places) for lesson in widened])
    links = _deal(beliefs["links"], [len(lesson.links) for lesson in widened])
    return [
        replace(
            lesson,
            notion=0,
            spans=_blend(lesson.spans, own_spans) if lesson.notion == 0 else own_spans,
            labels=_blend_labels(lesson.labels, own_labels, layout),
            links=_blend(lesson.links, own_links),
        )
        for lesson, own_spans, own_labels, own_links in zip(widened, spans, labels, links, strict=True)
    ]


def _believe(teacher: Reader, lesson: Lesson, layout: Layout) -> tuple[Targets, Targets, Targets]:
    """A layer that the teacher lacks is left untaught: zeros for labels, NaN for links."""
    heads, states = teacher.heads, teacher.states(lesson.words)
    lasts = np.arange(len(states))[:, None] + REACH
    spans = _stored(sigmoid(heads.span_logits(states, lasts.clip(max=len(states) - 1))[:, :, 0]))
    spans[lasts >= len(states)] = 0
    lesson = _with_candidates(lesson, spans, layout)
    first, last = states[lesson.places.T]
    mentions = heads.mentions(first, last)
    believed = np.exp(heads.label_log_probabilities(mentions))
    labels = np.zeros_like(lesson.labels)
    twins = (lesson.places[1:] == lesson.places[:-1]).all(1)
    doubled = np.r_[twins, False][: len(labels)] | np.r_[False, twins][: len(labels)]
    for layer in shared_layers(heads.layout, layout):
        own, gold = believed[:, heads.layout.columns[layer]], lesson.labels[:, layout.columns[layer]]
        # The two mentions of a double tag have one state, so only their own labels tell them apart.
        known = doubled & (gold.sum(1) == 1)
        own[known] = gold[known]
        labels[:, layout.columns[layer]] = _stored(own)
    if not (heads.layout.chains and len(lesson.links)):
        return spans, labels, np.full_like(lesson.links, np.nan)
    pairs = lesson.pairs._replace(features=lesson.pairs.features.astype(np.float32))
    return spans, labels, _stored(sigmoid(heads.link_logits(mentions, first, believed, pairs)))


def calibrated(heads: Heads, decoding: Decoding) -> Heads:
    """Build a saved model's calibration into its span logits."""
    scaled = {name: decoding.scale * heads.weights[name] for name in ("span_out", "span_direct", "span_bias")}
    scaled["span_bias"] += decoding.shift
    return replace(heads, weights={**heads.weights, **scaled})


def shared_layers(teacher: Layout, student: Layout) -> list[str]:
    """Name the layers in which the two have the same labels."""
    return [layer for layer, labels in student.layers.items() if teacher.layers.get(layer) == labels]


def _with_candidates(lesson: Lesson, spans: Targets, layout: Layout) -> Lesson:
    """Add the spans that the decoder would weigh, with nothing yet taught of them."""
    least = 1 / (1 + np.exp(-floor(None)))
    first, shapes = best_spans(spans.astype(np.float32), least, memoryview(bytearray(len(spans))))
    added = np.stack([first, first + REACH[shapes]], 1)[~np.isin(first, lesson.places[:, 0])]
    places = np.concatenate([lesson.places, added])
    order = np.argsort(places[:, 0], kind="stable")
    labels = np.concatenate([lesson.labels, np.zeros((len(added), layout.width), np.float16)])[order]
    chains = np.concatenate([lesson.chains, np.full(len(added), UNCHAINED)])[order]
    pairs, links = link_targets(lesson.words, places[order], chains, known_only=not layout.chains)
    return replace(lesson, places=places[order], labels=labels, chains=chains, pairs=pairs, links=links)


def _stored(beliefs: Floats) -> Targets:
    return np.where(beliefs < _FAINT, 0, beliefs).astype(np.float16)


def _deal(values: torch.Tensor, counts: list[int]) -> Iterator[Targets]:
    return (part.numpy() for part in values.split(counts))


def _blend(gold: Targets, believed: Targets) -> Targets:
    """Average the two, or take the one that is not NaN."""
    return (np.fmin(gold, believed) + np.fmax(gold, believed)) / np.float16(2)


def _blend_labels(gold: Targets, believed: Targets, layout: Layout) -> Targets:
    blended = gold.copy()
    for columns in layout.columns.values():
        allowed, beliefs = gold[:, columns].astype(np.float32), believed[:, columns].astype(np.float32)
        if beliefs.any():
            annotated = allowed.sum(1) >= 1
            shares = allowed[annotated] * (beliefs[annotated] + 1e-6)
            beliefs[annotated] = (beliefs[annotated] + shares / shares.sum(1, keepdims=True)) / 2
            blended[:, columns] = beliefs
    return blended
