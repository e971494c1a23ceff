"""A document in the terminal: its text with the triggers marked, a table of its events, and their relations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segments
from rich.text import Text

from corevent.display.relations import paths
from corevent.display.safe import one_line, printable
from corevent.display.wording import by_role, counted, meaning, summary, triggers
from corevent.document import Chain, Document, Span

# The terminal's own palette suits its background, light or dark.
_COLOURS = ("red", "blue", "green", "magenta", "cyan", "yellow")
_WIDEST = 100
_MOST_PATHS = 8
_NARROWEST_MENTIONS = 14
_GUTTER = "  "


@dataclass(frozen=True)
class _Glyphs:
    number: str
    digits: str
    rule: str
    gap: str
    times: str
    absent: str
    arrow: str


_UNICODE = _Glyphs(number="", digits="₀₁₂₃₄₅₆₇₈₉", rule="─", gap="…", times="×", absent="–", arrow="→")
_ASCII = _Glyphs(number="#", digits="0123456789", rule="-", gap="...", times="x", absent="-", arrow="->")


def show(document: Document, console: Console) -> None:
    """Print a document for a person. Brackets and event numbers say all that colour does."""
    view = _View(document, console)
    console.print(view.heading(), width=view.width, overflow="fold", end="\n\n")
    if document.text.strip() or document.mentions:
        console.print(view.marked_text(), width=view.width, overflow="fold", end="\n\n")
    if document.mentions:
        table = Text("\n").join(view.table())
        console.print(Segments(table.render(console, end="\n\n")), crop=False)
    if lines := list(view.relations()):
        console.print(Segments(Text("\n").join(lines).render(console, end="\n\n")), crop=False)


class _View:
    def __init__(self, document: Document, console: Console) -> None:
        self.document = document
        self.console = console
        self.width = min(console.width, _WIDEST)
        self.glyphs = _ASCII if console.options.ascii_only else _UNICODE
        # Colour is kept for events that are mentioned again, so that the links stand out.
        colours = cycle(_COLOURS)
        self.styles = [f"bold {next(colours)}" if len(chain) > 1 else "bold" for chain in document.chains]

    def heading(self) -> Text:
        name = one_line(self.document.id, encoding=self.console.encoding)
        date = f" ({self._cell(self.document.date)})" if self.document.date else ""
        title = Text.assemble((name, "bold"), f"{date}: {summary(self.document)}")
        return title.append("\n" + self.glyphs.rule * self.width, "dim")

    def marked_text(self) -> Text:
        """Put each trigger in brackets, followed by the number of its event."""
        events: dict[Span, list[int]] = defaultdict(list)
        for number, chain in enumerate(self.document.chains):
            for mention in chain:
                for span in mention.spans:
                    events[span].append(number)
        # At one offset, spans close before others open, and the inner span lies inside the outer.
        edges = [(start, True, -end, (start, end)) for start, end in events]
        edges += [(end, False, -start, (start, end)) for start, end in events]
        text, marked, done = self.document.text, Text(), 0
        inside: dict[Span, str] = {}
        for offset, opens, _, span in sorted(edges):
            marked.append(self._plain(text[done:offset]), next(reversed(inside.values()), None))
            done = offset
            if opens:
                inside[span] = self.styles[events[span][0]]
                marked.append("[", inside[span].replace("bold", "dim"))
            else:
                marked.append(f"]{self._numbers(events[span])}", inside.pop(span).replace("bold", "dim"))
        return marked.append(self._plain(text[done:].rstrip()))

    def table(self) -> Iterator[Text]:
        """Lay the rows out directly: Rich's `Table` is too slow for the events of a book."""
        chains = self.document.chains
        columns = {
            "Event": [str(number) for number in range(len(chains))],
            "Type": [self._cell(chain.type) for chain in chains],
            "Realis": [self._cell(chain.realis) for chain in chains],
            "Score": [self._cell(_best_score(chain)) for chain in chains],
            "Salience": [
                self._cell(None if chain.salience is None else f"{chain.salience:.2f}") for chain in chains
            ],
        }
        columns = {name: cells for name, cells in columns.items() if set(cells) != {self.glyphs.absent}}
        widths = [max(map(cell_len, [name, *cells])) for name, cells in columns.items()]
        indent = sum(widths) + len(_GUTTER) * len(widths)
        fits = indent + _NARROWEST_MENTIONS <= self.width
        if fits:
            yield Text(_GUTTER.join([*map(set_cell_size, columns, widths), "Mentions"]), "underline")
        rows = zip(*columns.values(), strict=True)
        for chain, style, (number, *labels) in zip(chains, self.styles, rows, strict=True):
            words = triggers(chain, self.document.text, gap=self.glyphs.gap, times=self.glyphs.times)
            mentions = Text(self._cell(words), style)
            if fits:
                cells = _GUTTER.join(["", *map(set_cell_size, labels, widths[1:]), ""])
                yield Text.assemble((number.rjust(widths[0]), style), cells, self._hang(mentions, indent))
            else:
                below = Text(_GUTTER.join(labels))
                margin = len(number) + 1
                yield Text.assemble((number, style), " ", self._hang(mentions, margin))
                if labels:
                    yield Text.assemble(" " * margin, self._hang(below, margin))
            yield from self._filled(
                list(self._arguments(chain)), widths[0] + len(_GUTTER) if fits else len(number) + 1
            )

    def relations(self) -> Iterator[Text]:
        """List the paths of each kind of relation, with each event as it is marked in the text."""
        for kind, found in paths(self.document).items():
            yield Text(self._cell(kind), "underline")
            for first, *rest in found[:_MOST_PATHS]:
                steps = [
                    Text.assemble((f"{self.glyphs.arrow} ", "dim"), self._named(event)) for event in rest
                ]
                yield from self._filled([self._named(first), *steps], len(_GUTTER), between=" ")
            if len(found) > _MOST_PATHS:
                more = counted(len(found) - _MOST_PATHS, "more sequence")
                yield from self._filled(
                    [Text(f"and {more}, which a page or JSONL would show", "dim")], len(_GUTTER)
                )

    def _named(self, event: int) -> Text:
        return Text(
            self._cell(self.document.chains[event][0].text) + self._numbers([event]), self.styles[event]
        )

    def _arguments(self, chain: Chain) -> Iterator[Text]:
        for role, arguments in by_role(chain.arguments).items():
            words = (f"{each.text} ({meaning(each)})" if meaning(each) else each.text for each in arguments)
            yield Text.assemble((f"{self._cell(role)}: ", "dim"), self._cell("; ".join(words)))

    def _filled(self, items: list[Text], margin: int, between: str = "   ") -> Iterator[Text]:
        """Fill lines with items, and break an item only if it is longer than a line."""
        lines: list[Text] = []
        for item in items:
            if lines and margin + lines[-1].cell_len + len(between) + item.cell_len <= self.width:
                lines[-1] += between
                lines[-1] += item
            else:
                lines.append(item)
        return (Text.assemble(" " * margin, self._hang(line, margin)) for line in lines)

    def _hang(self, text: Text, indent: int) -> Text:
        if text.cell_len <= self.width - indent:
            return text
        return Text("\n" + " " * indent).join(text.wrap(self.console, max(self.width - indent, 2)))

    def _numbers(self, events: list[int]) -> str:
        digits = str.maketrans(_ASCII.digits, self.glyphs.digits)
        return self.glyphs.number + ",".join(map(str, dict.fromkeys(events))).translate(digits)

    def _plain(self, text: str) -> str:
        return printable(text, encoding=self.console.encoding)

    def _cell(self, label: str | None) -> str:
        return self.glyphs.absent if label is None else one_line(label, encoding=self.console.encoding)


def _best_score(chain: Chain) -> str | None:
    scores = [mention.score for mention in chain if mention.score is not None]
    return f"{max(scores):.2f}" if scores else None
