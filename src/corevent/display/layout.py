"""A document laid out for the page: lines of text, in which each trigger stands above its tags."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corevent.display.relations import paths
from corevent.display.wording import by_role, triggers
from corevent.document import MAIN_SALIENCE, Argument, Chain, Document, Mention, Span
from corevent.text.sentences import sentence_spans

Note = tuple[str, int | None, str]
"""A kind of mistake, the mistake's number in its document, and what more is to be said of it."""
Notes = Callable[[Mention], tuple[Note, ...]]

# Steps of the golden angle keep neighbouring chains far apart in hue, however many there are.
_FIRST_HUE, _HUE_STEP = 40, 137.5
_LEADING, _TRAILING = re.compile(r"[^\w\s]{0,3}\Z"), re.compile(r"[^\w\s]{0,3}")
_LINE_END = re.compile(r"\n(?!\Z)")


@dataclass(frozen=True, slots=True)
class Event:
    """A chain, with what tells it from the others on the page."""

    key: str
    number: int
    hue: int | None
    """None for a lone mention: colour is kept for the links."""
    chain: Chain
    words: str

    @property
    def roles(self) -> dict[str, list[Argument]]:
        return by_role(self.chain.arguments)


@dataclass(frozen=True, slots=True)
class Tag:
    """The label under one piece of a mention."""

    span: Span
    mention: Mention
    event: Event
    notes: tuple[Note, ...]
    words: str


@dataclass(frozen=True, slots=True)
class Stack:
    """Words that do not part at a line's end: overlapping triggers and the punctuation that touches them."""

    span: Span
    runs: list[tuple[str, list[Tag]]]
    """The words, cut wherever a mention starts or ends, each with the tags that cover it."""
    tags: list[Tag]


Run = tuple[str | Stack, str]
"""Plain words or a stack, with the keys of the events of which it is an argument."""


class Side:
    """One annotation of a text: the only one, or gold or the prediction in a comparison."""

    def __init__(
        self,
        document: Document,
        name: str = "",
        notes: Notes = lambda mention: (),
        *,
        like: "Side | None" = None,
    ) -> None:
        self.document = document
        self.name = name
        hues = _hues(document.chains, like.events if like else [])
        self.events: list[Event] = [
            Event(f"{name[:1]}{number}", number, hues.get(number), chain, triggers(chain, document.text))
            for number, chain in enumerate(document.chains)
        ]
        tags = [
            Tag(span, mention, event, notes(mention), triggers(Chain((mention,)), document.text))
            for event in self.events
            for mention in event.chain
            for span in mention.spans
        ]
        self.stacks = list(_stacks(document.text, sorted(tags, key=lambda tag: tag.span)))
        self._starts = [stack.span[0] for stack in self.stacks]
        self._edges, self._argument_of = _argument_edges(self.events)
        self.relations = {
            kind: [[self.events[number] for number in path] for path in found]
            for kind, found in paths(document).items()
        }

    def lists(self) -> dict[str, list[Event]]:
        """Part the events into those that the document is about, most salient first, and the others."""
        main = [event for event in self.events if (event.chain.salience or 0) >= MAIN_SALIENCE]
        if self.name or len(main) in (0, len(self.events)):
            return {f"{self.name} events".strip().capitalize(): self.events}
        others = [event for event in self.events if (event.chain.salience or 0) < MAIN_SALIENCE]
        return {
            "Main events": sorted(main, key=lambda event: -(event.chain.salience or 0)),
            "Other events": others,
        }

    def can_cut(self, offset: int) -> bool:
        """Say whether no trigger runs across this offset."""
        before = bisect_left(self._starts, offset)
        return before == 0 or self.stacks[before - 1].span[1] <= offset

    def line(self, start: int, end: int) -> list[Run]:
        """Return a stretch of the text as plain strings and stacks."""
        parts: list[Run] = []
        for stack in self.stacks[bisect_left(self._starts, start) : bisect_left(self._starts, end)]:
            parts += [*self._plain(start, stack.span[0]), (stack, self._arguments_at(stack.tags[0].span[0]))]
            start = stack.span[1]
        return [*parts, *self._plain(start, end)]

    def _plain(self, start: int, end: int) -> Iterator[Run]:
        inner = self._edges[bisect_right(self._edges, start) : bisect_left(self._edges, end)]
        for left, right in pairwise([start, *inner, end]):
            yield self.document.text[left:right], self._arguments_at(left)

    def _arguments_at(self, offset: int) -> str:
        return self._argument_of[bisect_right(self._edges, offset) - 1]


