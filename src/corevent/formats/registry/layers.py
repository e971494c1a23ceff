"""What a document can hold, and so what a format can lose."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from corevent.document import REALIS, Argument, Document, Mention, Relation, label_key
from corevent.document.extra import users_own
from corevent.formats.registry.output import Output
from corevent.text.tokens import TOKENISED, TOKENS

# How formats that need a type spell one outside the inventory, and a label that is absent.
NULL_TYPE = "Event"
NOT_ANNOTATED = "NOT_ANNOTATED"

TEXT_MISSING = "text_missing"

# Keys of `Document.extra` that readers leave for writers. They are not the user's.
INTERNAL_KEYS = frozenset({TOKENISED, TEXT_MISSING, TOKENS})

LAYERS: dict[str, tuple[str, Callable[[Document], bool]]] = {
    "text": ("the text", lambda document: bool(document.text) and not document.extra.get(TEXT_MISSING)),
    "type": ("types", lambda document: any(mention.typed for mention in document.mentions)),
    "realis": ("realis", lambda document: any(mention.realis for mention in document.mentions)),
    "chain": ("chains", lambda document: any(mention.chain is not None for mention in document.mentions)),
    "score": ("scores", lambda document: any(each.score is not None for each in _scored(document))),
    "pieces": ("gaps within mentions", lambda document: any(mention.pieces for mention in document.mentions)),
    "annotated": (
        "annotated regions",
        lambda document: document.annotated not in (None, ((0, len(document.text)),)),
    ),
    "extra": (
        "the documents' other fields",
        lambda document: not users_own(document).keys() <= INTERNAL_KEYS,
    ),
    "mention_extra": ("the mentions' other fields", lambda document: any(map(users_own, document.mentions))),
    "arguments": ("arguments", lambda document: any(mention.arguments for mention in document.mentions)),
    "salience": ("salience", lambda document: any(m.salience is not None for m in document.mentions)),
    "relations": ("relations", lambda document: bool(document.relations)),
    "event": ("events across documents", lambda document: any(m.event for m in document.mentions)),
    "date": ("dates", lambda document: document.date is not None),
    "story": ("stories", lambda document: document.story is not None),
}


def _scored(document: Document) -> Iterator[Mention | Argument | Relation]:
    yield from document.relations or ()
    for mention in document.mentions:
        yield mention
        yield from mention.arguments or ()


def read_type(label: str) -> dict[str, Any]:
    """Turn a label into the arguments `type` and `typed` of a mention."""
    typed = bool(label) and label_key(label) != label_key(NOT_ANNOTATED)
    return {"type": label if typed and label != NULL_TYPE else None, "typed": typed}


def read_realis(label: str) -> str | None:
    """Spell a corpus's realis as corevent does."""
    if label_key(label) in ("", label_key(NOT_ANNOTATED)):
        return None
    return label.capitalize() if label.capitalize() in REALIS else label


def type_label(mention: Mention) -> str:
    """Undo `read_type`. The label is empty where the type is not annotated."""
    return mention.type or (NULL_TYPE if mention.typed else "")


def spell_type(mention: Mention, output: Output) -> str:
    """Spell a mention's type with underscores for white space, which leaves it the same label to TAC."""
    label = type_label(mention) or NOT_ANNOTATED
    if (word := re.sub(r"\s", "_", label)) != label:
        output.lose("spaces in labels")
    return word
