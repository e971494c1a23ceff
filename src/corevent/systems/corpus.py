"""What every system needs to know of its training data."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from unicodedata import normalize

from corevent.document import Document, Mention, label_key
from corevent.errors import CoreventError

Corpus = Sequence[Document]


def annotated_mentions(documents: Iterable[Document]) -> Iterator[Mention]:
    """Yield the mentions that training may learn from: those that start in an annotated region."""
    for document in documents:
        yield from (mention for mention in document.mentions if document.is_annotated(mention.start))


def label_counts(labels: Iterable[str | None]) -> dict[str, int]:
    """Count labels, commonest first. Spellings that TAC takes for one label count under the commonest."""
    spellings = Counter(label for label in labels if label is not None)
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for label, count in spellings.most_common():
        counts[names.setdefault(label_key(label), label)] += count
    return dict(counts.most_common())


def check_distinct(layer: str, labels: Iterable[str]) -> None:
    """Refuse labels that a reader tells apart and TAC's comparison does not: they would be learnt as one."""
    first: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        other = first.setdefault(label_key(label), label)
        if _letters(other) != _letters(label):
            raise CoreventError(
                f"the {layer} labels {other!r} and {label!r} would be learnt as one, because labels are "
                "compared by their ASCII letters and digits. Rename them, or add a number to each."
            )


def _letters(label: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFC", label.casefold()))) or label


def layer_counts(documents: Corpus) -> dict[str, int]:
    """Count documents, mentions, and the annotations of each layer."""
    mentions = list(annotated_mentions(documents))
    rarer = {
        "arguments": sum(len(mention.arguments or ()) for mention in mentions),
        "relations": sum(len(document.relations or ()) for document in documents),
        "saliences": sum(mention.salience is not None for mention in mentions),
    }
    return {
        "documents": len(documents),
        "mentions": len(mentions),
        "types": sum(mention.typed for mention in mentions),
        "realis": sum(mention.realis is not None for mention in mentions),
        "chained": sum(mention.chain is not None for mention in mentions),
        "links": sum(len(chain) - 1 for document in documents for chain in document.chains),
    } | {layer: count for layer, count in rarer.items() if count}


def hold_out(documents: Corpus, share: float, seed: int) -> tuple[list[Document], list[Document]]:
    """Split documents into training and dev sets. Dev is empty when no mention can be spared."""
    # Text that is annotated nowhere can be learnt from a teacher, but scores nothing.
    scorable = [index for index, each in enumerate(documents) if each.annotated is None or each.annotated]
    held = set(random.Random(seed).sample(scorable, len(scorable))[: int(share * len(scorable))])
    train = [document for index, document in enumerate(documents) if index not in held]
    dev = [documents[index] for index in sorted(held)]
    if any(annotated_mentions(train)) and any(annotated_mentions(dev)):
        return train, dev
    return list(documents), []
