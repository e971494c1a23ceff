"""Label Studio's labelling configuration: ours for a model, and what a project's own allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from corevent.display.wording import ROLES
from corevent.document import REALIS
from corevent.errors import CoreventError
from corevent.formats.registry.graph import ARGUMENT, COREFERENCE, KINDS
from corevent.formats.registry.layers import NULL_TYPE


@dataclass(frozen=True)
class Controls:
    """The names of a project's tags, the key of its tasks' text, and the labels that it offers."""

    labels: str = "type"
    realis: str | None = "realis"
    text: str = "text"
    key: str = "text"
    span_labels: tuple[str, ...] = ()
    link_labels: tuple[str, ...] = ()


def configuration(types: Sequence[str], roles: Sequence[str] = (), kinds: Sequence[str] = ()) -> str:
    """Write the XML for a project with these labels. With no roles or kinds of relation, it has the usual ones."""
    names, view = Controls(), Element("View")
    relations = SubElement(view, "Relations")
    for label in (COREFERENCE, *(roles or ROLES), *(kinds or KINDS)):
        SubElement(relations, "Relation", value=label)
    SubElement(view, "Filter", name="filter", toName=names.labels, minlength="1", placeholder="Find a type")
    scrolling = SubElement(view, "View", style="max-height: 8em; overflow-y: auto; margin-bottom: 3em")
    labels = SubElement(scrolling, "Labels", name=names.labels, toName=names.text)
    SubElement(labels, "Label", value=ARGUMENT, background="#999999")
    for label in dict.fromkeys([NULL_TYPE, *sorted(types)]):
        SubElement(labels, "Label", value=label)
    SubElement(view, "Text", name=names.text, value=f"${names.key}")
    choices = SubElement(
        view, "Choices", name="realis", toName=names.text, perRegion="true", showInline="true"
    )
    for label in REALIS:
        SubElement(choices, "Choice", value=label)
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def read_controls(xml: str) -> Controls:
    """Find the first `Labels` of a `Text`, and what else the project has for events."""
    try:
        view = fromstring(xml)
    except (ParseError, DefusedXmlException, UnicodeError) as error:
        raise CoreventError(f"the labelling configuration cannot be read as XML: {error}") from None
    texts = {text.get("name"): text for text in view.iter("Text") if text.get("value", "").startswith("$")}
    labels = next((each for each in view.iter("Labels") if each.get("toName") in texts), None)
    if labels is None:
        raise CoreventError(
            "the labelling configuration needs a <Text> with <Labels>. `corevent info --label-studio` prints one."
        )
    text = texts[name := labels.get("toName")]
    if text.get("valueType") == "url":
        raise CoreventError(
            "the tasks give their texts as URLs, which corevent never opens. Import the texts."
        )
    realis = (
        each.get("name")
        for each in view.iter("Choices")
        if each.get("toName") == name
        and each.get("perRegion") == "true"
        and {*REALIS} <= {*_values(each, "Choice")}
    )
    return Controls(
        labels.get("name", ""),
        next(realis, None),
        name,
        text.get("value").removeprefix("$"),
        _values(labels, "Label"),
        _values(view, "Relation"),
    )


def _values(parent: Element, tag: str) -> tuple[str, ...]:
    """Results name a label by its alias, where it has one."""
    return tuple(each.get("alias") or each.get("value", "") for each in parent.iter(tag))
