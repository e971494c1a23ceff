"""The `corevent` command, put together from its subcommands."""

import importlib
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer

from corevent.cli.reporting import reported
from corevent.cli.termination import terminable
from corevent.version import __version__

# A command is the function of its name, in the module of its name unless `_MODULES` gives another.
COMMANDS = ("extract", "link", "report", "define", "train", "score", "compare", "convert", "serve", "info")
_MODULES = {"compare": "score"}
_HELP = {"help_option_names": ["-h", "--help"]}


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # Importing only the command that is named keeps the start quick.
    named = [name for name in arguments[:1] if name in COMMANDS]
    with terminable():
        build(named or COMMANDS)(arguments, prog_name="corevent")


def build(commands: Iterable[str] = COMMANDS) -> Any:
    """Make the group of these commands."""
    app = typer.Typer(
        no_args_is_help=True, rich_markup_mode="rich", pretty_exceptions_enable=False, context_settings=_HELP
    )
    app.callback()(_corevent)
    for name in commands:
        module = importlib.import_module(f"corevent.cli.{_MODULES.get(name, name)}")
        app.command()(reported(getattr(module, name)))
    group: Any = typer.main.get_command(app)
    for member in (group, *group.commands.values()):
        for parameter in member.get_params(member.context_class(member, **_HELP)):
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""  # The help would say <bool>, as if the flag took a value.
    return group


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"corevent {__version__}")
        raise typer.Exit


def _corevent(
    context: typer.Context,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress and no summary.")] = False,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version and exit.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Find the events in English text: triggers, types, realis and coreference.

    Examples:
      corevent extract --text "Rebels attacked the port. The attack failed."
      corevent extract articles.csv -o events.csv
      corevent report articles/ -o events.html
      corevent define examples.csv -o my-types
      corevent train annotated/ -o my-model
      corevent score gold.jsonl predicted.jsonl
    """
    context.default_map = {context.invoked_subcommand or "": {"quiet": quiet}}
