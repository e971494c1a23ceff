"""The one data structure that every part of corevent speaks."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import isfinite
from operator import attrgetter
from typing import TYPE_CHECKING, Any, overload

from corevent.document import checks
from corevent.document.arguments import Argument, Place, best_of_each_role, placed
from corevent.document.checks import Span
from corevent.document.extra import DOCUMENT_LAYERS, MENTION_LAYERS, check_ends, with_layers, without_copy
from corevent.document.relations import Relation, follow
from corevent.errors import CoreventError, InputError, warn

__all__ = [
    "MAIN_SALIENCE",
    "REALIS",
    "Argument",
    "Chain",
    "Document",
    "Mention",
    "Place",
    "Relation",
    "Span",
    "event_numbers",
    "label_key",
    "main_events",
    "require_text",
]

REALIS = ("Actual", "Generic", "Other")
# The least salience of a main event.
MAIN_SALIENCE = 0.5

_ARGUMENT = frozenset({Argument})
_MENTION_FIELDS = attrgetter("start", "end", "text", "type", "realis", "chain", "score", "pieces", "typed")
_DOCUMENT_FIELDS = attrgetter("text", "mentions", "id", "annotated")


class DefaultId(str):
    """An id that the user did not choose, which a writer may change to keep it from repeating."""

    __slots__ = ()


_UNNAMED = DefaultId("text")


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """Reduce a label to what TAC compares: its ASCII letters and digits, in lower case."""
    return re.sub("[^A-Za-z0-9]", "", label).lower()


@dataclass(frozen=True, slots=True)
class Mention:
    """The words that express an event, and what is known of it.

    A label that is None is not annotated. The exception is `type` when `typed` is true:
    then None is an annotation, and says that the event lies outside the inventory.
    `pieces` is empty unless the mention is discontinuous. A `Document` fills in `text`.
    `salience`, from 0 to 1, is how central the event is to the document. `event` names it in a collection.
    """

    start: int
    end: int
    _: KW_ONLY
    text: str = ""
    type: str | None = None
    realis: str | None = None
    chain: int | None = None
    score: float | None = None
    pieces: tuple[Span, ...] = ()
    typed: bool = False
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    arguments: tuple[Argument, ...] | None = field(default=None, hash=False)
    salience: float | None = field(default=None, hash=False)
    event: str | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        if type(self.start) is not int or type(self.end) is not int or not 0 <= self.start < self.end:
            start, end = checks.span((self.start, self.end), "a mention")
            checks.assign(self, start=start, end=end)
        if self.pieces != ():
            self._check_pieces()
        for what, label in (("a mention's type", self.type), ("a mention's realis", self.realis)):
            if label is not None and not (type(label) is str and label.strip()):
                checks.label(label, what)
        if self.type is not None and not self.typed:
            checks.assign(self, typed=True)
        if self.chain is not None and type(self.chain) is not int and not checks.is_whole(self.chain):
            raise CoreventError(f"a mention's chain must be a whole number, not {self.chain!r}")
        if self.score is not None and not (type(self.score) is float and isfinite(self.score)):
            checks.assign(self, score=checks.number(self.score, "a mention's score"))
        if self.arguments is not None and not (
            type(self.arguments) is tuple and _ARGUMENT.issuperset(map(type, self.arguments))
        ):
            checks.assign(self, arguments=checks.all_of(Argument, self.arguments, "arguments"))
        if self.salience is not None and not (type(self.salience) is float and 0 <= self.salience <= 1):
            checks.assign(self, salience=checks.number(self.salience, "a mention's salience", (0, 1)))
        if self.event is not None:
            checks.label(self.event, "a mention's event")

    def __eq__(self, other: object) -> bool:
        return _equal(self, other, _MENTION_FIELDS, MENTION_LAYERS)

    def __setstate__(self, state: list[Any]) -> None:
        """A pickle lists the fields in order, so new ones go last, and take their defaults in an older one."""
        self.__init__(**dict(zip(self.__dataclass_fields__, state, strict=False)))  # type: ignore[misc]

    def _check_pieces(self) -> None:
        pieces = tuple(sorted(checks.spans(self.pieces, "a piece")))
        if any(left[1] > right[0] for left, right in pairwise(pieces)):
            raise CoreventError(f"the pieces of a mention overlap: {list(pieces)}")
        if pieces and (pieces[0][0], pieces[-1][1]) != (self.start, self.end):
            raise CoreventError(f"the pieces {list(pieces)} must run from {self.start} to {self.end}")
        checks.assign(self, pieces=pieces if len(pieces) > 1 else ())

    @property
    def spans(self) -> tuple[Span, ...]:
        """The stretches of text that the mention covers: its pieces, or its one span."""
        return self.pieces or ((self.start, self.end),)


@dataclass(frozen=True, slots=True)
class Chain(Sequence[Mention]):
    """One event: its mentions, in the order of the text."""

    mentions: tuple[Mention, ...]

    @overload
    def __getitem__(self, index: int) -> Mention: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Mention, ...]: ...
    def __getitem__(self, index: int | slice) -> Mention | tuple[Mention, ...]:
        return self.mentions[index]

    def __len__(self) -> int:
        return len(self.mentions)

    @property
    def type(self) -> str | None:
        """The commonest type among the mentions; the earliest wins a tie."""
        return _commonest(mention.type for mention in self.mentions)

    @property
    def realis(self) -> str | None:
        """The commonest realis among the mentions; the earliest wins a tie."""
        return _commonest(mention.realis for mention in self.mentions)

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """The best of each role over the mentions: a resolved value beats none, and a name a pronoun."""
        return best_of_each_role(mention.arguments or () for mention in self.mentions)

    @property
    def salience(self) -> float | None:
        """The highest salience among the mentions."""
        return max((each.salience for each in self.mentions if each.salience is not None), default=None)


class _Relations(tuple[Relation, ...]):
    """Relations that remember the mentions which they index, so that they follow `dataclasses.replace` too."""

    mentions: tuple[Mention, ...] | None = None

    @classmethod
    def among(cls, mentions: tuple[Mention, ...], given: Iterable[Relation]) -> "_Relations":
        earlier = given.mentions if isinstance(given, cls) and given else None
        relations = checks.all_of(Relation, given, "relations")
        if earlier is not None and _is_rearranged(earlier, mentions):
            relations = follow(relations, event_numbers(earlier), _moved(earlier, mentions))
        check_ends(relations, len(mentions))
        own = cls(relations)
        own.mentions = mentions
        return own


@dataclass(frozen=True, init=False)
class Document:
    """A text and its event mentions. Offsets count code points of `text`, which is never altered.

    Mentions keep the order they are given in, because TAC's scorer breaks ties by it. Chains are
    renumbered from 0 in order of first mention. `annotated` lists the regions that were annotated,
    and is None when the whole text was. `date` is the day of writing, as YYYY-MM-DD, and `story`
    names the document's story in a collection. `extra` holds the user's own fields.
    """

    text: str
    mentions: tuple[Mention, ...]
    id: str
    annotated: tuple[Span, ...] | None
    extra: Mapping[str, Any] = field(hash=False)
    date: str | None = field(default=None, hash=False)
    story: str | None = field(default=None, hash=False)
    relations: tuple[Relation, ...] | None = field(default=None, hash=False)

    def __init__(
        self,
        text: str,
        mentions: Iterable[Mention] = (),
        *,
        id: str = _UNNAMED,
        annotated: Iterable[Span] | None = None,
        extra: Mapping[str, Any] | None = None,
        date: str | None = None,
        story: str | None = None,
        relations: Iterable[Relation] | None = None,
    ) -> None:
        if not isinstance(text, str):
            raise CoreventError(f"a document's text must be a string, not {type(text).__name__}")
        if not isinstance(id, str):
            raise CoreventError(f"a document's id must be a string, not {id!r}")
        regions = None if annotated is None else tuple(checks.spans(annotated, "an annotated region"))
        for start, end in regions or ():
            checks.inside(text, start, end, "the annotated region")
        own = _place(text, mentions)
        if relations is not None:
            relations = _Relations.among(own, relations)
        date = None if date is None else checks.day(date)
        story = None if story is None else checks.label(story, "a document's story")
        checks.assign(self, text=text, mentions=own, id=id, annotated=regions, extra=dict(extra or {}))
        checks.assign(self, date=date, story=story, relations=relations)

    def __eq__(self, other: object) -> bool:
        return _equal(self, other, _DOCUMENT_FIELDS, DOCUMENT_LAYERS)

    if TYPE_CHECKING:
        # The package attaches these, so that the data structure need not import its formats.

        def to_json(self) -> dict[str, Any]: ...

        @staticmethod
        def from_json(record: Mapping[str, Any] | str | bytes) -> "Document": ...

    @cached_property
    def chains(self) -> tuple[Chain, ...]:
        """The events, lone mentions too, in order of first mention."""
        groups: dict[int, list[Mention]] = {}
        for place, mention in enumerate(sorted(self.mentions, key=_position)):
            groups.setdefault(~place if mention.chain is None else mention.chain, []).append(mention)
        return tuple(Chain(tuple(group)) for group in groups.values())

    @property
    def has_text(self) -> bool:
        """False when annotations were read without their source, and `text` only stands in for it."""
        return self.extra.get("text_missing") is not True

    def with_mentions(self, mentions: Iterable[Mention]) -> "Document":
        """Return the same document with these mentions in place of its own.

        Relations follow their mentions, which are known by their spans. One whose mention is gone passes to
        another of its chain, and the order that a dropped event implied is kept.
        """
        given = checks.all_of(Mention, mentions, "mentions")
        relations, extra = self.relations, self.extra
        if relations:
            relations = follow(relations, event_numbers(self.mentions), _moved(self.mentions, given))
            extra = extra if relations == self.relations else without_copy(extra, "relations")
        return replace(self, mentions=given, relations=relations, extra=extra)

    def is_annotated(self, offset: int) -> bool:
        """Say whether annotators looked at this place in the text."""
        return self.annotated is None or any(start <= offset < end for start, end in self.annotated)


def event_numbers(mentions: Sequence[Mention]) -> list[int]:
    """Number each mention's event: by its chain, or below 0 for a mention that has none."""
    return [~index if mention.chain is None else mention.chain for index, mention in enumerate(mentions)]


