"""Deciding triggers, labels and chains together, from the evidence of a whole document."""

import math
from dataclasses import dataclass

import numpy as np

from corevent.document import Mention
from corevent.systems import Request
from corevent.systems.clustering import merge_on_average
from corevent.systems.neural.evidence import Evidence, Floats, Integers, sigmoid
from corevent.systems.neural.layout import GAPPED, REALIS_LAYER, Layout
from corevent.text.words import PRONOUN

# Spans less likely than this are not candidates, unless the user asks for a lower threshold.
_FLOOR = 0.05


@dataclass(frozen=True)
class Decoding:
    """The numbers that are chosen on dev."""

    lift: float = 1.0
    """What a certain antecedent adds to a candidate's logit. At 0, decoding is a pipeline."""
    scale: float = 1.0
    shift: float = 0.0
    """With `scale`, calibrates a logit."""
    threshold: float = 0.5
    link_threshold: float = 0.5
    given_link_threshold: float = 0.5
    null_threshold: float = 0.5
    """How sure the model must be that an event lies outside an open inventory."""
    closed: tuple[str, ...] = ()
    """Inventories outside which events are not reported."""


def floor(threshold: float | None) -> float:
    """The least logit of a candidate."""
    least = _FLOOR if threshold is None else min(_FLOOR, max(threshold, 1e-6))
    return math.log(least / (1 - least))


def lifted_logits(evidence: Evidence, lift: float) -> Floats:
    """Raise each candidate by its best link to an antecedent that stands on its own."""
    logits = evidence.candidates.logits
    good = (evidence.links > _FLOOR) & (logits[evidence.earlier] > 0)
    support = np.zeros_like(logits)
    np.maximum.at(support, evidence.later[good], evidence.links[good])
    return logits + lift * support


def decide(
    evidence: Evidence, layout: Layout, decoding: Decoding, request: Request, text: str
) -> list[Mention]:
    """Keep the candidates that are sure enough, chain them, and label them."""
    scores = (
        sigmoid(decoding.scale * lifted_logits(evidence, decoding.lift) + decoding.shift)
        .astype(float)
        .round(4)
    )
    if evidence.given is None:
        kept = scores >= (decoding.threshold if request.threshold is None else request.threshold)
        rows, link_threshold = np.flatnonzero(kept), decoding.link_threshold
    else:
        kept = np.ones(len(scores), bool)
        rows, link_threshold = evidence.given, decoding.given_link_threshold
    both = kept[evidence.later] & kept[evidence.earlier]
    chains = merge_on_average(
        len(scores), evidence.later[both], evidence.earlier[both], evidence.links[both], link_threshold
    )
    realis = _labels(evidence, layout, REALIS_LAYER, 1)
    closed = request.types in decoding.closed
    # A given span is an event of a closed inventory by the user's word, so it gets its best type.
    null_threshold = (1 if request.keep_mentions else 0.5) if closed else decoding.null_threshold
    types = _labels(evidence, layout, request.types, null_threshold)
    _type_pronouns(evidence, chains, types)
    if closed and evidence.given is None:
        rows = rows[[types[row] is not None for row in rows]]

    numbers: dict[int, int] = {}
    mentions = []
    for row, (start, first_end, last_start, end, gapped) in zip(
        rows.tolist(), _offsets(evidence, rows), strict=True
    ):
        mention = Mention(
            start,
            end,
            text=f"{text[start:first_end]} {text[last_start:end]}" if gapped else text[start:end],
            pieces=((start, first_end), (last_start, end)) if gapped else (),
            type=types[row],
            typed=request.types is not None,
            realis=realis[row],
            chain=numbers.setdefault(chains[row], len(numbers)),
            score=float(scores[row]),
        )
        mentions.append(mention)
    return mentions


def _labels(evidence: Evidence, layout: Layout, layer: str | None, null_threshold: float) -> list[str | None]:
    if layer not in layout.layers:
        return [None] * len(evidence.labels)
    names = layout.layers[layer]
    beliefs = evidence.labels[:, layout.columns[layer]].copy()
    if None in names:
        null = beliefs[:, names.index(None)]
        null[:] = np.where(null > null_threshold, 2, -1)
    return [names[column] for column in beliefs.argmax(1).tolist()]


def _type_pronouns(evidence: Evidence, chains: list[int], types: list[str | None]) -> None:
    """A pronoun has the type of the event that it stands for."""
    first, last = evidence.candidates.places.T
    pronouns = (evidence.words.traits[first] & PRONOUN > 0) & (first == last)
    latest: dict[int, str | None] = {}
    for row, (chain, pronoun) in enumerate(zip(chains, pronouns.tolist(), strict=True)):
        if pronoun:
            types[row] = latest.get(chain) or types[row]
        else:
            latest[chain] = types[row]


def _offsets(evidence: Evidence, rows: Integers) -> list[list[int]]:
    starts, ends = evidence.words.starts, evidence.words.ends
    first, last = evidence.candidates.places[rows].T
    gapped = GAPPED[evidence.candidates.shapes[rows]]
    return np.stack([starts[first], ends[first], starts[last], ends[last], gapped], 1).tolist()
