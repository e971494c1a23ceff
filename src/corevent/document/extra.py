"""The layers as JSON, and how they share their keys with the user's own in `extra`.

Programs have long passed keys such as `date` and `arguments` through `extra`, and stored runs hashed them
there. So a reader that fills a field from such a key leaves the key too, marked as a `Copy`. A copy gives
way when its field changes. Any other value is the user's, and keeps its key.
"""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

from corevent.document import checks
from corevent.document.arguments import Argument, Place, placed
from corevent.document.relations import Relation
from corevent.errors import CoreventError

T = TypeVar("T")

DOCUMENT_LAYERS = ("date", "story", "relations")
MENTION_LAYERS = ("salience", "event", "arguments")
# Where the user's value has a layer's key, the layer is written under this prefix.
PREFIX = "corevent_"

_VALUES = ("score", "value", "place", "count")


class Copy:
    """A value in `extra` that a field was read from. It is still the list, string or number that it was."""

    read_as: Any


class _List(Copy, list[Any]): ...


class _Str(Copy, str): ...


class _Float(Copy, float): ...


class _Int(Copy, int): ...


_COPIES: dict[type, Any] = {list: _List, str: _Str, float: _Float, int: _Int}


def claim(extra: dict[str, Any], name: str, parse: Callable[[Any], T]) -> T | None:
    """Read a layer from its key, and mark the key as a copy. `parse` refuses a value that has not our shape."""
    for key in (PREFIX + name, name):
        if (raw := extra.get(key)) is not None:
            try:
                value = parse(raw)
            except CoreventError:
                continue
            if kind := _COPIES.get(type(raw)):
                extra[key] = kind(raw)
                extra[key].read_as = value
            return value
    return None


def without_copy(extra: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    """Drop the copy of a layer that no longer holds."""
    stale = [key for key in (name, PREFIX + name) if isinstance(extra.get(key), Copy)]
    return {key: value for key, value in extra.items() if key not in stale} if stale else extra


def users_own(holder: Any) -> dict[str, Any]:
    """Return the `extra` of a document or mention, less the copies of its fields."""
    return {
        key: value
        for key, value in holder.extra.items()
        if not (isinstance(value, Copy) and getattr(holder, key.removeprefix(PREFIX), None) is not None)
    }


def with_layers(holder: Any, names: tuple[str, ...]) -> dict[str, Any]:
    """Join the layers of a document or mention to its `extra`, as JSON holds them."""
    ours, extra = {}, dict(holder.extra)
    for name in names:
        if (value := getattr(holder, name)) is None:
            continue
        key = PREFIX + name if isinstance(extra.get(PREFIX + name), Copy) else name
        given = extra.get(key)
        if isinstance(given, Copy) and given.read_as == value:
            continue
        written = [to_record(item) for item in value] if isinstance(value, tuple) else value
        if key not in extra:
            ours[key] = written
        elif given is None or (name == "date" and isinstance(given, str) and not given.strip()):
            extra[key] = written
        elif isinstance(given, Copy):
            # A bare string or number may have been the user's own after all.
            if key == name and not isinstance(given, list):
                extra[_free(f"input_{name}", extra)] = given
            extra[key] = written
        elif not _same(given, written):
            ours[_free(PREFIX + name, extra)] = written
    return ours | extra


def read_arguments(items: Any, text: str) -> tuple[Argument, ...]:
    """Make arguments of JSON objects. Their other keys go to each one's `extra`."""
    return placed(text, tuple(read_argument(item, text) for item in _objects(items, "role", "start", "end")))


def read_relations(items: Any, mentions: int) -> tuple[Relation, ...]:
    """Make relations of JSON objects, for a document with so many mentions."""
    relations = []
    for item in _objects(items, "kind", "source", "target"):
        kind, source, target = item.pop("kind"), _whole(item.pop("source")), _whole(item.pop("target"))
        relations.append(Relation(kind, source, target, **_take_values(item, ("score",)), extra=item))
    check_ends(relations, mentions)
    return tuple(relations)


def check_ends(relations: Any, mentions: int) -> None:
    for relation in relations:
        if relation.source >= mentions or relation.target >= mentions:
            raise CoreventError(
                f"a relation joins mentions {relation.source} and {relation.target}, but there are {mentions}, "
                "numbered from 0. `with_mentions` changes the mentions and keeps the relations right."
            )


def read_argument(item: dict[str, Any], text: str) -> Argument:
    """Make an argument of a JSON object, which is used up. Its words are not checked against the text."""
    role, start, end = item.pop("role"), _whole(item.pop("start")), _whole(item.pop("end"))
    start, end = (start, end) if type(start) is type(end) is int else checks.span((start, end), "an argument")
    said = item.pop("text", None)
    # A corpus quotes a discontinuous argument by its pieces.
    if not said or item.get("pieces"):
        said = text[start:end]
    return Argument(role, start, end, text=said, **_take_values(item, _VALUES), extra=item)


def _take_values(item: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """Take out the values that have our shape. One that has not stays, as the user's."""
    values = {}
    for name in names:
        if item.get(name) is not None:
            try:
                values[name] = _READERS[name](item[name])
            except CoreventError:
                continue
            del item[name]
    return values


def _place(item: Any) -> Place:
    if not (isinstance(item, dict) and item.keys() == Place.__dataclass_fields__.keys()):
        raise CoreventError("a place has a name, a country, a latitude and a longitude")
    return Place(**item)


_READERS: dict[str, Callable[[Any], Any]] = {
    "score": lambda raw: raw if type(raw) is float and 0 <= raw <= 1 else checks.number(raw, "a score"),
    "value": lambda raw: checks.label(raw, "a value"),
    "place": _place,
    "count": lambda raw: checks.natural(_whole(raw), "a count"),
}


def _objects(items: Any, *keys: str) -> list[dict[str, Any]]:
    needed = set(keys)
    if not (
        isinstance(items, list) and all(isinstance(item, dict) and item.keys() >= needed for item in items)
    ):
        raise CoreventError(f"expected a list of objects with {', '.join(keys)}")
    return [dict(item) for item in items]


def to_record(item: Argument | Relation) -> dict[str, Any]:
    """Make a JSON object of an argument or a relation."""
    record: dict[str, Any]
    if isinstance(item, Relation):
        record = {"kind": item.kind, "source": item.source, "target": item.target}
    else:
        record = {"role": item.role, "start": item.start, "end": item.end, "text": item.text}
    for name in _VALUES:
        if isinstance(value := getattr(item, name, None), Place):
            record[name] = {field.name: getattr(value, field.name) for field in fields(Place)}
        elif value is not None:
            record[name] = value
    for key, value in item.extra.items():
        record[_free(f"input_{key}", item.extra) if key in record else key] = value
    return record


def _same(given: Any, written: Any) -> bool:
    if hasattr(given, "isoformat"):
        given = given.isoformat()[:10]
    return isinstance(given, str | int | float | list) and bool(given == written)


def _free(name: str, taken: Mapping[str, Any]) -> str:
    return _free(f"input_{name}", taken) if name in taken else name


def _whole(value: Any) -> Any:
    return int(value) if type(value) is float and value.is_integer() else value
