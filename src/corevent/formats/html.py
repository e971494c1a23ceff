"""A page for a person to read. HTML as input is `markup`."""

from collections.abc import Iterable

from corevent.display.html import write_page
from corevent.document import Document
from corevent.formats.registry.layers import LAYERS
from corevent.formats.registry.output import Output

# Nobody expects to read a page back, so nothing is warned of.
HOLDS = tuple(LAYERS)


def write(documents: Iterable[Document], output: Output) -> None:
    write_page(documents, output.stream)
