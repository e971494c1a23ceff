"""`corevent score` and `corevent compare`."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from corevent import formats, scoring
from corevent.cli.arguments import Quiet, SourceFormat, reading_flags
from corevent.cli.flags import with_flags
from corevent.cli.memory import without_collection
from corevent.cli.reporting import messages, results
from corevent.display.safe import one_line
from corevent.display.scores import show_comparison, show_scores
from corevent.display.scores_detail import show_details
from corevent.document import Document
from corevent.errors import CoreventError
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.reading import strictly
from corevent.formats.registry.source import Source
from corevent.io.output import text_stream
from corevent.scoring.mistakes import differences
from corevent.scoring.pairing import pair
from corevent.scoring.settings import Settings

_more = partial(typer.Option, rich_help_panel="More to show")

Gold = Annotated[str, typer.Argument(metavar="GOLD", help="The annotated documents: a file or a folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, with unrounded figures.")]
WhiteList = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help="Score only the types in this file, one a line.", rich_help_panel="Scoring"
    ),
]


@reading_flags
@with_flags("options", "Scoring", score=Settings)
@without_collection()
def score(
    gold: Gold,
    predicted: Annotated[
        str, typer.Argument(metavar="PREDICTED", help="A system's output; - for standard input.")
    ],
    *,
    as_json: Json = False,
    quiet: Quiet = False,
    by_type: Annotated[bool, _more("--by-type", help="Scores for each type.")] = False,
    confusion: Annotated[
        bool, _more("--confusion", help="Which types and realis are taken for which.")
    ] = False,
    by_document: Annotated[
        bool, _more("--by-document", help="TAC's nugget scores for each document.")
    ] = False,
    errors: Annotated[
        bool, _more("--errors", help="Misses, false alarms, wrong labels and links, in context.")
    ] = False,
    error_table: Annotated[
        str | None, _more(metavar="FILE", help="Write those mistakes as CSV or TSV, to sort and filter.")
    ] = None,
    intervals: Annotated[bool, _more("--intervals", help="95% bootstrap intervals over documents.")] = False,
    html: Annotated[
        str | None, _more(metavar="FILE", help="Write a page that sets gold beside the predictions.")
    ] = None,
    white_list: WhiteList = None,
    source_format: SourceFormat = None,
    options: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Score predictions against gold, as the official scorers do.

    Examples:
      corevent score gold.jsonl predicted.jsonl
      corevent score gold.tbf run.tbf --json
      corevent score gold/ predicted.jsonl --by-type --errors --intervals
    """
    if html == "-":
        raise CoreventError("the scores go to standard output, so --html needs the name of a file.")
    if error_table is not None and not error_table.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        raise CoreventError("--error-table needs the name of a file that ends in .csv or .tsv.")
    options = _with_white_list(options, white_list)
    outputs = [name for name in (html, error_table) if name is not None]
    key, response = _read([gold, predicted], source_format, reading, outputs)
    result = scoring.score(
        key,
        response,
        by_type=by_type,
        confusion=confusion,
        by_document=by_document,
        errors=errors or error_table is not None,
        intervals=intervals,
        truncate=not as_json,
        **options,
    )
    if error_table is not None:
        _write_table(result["errors"] if errors else result.pop("errors"), Path(error_table).expanduser())
        messages(quiet).out(f"Wrote {one_line(error_table)}", highlight=False)
    if html is not None:
        _write_page(key, response, Path(html).expanduser(), options.get("only_type", ()))
        messages(quiet).out(f"Wrote {one_line(html)}", highlight=False)
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        show_scores(result, results())
        show_details(result, results())


@reading_flags
@with_flags("options", "Scoring", score=Settings)
def compare(
    gold: Gold,
    first: Annotated[
        str, typer.Argument(metavar="FIRST", help="One system's output, such as the baseline's.")
    ],
    second: Annotated[str, typer.Argument(metavar="SECOND", help="The other system's output.")],
    *,
    as_json: Json = False,
    quiet: Quiet = False,
    white_list: WhiteList = None,
    source_format: SourceFormat = None,
    options: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Test whether two systems really differ on the same gold documents.

    Examples:
      corevent compare gold.jsonl baseline.jsonl new.jsonl
    """
    options = _with_white_list(options, white_list)
    result = scoring.compare(*_read([gold, first, second], source_format, reading), **options)
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        show_comparison(result, [first, second], results())


def _read(
    inputs: Sequence[str], format: str | None, reading: dict[str, Any], outputs: Sequence[str] = ()
) -> list[list[Document]]:
    if inputs.count("-") > 1:
        raise CoreventError("standard input can be read only once. Name a file for the other inputs.")
    sides = [formats.iter_records(name, format=format, **reading) for name in inputs]
    for output in outputs:
        formats.check_target(output, format="csv", inputs=[path for side in sides for path in side.files])
    return [list(strictly(side)) for side in sides]


def _with_white_list(options: dict[str, Any], name: str | None) -> dict[str, Any]:
    if name is None:
        return options
    source = Source(Path(name), ReadOptions())
    if not (types := [line.strip() for _, line in source.lines() if line.strip()]):
        raise source.error("the white list is empty. Write one type on each line.")
    return options | {"only_type": (*options.get("only_type", ()), *types)}


def _write_table(mistakes: list[dict[str, Any]], path: Path) -> None:
    from corevent.formats.csv.mistakes import write_mistakes

    with text_stream(path, errors="replace") as stream:
        write_mistakes(mistakes, stream, path.name.lower())


def _write_page(gold: list[Document], predicted: list[Document], path: Path, types: Sequence[str]) -> None:
    from corevent.display.html import write_comparison

    pairs = pair(*(list(formats.select(side, only_type=types)) for side in (gold, predicted))).pairs
    with text_stream(path, errors="replace") as stream:
        write_comparison(zip(pairs, differences(pairs), strict=True), stream)
