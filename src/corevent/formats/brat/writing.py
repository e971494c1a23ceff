"""Writing a brat folder, with the annotation.conf that lets brat open and edit it."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from corevent.document import REALIS, Document, Mention
from corevent.errors import CoreventError
from corevent.formats.registry.layers import one_word, spell_type
from corevent.formats.registry.output import Output
from corevent.io.fields import percent_escape
from corevent.io.notes import shorten

HOLDS = ("text", "type", "realis", "chain", "pieces", "mention_extra")

# What a file name cannot hold on some system, and beginnings that hide a file or name a device.
_UNSAFE = r'[\x00-\x1f\x7f-\x9f\ud800-\udfff/\\:*?"<>|%]|^(?:[.~]|(?i:con|prn|aux|nul|com\d|lpt\d)(?=\.|\Z))'
_LONGEST_NAME = 240


@dataclass
class _Schema:
    """What the documents so far have used."""

    types: set[str] = field(default_factory=set)
    attributes: dict[str, set[str]] = field(default_factory=lambda: {"Realis": set(REALIS)})
    chained: set[bool] = field(default_factory=set)


def write(documents: Iterable[Document], output: Output) -> None:
    schema = _Schema()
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
        _create(output.folder / f"{stem}.ann", "".join(_lines(document, schema, output)))
    if len(schema.chained) > 1:
        output.lose("which mentions' chains are not annotated")
    _create(output.folder / "annotation.conf", _configuration(schema))


def file_stem(id: str) -> str:
    """Make a file name of an id. It never leaves its folder, and the id can be read back from it."""
    stem = percent_escape(_UNSAFE, id)
    if 0 < len(stem.encode()) <= _LONGEST_NAME:
        return stem
    return f"{stem[:50]}_{hashlib.sha256(stem.encode()).hexdigest()[:16]}"


def _create(path: Path, content: str) -> None:
    with path.open("x", encoding="utf-8", errors="replace", newline="") as file:
        file.write(content)


def _lines(document: Document, schema: _Schema, output: Output) -> Iterator[str]:
    attributes = []
    chains: dict[int, list[int]] = {}
    for number, mention in enumerate(document.mentions, 1):
        label = spell_type(mention, output)
        offsets = ";".join(f"{start} {end}" for start, end in mention.spans)
        words = "".join(" " if character.isspace() else character for character in mention.text)
        yield f"T{number}\t{label} {offsets}\t{words}\nE{number}\t{label}:T{number}\n"
        schema.types.add(label)
        schema.chained.add(mention.chain is not None)
        for name, value in _attributes(mention, output):
            attributes.append(f"{name} E{number} {value}".rstrip())
            schema.attributes.setdefault(name, set()).add(value)
        if mention.chain is not None:
            chains.setdefault(mention.chain, []).append(number)
    for number, attribute in enumerate(attributes, 1):
        yield f"A{number}\t{attribute}\n"
    links = (link for chain in chains.values() for link in pairwise(chain))
    for number, (first, second) in enumerate(links, 1):
        yield f"R{number}\tCoreference Arg1:E{first} Arg2:E{second}\n"


def _attributes(mention: Mention, output: Output) -> Iterator[tuple[str, str]]:
    """Yield names and values. An attribute that is merely set has an empty value."""
    if mention.realis is not None:
        yield "Realis", one_word(mention.realis, output)
    for name, value in mention.extra.items():
        is_word = value is True or (isinstance(value, str) and value.split() == [value])
        if is_word and str(name).isidentifier() and name.lower() != "realis":
            yield name, "" if value is True else value
        else:
            output.lose("mentions' fields that are not single words")


def _configuration(schema: _Schema) -> str:
    relations = ["<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"]
    if True in schema.chained:
        relations.append("Coreference\tArg1:<EVENT>, Arg2:<EVENT>")
    attributes = [
        f"{name}\tArg:<EVENT>" + (f", Value:{'|'.join(sorted(values - {''}))}" if any(values) else "")
        for name, values in schema.attributes.items()
    ]
    lines = ["[entities]", "", "[relations]", *relations, "", "[events]", *sorted(schema.types), ""]
    return "\n".join([*lines, "[attributes]", *attributes, ""])
