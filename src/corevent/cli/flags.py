"""Command-line flags, made from the declarations that the Python interface checks its options against."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import Field, fields
from functools import wraps
from types import UnionType
from typing import Annotated, Any, get_args, get_origin

import typer

from corevent.options import Options

Command = Callable[..., None]
Declarations = dict[str, Field[Any]]
"""One option's declarations, by the name of the set that holds each."""


def flag(name: str) -> str:
    """Spell an option as the command line does."""
    return "--" + name.replace("_", "-")


def with_flags(
    parameter: str, panel: str, *, without: Collection[str] = (), **sets: type[Options]
) -> Callable[[Command], Command]:
    """Give a command one flag for each option of these sets, shown in `--help` under `panel`.

    The command's `parameter` receives a dict of the options that the user gave, and no others.
    Sets may share an option. A tuple is given with commas, or by repeating its flag.
    """
    options: dict[str, Declarations] = {}
    for owner, declared in sets.items():
        for field in fields(declared):
            if field.name not in without:
                options.setdefault(field.name, {})[owner] = field

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            values = {name: arguments.pop(name) for name in options}
            given = {name: _value(value) for name, value in values.items() if value not in (None, [])}
            command(**arguments, **{parameter: given})

        signature = inspect.signature(command)
        kept = [own for own in signature.parameters.values() if own.name != parameter]
        added = [_parameter(name, owners, panel, len(sets)) for name, owners in options.items()]
        run.__signature__ = signature.replace(parameters=kept + added)  # type: ignore[attr-defined]
        return run

    return decorate


def _value(given: Any) -> Any:
    if not isinstance(given, list):
        return given
    return tuple(item.strip() for listed in given for item in listed.split(",") if item.strip())


def _parameter(name: str, owners: Declarations, panel: str, sets: int) -> inspect.Parameter:
    first = next(iter(owners.values()))
    kind: Any = get_args(first.type)[0] if isinstance(first.type, UnionType) else first.type
    spelling = flag(name)
    if get_origin(kind) is tuple:
        kind = list[str]
    elif kind is bool and any(field.default is not False for field in owners.values()):
        spelling += "/" + flag(f"no_{name}")
    option = typer.Option(
        spelling,
        help=_help(owners),
        metavar=None if kind is bool else {int: "N", float: "X", str: "TEXT"}.get(kind, "A,B"),
        rich_help_panel=panel if len(owners) == sets else f"{panel}: {', '.join(owners)}",
        show_default=False,
    )
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _help(owners: Declarations) -> str:
    """Describe an option once where its owners agree, and owner by owner where they do not."""
    described = {owner: _describe(field) for owner, field in owners.items()}
    if len(set(described.values())) == 1:
        return next(iter(described.values()))
    return " ".join(f"For {owner}: {text}" for owner, text in described.items())


def _describe(field: Field[Any]) -> str:
    text = field.metadata["help"]
    if choices := field.metadata["choices"]:
        text += f" Choose from: {', '.join(map(str, choices))}."
    default = field.default
    if default is None or default is False or default in ("", ()):
        return text
    shown = ",".join(default) if isinstance(default, tuple) else "on" if default is True else default
    return f"{text} Default: {shown}."
