"""A saved web page: its article, without the menus and comments around it."""

import warnings
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

from corevent.document import Document
from corevent.formats.registry.source import Source
from corevent.io import html_tree

# Only a date that the page declares: a thorough search takes any year that it finds, such as the
# copyright's. The default bounds would make the result depend on today's date.
_DATES = {
    "original_date": True,
    "extensive_search": False,
    "min_date": datetime(1900, 1, 1),
    "max_date": datetime(2200, 1, 1),
}
_USUAL_LEAST = 250  # characters in an article
# Of a short article, trafilatura suspects that it missed something, and takes these too.
_MENUS = [
    "//nav | //*[@role='navigation']",
    "//*[self::header or self::footer or self::aside][not(ancestor::article)][not(.//article)][not(.//p[2])]",
    "//*[self::div or self::ul][contains(' menu nav navbar sidebar ', concat(' ', @id, @class, ' '))][not(.//p|.//h1)]",
    "//p[@hidden]",
    "//*[@id='comments' or @class='comments'][not(.//h1)]",
]


def read(source: Source) -> Iterator[Document]:
    yield article(source.text("max_line_length"), source)


def article(markup: str, source: Source) -> Document:
    """Find the article in a page. Its text begins with the headline, if the page shows one."""
    trafilatura = _trafilatura()

    tree = html_tree.parse(markup)
    if source.options.skip_quotes:
        for quote in tree.findall(".//blockquote"):
            quote.drop_tree()
    about = trafilatura.extract_metadata(tree, date_config=dict(_DATES))
    headline = _headline(tree, about.title or "")
    text = _main_text(tree, _USUAL_LEAST)
    if "\n\n" not in text and "articleBody" not in markup:
        # What trafilatura gives for a short article is the whole page, run together.
        text = _main_text(tree, 1) or text
    if not text:
        text = html_tree.shown_text(tree)
        source.notes.add("pages in which no article was found were read whole", source.name, bool(text))
    if not text:
        raise source.error("the page shows no text. If a script fills it in, save it from a browser, whole.")
    if headline not in text.split("\n\n", 3)[:3]:
        text = f"{headline}\n\n{text}".lstrip()
    fields = {"title": headline or about.title, "url": about.url}
    return source.document(text, about.date, fields)


def _main_text(tree: Any, least: int) -> str:
    trafilatura = _trafilatura()
    options = trafilatura.settings.Extractor(comments=False)
    options.min_extracted_size = least
    found = trafilatura.bare_extraction(tree, options=options, prune_xpath=_MENUS)
    return html_tree.paragraphs(found.body) if found else ""


@cache
def _trafilatura() -> Any:
    """Import it late, and without its warning of a proxy library that only its downloads need."""
    with warnings.catch_warnings(action="ignore"):
        import trafilatura
    return trafilatura


def _headline(tree: Any, title: str) -> str:
    """A site's name may be an <h1> too, so take one that the title holds."""
    headings = (" ".join(heading.text_content().split()) for heading in tree.iter("h1"))
    return max((heading for heading in headings if heading in title), key=len, default="")
