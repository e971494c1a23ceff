"""The label space: type inventories, realis and double tags, side by side in one head's columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from corevent.document import Document, Mention, label_key
from corevent.errors import CoreventError
from corevent.systems.corpus import annotated_mentions, label_counts
from corevent.systems.neural.supervision import supervision

REALIS, TAGS = "realis", "tags"
ONE_TAG, TWO_TAGS = "one", "two"


@dataclass(frozen=True)
class LabelSpace:
    """The groups of labels of which a mention gets one each."""

    layers: dict[str, list[str | None]]
    """Type inventories by name, the default first, and any of REALIS and TAGS. None is the null type."""

    @cached_property
    def columns(self) -> dict[str, slice]:
        """Each layer's columns."""
        stops = accumulate(map(len, self.layers.values()))
        return {
            name: slice(stop - len(labels), stop)
            for (name, labels), stop in zip(self.layers.items(), stops, strict=True)
        }

    @cached_property
    def keys(self) -> dict[tuple[str, str | None], int]:
        """The column of each layer and label, spelt as scoring compares it."""
        named = [
            (layer, label and label_key(label)) for layer, labels in self.layers.items() for label in labels
        ]
        return {key: column for column, key in enumerate(named)}

    @property
    def inventories(self) -> list[str]:
        """The names of the type inventories."""
        return [name for name in self.layers if name not in (REALIS, TAGS)]

    def column(self, layer: str, label: str | None) -> int:
        """Find a label's column, however it is spelt."""
        return self.keys[layer, label and label_key(label)]


def survey(corpus: Sequence[Document]) -> LabelSpace:
    """Gather the labels of a corpus."""
    seen: dict[str, list[str | None]] = {}
    doubled = False
    for document in corpus:
        role, mentions = supervision(document), list(annotated_mentions([document]))
        if role.exhaustive:
            seen.setdefault(role.inventory, []).append(None)
        for mention in mentions:
            for layer, labels in allowed_labels(mention, role.inventory).items():
                seen.setdefault(layer, []).extend(labels)
        doubled |= any(count > 1 for count in tag_counts([each for each in mentions if each.typed]).values())
    layers: dict[str, list[str | None]] = {
        layer: [*sorted(label_counts(labels)), *[None] * (None in labels)]
        for layer, labels in seen.items()
        if any(labels)
    }
    return LabelSpace(layers | ({TAGS: [ONE_TAG, TWO_TAGS]} if doubled else {}))


def tag_counts(mentions: Sequence[Mention]) -> Counter[object]:
    """Count the types that each span has."""
    return Counter(spans for spans, _ in {(mention.spans, mention.type) for mention in mentions})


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
        allowed[REALIS] = [mention.realis]
    return allowed | one_of


def _is_choice(labels: object) -> bool:
    return isinstance(labels, list) and bool(labels) and all(isinstance(each, str | None) for each in labels)
