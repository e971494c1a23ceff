"""Parsing HTML, and the text that it shows."""

import re
from typing import Any

from lxml import etree, html

from corevent.errors import CoreventError

MOST_DEPTH = 250

_UNSEEN = {"head", "script", "style", "template", "noscript", "svg"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "dd", "div", "dt", "figcaption", "footer", "header", "hr"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "li", "main", "nav", "p", "pre", "section", "tr"),
    *("head", "item", "list", "quote", "row"),  # As trafilatura renames some of them.
}
_GAPS = {"br": "\n", "lb": "\n", "td": " ", "th": " ", "cell": " "} | dict.fromkeys(_BLOCKS, "\n\n")


def parse(markup: str) -> Any:
    """Make a tree, whatever the markup holds. Given a string, some libraries fetch it if it is a URL."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    tree = etree.fromstring(markup.encode(errors="replace"), parser)
    if tree is None:
        return html.Element("html")
    # The parser drops whatever follows its own limit, which is deeper.
    if tree.xpath(f"boolean({'/*' * (MOST_DEPTH + 1)})"):
        raise CoreventError(
            f"the HTML is nested more than {MOST_DEPTH} deep. Save it as text, or read it with --from markup."
        )
    etree.strip_elements(tree, *_UNSEEN - {"head", "script"}, with_tail=False)
    return tree


def shown_text(tree: Any) -> str:
    """Give a page's whole text."""
    etree.strip_elements(tree, *_UNSEEN, with_tail=False)
    return paragraphs(tree)


def paragraphs(tree: Any) -> str:
    """Give an element's text as a browser lays it out, with a blank line between blocks."""
    parts = []
    for edge, element in etree.iterwalk(tree, events=("start", "end")):
        gap = _GAPS.get(element.tag, "")
        words = (element.text if edge == "start" else element.tail) or ""
        parts += ["" if gap == "\n" and edge == "end" else gap, words.replace("\n", " ")]
    lines = "\n".join(" ".join(line.split()) for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()
