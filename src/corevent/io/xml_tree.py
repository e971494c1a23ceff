"""Parsing XML safely, and remembering the line of each element."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from corevent.io.notes import shorten
from corevent.io.source import TextFile


class Tree:
    """A parsed file. Entities and external references are refused, never resolved."""

    def __init__(self, source: TextFile) -> None:
        self.source = source
        self.lines: dict[Element, int] = {}
        parser = DefusedXMLParser(target=TreeBuilder(element_factory=self._element))
        self._expat = parser.parser
        try:
            parser.feed(source.text("max_line_length"))
            self.root: Element = parser.close()
        except ParseError as error:
            reason = f"this is not well-formed XML ({ErrorString(error.code)})."
            raise source.error(f"{reason} Correct it, or get a whole copy.", error.position[0]) from None
        except DefusedXmlException:
            reason = "the XML declares an entity, which corevent never resolves. Write out its text instead."
            raise source.error(reason, self._expat.CurrentLineNumber) from None

    def child(self, element: Element, path: str) -> Element:
        """Find an element that must be there."""
        if (found := element.find(path)) is None:
            raise self.source.error(f"<{element.tag}> has no <{path}>. Add it.", self.lines[element])
        return found

    def number(self, element: Element, name: str) -> int:
        """Read an attribute that must be a whole number."""
        value = element.get(name, "").strip()
        if not (value.isdecimal() and len(value) < 19):
            reason = f'<{element.tag}> needs a whole number as its {name}, not "{shorten(value)}".'
            raise self.source.error(reason, self.lines[element])
        return int(value)

    def _element(self, tag: str, attributes: dict[str, Any]) -> Element:
        element = Element(tag, attributes)
        self.lines[element] = self._expat.CurrentLineNumber
        return element
