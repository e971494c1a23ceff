"""What the terminal and the page say in the same words."""

from collections import Counter
from collections.abc import Iterable

from corevent.document import Argument, Chain, Document

# Who, to whom, with what, where and when. A corpus's other roles follow, in the order of the text.
ROLES = ("Agent", "Patient", "Recipient", "Instrument", "Place", "Origin", "Destination", "Time")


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


def by_role(arguments: Iterable[Argument] | None) -> dict[str, list[Argument]]:
    """Group arguments by role, in the order in which a report tells them."""
    roles: dict[str, list[Argument]] = {role: [] for role in ROLES}
    for argument in arguments or ():
        roles.setdefault(argument.role, []).append(argument)
    return {role: found for role, found in roles.items() if found}


def meaning(argument: Argument) -> str:
    """Say what an argument's words were resolved to, as far as they do not say it themselves."""
    parts = [argument.value]
    if argument.place is not None:
        parts += [argument.place.name, argument.place.country]
    if argument.count is not None and str(argument.count) not in argument.text.replace(",", ""):
        parts.append(f"{argument.count:,}")
    return ", ".join(part for part in parts if part and part not in argument.text)
