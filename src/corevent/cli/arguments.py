"""The arguments that several commands share."""

from typing import Annotated, Any

import typer

from corevent.cli.flags import with_flags
from corevent.formats import READABLE, WRITABLE, ReadOptions, WriteOptions

MODEL_HELP = "A model's folder, or a Hugging Face repository. Default: the embedded model."


def _format(flag: str, panel: str, what: str, names: tuple[str, ...]) -> Any:
    help = f"The {what}: {', '.join(names)}."
    return typer.Option(
        flag, metavar="FORMAT", help=help, autocompletion=lambda: names, rich_help_panel=panel
    )


INPUTS = typer.Argument(metavar="INPUT", help="Files, folders, or - for standard input.")
Output = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="OUT", help="The file to write. Its name gives the format."),
]
SourceFormat = Annotated[
    str | None,
    _format("--from", "Reading", "input's format, if its name and content do not show it", READABLE),
]
TargetFormat = Annotated[
    str | None, _format("--to", "Writing", "output's format, if its name does not show it", WRITABLE)
]
Revision = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The branch, tag or commit of a Hugging Face repository.",
        rich_help_panel="Model",
    ),
]
Quiet = Annotated[
    bool, typer.Option("--quiet", "-q", help="Show no progress and no summary, only warnings and errors.")
]

reading_flags = with_flags("reading", "Reading", reading=ReadOptions)
# The one flag for token tables serves reading and writing alike.
writing_flags = with_flags("writing", "Writing", without={"token_tables"}, writing=WriteOptions)
