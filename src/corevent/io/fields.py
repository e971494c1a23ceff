"""The names that users give to columns, keys and documents."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import Any

Keys = tuple[str | int, ...]


def find_field(names: Iterable[str], wanted: str) -> str | None:
    """Find a name as it is spelt, or else in another letter case or with spaces around it."""
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in alike else next(iter(alike), None)


def find_keys(value: Any, path: str) -> Keys | None:
    """Follow a path such as `data.items.0.text` into JSON. A key that itself holds dots comes first."""
    ends = [index for index, character in enumerate(path + ".") if character == "."]
    for end in reversed(ends):
        key: str | int | None = None
        if isinstance(value, Mapping):
            key = path[:end] if path[:end] in value else find_field(map(str, value), path[:end])
        elif isinstance(value, list) and path[:end].isdecimal() and int(path[:end]) < len(value):
            key = int(path[:end])
        if (
            key is not None
            and (rest := () if end == len(path) else find_keys(value[key], path[end + 1 :])) is not None
        ):
            return (key, *rest)
    return None


def unnested(record: dict[str, Any], path: str) -> list[dict[str, Any]]:
    """Where a path runs through a list, as `articles.text` does in an API's answer, make a record of each item.

    The item stands in its list's place. Beside it stay the plain values, but not other lists and objects.
    """
    if "." in path and find_keys(record, path) is None:
        for end in (index for index, character in enumerate(path) if character == "."):
            keys = find_keys(record, path[:end])
            if (
                keys
                and isinstance(items := value_at(record, keys), list)
                and not path[end + 1 :][:1].isdecimal()
            ):
                shared = {key: value for key, value in record.items() if not isinstance(value, dict | list)}
                return [shared | {path[:end]: item} for item in items]
    return [record]


def value_at(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value[key]
    return value


def without(value: Any, keys: Keys) -> Any:
    """Copy an object, less what is at some keys and the objects that this leaves empty. A list keeps its length."""
    inner = without(value[keys[0]], keys[1:]) if keys[1:] else None
    copy = value.copy()
    if inner or isinstance(copy, list):
        copy[keys[0]] = inner
    else:
        del copy[keys[0]]
    return copy


def paths(record: Mapping[str, Any], depth: int = 3) -> list[str]:
    """List the paths that a user could name."""
    found = []
    for key, value in record.items():
        first = value[0] if isinstance(value, list) and value else value
        inner = paths(first, depth - 1) if depth and isinstance(first, Mapping) else []
        found += [f"{key}.{path}" for path in inner] or [str(key)]
    return found


def free_name(name: str, taken: Container[str]) -> str:
    """Rename a user's field that has the name of one of ours, so that neither is lost."""
    name = f"input_{name}"
    return free_name(name, taken) if name in taken else name


def percent_escape(unsafe: str, name: str) -> str:
    """Spell what the pattern `unsafe` matches as a URL would."""
    return re.sub(
        unsafe, lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace")), name
    )
