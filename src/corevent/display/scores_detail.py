"""What lies behind the scores: tables by type and document, confusion matrices, mistakes in context."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from corevent.display.scores import Printer, Result, figures, table_width
from corevent.display.wording import counted

_FEWEST_LABELS = 3
_KIND_WIDTH = 14
_STYLES = {"gold": "bold green", "predicted": "bold red"}


def show_details(result: Result, console: Console) -> None:
    """Print whichever optional parts the result of `corevent.score` has."""
    printer = Printer(console)
    if "by_type" in result:
        _by_type(result["by_type"], printer)
    if "confusion" in result:
        matrices = {layer: matrix for layer, matrix in result["confusion"].items() if matrix}
        for layer, matrix in matrices.items():
            _confusion(layer, matrix["labels"], matrix["counts"], printer)
        if not matrices:
            printer.note("There is no confusion matrix, as gold has neither types nor realis.")
    if "by_document" in result:
        _by_document(result["by_document"], printer)
    if "errors" in result:
        _mistakes(result["errors"], printer)
    if "error_words" in result:
        _words(result["error_words"], printer)


def _words(lists: Mapping[str, Sequence[Result]], printer: Printer) -> None:
    for name, total in (("missed", "In gold"), ("invented", "Predicted")):
        rows = [[printer.clean(row["word"]), f"{row['count']:,}", f"{row['total']:,}"] for row in lists[name]]
        if rows:
            printer.tables([[f"Most often {name}", "Times", total], *rows])


def _by_type(types: Result | None, printer: Printer) -> None:
    if types is None:
        printer.note("There are no scores by type, as gold has no types.")
        return
    header = ["Type", "Gold", "Predicted", "Precision", "Recall", "F1", "TAC F1"]
    rows = [
        [printer.clean(name), *_sizes(row), *figures(row["exact"]), f"{row['nuggets']['f1']:.2f}"]
        for name, row in types.items()
    ]
    printer.tables([header, *rows])
    printer.note(
        "F1 needs the exact span and the type. TAC F1 gives partial credit, and needs realis too.", "dim"
    )


def _by_document(documents: Sequence[Result], printer: Printer) -> None:
    names = [name for row in documents[:1] for name, score in row["nuggets"].items() if score]
    header = ["Document", "Gold", "Predicted", *(name.replace("plain", "span") for name in names)]
    rows = [
        [printer.clean(row["id"]), *_sizes(row), *(f"{row['nuggets'][name]['f1']:.2f}" for name in names)]
        for row in documents
    ]
    printer.tables([header, *rows])
    printer.note("Figures by document are TAC's nugget F1.", "dim")


def _sizes(row: Result) -> list[str]:
    return [f"{row['gold']:,}", f"{row['predicted']:,}"]


def _confusion(layer: str, labels: Sequence[str], counts: Sequence[Sequence[int]], printer: Printer) -> None:
    """Show as many of the commonest labels as fit across the terminal, and pool the rest."""
    names, width = [printer.clean(label) for label in labels], printer.console.width
    shown = min(len(names) - 1, max(_FEWEST_LABELS, width // 4))
    while table_width(table := _matrix(layer, names, counts, shown)) > width and shown > _FEWEST_LABELS:
        shown -= 1
    printer.tables(table)
    note = 'Columns are predictions. The column "none" holds misses, the row "none" false alarms.'
    if pooled := len(names) - 1 - shown:
        note += f' "rest" pools {counted(pooled, "rarer label")}; --json has them all.'
    printer.note(note, "dim")


def _matrix(layer: str, names: Sequence[str], counts: Sequence[Sequence[int]], shown: int) -> list[list[str]]:
    """Head the columns with the numbers of their rows, as names are too wide."""
    none = len(names) - 1
    groups = {str(place + 1): range(place, place + 1) for place in range(shown)}
    groups |= {"rest": range(shown, none)} if shown < none else {}
    groups[names[none]] = range(none, none + 1)
    rows = [
        [
            f"{name:>{len(str(shown))}} {names[gold[0]]}" if name.isdigit() else name,
            *(str(sum(counts[g][p] for g in gold for p in column) or ".") for column in groups.values()),
        ]
        for name, gold in groups.items()
    ]
    return [[f"Gold {layer}", *groups], *rows]


def _mistakes(mistakes: Sequence[Result], printer: Printer) -> None:
    kinds = Counter(mistake["kind"] for mistake in mistakes)
    totals = ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common())
    printer.note(f"Mistakes: {totals}" if mistakes else "No mistakes.", "bold")
    for document, own in groupby(mistakes, key=lambda mistake: mistake["document"]):
        lines = [Text(printer.clean(document), "bold underline")]
        for mistake in own:
            lines += _describe(mistake, printer)
        printer.console.print(Text("\n").join(lines), soft_wrap=True, end="\n\n")


def _describe(mistake: Result, printer: Printer) -> list[Text]:
    kind = mistake["kind"]
    mentions = [(side, mention) for side in _STYLES for mention in mistake[side]]
    if (layer := kind.removeprefix("wrong ")) in ("type", "realis"):
        wanted, given = (printer.clean(mention.get(layer, "absent") or "null") for _, mention in mentions)
        lines = [_in_context(*mentions[0], printer), Text(f"gold {wanted}, predicted {given}")]
    elif kind == "wrong span":
        marked = f"[{printer.clean(mentions[1][1]['text'])}]", _STYLES["predicted"]
        lines = [_in_context(*mentions[0], printer), Text.assemble("predicted ", marked)]
    else:
        lines = [_in_context(side, mention, printer) for side, mention in mentions]
    return [Text(("" if n else kind).ljust(_KIND_WIDTH)) + line for n, line in enumerate(lines)]


def _in_context(side: str, mention: Mapping[str, Any], printer: Printer) -> Text:
    place = f"{mention['start']}-{mention['end']} ".ljust(12)
    # The brackets keep the spaces beside the mention from being trimmed.
    before, after = printer.clean(mention["before"] + "["), printer.clean("]" + mention["after"])
    words = printer.clean(mention["text"])
    room = max(12, (printer.console.width - _KIND_WIDTH - len(place) - cell_len(words)) // 2)
    if len(before) > room:
        before = before[-room - 1 :].split(" ", 1)[-1]
    if len(after) > room:
        after = after[: room + 1].rsplit(" ", 1)[0]
    return Text.assemble((place, "dim"), before, (words, _STYLES[side]), after)
