"""Options, declared once for the Python interface and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from os import PathLike, fspath
from types import UnionType
from typing import Any, get_args, get_origin

from corevent.errors import CoreventError


def option(
    default: Any,
    help: str,
    *,
    choices: Sequence[Any] = (),
    least: float | None = None,
    most: float | None = None,
) -> Any:
    """Declare a field of `Options`: a bool, int, float, str or tuple[str, ...], or one of them or None."""
    return field(default=default, metadata={"help": help, "choices": choices, "least": least, "most": most})


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of a set of options. Checks every value against its declaration."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if isinstance(value, PathLike | list):
                value = tuple(value) if isinstance(value, list) else fspath(value)
                object.__setattr__(self, declared.name, value)
            members = get_args(declared.type) if isinstance(declared.type, UnionType) else [declared.type]
            kinds: list[Any] = [get_origin(member) or member for member in members]
            if type(value) not in kinds and not (type(value) is int and float in kinds):
                raise CoreventError(f"{declared.name} must be of type {kinds[0].__name__}, not {value!r}")
            if value is not None:
                _check_range(declared.name, value, declared.metadata)


def _check_range(name: str, value: Any, declared: Mapping[str, Any]) -> None:
    choices, least, most = declared["choices"], declared["least"], declared["most"]
    for item in value if isinstance(value, tuple) else [value]:
        if choices and item not in choices:
            raise CoreventError(f"{name} cannot be {item!r}. Choose from: {', '.join(map(str, choices))}")
    if least is not None and not value >= least:
        raise CoreventError(f"{name} must be at least {least}, not {value}")
    if most is not None and not value <= most:
        raise CoreventError(f"{name} must be at most {most}, not {value}")
