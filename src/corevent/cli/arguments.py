"""The arguments that several commands share."""

from functools import partial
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

model_option = partial(typer.Option, rich_help_panel="Model")
corpus_option = partial(typer.Option, rich_help_panel="Large corpora")
Text = Annotated[
    str | None, typer.Option("--text", metavar="TEXT", help="A text to read, in place of files.")
]
Model = Annotated[str | None, model_option("--model", "-m", metavar="MODEL", help=MODEL_HELP)]
Threshold = Annotated[
    float | None,
    model_option(metavar="X", help="The least score of a mention, from 0 to 1. Default: the model's own."),
]
Date = Annotated[
    str | None,
    model_option(
        "--date",
        metavar="DATE",
        help="The day of writing, which times such as Tuesday count from. Default: each document's own.",
    ),
]
KeepMentions = Annotated[
    bool, model_option("--keep-mentions", help="Keep the input's spans, and predict their labels and chains.")
]
KeepLabels = Annotated[
    bool,
    model_option("--keep-labels", help="Keep the input's spans, types and realis, and predict only chains."),
]
Device = Annotated[str, model_option(metavar="NAME", help="Where the model runs: cpu or cuda.")]
Workers = Annotated[int | None, corpus_option(metavar="N", help="Worker processes. Default: one a core.")]
Scheduler = Annotated[
    str | None, corpus_option(metavar="ADDRESS", help="Do the work on the Dask cluster with this scheduler.")
]

reading_flags = with_flags("reading", "Reading", reading=ReadOptions)
# The one flag for token tables serves reading and writing alike.
writing_flags = with_flags("writing", "Writing", without={"token_tables"}, writing=WriteOptions)