def rows(sides: Sequence[Side]) -> Iterator[list[list[Run]]]:
    """Yield the text line by line or, to keep several sides level, sentence by sentence with a cell each."""
    texts = [side.document.text for side in sides]
    ends = {found.end() for found in _LINE_END.finditer(texts[0])}
    if len(sides) > 1:
        ends |= {start for start, _ in sentence_spans(texts[0])[1:]}
    same_text = len(set(texts)) == 1
    cuts = sorted(end for end in ends if same_text and all(side.can_cut(end) for side in sides))
    for start, end in pairwise([0, *cuts, max(map(len, texts))]):
        yield [side.line(start, end) for side in sides]


def _argument_edges(events: Sequence[Event]) -> tuple[list[int], list[str]]:
    """List the offsets at which arguments start or end, each with the events whose arguments go on from it."""
    changes: dict[int, Counter[str]] = defaultdict(Counter, {0: Counter()})
    for event in events:
        for argument in (argument for mention in event.chain for argument in mention.arguments or ()):
            changes[argument.start][event.key] += 1
            changes[argument.end][event.key] -= 1
    edges, keys = sorted(changes), []
    covering: Counter[str] = Counter()
    for edge in edges:
        covering += changes[edge]
        keys.append(" ".join(covering))
    return edges, keys


def _hues(chains: Sequence[Chain], others: Sequence[Event]) -> Mapping[int, int]:
    """Colour the chains of several mentions. One that shares a span with a coloured event takes its hue."""
    known = {mention.spans: event.hue for event in others if event.hue is not None for mention in event.chain}
    free = set(known.values())
    hues, step = {}, len(free)
    for number, chain in enumerate(chains):
        if len(chain) == 1:
            continue
        hue = next((known[mention.spans] for mention in chain if known.get(mention.spans) in free), None)
        if hue is None:
            hue, step = int(_FIRST_HUE + step * _HUE_STEP) % 360, step + 1
        free.discard(hue)
        hues[number] = hue
    return hues


def _stacks(text: str, tags: Sequence[Tag]) -> Iterator[Stack]:
    groups: list[list[Tag]] = []
    reach = 0
    for tag in tags:
        if tag.span[0] >= reach:
            groups.append([])
        groups[-1].append(tag)
        reach = max(reach, tag.span[1])
    done = 0
    for group, following in pairwise([*groups, []]):
        start, end = group[0].span[0], max(tag.span[1] for tag in group)
        start -= len(_LEADING.findall(text, max(done, start - 3), start)[0])
        limit = following[0].span[0] if following else len(text)
        done = end + len(_TRAILING.findall(text, end, min(limit, end + 3))[0])
        yield Stack((start, done), list(_runs(text, start, done, group)), group)


def _runs(text: str, start: int, end: int, tags: Sequence[Tag]) -> Iterator[tuple[str, list[Tag]]]:
    waiting = list(reversed(tags))
    covering: list[Tag] = []
    for left, right in pairwise(sorted({start, end, *(edge for tag in tags for edge in tag.span)})):
        covering = [tag for tag in covering if tag.span[1] > left]
        while waiting and waiting[-1].span[0] == left:
            covering.append(waiting.pop())
        yield text[left:right], covering
