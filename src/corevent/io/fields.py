"""The names that users give to columns, keys and documents."""

import re
from collections.abc import Container, Iterable


def find_field(names: Iterable[str], wanted: str) -> str | None:
    """Find a name as it is spelt, or else in another letter case or with spaces around it."""
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in alike else next(iter(alike), None)


def free_name(name: str, taken: Container[str]) -> str:
    """Rename a user's field that has the name of one of ours, so that neither is lost."""
    name = f"input_{name}"
    return free_name(name, taken) if name in taken else name


def percent_escape(unsafe: str, name: str) -> str:
    """Spell what the pattern `unsafe` matches as a URL would."""
    return re.sub(
        unsafe, lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace")), name
    )
