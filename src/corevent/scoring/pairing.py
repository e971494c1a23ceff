"""Which predicted document answers which gold one."""

import re
import warnings
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from corevent.document import Document
from corevent.errors import CoreventWarning

TEXT_MISSING = "text_missing"
_NAMED = 5
# The default id, the numbers that `pipe` gives to strings, and a file's stem with a line number.
_MADE_UP = re.compile(r"text|(.*:)?\d+")


@dataclass(frozen=True)
class Pairing:
    """Each gold document with its prediction, and the ids of the documents that were not as expected."""

    pairs: list[tuple[Document, Document]]
    missing: list[str]
    extra: list[str]
    different_text: list[str]

    def report(self) -> dict[str, Any]:
        """Describe the pairing as the result of `score` does."""
        return {
            "gold": len(self.pairs),
            "missing": self.missing,
            "extra": self.extra,
            "different_text": self.different_text,
        }

    def warn(self, side: str = "the predictions") -> None:
        """Tell the user of the documents that one side lacks, or whose texts differ."""
        if not self.pairs:
            warnings.warn("gold has no documents, so every score is 0", CoreventWarning, stacklevel=3)
        for ids, what, outcome in (
            (self.missing, f"missing from {side}", "All their mentions count as missed."),
            (self.extra, f"in {side} but not in gold", "They are not scored."),
            (
                self.different_text,
                f"with different texts in gold and {side}",
                "They are scored by their offsets, which may not point to the same words.",
            ),
        ):
            if ids:
                names = ", ".join(map(repr, ids[:_NAMED])) + (", ..." if len(ids) > _NAMED else "")
                message = f"documents {what} ({len(ids)}): {names}. {outcome}"
                warnings.warn(message, CoreventWarning, stacklevel=3)


def pair(gold: Sequence[Document], predicted: Sequence[Document]) -> Pairing:
    """Pair documents by id, and those that share an id by text and then by order.

    Where the ids of a side were made up for want of any, and none is shared, the texts pair them.
    """
    keys: list[Callable[[Document], Hashable]] = [lambda d: (d.id, d.text), lambda d: d.id]
    ids = {d.id for d in gold}, {d.id for d in predicted}
    if ids[0].isdisjoint(ids[1]) and any(all(map(_MADE_UP.fullmatch, side)) for side in ids):
        keys = [lambda d: d.text if has_text(d) else object()]
    partners: dict[int, Document] = {}
    free = dict(enumerate(predicted))
    for key in keys:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, document in free.items():
            waiting[key(document)].append(place)
        for index, document in enumerate(gold):
            if index not in partners and (queue := waiting.get(key(document))):
                partners[index] = free.pop(queue.popleft())
    pairs = [(d, partners[i] if i in partners else d.with_mentions(())) for i, d in enumerate(gold)]
    return Pairing(
        pairs,
        missing=[document.id for index, document in enumerate(gold) if index not in partners],
        extra=[document.id for document in free.values()],
        different_text=[g.id for g, p in pairs if g.text != p.text and has_text(g) and has_text(p)],
    )


def has_text(document: Document) -> bool:
    """Say whether the text is the real one, not a stand-in for annotations that came without it."""
    return not document.extra.get(TEXT_MISSING)
