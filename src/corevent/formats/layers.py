"""What a document can hold, and so what a format can lose."""

from collections.abc import Callable

from corevent.document import Document, label_key

# How formats that need a type spell one outside the inventory, and a label that is absent.
NULL_TYPE = "Event"
NOT_ANNOTATED = "NOT_ANNOTATED"

LAYERS: dict[str, tuple[str, Callable[[Document], bool]]] = {
    "text": ("the text", lambda document: bool(document.text)),
    "type": ("types", lambda document: any(mention.typed for mention in document.mentions)),
    "realis": ("realis", lambda document: any(mention.realis for mention in document.mentions)),
    "chain": ("chains", lambda document: any(mention.chain is not None for mention in document.mentions)),
    "score": ("scores", lambda document: any(mention.score is not None for mention in document.mentions)),
    "pieces": ("gaps within mentions", lambda document: any(mention.pieces for mention in document.mentions)),
    "annotated": ("annotated regions", lambda document: document.annotated is not None),
    "extra": ("the documents' other fields", lambda document: bool(document.extra)),
    "mention_extra": (
        "the mentions' other fields",
        lambda document: any(mention.extra for mention in document.mentions),
    ),
}


def read_type(label: str) -> tuple[str | None, bool]:
    """Turn a label into a mention's `type` and `typed`."""
    if not label or label_key(label) == label_key(NOT_ANNOTATED):
        return None, False
    return (None if label == NULL_TYPE else label), True
