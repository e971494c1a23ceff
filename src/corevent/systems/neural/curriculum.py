"""What a corpus can teach: its layers, its notions of an event, and what the network cannot learn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from corevent.document import Document, Mention, label_key
from corevent.errors import CoreventError
from corevent.options import Options, option
from corevent.systems.corpus import annotated_mentions, label_counts, layer_counts
from corevent.systems.neural.layout import (
    MAX_GAPPED_WIDTH,
    MAX_WIDTH,
    ONE_TAG,
    REALIS_LAYER,
    TAGS_LAYER,
    TWO_TAGS,
    Layout,
    shape_of,
)
from corevent.text import words

DEFAULT_NOTION = "default"
_RARE = 5


@dataclass(frozen=True, kw_only=True)
class Teaches(Options):
    """How one document is to be learnt from, where corpora are mixed: its `teaches` field."""

    notion: str | None = option(
        DEFAULT_NOTION, "Whose idea of an event its spans follow; null if they are no guide."
    )
    inventory: str = option("corpus", "The inventory that its types belong to.")
    exhaustive: bool = option(False, "Whether an event that it leaves unmarked lies outside the inventory.")
    typical: bool = option(True, "Whether its mentions corefer about as often as in the text to be read.")
    repeat: int = option(1, "How many times an epoch it is read.", least=1)


def teaches(document: Document) -> Teaches:
    """Read a document's `teaches` field."""
    try:
        return Teaches(**document.extra.get("teaches", {}))
    except (TypeError, CoreventError) as error:
        raise CoreventError(
            f"document {document.id!r}: 'teaches' must be an object of notion, inventory, exhaustive, "
            f"typical and repeat ({error})"
        ) from error


def allowed_labels(mention: Mention, inventory: str) -> dict[str, Sequence[str | None]]:
    """List, for each layer that a mention annotates, the labels that it may have: usually one."""
    one_of: Any = mention.extra.get("one_of", {})
    if not isinstance(one_of, dict) or not all(map(_is_choice, one_of.values())):
        raise CoreventError(
            f"the mention {mention.text!r}: 'one_of' must give a list of labels for each layer"
        )
    allowed: dict[str, Sequence[str | None]] = {}
    if mention.typed:
        allowed[inventory] = [mention.type]
    if mention.realis is not None:
        allowed[REALIS_LAYER] = [mention.realis]
    return allowed | one_of


def _is_choice(labels: object) -> bool:
    return isinstance(labels, list) and bool(labels) and all(isinstance(each, str | None) for each in labels)


@dataclass(frozen=True)
class Curriculum:
    """What is to be learnt from a corpus."""

    layout: Layout
    notions: list[str]
    """The default first."""
    trigger_stems: list[int]

    def column(self, layer: str, label: str | None) -> int:
        """Find the label head's column for a label, however it is spelt."""
        keys = [None if name is None else label_key(name) for name in self.layout.layers[layer]]
        return self.layout.columns[layer].start + keys.index(None if label is None else label_key(label))


def plan(documents: Sequence[Document]) -> Curriculum:
    """Survey a corpus."""
    seen: dict[str, list[str | None]] = {}
    notions = {DEFAULT_NOTION: None}
    stems: Counter[int] = Counter()
    doubled = False
    for document in documents:
        role = teaches(document)
        mentions = list(annotated_mentions([document]))
        if role.notion is not None:
            notions[role.notion] = None
        if role.exhaustive:
            seen.setdefault(role.inventory, []).append(None)
        for mention in mentions:
            for layer, labels in allowed_labels(mention, role.inventory).items():
                seen.setdefault(layer, []).extend(labels)
        found = words.split(" ".join(mention.text for mention in mentions if mention.text.isalpha()))
        stems.update(found.stems.tolist())
        typed = {(mention.spans, mention.type) for mention in mentions if mention.typed}
        doubled |= len(typed) > len({spans for spans, _ in typed})
    layers: dict[str, list[str | None]] = {
        layer: [*sorted(label_counts(labels)), *[None] * (None in labels)] for layer, labels in seen.items()
    }
    layers = {layer: labels for layer, labels in layers.items() if labels != [None]}
    if doubled:
        layers[TAGS_LAYER] = [ONE_TAG, TWO_TAGS]
    layout = Layout(layers, chains=layer_counts(documents)["links"] > 0)
    return Curriculum(layout, list(notions), [stem for stem, count in stems.items() if count > 2])


def limitations(documents: Sequence[Document]) -> list[str]:
    """Say what in a corpus the network cannot learn as it is annotated."""
    counts: Counter[str] = Counter()
    for document in documents:
        mentions = list(annotated_mentions([document]))
        counts["lie outside the annotated regions, and are not learnt"] += len(document.mentions) - len(
            mentions
        )
        if mentions and (text := words.split(document.text)):
            counts.update(filter(None, (_flaw(text, mention) for mention in mentions)))
        tags = Counter(own for own, _ in {(mention.spans, mention.type) for mention in mentions})
        counts["repeat another's span and type: only one is predicted"] += len(mentions) - tags.total()
        counts["are third tags on one span: at most two are predicted"] += sum(
            max(0, n - 2) for n in tags.values()
        )
        pieces = sorted(piece for each in tags for piece in each)
        overlaps = sum(left[1] > right[0] for left, right in pairwise(pieces))
        counts["overlap another: only one of the two can be predicted"] += overlaps
    notes = [f"{count:,} of the mentions {flaw}." for flaw, count in counts.items() if count]
    if all(teaches(document).notion != DEFAULT_NOTION for document in documents):
        notes.append("No document follows the default notion of an event, so finding mentions is not taught.")
    types = label_counts(mention.type for mention in annotated_mentions(documents))
    if rare := [label for label, count in types.items() if count < _RARE]:
        notes.append(
            f"These types have fewer than {_RARE} examples, too few to learn well: {', '.join(rare)}."
        )
    return notes


def _flaw(text: words.Words, mention: Mention) -> str | None:
    pieces = [text.covering(span) for span in mention.spans]
    if shape_of(pieces) is None:
        if mention.pieces:
            return (
                f"have pieces that are not two words within {MAX_GAPPED_WIDTH}: their first piece is learnt"
            )
        return f"are longer than {MAX_WIDTH} words: their first {MAX_WIDTH} are learnt"
    if text.starts[pieces[0][0]] < mention.start or text.ends[pieces[-1][1]] > mention.end:
        return "start or end inside a word: the whole word is learnt"
    return None
