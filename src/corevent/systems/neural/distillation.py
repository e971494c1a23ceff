"""Passing a teacher's beliefs to a smaller network, so that each text gains the layers that its corpus lacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch

from corevent.systems.neural import batches
from corevent.systems.neural.decoding import floor
from corevent.systems.neural.evidence import best_spans
from corevent.systems.neural.layout import REACH, Layout
from corevent.systems.neural.lessons import UNCHAINED, Lesson, Targets, link_targets
from corevent.systems.neural.network import Beliefs, Network

_BATCH_SUBWORDS = 8192
# Fainter beliefs are dropped: they teach nothing, and zeros store well.
_FAINT = 0.001


def consult(teacher: Network, lessons: Sequence[Lesson], window: int) -> dict[str, torch.Tensor]:
    """Ask the teacher for every span of the lessons, then for the labels and links of the likely ones."""
    lessons = [replace(lesson, notion=0) for lesson in lessons]
    spans = _stored([beliefs.span_logits.sigmoid() for beliefs in _believe(teacher, lessons, window)])
    labels, links = [], []
    for beliefs in _believe(teacher, _with_candidates(lessons, spans.numpy(), teacher.layout), window):
        labels.append(beliefs.label_log_probabilities.exp())
        links.append(beliefs.link_logits.sigmoid())
    return {"spans": spans, "labels": _stored(labels), "links": _stored(links)}


def enrich(lessons: Sequence[Lesson], beliefs: Mapping[str, torch.Tensor], layout: Layout) -> list[Lesson]:
    """Fill what the lessons leave untaught with the teacher's beliefs, and average the two elsewhere."""
    spans, labels, links = (beliefs[name].numpy() for name in ("spans", "labels", "links"))
    widened = _with_candidates(lessons, spans, layout)
    shares = zip(
        widened,
        _deal(spans, [len(lesson.words) for lesson in widened]),
        _deal(labels, [len(lesson.places) for lesson in widened]),
        _deal(links, [len(lesson.links) for lesson in widened]),
        strict=True,
    )
    return [
        replace(
            lesson,
            notion=0,
            spans=_blend(lesson.spans, own_spans) if lesson.notion == 0 else own_spans,
            labels=_blend_labels(lesson.labels, own_labels, layout),
            links=_blend(lesson.links, own_links),
        )
        for lesson, own_spans, own_labels, own_links in shares
    ]


def _believe(teacher: Network, lessons: Sequence[Lesson], window: int) -> list[Beliefs]:
    order = sorted(range(len(lessons)), key=lambda index: len(lessons[index].words))
    found: dict[int, Beliefs] = {}
    for step in batches.group(lessons, order, _BATCH_SUBWORDS):
        some = [lessons[index] for index in step]
        windows = [
            list(teacher.start.vocabulary.windows(each.words.strings, each.words.sentences, window))
            for each in some
        ]
        with torch.no_grad():
            spans, labels, links = teacher(
                batches.collate(some, windows, teacher.start.padding).to(teacher.device)
            )
        parts = (
            spans.cpu().split([len(lesson.words) for lesson in some]),
            labels.cpu().split([len(lesson.places) for lesson in some]),
            links.cpu().split([len(lesson.links) for lesson in some]),
        )
        found |= {index: Beliefs(*own) for index, *own in zip(step, *parts, strict=True)}
    return [found[index] for index in range(len(lessons))]


def _with_candidates(lessons: Sequence[Lesson], spans: Targets, layout: Layout) -> list[Lesson]:
    """Add the spans that the decoder would weigh, with nothing yet taught of them."""
    widened = []
    least = 1 / (1 + np.exp(-floor(None)))
    for lesson, beliefs in zip(lessons, _deal(spans, [len(lesson.words) for lesson in lessons]), strict=True):
        inside = np.arange(len(beliefs))[:, None] + REACH < len(beliefs)
        first, shapes = best_spans(
            (beliefs * inside).astype(np.float32), least, memoryview(bytearray(len(beliefs)))
        )
        new = ~np.isin(first, lesson.places[:, 0])
        added = np.stack([first, first + REACH[shapes]], 1)[new]
        places = np.concatenate([lesson.places, added])
        order = np.argsort(places[:, 0], kind="stable")
        labels = np.concatenate([lesson.labels, np.zeros((len(added), layout.width), np.float16)])[order]
        chains = np.concatenate([lesson.chains, np.full(len(added), UNCHAINED)])[order]
        pairs, links = link_targets(lesson.words, places[order], chains, known_only=not layout.chains)
        widened.append(
            replace(lesson, places=places[order], labels=labels, chains=chains, pairs=pairs, links=links)
        )
    return widened


def _stored(parts: list[torch.Tensor]) -> torch.Tensor:
    beliefs = torch.cat(parts)
    return beliefs.masked_fill(beliefs < _FAINT, 0).half()


def _deal(values: Targets, counts: list[int]) -> Iterator[Targets]:
    return iter(np.split(values, np.cumsum(counts)[:-1]))


def _blend(gold: Targets, believed: Targets) -> Targets:
    return np.where(np.isnan(gold), believed, (gold + believed) / 2).astype(np.float16)


def _blend_labels(gold: Targets, believed: Targets, layout: Layout) -> Targets:
    blended = believed.astype(np.float32)
    for columns in layout.columns.values():
        allowed, beliefs = gold[:, columns].astype(np.float32), blended[:, columns]
        annotated = allowed.sum(1) >= 1
        shares = allowed[annotated] * (beliefs[annotated] + 1e-6)
        beliefs[annotated] = (beliefs[annotated] + shares / shares.sum(1, keepdims=True)) / 2
    return blended.astype(np.float16)
