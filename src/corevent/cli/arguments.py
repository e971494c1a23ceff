"""The arguments that several commands share."""

from typing import Annotated

import typer

from corevent.cli.flags import with_flags
from corevent.formats import READABLE, WRITABLE, ReadOptions, WriteOptions

MODEL_HELP = "A model's folder, or a Hugging Face repository. Default: the embedded model."

Output = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="OUT", help="The file to write. Its name gives the format."),
]
SourceFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help=f"The input's format, if its name and content do not show it: {', '.join(READABLE)}.",
        autocompletion=lambda: READABLE,
        rich_help_panel="Reading",
    ),
]
TargetFormat = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        help=f"The output's format, if its name does not show it: {', '.join(WRITABLE)}.",
        autocompletion=lambda: WRITABLE,
        rich_help_panel="Writing",
    ),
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
