"""Section 3.3: searching for the best event graph."""

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from corevent.systems.perceptron.graph import COREFERENCE, Edge, EventGraph, Trigger
from corevent.systems.perceptron.scores import Scores


class Beam:
    """The best graphs of the tokens so far, the best first. The earlier offer wins a tie."""

    def __init__(self, width: int, graphs: Iterable[EventGraph]) -> None:
        self.width = width
        self.graphs = list(graphs)
        self.floor = self.graphs[-1].score if len(self.graphs) == width else -inf
        """The score that a graph must beat to enter."""

    def offer(self, graph: EventGraph) -> None:
        """Keep a graph if it is among the best: the paper's k-BEST."""
        if graph.score > self.floor:
            insort(self.graphs, graph, key=lambda kept: -kept.score)
            if len(self.graphs) >= self.width:
                del self.graphs[self.width :]
                self.floor = self.graphs[-1].score


def search(scores: Scores, width: int, *, link: bool) -> Iterator[Beam]:
    """Algorithm 1: yield the beam B[i] of each token in turn. The last one's first graph is the answer.

    Without `link` this is the first stage of the pipelined baseline.
    """
    layout = scores.lattice.layout
    history = deque([Beam(width, [EventGraph()])], maxlen=layout.longest_trigger)
    for end, segments in enumerate(scores.candidates(), start=1):  # line 2
        beam = Beam(width, history[-1].graphs)  # The token may lie in no trigger.
        for length, head, span, best in segments:  # line 3
            ceiling = best + scores.link_ceiling.item(head)
            for graph in history[-length].graphs:  # line 4
                if graph.score + ceiling <= beam.floor:
                    break  # No type and no link could lift it into the beam.
                # Links only ask whether two types are equal, so other types cannot be among the best.
                types = scores.best_types(head, width + 1)
                antecedents = list(graph.triggers_since(head - layout.longest_link)) if link else []
                for type_ in dict.fromkeys(types + [antecedent.type for antecedent in antecedents]):
                    trigger = Trigger(end - length, end, head, type_)  # line 5
                    extended = graph.add(trigger, span + scores.types.item(head, type_))  # line 6
                    beam.offer(extended)  # line 7
                    # Whether or not the beam took it, the trigger may still enter through a link.
                    for antecedent in antecedents:  # line 8
                        if type_ in types or type_ == antecedent.type:
                            gain = scores.link(trigger, antecedent)
                            if extended.score + gain > beam.floor:
                                edge = Edge(COREFERENCE, trigger, antecedent)  # line 9
                                beam.offer(extended.add(edge, gain))  # lines 10 and 11
        for graph in beam.graphs if link else ():
            for trigger in graph.triggers_since(end - layout.longest_trigger):
                scores.admit(trigger.head)
        history.append(beam)
        yield beam


def decode(scores: Scores, width: int, *, link: bool) -> EventGraph:
    """Return the best graph that a beam of this width finds (line 12)."""
    last = deque(search(scores, width, link=link), maxlen=1)
    return last[0].graphs[0] if last else EventGraph()


class Given(NamedTuple):
    """A trigger whose span is settled."""

    trigger: Trigger
    typed: bool
    """Whether its type is settled too."""
    score: float
    """Of its span alone."""


Antecedents = Callable[[Trigger, list[Trigger]], Sequence[Trigger | None]]
"""Narrows a trigger's possible antecedents, which come nearest first. None stands for no link."""


def any_antecedent(trigger: Trigger, earlier: list[Trigger]) -> Sequence[Trigger | None]:
    return [None, *earlier]


def no_antecedent(trigger: Trigger, earlier: list[Trigger]) -> Sequence[Trigger | None]:
    return [None]


def best_first(scores: Scores, triggers: Iterable[Given], allowed: Antecedents) -> Iterator[EventGraph]:
    """Give each trigger, in order of their heads, its best antecedent (Ng and Cardie 2002) and type.

    Yields the empty graph, then the graph after each trigger.
    This is the baseline's second stage, the decoder of given
    mentions, and, when only right antecedents are allowed, the choice of the latent gold graph.
    """
    layout = scores.lattice.layout
    graph = EventGraph()
    yield graph
    roots: dict[Trigger, Trigger] = {}  # For each linked trigger, the first of its chain.
    for given in triggers:
        head = given.trigger.head
        recent = list(graph.triggers_since(head - layout.longest_link))
        # The two tags of one span are two events, so they share neither a type nor a chain.
        same_span = [other for other in recent if other[:2] == given.trigger[:2]]
        taken = {roots.get(tag, tag) for tag in same_span}
        earlier = [other for other in recent if other.head < head and roots.get(other, other) not in taken]
        options = [
            _attach(scores, graph, given, type_, antecedent)
            for antecedent in allowed(given.trigger, earlier)
            for type_ in _types(scores, given, same_span, antecedent)
        ]
        graph = max(options, key=lambda option: option.score)
        if isinstance(graph.part, Edge):
            roots[graph.part.source] = roots.get(graph.part.target, graph.part.target)
        yield graph


def _types(scores: Scores, given: Given, same_span: list[Trigger], antecedent: Trigger | None) -> list[int]:
    """List the types that could be best with this antecedent: its own, and the best of the others."""
    if given.typed:
        return [given.trigger.type]
    types = scores.best_types(given.trigger.head, len(same_span) + 2)
    if antecedent and antecedent.type < scores.lattice.layout.types:
        types.append(antecedent.type)
    free = [type_ for type_ in dict.fromkeys(types) if all(type_ != tag.type for tag in same_span)]
    return free or types[:1]


def _attach(
    scores: Scores, graph: EventGraph, given: Given, type_: int, antecedent: Trigger | None
) -> EventGraph:
    trigger = given.trigger._replace(type=type_)
    known = type_ < scores.lattice.layout.types
    graph = graph.add(trigger, given.score + (scores.types.item(trigger.head, type_) if known else 0.0))
    if antecedent is None:
        return graph
    return graph.add(Edge(COREFERENCE, trigger, antecedent), scores.link(trigger, antecedent))


def predict(scores: Scores, width: int, *, link: bool, pipeline: bool) -> EventGraph:
    """Decode a document jointly, or in the baseline's two stages."""
    graph = decode(scores, width, link=link and not pipeline)
    if link and pipeline:
        found = [part for part in graph.parts() if isinstance(part, Trigger)]
        *_, graph = best_first(scores, [Given(t, True, scores.segment(t)) for t in found], any_antecedent)
    return graph


def support(graph: EventGraph, *, pipeline: bool) -> dict[Trigger, float]:
    """Return what each trigger adds to a graph's score. In a joint model that includes its link."""
    gains: dict[Trigger, float] = {}
    for part, gain in graph.parts().items():
        if isinstance(part, Trigger):
            gains[part] = gain
        elif not pipeline:
            gains[part.source] += gain
    return gains
