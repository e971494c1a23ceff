"""corevent's own format: a JSON object a line. It holds everything that a document can."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from corevent.document import Document, Mention, checks
from corevent.document.extra import (
    DOCUMENT_LAYERS,
    MENTION_LAYERS,
    claim,
    read_arguments,
    read_relations,
    with_layers,
)
from corevent.errors import CoreventError, InputError
from corevent.formats import registry
from corevent.formats.registry.graph import Graph, read_graphs
from corevent.formats.registry.layers import LAYERS
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.output import Output
from corevent.formats.registry.source import Source
from corevent.formats.registry.tools import key_of_spans, tool_of
from corevent.io.fields import find_keys, free_name, paths, value_at, without
from corevent.io.json_records import Record, whole
from corevent.io.notes import shorten, some
from corevent.values.dates import own_date

HOLDS = tuple(LAYERS)

_DOCUMENT_KEYS = frozenset({"id", "text", "mentions", "annotated"})
_MENTION_KEYS = frozenset({"start", "end", "text", "type", "realis", "chain", "score", "pieces"})
_ITEMS_A_PART = 2000
_DEFAULTS = ReadOptions()
_MISFIT = 'documents whose "{}" do not fit their {}, and were only passed through'


def read(source: Source) -> Iterator[Document | InputError]:
    return read_graphs(source, _parse)


def _parse(source: Source, record: Record, default_id: str) -> Graph | Document:
    source.lists_mentions = isinstance(record.get("mentions"), list)
    if tool := tool_of(record, source):
        return registry.module(tool).parse(source, record, default_id)
    document = from_record(record, default_id, options=source.options, annotations=source.annotations)
    if source.annotations:
        _note_misfits(document, source)
        if "mentions" not in record and (key := key_of_spans(record)):
            source.notes.add(
                f'documents with no "mentions" have spans under "{shorten(key)}", which were only passed through',
                source.name,
            )
    return document


def write(documents: Iterable[Document], output: Output) -> None:
    for document in documents:
        for part in line_parts(document):
            output.stream.write(part)


def from_record(
    record: Record, default_id: str = "text", *, options: ReadOptions = _DEFAULTS, annotations: bool = True
) -> Document:
    """Make a document of a JSON object."""
    text_keys, id_keys = (
        find_keys(record, options.text_field or "text"),
        find_keys(record, options.id_field or "id"),
    )
    if text_keys is None:
        raise _missing(record, options.text_field or "text", "--text-field")
    if id_keys is None and options.id_field is not None:
        raise _missing(record, options.id_field, "--id-field")
    text, id = value_at(record, text_keys), _id(id_keys and value_at(record, id_keys), default_id)
    if not isinstance(text, str):
        raise CoreventError(f'"{options.text_field or text_keys[0]}" must be a string, not {_shown(text)}')
    extra = without(record, text_keys)
    if id_keys and id_keys != text_keys:
        extra = without(extra, id_keys)
    mentions, annotated = extra.pop("mentions", None), whole(extra.pop("annotated", None))
    made = partial(
        Document, text, id=id, extra=extra, date=own_date(extra), story=claim(extra, "story", _name)
    )
    # Relations index mentions, so in a record with no list of them the key is the user's.
    relations = None
    if isinstance(mentions, list):
        relations = claim(extra, "relations", partial(read_relations, mentions=len(mentions)))
    if annotations:
        return made(_mentions(mentions, text), annotated=annotated, relations=relations)
    with suppress(CoreventError):
        return made(annotated=annotated)
    return made()


def from_json(record: Any) -> Document:
    """Make a document of a line, or of its object."""
    if isinstance(record, str | bytes):
        try:
            record = json.loads(record)
        except (ValueError, RecursionError) as error:
            raise CoreventError(f"this is not valid JSON: {error}") from None
    if not isinstance(record, Mapping):
        raise CoreventError(f"a document must be a JSON object, not {type(record).__name__}")
    return from_record(plain(record))


def to_json(document: Document) -> Record:
    """Make an object that holds only JSON's types, and shares nothing with the document."""
    record: Record = json.loads(to_line(document))
    return record


def to_record(document: Document) -> Record:
    """Make a JSON object of a document."""
    return _record(document, [_mention_record(mention) for mention in document.mentions])


def _record(document: Document, mentions: object) -> Record:
    record: Record = {"id": document.id, "text": document.text, "mentions": mentions}
    if document.annotated is not None:
        record["annotated"] = [list(region) for region in document.annotated]
    return _with_extra(record, with_layers(document, DOCUMENT_LAYERS), _DOCUMENT_KEYS)


def to_line(document: Document) -> str:
    """Spell a document as one line, with its end. Encode it with errors="backslashreplace"."""
    return "".join(line_parts(document))


