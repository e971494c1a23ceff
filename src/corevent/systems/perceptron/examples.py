"""From annotated documents to what the perceptron learns from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corevent.document import Document, Mention, label_key
from corevent.systems.corpus import annotated_mentions, label_counts
from corevent.systems.linguistics import Analysis
from corevent.systems.perceptron.features import Templates
from corevent.systems.perceptron.graph import Trigger
from corevent.systems.perceptron.lattice import Lattice, LatticeBuilder, Layout


@dataclass(frozen=True)
class Labels:
    """The names of types and realis values, in the order of their weights."""

    types: list[str | None]
    """Empty when the corpus has none. None is the type of events outside the inventory."""
    realis: list[str]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Labels":
        """Collect the labels of a corpus, commonest first."""
        mentions = list(annotated_mentions(documents))
        types: list[str | None] = [*label_counts(mention.type for mention in mentions)]
        if types and any(mention.typed and mention.type is None for mention in mentions):
            types.append(None)
        return cls(types, [*label_counts(mention.realis for mention in mentions)])


def numbering(labels: Sequence[str | None]) -> dict[str | None, int]:
    """Number labels by their `key`."""
    return {key(label): number for number, label in enumerate(labels)}


def key(label: str | None) -> str | None:
    """Return what the spellings of one label share."""
    return label and label_key(label)


class Gold(NamedTuple):
    """An annotated trigger. A label is None where it is not annotated."""

    trigger: Trigger
    type: int | None
    realis: int | None
    chain: int | None


@dataclass(frozen=True)
class Example:
    """The annotated sentences of a document, and their triggers, which are in order and never overlap."""

    lattice: Lattice
    gold: list[Gold]

    def thinned(self, share: float, seed: int) -> "Example":
        """Hide a random share of the tokens' features, so that no trigger is learnt from its word alone."""
        tokens = self.lattice.tokens.copy()
        tokens[np.random.default_rng(seed).random(tokens.shape) < share] = self.lattice.layout.blank
        return replace(self, lattice=replace(self.lattice, tokens=tokens))


def make_example(
    document: Document, templates: Templates, layout: Layout, labels: Labels, changes: Counter[str]
) -> Example:
    """Fit a document's mentions to segments, counting in `changes` those that do not fit as they are."""
    analysis = templates.analysis
    mentions = list(annotated_mentions([document]))
    inside = set(analysis.covering(document.annotated or ()))
    may_start = [document.annotated is None or index in inside for index in range(len(analysis.tokens))]
    sentences = [tokens for tokens in analysis.sentences if any(may_start[tokens.start : tokens.stop])]
    builder = LatticeBuilder(templates, layout, sentences)
    lattice = builder.build([may_start[index] for index in builder.indices])
    places = {index: place for place, index in enumerate(builder.indices)}
    types, realis = numbering(labels.types), numbering(labels.realis)
    taken: set[int] = set()
    gold = []
    for mention in mentions:
        tokens, change = _fit(mention, analysis, may_start, layout.longest_trigger)
        if not tokens:
            change = "hold no annotated word, and are left out"
        elif taken.intersection(tokens):
            change = "overlap another, as a double tag does, and are left out"
        else:
            taken.update(tokens)
            start, end = places[tokens[0]], places[tokens[-1]] + 1
            type_ = types.get(key(mention.type)) if mention.typed else None
            trigger = Trigger(start, end, builder.head(start, end), type_ or 0)
            gold.append(Gold(trigger, type_, realis.get(key(mention.realis)), mention.chain))
        if change:
            changes[change] += 1
    return Example(lattice, sorted(gold, key=lambda each: each.trigger))


def _fit(mention: Mention, analysis: Analysis, annotated: list[bool], longest: int) -> tuple[list[int], str]:
    """Return the run of tokens that stands for a mention, and how it differs from the mention."""
    tokens = analysis.covering(mention.spans)
    if not tokens:
        return [], ""
    first, last = analysis.tokens[tokens[0]], analysis.tokens[tokens[-1]]
    if tokens[-1] - tokens[0] >= len(tokens):
        change = "are discontinuous, and are learnt by their head word"
    elif len(tokens) > longest:
        change = f"have more than {longest} tokens, and are learnt by their head word"
    elif first.sentence != last.sentence:
        change = "cross the end of a sentence, and are learnt by their head word"
    else:
        change = ""
    if change:
        tokens = [analysis.head_of(tokens)]
    elif first.start < mention.start or last.end > mention.end:
        change = "start or end inside a token, and are learnt as whole tokens"
    return tokens if annotated[tokens[0]] else [], change
