"""Which predicted document answers which gold one."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from corevent.document import Document
from corevent.errors import warn
from corevent.text.anchoring import anchor

_NAMED = 5
# The default id, the numbers that `pipe` gives to strings, and a file's stem with a line number.
_MADE_UP = re.compile(r"text|(.*:)?\d+")


@dataclass(frozen=True)
class Pairing:
    """Each gold document with its prediction, and the ids of the documents that were not as expected."""

    pairs: list[tuple[Document, Document]] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    extra: list[str] = field(default_factory=list)
    different_text: list[str] = field(default_factory=list)
    anchored: list[str] = field(default_factory=list)
    """Documents whose texts differ, but correspond word for word."""

    def warn_of_mismatches(self, side: str = "the predictions") -> None:
        """Tell the user of the documents that one side lacks, or whose texts differ."""
        if not self.pairs:
            warn("gold has no documents, so every score is 0", stacklevel=3)
        by_offsets = "They are scored by their offsets, which may not point to the same words."
        by_words = "They are scored by the places of the words, not by offsets."
        for ids, what, outcome in (
            (self.missing, f"missing from {side}", "All their mentions count as missed."),
            (self.extra, f"in {side} but not in gold", "They are not scored."),
            (self.different_text, f"with different texts in gold and {side}", by_offsets),
            (self.anchored, f"whose texts differ in spacing or spelling between gold and {side}", by_words),
        ):
            if ids:
                names = ", ".join(map(repr, ids[:_NAMED])) + (" and more" if len(ids) > _NAMED else "")
                warn(f"documents {what} ({len(ids)}): {names}. {outcome}", stacklevel=3)


def pair(gold: Sequence[Document], predicted: Sequence[Document]) -> Pairing:
    """Give each gold document its prediction, or an empty one."""
    partners, extra = _partners(gold, predicted)
    pairing = Pairing(extra=[document.id for document in extra])
    for index, document in enumerate(gold):
        partner = partners.get(index)
        if partner is None:
            pairing.missing.append(document.id)
            partner = document.with_mentions(())
        elif document.text != partner.text and document.has_text and partner.has_text:
            anchored = anchor(partner, document.text)
            (pairing.different_text if anchored is None else pairing.anchored).append(document.id)
            partner = anchored or partner
        pairing.pairs.append((document, partner))
    return pairing


def _partners(
    gold: Sequence[Document], predicted: Sequence[Document]
) -> tuple[dict[int, Document], list[Document]]:
    """Pair documents by id, and those that share an id by text and then by order.

    Where the ids of a side were made up for want of any, and none is shared, the texts pair them.
    """
    keys: list[Callable[[Document], Hashable]] = [lambda d: (d.id, d.text), lambda d: d.id]
    ids = {d.id for d in gold}, {d.id for d in predicted}
    if ids[0].isdisjoint(ids[1]) and any(all(map(_MADE_UP.fullmatch, side)) for side in ids):
        keys = [lambda d: d.text if d.has_text else object()]
    partners: dict[int, Document] = {}
    free = dict(enumerate(predicted))
    for key in keys:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, document in free.items():
            waiting[key(document)].append(place)
        for index, document in enumerate(gold):
            if index not in partners and (queue := waiting.get(key(document))):
                partners[index] = free.pop(queue.popleft())
    return partners, list(free.values())
