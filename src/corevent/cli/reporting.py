"""How every command tells of warnings, mistakes and interruptions: in a line, with no traceback."""

import os
import sys
import warnings
from contextlib import suppress
from functools import cache, wraps
from typing import Any, NoReturn

import typer
from rich.console import Console
from rich.text import Text

from corevent.cli.flags import Command
from corevent.display.safe import one_line, printable
from corevent.errors import CoreventError, CoreventWarning

SOME_UNREAD = 3
"""The exit status of a command that skipped unreadable files, and did the rest."""


class _Console(Console):
    def __init__(self, *, stderr: bool, quiet: bool = False) -> None:
        plain = bool(os.environ.get("NO_COLOR"))
        super().__init__(stderr=stderr, quiet=quiet, highlight=False, color_system=None if plain else "auto")

    def on_broken_pipe(self) -> None:
        """The work goes on when nobody reads its messages, but not when nobody reads its results."""
        self.quiet = True
        if not self.stderr:
            raise BrokenPipeError
        _discard(sys.stderr)


def results() -> Console:
    """The console on standard output."""
    return _Console(stderr=False)


@cache
def messages(quiet: bool = False, /) -> Console:
    """The console on standard error. There is one, so that a warning appears above a progress bar."""
    return _Console(stderr=True, quiet=quiet)


def reported(command: Command) -> Command:
    """Make a command show its warnings and errors to a person, and exit with the fitting status."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        messages.cache_clear()
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("default", CoreventWarning)
                warnings.showwarning = _show_warning
                command(**arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            _discard(sys.stdout)
        except KeyboardInterrupt as interruption:
            _fail("interrupted", "the command did not finish.", interruption, 130)
        except CoreventError as error:
            _fail("error", str(error), error)
        except MemoryError as error:
            _fail("error", "memory ran out. Use fewer --workers, or split the input.", error)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            _fail("error", f"{place}{error.strerror or error}", error)

    return run


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _say("warning", "bold yellow", [one_line(str(message))])


def _fail(kind: str, message: str, error: BaseException, status: int = 1) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
    _say(kind, "bold red", [*message.splitlines(), *getattr(error, "__notes__", [])])
    raise typer.Exit(status)


def _say(kind: str, style: str, lines: list[str]) -> None:
    console = messages(False)
    indented = ("\n" + " " * (len(kind) + 2)).join(lines)
    text = Text.assemble((f"{kind}:", style), " ", printable(indented, encoding=console.encoding))
    with suppress(OSError):  # The disk that filled up may also hold the log.
        console.print(text, soft_wrap=True)


def _discard(stream: Any) -> None:
    """Keep Python from writing to a dead stream once more as it exits, and complaining."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