def line_parts(document: Document) -> Iterator[str]:
    """Yield a document's line a little at a time, since a book may have millions of mentions."""
    record = _record(document, document.mentions)
    if len(document.mentions) <= _ITEMS_A_PART:
        yield spell(record)
        return
    for place, (key, value) in enumerate(record.items()):
        yield ", " if place else "{"
        if not isinstance(value, list | tuple):
            yield spell({key: value}).removeprefix("{").removesuffix("}\n")
            continue
        yield spell({key: []}).removeprefix("{").removesuffix("]}\n")
        for start in range(0, len(value), _ITEMS_A_PART):
            items = spell({"": value[start : start + _ITEMS_A_PART]})
            yield ", " * (start > 0) + items.removeprefix('{"": [').removesuffix("]}\n")
        yield "]"
    yield "}\n"


def spell(record: Record) -> str:
    """Spell an object as one line, with its end."""
    try:
        line = json.dumps(record, ensure_ascii=False, allow_nan=False, default=_only_mention)
    except (TypeError, ValueError):
        line = json.dumps(plain(record), ensure_ascii=False)
    if not line.isascii():
        # Valid in JSON, but `str.splitlines` and some editors would break the line there.
        line = line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    return line + "\n"


def _missing(record: Record, key: str, flag: str) -> CoreventError:
    keys = some(paths(record), 20) or "none"
    return CoreventError(f'there is no "{key}" key. The keys are: {keys}. Name the right one with {flag}.')


def _id(value: Any, default: str) -> str:
    if value is None or value == "":
        return default
    if type(value) not in (str, int, float):
        raise CoreventError(f"a document's id must be a string or a number, not {_shown(value)}")
    return str(value)


def _mentions(items: Any, text: str) -> list[Mention]:
    if items is None:
        return []
    if not isinstance(items, list):
        raise CoreventError(f'"mentions" must be a list, not {_shown(items)}')
    chains: dict[str, int] = {}
    arguments = partial(read_arguments, text=text)
    return [_mention(item, chains, arguments) for item in items]


def _mention(item: Any, chains: dict[str, int], arguments: Callable[[Any], Any]) -> Mention:
    if not (isinstance(item, dict) and "start" in item and "end" in item):
        raise CoreventError(f'a mention must be an object with "start" and "end", not {_shown(item)}')
    chain, type_, realis = item.get("chain"), item.get("type", ""), item.get("realis")
    if type(chain) in (int, str, float):
        chain = None if chain == "" else chains.setdefault(str(whole(chain)), len(chains))
    if not isinstance(text := item.get("text") or "", str):
        raise CoreventError(f'a mention\'s "text" must be a string, not {_shown(text)}')
    extra = {key: value for key, value in item.items() if key not in _MENTION_KEYS}
    return Mention(
        whole(item["start"]),
        whole(item["end"]),
        text=text,
        type=None if type_ == "" else type_,
        typed=type_ != "",
        realis=None if realis == "" else realis,
        chain=chain,
        score=item.get("score"),
        pieces=whole(item.get("pieces") or ()),
        extra=extra,
        arguments=claim(extra, "arguments", arguments) if extra else None,
        salience=claim(extra, "salience", _salience) if extra else None,
        event=claim(extra, "event", _name) if extra else None,
    )


def _name(value: Any) -> str:
    return str(checks.label(value, "a name"))


def _salience(value: Any) -> float:
    return checks.number(value, "a salience", (0, 1))


def _note_misfits(document: Document, source: Source) -> None:
    """Tell of lists that have our keys but do not fit the document, since they may be meant as ours."""

    def has_keys(items: Any, *keys: str) -> bool:
        return isinstance(items, list) and any(
            isinstance(item, dict) and item.keys() >= {*keys} for item in items
        )

    for mention in document.mentions:
        if mention.arguments is None and has_keys(mention.extra.get("arguments"), "role", "start", "end"):
            source.notes.add(_MISFIT.format("arguments", "text"), document.id)
            break
    relations = document.extra.get("relations")
    if document.mentions and document.relations is None and has_keys(relations, "kind", "source", "target"):
        source.notes.add(_MISFIT.format("relations", "mentions"), document.id)


def _only_mention(value: object) -> Record:
    if not isinstance(value, Mention):
        raise TypeError(type(value))
    return _mention_record(value)


def _mention_record(mention: Mention) -> Record:
    record: Record = {"start": mention.start, "end": mention.end, "text": mention.text}
    if mention.pieces:
        record["pieces"] = [list(piece) for piece in mention.pieces]
    if mention.typed:
        record["type"] = mention.type
    for name in ("realis", "chain", "score"):
        if (value := getattr(mention, name)) is not None:
            record[name] = value
    return _with_extra(record, with_layers(mention, MENTION_LAYERS), _MENTION_KEYS)


def _with_extra(record: Record, extra: Mapping[str, Any], reserved: frozenset[str]) -> Record:
    for key, value in extra.items():
        record[free_name(key, extra) if key in reserved else key] = value
    return record


def plain(value: Any) -> Any:
    """Reduce what a program put in `extra`, such as dates, NumPy's numbers and NaN, to JSON's types."""
    if isinstance(value, Mention):
        value = _mention_record(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _shown(value: Any) -> str:
    return shorten(json.dumps(value, ensure_ascii=False))
