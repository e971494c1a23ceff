"""`corevent define`."""

import shlex
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corevent import store
from corevent.cli import arguments
from corevent.cli.reporting import messages, results
from corevent.display.progress import ConsoleProgress
from corevent.display.scores import Printer
from corevent.io.notes import some

if TYPE_CHECKING:
    from corevent.systems.neural.definition.assessment import Assessment


@arguments.reading_flags
def define(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="EXAMPLES", help="Tables with the columns type and text, or annotated files."),
    ],
    *,
    output: Annotated[str, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save the model.")],
    model: arguments.Model = None,
    revision: arguments.Revision = None,
    quiet: arguments.Quiet = False,
    source_format: arguments.SourceFormat = None,
    reading: dict[str, Any],
) -> None:
    r"""Make a model of your own event types, from about ten examples of each.

    Square brackets mark a row's trigger. A row with no type is a counter-example.
      type,text
      Recall,Toyota \[recalled] 40,000 cars.
      ,She \[recalled] her childhood.

    Examples:
      corevent define examples.csv -o my-types
      corevent define examples.xlsx corrected.csv -o my-types
    """
    from corevent.defining import define_and_assess

    store.check_target(output)
    with ConsoleProgress(messages(quiet)) as progress:
        extractor, assessment = define_and_assess(
            inputs, model=model, revision=revision, progress=progress, format=source_format, **reading
        )
    extractor.save(output)
    if not quiet:
        _show(assessment, Printer(results()))
    progress.note(f"Saved the model. Use it with: corevent extract -m {shlex.quote(output)} INPUT")


def _show(assessment: "Assessment", printer: Printer) -> None:
    rows = [["Type", "Examples", "Found", "False", "F1"]]
    for each in assessment.types:
        scored = [f"{each.found:,}", f"{each.false:,}", f"{each.f1:.0f}"] if each.examples > 1 else ["-"] * 3
        rows.append([printer.clean(each.name), f"{each.examples:,}", *scored])
    printer.tables(rows)
    left_out = "Each sentence" if assessment.is_by_sentence else "Each tenth of the sentences"
    printer.note(
        f"{left_out} was left out in turn, and read by a model of the rest. "
        "False counts counter-examples and other types' examples.",
        "dim",
    )
    found = [
        printer.clean(
            f"{each.name}: {some([f'{word} ({count})' for word, count in each.in_background.most_common()], 8)}"
        )
        for each in assessment.types
        if each.in_background
    ]
    if found:
        heading = f"In {assessment.background_words:,} words of ordinary text, it finds these."
        printer.note("\n  ".join([f"{heading} Wrong ones need counter-examples.", *found]))
