"""What the terminal and the page say in the same words."""

from collections import Counter

from corevent.document import Chain, Document


def counted(count: int, noun: str) -> str:
    """Say "1 event" or "1,024 events"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def summary(document: Document) -> str:
    """Count a document's events and mentions."""
    if not document.mentions:
        return "no events"
    return f"{counted(len(document.chains), 'event')}, {counted(len(document.mentions), 'mention')}"


def triggers(chain: Chain, text: str, *, gap: str = "…", times: str = "×") -> str:
    """List the words of an event's mentions, counting repeats: "attacked, attack ×3"."""
    words = Counter(f" {gap} ".join(text[start:end] for start, end in mention.spans) for mention in chain)
    return ", ".join(word if count == 1 else f"{word} {times}{count}" for word, count in words.items())
