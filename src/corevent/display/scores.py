"""Scores as tables for a person."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from corevent.display.safe import one_line
from corevent.display.wording import counted

Result = Mapping[str, Any]

_MAPPINGS = {"plain": "span", "type": "span + type", "realis": "span + realis", "type+realis": "span + both"}
_METRICS = {"muc": "MUC", "b3": "B3", "ceafm": "CEAFm", "ceafe": "CEAFe", "blanc": "BLANC"}
_LABELS = {
    f"{layer}.{name}": f"{layer} {spelt}"
    for layer in ("type", "realis")
    for name, spelt in (("accuracy", "accuracy"), ("macro_f1", "macro F1"))
}
_ARGUMENTS = {
    "exact": "role + span",
    "overlap": "role + overlap",
    "matched_triggers": "the same, right triggers",
    "plain_roles": "plain roles",
}
_ACROSS = {
    "muc": "MUC",
    "b3": "B3",
    "ceafe": "CEAFe",
    "lea": "LEA",
    "conll": "CoNLL",
    "stories": "stories, B3",
}
_PARTS = {
    "exact": ("Exact spans", _MAPPINGS),
    "nuggets": ("TAC nuggets, micro", _MAPPINGS),
    "nuggets_macro": ("TAC nuggets, macro", _MAPPINGS),
    "labels": ("Labels, on exact spans", _LABELS),
    "coreference": ("Coreference, by span", _METRICS | {"lea": "LEA", "conll": "CoNLL"}),
    "tac_coreference": ("TAC coreference", _METRICS | {"average": "TAC average"}),
    "cross_document": ("Across documents", _ACROSS),
    "arguments": ("Arguments", _ARGUMENTS),
    "relations": ("Relations", {"order": "order of gold's pairs", "macro_f1": "mean of the kinds"}),
    "salience": ("Salience", {"main": "main mentions"}),
}
_SCORE = ("Precision", "Recall", "F1")
_GUTTER = "  "
_LEVEL = 0.05
_WIDEST, _MOST_ROWS = 40, 30


class Printer:
    """Prints notes and plain tables. Rich's own `Table` is too slow for a row a document."""

    def __init__(self, console: Console) -> None:
        self.console = console

    def clean(self, text: str) -> str:
        """Make a user's text fit to print on one line."""
        return one_line(text, encoding=self.console.encoding)

    def note(self, text: str, style: str = "") -> None:
        """Print a paragraph."""
        self.console.print(Text(text, style), end="\n\n")

    def tables(self, *tables: Sequence[Sequence[str]]) -> None:
        """Print tables with the same columns. The first row of each is its header; figures align right."""
        widths = _widths(row for table in tables for row in table)
        for header, *rows in tables:
            self.console.print(Text(_line(header, widths), "bold underline"), soft_wrap=True)
            self.console.out("".join(_line(row, widths) + "\n" for row in rows), highlight=False)


def show_scores(result: Result, console: Console) -> None:
    """Print the main figures of `corevent.score`, with their intervals if it has them."""
    printer, mentions = Printer(console), result["mentions"]
    printer.note(
        f"{counted(result['documents']['gold'], 'document')}: "
        f"{counted(mentions['gold'], 'gold mention')}, {mentions['predicted']:,} predicted",
        "bold",
    )
    intervals = result.get("intervals", {})
    tables = []
    for part, (title, names) in _PARTS.items():
        if rows := list(_score_rows(result, part, names, intervals)):
            columns = ("", "", "%") if part == "labels" else _SCORE
            tables.append([[title, *columns, *(["95% interval"] if intervals else [])], *rows])
    printer.tables(*tables, *_breakdowns(result, printer))
    printer.note(" ".join(_footnotes(result)), "dim")


def show_comparison(result: Result, names: Sequence[str], console: Console) -> None:
    """Print the outcome of `corevent.compare` for the two systems so named."""
    printer = Printer(console)
    printer.note(f"First:  {printer.clean(names[0])}\nSecond: {printer.clean(names[1])}", "bold")
    tables = []
    for part, (title, labels) in _PARTS.items():
        rows = [
            _comparison_row(labels[name], row) for name in labels if (row := result.get(f"{part}.{name}"))
        ]
        if rows:
            tables.append([[title, "First", "Second", "Change", "95% interval", "p"], *rows])
    printer.tables(*tables)
    printer.note(
        "Figures are F1 unless named otherwise. p is how often chance alone gives so wide a gap; "
        f"* marks p < {_LEVEL}. Among this many figures, one star can be luck.",
        "dim",
    )


def figures(score: Mapping[str, float]) -> list[str]:
    """Spell a score's precision, recall and F1."""
    return [f"{score[name]:.2f}" for name in ("precision", "recall", "f1")]


def table_width(table: Sequence[Sequence[str]]) -> int:
    """Count the terminal columns that a table takes."""
    return sum(width + len(_GUTTER) for width in _widths(table)) - len(_GUTTER)


def _score_rows(
    result: Result, part: str, names: Mapping[str, str], intervals: Result
) -> Iterator[list[str]]:
    for name, label in names.items():
        value = result[part]
        for step in name.split("."):
            value = None if value is None else value[step]
        if value is not None:
            cells = figures(value) if isinstance(value, dict) else ["", "", f"{value:.2f}"]
            if interval := intervals.get(f"{part}.{name}"):
                cells.append(f"{interval['low']:.2f} to {interval['high']:6.2f}")
            yield [label, *cells]


def _breakdowns(result: Result, printer: Printer) -> Iterator[list[list[str]]]:
    roles = {role: row["overlap"] for role, row in (result["arguments"] or {}).get("by_role", {}).items()}
    kinds = (result["relations"] or {}).get("by_kind", {})
    for title, scores in (("Roles, by overlap", roles), ("Kinds of relation", kinds)):
        if scores:
            rows = [[printer.clean(name)[:_WIDEST], *figures(score)] for name, score in scores.items()]
            yield [[title, *_SCORE], *rows[:_MOST_ROWS]]


def _comparison_row(label: str, row: Mapping[str, float]) -> list[str]:
    p = row["p_value"]
    return [
        label,
        f"{row['first']:.2f}",
        f"{row['second']:.2f}",
        f"{row['difference']:+.2f}",
        f"{row['low']:+.2f} to {row['high']:+6.2f}",
        ("<0.001" if p < 0.001 else f"{p:.3f}"),
        "*" if p < _LEVEL else "",
    ]


def _footnotes(result: Result) -> Iterator[str]:
    yield "TAC nuggets give partial credit for overlap."
    if result["coreference"]:
        yield "Coreference is truncated as the reference scorer prints it."
        yield "Lone mentions count, unless you give --no-singletons."
    for layer, name, what in (("arguments", "by_role", "roles"), ("relations", "by_kind", "kinds")):
        if (listed := len((result[layer] or {}).get(name, ()))) > _MOST_ROWS:
            yield f"{_MOST_ROWS} of {listed:,} {what} are shown; --json has them all."
    labels = result["labels"]
    layers = {"types": labels["type"], "realis": labels["realis"], "chains": result["coreference"]}
    if absent := [name for name, scored in layers.items() if scored is None]:
        yield f"Not scored, as gold has none: {', '.join(absent)}."


def _widths(rows: Iterable[Sequence[str]]) -> list[int]:
    return [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]


def _line(cells: Iterable[str], widths: Sequence[int]) -> str:
    padded = [
        " " * (widths[place] - cell_len(cell)) + cell if place else cell + " " * (widths[0] - cell_len(cell))
        for place, cell in enumerate(cells)
    ]
    return _GUTTER.join(padded).rstrip()
