"""The event graph: triggers are its nodes, and relations between events its edges."""

from collections.abc import Iterator
from typing import NamedTuple

COREFERENCE = "coreference"


class Trigger(NamedTuple):
    """The tokens from `start` up to `end`, as an event of one type."""

    start: int
    end: int
    head: int
    type: int = 0
    tag: int = 0
    """Tells apart given mentions that share their tokens."""


class Edge(NamedTuple):
    """A relation from a trigger to an earlier one. Coreference is the only kind that is scored."""

    kind: str
    source: Trigger
    target: Trigger


Part = Trigger | Edge


class EventGraph:
    """A scored graph. Adding a part makes a new graph that shares the old one, so a beam copies nothing."""

    __slots__ = ("gain", "part", "rest", "score", "signature")

    def __init__(self, rest: "EventGraph | None" = None, part: Part | None = None, gain: float = 0.0) -> None:
        self.rest = rest
        self.part = part
        self.gain = gain
        self.score: float = gain + rest.score if rest else 0.0
        # Equal for graphs of the same parts, which can so be compared in constant time.
        self.signature: int = hash((rest.signature, part)) if rest else 0

    def add(self, part: Part, gain: float) -> "EventGraph":
        """Return this graph with one more trigger or edge, which adds `gain` to its score."""
        return EventGraph(self, part, gain)

    def parts(self) -> dict[Part, float]:
        """Return the triggers and edges in the order they were added, each with its gain."""
        found = []
        graph = self
        while graph.rest and graph.part:
            found.append((graph.part, graph.gain))
            graph = graph.rest
        return dict(reversed(found))

    def triggers_since(self, token: int) -> Iterator[Trigger]:
        """Yield the triggers whose head is this token or a later one, the latest first."""
        graph = self
        while graph.rest:
            if isinstance(graph.part, Trigger):
                if graph.part.head < token:
                    return
                yield graph.part
            graph = graph.rest
