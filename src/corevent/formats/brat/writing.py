"""Writing a brat folder, with the annotation.conf that lets brat open and edit it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

from corevent.document import Argument, Document, Mention, Span
from corevent.document.extra import users_own
from corevent.errors import CoreventError
from corevent.formats.brat.configuration import NAME, Schema
from corevent.formats.brat.notes import fragments, spell_note
from corevent.formats.registry.layers import NOT_ANNOTATED, type_label
from corevent.formats.registry.output import Output
from corevent.io.fields import percent_escape
from corevent.io.notes import shorten

HOLDS = (
    "text",
    "type",
    "realis",
    "chain",
    "pieces",
    "mention_extra",
    "arguments",
    "salience",
    "event",
    "relations",
)

# The type of an argument that has none.
ENTITY = "Entity"

# What a file name cannot hold on some system, and beginnings that hide a file or name a device.
_UNSAFE = r'[\x00-\x1f\x7f-\x9f\ud800-\udfff/\\:*?"<>|%]|^(?:[.~]|(?i:con|prn|aux|nul|com\d|lpt\d)(?=\.|\Z))'
_LONGEST_NAME = 240


def write(documents: Iterable[Document], output: Output) -> None:
    schema = Schema()
    annotated: dict[str, set[bool]] = defaultdict(set)
    for document in documents:
        stem = file_stem(document.id)
        if stem != percent_escape(_UNSAFE, document.id):
            output.lose("empty or very long ids")
        # A reader takes the first such character for a byte-order mark.
        mark = "\ufeff" if document.text.startswith("\ufeff") else ""
        try:
            _create(output.folder / f"{stem}.txt", mark + document.text)
        except FileExistsError:
            raise CoreventError(
                f'two documents have the id "{shorten(document.id)}", and brat names files by their ids. '
                "Give each an id of its own."
            ) from None
        _create(output.folder / f"{stem}.ann", _AnnFile(document, schema, output).spell())
        annotated["mentions' chains"].update(mention.chain is not None for mention in document.mentions)
        annotated["mentions' arguments"].update(
            mention.arguments is not None for mention in document.mentions
        )
        annotated["documents' relations"].add(document.relations is not None)
    for layer in (layer for layer, states in annotated.items() if len(states) > 1):
        output.lose(f"which {layer} are not annotated")
    if True in annotated["mentions' chains"]:
        schema.relations.add("Coreference")
    _create(output.folder / NAME, schema.configuration())


def file_stem(id: str) -> str:
    """Make a file name of an id. It never leaves its folder, and the id can be read back from it."""
    stem = percent_escape(_UNSAFE, id)
    if 0 < len(stem.encode()) <= _LONGEST_NAME:
        return stem
    return f"{stem[:50]}_{hashlib.sha256(stem.encode()).hexdigest()[:16]}"


def _create(path: Path, content: str) -> None:
    with path.open("x", encoding="utf-8", errors="replace", newline="") as file:
        file.write(content)


class _AnnFile:
    """The lines for one document. Mention N is the trigger TN and the event EN; arguments follow the triggers."""

    def __init__(self, document: Document, schema: Schema, output: Output) -> None:
        shown = [mention for mention in document.mentions if fragments(mention.spans, document.text)]
        if len(shown) < len(document.mentions):
            output.lose("annotations of nothing but line breaks")
            document = document.with_mentions(shown)
        self.document, self.schema, self.output = document, schema, output
        self.lines: dict[str, list[str]] = {kind: [] for kind in "TEAR#"}
        self.entities: dict[str, str] = {}

    def spell(self) -> str:
        types = [
            self.schema.name("event", type_label(each) or NOT_ANNOTATED) for each in self.document.mentions
        ]
        triggers = [
            self._bound(name, each.spans) for name, each in zip(types, self.document.mentions, strict=True)
        ]
        chains: dict[int | None, list[str]] = defaultdict(list)
        for name, (trigger, whole), mention in zip(types, triggers, self.document.mentions, strict=True):
            event = self._add("E", " ".join([f"{name}:{trigger}", *self._roles(name, mention)]))
            self._note(event, {"salience": mention.salience, "event": mention.event, "spans": whole})
            for attribute, value in self._attributes(mention):
                self._add("A", f"{attribute} {event} {value}".rstrip())
                self.schema.attributes.setdefault(attribute, set()).add(value)
            if mention.chain is not None:
                chains[mention.chain].append(event)
        for first, second in (link for chain in chains.values() for link in pairwise(chain)):
            self._add("R", f"Coreference Arg1:{first} Arg2:{second}")
        for relation in self.document.relations or ():
            self.schema.relations.add(kind := self.schema.name("relation", relation.kind))
            self._add("R", f"{kind} Arg1:E{relation.source + 1} Arg2:E{relation.target + 1}")
            if relation.extra:
                self.output.lose("the relations' other fields")
        return "".join(line for lines in self.lines.values() for line in lines)

    def _add(self, kind: str, line: str) -> str:
        id = f"{kind}{len(self.lines[kind]) + 1}"
        self.lines[kind].append(f"{id}\t{line}\n")
        return id

    def _note(self, target: str, fields: dict[str, Any]) -> None:
        if note := spell_note(target, fields):
            self._add("#", note)

    def _bound(self, name: str, spans: tuple[Span, ...]) -> tuple[str, tuple[Span, ...] | None]:
        """Add a text-bound annotation. Return its id, and its spans if they had to be cut."""
        cut = fragments(spans, self.document.text)
        offsets = ";".join(f"{start} {end}" for start, end in cut)
        words = " ".join(self.document.text[start:end] for start, end in cut)
        return self._add("T", f"{name} {offsets}\t{words}"), None if cut == spans else spans

    def _roles(self, event_type: str, mention: Mention) -> Iterator[str]:
        roles = self.schema.roles.setdefault(event_type, set())
        uses: Counter[str] = Counter()
        for argument in mention.arguments or ():
            if fragments([(argument.start, argument.end)], self.document.text):
                roles.add(role := self.schema.name("role", argument.role))
                uses[role] += 1
                yield f"{role}{uses[role] if uses[role] > 1 else ''}:{self._entity(argument)}"
            else:
                self.output.lose("annotations of nothing but line breaks")

    def _entity(self, argument: Argument) -> str:
        """Events that share a participant share its annotation."""
        extra = dict(argument.extra)
        is_typed = isinstance(extra.get("entity"), str) and extra["entity"] not in ("", ENTITY)
        self.schema.entities.add(
            name := self.schema.name("entity", extra.pop("entity") if is_typed else ENTITY)
        )
        place = argument.place and asdict(argument.place)
        fields = {"value": argument.value, "place": place, "count": argument.count, "extra": extra or None}
        if (key := repr((name, argument.start, argument.end, fields))) not in self.entities:
            self.entities[key], whole = self._bound(name, ((argument.start, argument.end),))
            self._note(self.entities[key], fields | {"spans": whole})
        return self.entities[key]

    def _attributes(self, mention: Mention) -> Iterator[tuple[str, str]]:
        """Yield names and values. An attribute that is merely set has an empty value."""
        if mention.realis is not None:
            yield "Realis", self.schema.name("value", mention.realis)
        for name, value in users_own(mention).items():
            is_word = value is True or (isinstance(value, str) and value.split() == [value])
            if is_word and str(name).isidentifier() and name.lower() != "realis":
                yield (
                    self.schema.name("attribute", name),
                    "" if value is True else self.schema.name("value", value),
                )
            else:
                self.output.lose("mentions' fields that are not single words")
