"""Telling an annotation tool's JSON record from one of ours, with which it shares its file's name."""

from typing import Any

from corevent.formats.registry.graph import LAYERS_KEY
from corevent.formats.registry.source import Source
from corevent.io.fields import find_field
from corevent.io.json_records import Record

_EDGES = [("start", "end"), ("start_offset", "end_offset"), ("begin", "end"), ("start_char", "end_char")]
_UNITS = {"tokens", "words", "sents", "sentences", "paragraphs"}


def tool_of(record: Record, source: Source) -> str | None:
    """Name the tool that a record is shaped for. A record with `mentions` is ours, whatever else it has."""
    if "mentions" in record:
        return None
    text, data = source.options.text_field or "text", record.get("data")
    if isinstance(data, dict) and find_field(record, text) is None:
        is_task = any(
            isinstance(record.get(key), list) for key in ("annotations", "predictions", "completions")
        )
        is_named = find_field(data, text) is not None
        if is_task and (source.annotations or is_named or source.options.text_field is None):
            return "labelstudio"
        if is_named and record.keys() <= {"id", "data"}:  # A task that is yet to be imported.
            return "labelstudio"
    if isinstance(data, str) and "text" not in record and (record.get("label") == [] or _has_spans(record)):
        return "doccano"
    # When only texts are wanted, a tool's keys pass through as any others do.
    if not source.annotations and LAYERS_KEY not in record:
        return None
    if "annotation_id" in record and any(_begins_with(value, "start", "labels") for value in record.values()):
        return "labelstudio"
    if (
        _begins_with(record.get("spans"), "start", "end", "label")
        or {"answer", "_input_hash"} <= record.keys()
    ):
        return "prodigy"
    if LAYERS_KEY in record:
        return "prodigy" if "spans" in record else "doccano"
    return "doccano" if _has_spans(record) else None


def key_of_spans(record: Record) -> str | None:
    """Find what look like annotations, in a record of no tool that corevent knows."""
    nested = (key for key, value in record.items() if key not in _UNITS and isinstance(value, list | dict))
    return next((key for key in nested if _holds_spans(record[key])), None)


def _holds_spans(value: Any, depth: int = 3) -> bool:
    if isinstance(value, list):
        return _is_triples(value) or any(depth and _holds_spans(item, depth - 1) for item in value[:1])
    if not isinstance(value, dict):
        return False
    is_span = any(type(value.get(start)) is int and end in value for start, end in _EDGES)
    return is_span or any(depth and _holds_spans(item, depth - 1) for item in value.values())


def _has_spans(record: Record) -> bool:
    lists = [record.get(key) for key in ("entities", "label", "labels")]
    return any(
        _begins_with(items, "start_offset", "end_offset", "label") or _is_triples(items) for items in lists
    )


def _begins_with(items: Any, *keys: str) -> bool:
    return isinstance(items, list) and any(
        isinstance(item, dict) and item.keys() >= {*keys} for item in items[:1]
    )


def _is_triples(items: Any) -> bool:
    first = items[0] if isinstance(items, list) and items else None
    return isinstance(first, list) and [type(each) in (int, float) for each in first] == [True, True, False]
