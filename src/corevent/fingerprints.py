"""What is hashed to tell that a run resumes the same work. Stored runs hold the digests, so it is frozen.

The fields of format 1 always count, in this order. A later field counts only away from its default.
"""

from collections.abc import Mapping
from dataclasses import MISSING, Field, fields, is_dataclass, replace
from typing import Any

_FORMAT_1 = {
    "Document": "text mentions id annotated extra",
    "Mention": "start end text type realis chain score pieces typed extra",
    "Manifest": "system types realis chains settings parameters resources data dev_scores versions format_version",
    "Schedule": "epochs learning_rate batch_subwords window_subwords seed word_dropout adversarial",
    "ReadOptions": "text_field id_field encoding allow_repeated_ids event_types coreference_relation "
    "source_texts token_tables skip_quotes mend_offsets unchecked_mentions",
    "WriteOptions": "only_type only_realis rows token_tables",
}


def counted_fields(record: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that count, by name.

    Format 1 kept a JSONL key such as `date` in `extra`, so a later field counts as that key, in any
    letter case. A reader that fills the field must leave the key in `extra`, since the order of the keys
    was hashed too.
    """
    names = (_FORMAT_1[kind.__name__] for kind in type(record).__mro__ if kind.__name__ in _FORMAT_1)
    counted = {name: getattr(record, name) for name in next(names, "").split()}
    for field in fields(record):
        if field.name not in counted and (value := getattr(record, field.name)) != _default(field):
            if "extra" not in counted:
                counted[field.name] = value
            elif not _is_among(counted["extra"], field.name, value):
                counted["extra"] = {**counted["extra"], field.name: _Serialised(serialise(value))}
    return counted


def without_later_fields(document: Any) -> Any:
    """Return a document as format 1 read it from a corpus's file, whose arguments and relations it passed over."""

    def later(record: Any) -> dict[str, Any]:
        known = _FORMAT_1[type(record).__name__].split()
        return {field.name: _default(field) for field in fields(record) if field.name not in known}

    mentions = [replace(mention, **later(mention)) for mention in document.mentions]
    return replace(document, mentions=mentions, **later(document))


def serialise(value: Any) -> str:
    """Spell a value as `repr` did in format 1."""
    if is_dataclass(value):
        spelt = ", ".join(f"{name}={serialise(each)}" for name, each in counted_fields(value).items())
        return f"{type(value).__qualname__}({spelt})"
    if type(value) is tuple:
        return f"({', '.join(map(serialise, value))}{',' * (len(value) == 1)})"
    return repr(value)


def _is_among(extra: Mapping[str, Any], name: str, value: Any) -> bool:
    """Say whether a key stands for a field. A reader's copy no longer does once the field has changed."""
    return any(
        str(key).strip().lower() == name and getattr(given, "read_as", value) == value
        for key, given in extra.items()
    )


class _Serialised(str):
    __repr__ = str.__str__


def _default(field: Field[Any]) -> Any:
    if field.default_factory is not MISSING:
        return field.default_factory()
    return None if field.default is MISSING else field.default
