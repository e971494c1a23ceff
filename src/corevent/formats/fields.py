"""The names of users' columns and keys."""

from collections.abc import Container, Iterable


def find_field(names: Iterable[str], wanted: str) -> str | None:
    """Find a name as it is spelt, or else in another letter case or with spaces around it."""
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in alike else next(iter(alike), None)


def free_name(name: str, taken: Container[str]) -> str:
    """Rename a user's field that has the name of one of ours, so that neither is lost."""
    name = f"input_{name}"
    return free_name(name, taken) if name in taken else name
