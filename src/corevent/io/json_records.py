"""The objects in a JSON file: one a line, or one array or object spread over lines."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from corevent.errors import CoreventError, InputError
from corevent.io.fields import unnested
from corevent.io.notes import shorten
from corevent.io.source import Built, TextFile

Record = dict[str, Any]

# NaN, as pandas writes a blank, is not JSON and must not reach the output.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_SPREAD = re.compile(r'\s*+(?:\[\s*+\]|\[[^\]{]*+\{|\{[ \t]*+[\r\n]\s*+")')
_KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}
_SEPARATORS = re.compile(r"[\s,]*")


def read_records(source: TextFile, build: Callable[[Record, str], Built]) -> Iterator[Built | InputError]:
    """Make a document of each object. `build` is given the id to use if the object has none."""
    values = _spread(source) if _SPREAD.match(source.head) else _lines(source)
    values = _unnested(values, source.options.text_field or "")
    ahead = list(islice(values, 2))
    share_lines = len(ahead) > 1 and ahead[0][0] == ahead[1][0]
    for line, number, value in chain(ahead, values):
        source.line, source.item = line, number if share_lines else None
        if isinstance(value, InputError):
            yield value
        elif not isinstance(value, dict):
            yield source.error('a document must be a JSON object, such as {"text": "..."}', line)
        else:
            yield source.attempt(
                line, build, value, f"{source.stem}:{number}" if len(ahead) > 1 else source.stem
            )
        source.item = None


def member(record: Any, key: str, kind: type, default: Any = None) -> Any:
    """Take a value of some type from an object. Without a `default`, it must be there."""
    value = record.get(key) if isinstance(record, dict) else None
    if value is None and default is not None and isinstance(record, dict):
        return default
    if value is None:
        raise CoreventError(
            f'an object lacks "{key}", {_KINDS[kind]}. Correct it, or check the format\'s name.'
        )
    if type(value := whole(value) if kind is int else value) is not kind:
        raise CoreventError(f'"{key}" must be {_KINDS[kind]}, not {shorten(json.dumps(value))}. Correct it.')
    return value


def whole(value: Any) -> Any:
    """Take the point off whole numbers, which pandas and R write as 7.0, in lists too."""
    if type(value) is list:
        return [whole(item) for item in value]
    return int(value) if type(value) is float and value.is_integer() else value


def _unnested(values: Iterator[tuple[int, int, Any]], path: str) -> Iterator[tuple[int, int, Any]]:
    """Number on through the items that values hold."""
    added = 0
    for line, number, value in values:
        for place, item in enumerate(unnested(value, path) if isinstance(value, dict) else [value]):
            added += place > 0
            yield line, number + added, item


def _lines(source: TextFile) -> Iterator[tuple[int, int, Any]]:
    for number, line in source.raw_lines():
        if isinstance(line, InputError):
            yield number, number, line
        elif not line.isspace():
            try:
                # Joining files with `cat` leaves their byte-order marks at the start of lines.
                value = _DECODER.decode(line.removeprefix("\ufeff").rstrip("\r\n"))
                _check_depth(value, line.count("{") + line.count("["), source)
            except (ValueError, RecursionError) as error:
                value = source.error(_reason(error, source), number)
            yield number, number, value


def _spread(source: TextFile) -> Iterator[tuple[int, int, Any]]:
    """Yield the items of an array, or a series of objects, each with its line and its count."""
    text = source.text("max_line_length", whole=False).rstrip()
    is_array = text.lstrip().startswith("[")
    start, counted, line, count = text.find("[") + 1 if is_array else 0, 0, 1, 0
    while (start := _SEPARATORS.match(text, start).end()) < len(text):  # type: ignore[union-attr]
        if is_array and start == len(text) - 1 and text[start] == "]" and not source.is_cut_short:
            return
        line, counted, count = line + text.count("\n", counted, start), start, count + 1
        try:
            value, start = _DECODER.raw_decode(text, start)
            _check_depth(value, start - counted, source)
        except (ValueError, RecursionError) as error:
            invalid = source.error(_reason(error, source), getattr(error, "lineno", line))
            yield line, count, source.damage(line) if source.is_cut_short else invalid
            return
        yield line, count, value
    if source.is_cut_short:
        yield line, count + 1, source.damage(line)
    elif is_array:
        reason = "the JSON array has no closing ]. The file may be cut short."
        yield line, count + 1, source.error(reason, line)


def _check_depth(value: Any, at_most: int, source: TextFile) -> None:
    if at_most <= source.options.max_json_depth:
        return
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(source.options.max_json_depth):
        children = chain.from_iterable(item.values() if type(item) is dict else item for item in level)
        if not (level := [child for child in children if type(child) in (dict, list)]):
            return
    raise RecursionError


def _reason(error: Exception, source: TextFile) -> str:
    if isinstance(error, RecursionError):
        limit = source.options.max_json_depth
        return f"the JSON is nested more than {limit} deep. Raise the limit with --max-json-depth."
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return (
            f"this is not valid JSON ({problem[0].lower()}{problem[1:]} at column {error.colno}). "
            "Correct or remove the line: each document is one JSON object."
        )
    return "a number here has too many digits. Put it in quotes."
