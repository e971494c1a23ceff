"""A model in the terminal: its labels, data, scores and card."""

from rich.console import Console
from rich.markdown import Markdown
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from corevent import card
from corevent.display.safe import one_line, printable
from corevent.model import Model

_WIDEST = 100


def show_info(model: Model, console: Console) -> None:
    """Print the card that a model's author wrote, if there is one, and then the facts of its manifest."""
    if card.NAME in model.files:
        prose = card.without_front_matter(model.files[card.NAME].decode("utf-8-sig", "replace"))
        _print(Markdown(prose, hyperlinks=False), console)
    for title, rows in card.sections(model.manifest).items():
        table = Table.grid(padding=(0, 2))
        table.add_column(style="cyan", overflow="fold")
        table.add_column(overflow="fold")
        for row in rows.items():
            table.add_row(*(Text(one_line(cell, encoding=console.encoding)) for cell in row))
        console.print(Text(title, "bold"))
        _print(Padding.indent(table, 2), console)


def _print(block: Markdown | Padding, console: Console) -> None:
    # Made printable after rendering, because Markdown can spell a control character as an entity.
    rendered = console.render(block, console.options.update_width(min(console.width, _WIDEST)))
    safe = (Segment(printable(text, encoding=console.encoding), style) for text, style, _ in rendered)
    console.print(Segments(safe), crop=False)
    console.line()
