"""How each document is to be learnt from, where corpora with different annotation schemes are mixed."""

from dataclasses import dataclass, fields

from corevent.document import Document
from corevent.errors import CoreventError
from corevent.options import Options, option

DEFAULT_SCHEME = "default"


@dataclass(frozen=True, kw_only=True)
class Supervision(Options):
    """A document's `teaches` field."""

    notion: str | None = option(
        DEFAULT_SCHEME, "The annotation scheme of its spans; null if they are no guide."
    )
    inventory: str = option("corpus", "The inventory that its types belong to.")
    roles: str = option(DEFAULT_SCHEME, "The annotation scheme of its arguments.")
    exhaustive: bool = option(False, "Whether an event that it leaves unmarked lies outside the inventory.")
    typical: bool = option(True, "Whether its mentions corefer about as often as in the text to be read.")
    distil: bool = option(True, "Whether a teacher, if there is one, labels it.")
    repeat: int = option(1, "How many times an epoch it is read.", least=1)


def supervision(document: Document) -> Supervision:
    """Read a document's `teaches` field."""
    try:
        return Supervision(**document.extra.get("teaches", {}))
    except (TypeError, CoreventError) as error:
        raise CoreventError(
            f"document {document.id!r}: 'teaches' must be an object of "
            f"{', '.join(field.name for field in fields(Supervision))} ({error})"
        ) from error
