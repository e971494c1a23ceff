"""What CAT's relations say of events: their participants and times, their order and causes, their instances."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from xml.etree.ElementTree import Element

from corevent.document import Argument, Relation, Span
from corevent.formats.registry.standoff import argument_at

COREFERENCE_TAGS = ("CROSS_DOC_COREF", "INTRA_DOC_COREF", "REFERS_TO")
_RELATION_TAGS = ("TLINK", "CLINK", "SLINK", "GLINK", "PLOT_LINK")


class Links:
    """The relations of a file. `events` are the markables that are read as mentions, in their order."""

    def __init__(self, root: Element, events: Sequence[Element], *, is_meantime: bool) -> None:
        self._root = root
        self._markables = {each.get("m_id"): each for each in reversed(root.findall("Markables/*"))}
        self._positions = {event: index for index, event in enumerate(events)}
        self._is_meantime = is_meantime

    def arguments(self, spans_of: Callable[[Element], list[Span]]) -> list[tuple[Argument, ...] | None]:
        """List each event's participants, and with the role TLINK its times. ECB+ ties neither to events."""
        if not self._annotates("HAS_PARTICIPANT"):
            return [None] * len(self._positions)
        found: dict[Element, list[Argument]] = defaultdict(list)
        for link, source, target in self._pairs("HAS_PARTICIPANT", "TLINK"):
            event, other = (target, source) if source.tag == "TIMEX3" else (source, target)
            if not (spans := spans_of(other)):
                continue
            if link.tag == "HAS_PARTICIPANT":
                found[event].append(argument_at(link.get("sem_role") or "Participant", spans))
            elif other.tag == "TIMEX3" and other.get("functionInDocument") != "CREATION_TIME":
                found[event].append(
                    argument_at("TLINK", spans, value=other.get("value"), relation=_kind(link))
                )
        return [
            tuple(sorted(found[event], key=lambda each: (each.start, each.end))) for event in self._positions
        ]

    def relations(self) -> tuple[Relation, ...] | None:
        """List the links between two events."""
        if not self._annotates(*_RELATION_TAGS):
            return None
        return tuple(
            Relation(_kind(link), self._positions[source], self._positions[target])
            for link, source, target in self._pairs(*_RELATION_TAGS)
            if source in self._positions and target in self._positions and source is not target
        )

    def instances(self) -> dict[int, str]:
        """Give the events that have one the id that they share across documents."""
        return {
            self._positions[source]: id
            for _, source, target in self._pairs(*COREFERENCE_TAGS)
            if source in self._positions and (id := target.get("instance_id"))
        }

    def _annotates(self, *tags: str) -> bool:
        return self._is_meantime or any(self._pairs(*tags))

    def _pairs(self, *tags: str) -> Iterator[tuple[Element, Element, Element]]:
        for link in self._root.iterfind("Relations/*"):
            if link.tag in tags:
                for source, target in product(self._ends(link, "source"), self._ends(link, "target")):
                    yield link, source, target

    def _ends(self, link: Element, side: str) -> list[Element]:
        return [
            self._markables[id] for end in link.iterfind(side) if (id := end.get("m_id")) in self._markables
        ]


def _kind(link: Element) -> str:
    return link.get("reltype") or link.get("relType") or link.tag