def main_events(document: Document) -> Document:
    """Keep the events whose salience is at least a half, or else the most salient one."""
    rated = [chain for chain in document.chains if chain.salience is not None]
    chosen = [chain for chain in rated if (chain.salience or 0) >= MAIN_SALIENCE]
    chosen = chosen or sorted(rated, key=lambda chain: -(chain.salience or 0))[:1]
    kept = {id(mention) for chain in chosen for mention in chain.mentions}
    return document.with_mentions(mention for mention in document.mentions if id(mention) in kept)


def require_text(document: Document) -> Document:
    """Refuse to read or learn from a document whose text is a stand-in."""
    if not document.has_text:
        raise InputError(
            f"document {document.id!r}",
            "it came without its text. Give the folder of source texts: "
            "--source-texts FOLDER (source_texts= in Python)",
        )
    return document


def _place(text: str, given: Iterable[Mention]) -> tuple[Mention, ...]:
    """Check mentions against their text, and give each its own text and chain number."""
    mentions = list(checks.all_of(Mention, given, "mentions"))
    numbers: dict[int | None, int | None] = {None: None}
    for mention in sorted(mentions, key=_position):
        numbers.setdefault(mention.chain, len(numbers) - 1)
    for index, mention in enumerate(mentions):
        checks.inside(text, mention.start, mention.end, "the mention")
        found = " ".join([text[start:end] for start, end in mention.spans])
        if mention.text and mention.text != found:
            raise checks.misquoted("a mention", mention.text, mention.start, mention.end, found)
        arguments = mention.arguments and _fitting(text, mention.arguments)
        if not mention.text or mention.chain != numbers[mention.chain] or arguments is not mention.arguments:
            mentions[index] = replace(mention, text=found, chain=numbers[mention.chain], arguments=arguments)
    return tuple(mentions)


def _fitting(text: str, arguments: tuple[Argument, ...]) -> tuple[Argument, ...] | None:
    """A program that knows nothing of arguments may cut a text and move its predicted mentions."""
    try:
        return placed(text, arguments)
    except CoreventError:
        if any(each.score is None for each in arguments):
            raise
    warn(
        "predicted arguments that do not fit their document's text are left out. Move them with their mentions."
    )
    return None


def _is_rearranged(old: Sequence[Mention], new: Sequence[Mention]) -> bool:
    """As many mentions with other spans are the same ones, edited in place. So are those that open a longer list."""
    before, after = list(map(_position, old)), list(map(_position, new))
    if len(new) > len(old) and not set(before) <= set(after):
        return any(_labels(one) != _labels(other) for one, other in zip(old, new, strict=False))
    return len(old) != len(new) or (before != after and sorted(before) == sorted(after))


def _labels(mention: Mention) -> tuple[object, ...]:
    return mention.type, mention.realis, mention.score, mention.chain


def _moved(old: Sequence[Mention], new: Sequence[Mention]) -> dict[int, int]:
    """Find the new index of each old mention. Double tags share their spans, so they are told apart first."""
    moved: dict[int, int] = {}
    free = dict(enumerate(new))
    for key in (id, attrgetter("spans", "type"), attrgetter("spans")):
        waiting: dict[Any, deque[int]] = defaultdict(deque)
        for index, mention in enumerate(old):
            if index not in moved:
                waiting[key(mention)].append(index)
        for index, mention in list(free.items()):
            if queue := waiting.get(key(mention)):
                moved[queue.popleft()] = index
                del free[index]
    return moved


def _equal(one: Any, other: Any, fields: Any, layers: tuple[str, ...]) -> Any:
    """Compare layers and `extra` as JSON holds them, so that a reader's copies make no difference."""
    if type(other) is not type(one):
        return NotImplemented
    return fields(one) == fields(other) and with_layers(one, layers) == with_layers(other, layers)


def _position(mention: Mention) -> Span:
    return mention.start, mention.end


def _commonest(labels: Iterable[str | None]) -> str | None:
    known = [label for label in labels if label is not None]
    counts = Counter(map(label_key, known))
    return max(known, key=lambda label: counts[label_key(label)], default=None)
