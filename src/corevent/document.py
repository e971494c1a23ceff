"""The one data structure that every part of corevent speaks."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import isfinite
from numbers import Integral, Real
from typing import Any, overload

from corevent.errors import CoreventError, InputError

Span = tuple[int, int]

REALIS = ("Actual", "Generic", "Other")


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """Reduce a label to what TAC compares: its ASCII letters and digits, in lower case."""
    return re.sub("[^A-Za-z0-9]", "", label).lower()


@dataclass(frozen=True, slots=True)
class Place:
    """A place in the gazetteer. `country` is ISO 3166 alpha-2."""

    name: str
    country: str
    latitude: float
    longitude: float


@dataclass(frozen=True, slots=True)
class Argument:
    """A participant, place or time of a mention. `value`, `place` and `count` are None unless the text settles them."""

    role: str
    start: int
    end: int
    _: KW_ONLY
    text: str = ""
    score: float | None = None
    value: str | None = None
    place: Place | None = None
    count: int | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Relation:
    """Reads "source KIND target". Both index the document's mentions, and stand for their whole chains."""

    kind: str
    source: int
    target: int
    _: KW_ONLY
    score: float | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Mention:
    """The words that express an event, and what is known of it.

    A label that is None is not annotated. The exception is `type` when `typed` is true:
    then None is an annotation, and says that the event lies outside the inventory.
    `pieces` is empty unless the mention is discontinuous. A `Document` fills in `text`.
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
    arguments: tuple[Argument, ...] | None = None
    salience: float | None = None
    event: str | None = None

    def __post_init__(self) -> None:
        if type(self.start) is not int or type(self.end) is not int or not 0 <= self.start < self.end:
            start, end = _span((self.start, self.end), "a mention")
            _set(self, start=start, end=end)
        if self.pieces != ():
            self._check_pieces()
        for name, label in (("type", self.type), ("realis", self.realis)):
            if label is not None and not (isinstance(label, str) and label.strip()):
                raise CoreventError(f"a mention's {name} must be a label, not {label!r}")
        if self.type is not None and not self.typed:
            _set(self, typed=True)
        if self.chain is not None and type(self.chain) is not int and not _is_whole(self.chain):
            raise CoreventError(f"a mention's chain must be a whole number, not {self.chain!r}")
        if self.score is not None and not (type(self.score) is float and isfinite(self.score)):
            if isinstance(self.score, bool) or not isinstance(self.score, Real) or not isfinite(self.score):
                raise CoreventError(f"a mention's score must be a number, not {self.score!r}")
            _set(self, score=float(self.score))

    def __setstate__(self, state: list[Any]) -> None:
        """A pickle lists the fields in order, so new ones go last, and take their defaults in an older one."""
        self.__init__(**dict(zip(self.__dataclass_fields__, state, strict=False)))  # type: ignore[misc]

    def _check_pieces(self) -> None:
        pieces = tuple(sorted(_spans(self.pieces, "a piece")))
        if any(left[1] > right[0] for left, right in pairwise(pieces)):
            raise CoreventError(f"the pieces of a mention overlap: {list(pieces)}")
        if pieces and (pieces[0][0], pieces[-1][1]) != (self.start, self.end):
            raise CoreventError(f"the pieces {list(pieces)} must run from {self.start} to {self.end}")
        _set(self, pieces=pieces if len(pieces) > 1 else ())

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


@dataclass(frozen=True, init=False)
class Document:
    """A text and its event mentions. Offsets count code points of `text`, which is never altered.

    Mentions keep the order they are given in, because TAC's scorer breaks ties by it. Chains are
    renumbered from 0 in order of first mention. `annotated` lists the regions that were annotated,
    and is None when the whole text was. `extra` holds the user's own fields.
    """

    text: str
    mentions: tuple[Mention, ...]
    id: str
    annotated: tuple[Span, ...] | None
    extra: Mapping[str, Any] = field(hash=False)
    date: str | None = None
    story: str | None = None
    relations: tuple[Relation, ...] | None = None

    def __init__(
        self,
        text: str,
        mentions: Iterable[Mention] = (),
        *,
        id: str = "text",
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
        regions = None if annotated is None else tuple(_spans(annotated, "an annotated region"))
        for start, end in regions or ():
            _check_inside(text, start, end, "the annotated region")
        placed = _place(text, mentions)
        _set(self, text=text, mentions=placed, id=id, annotated=regions, extra=dict(extra or {}))
        _set(self, date=date, story=story, relations=None if relations is None else tuple(relations))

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
        """Return the same document with these mentions in place of its own."""
        return replace(self, mentions=mentions)  # type: ignore[arg-type]

    def is_annotated(self, offset: int) -> bool:
        """Say whether annotators looked at this place in the text."""
        return self.annotated is None or any(start <= offset < end for start, end in self.annotated)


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
    mentions = list(given) if isinstance(given, Iterable) else [given]
    for mention in mentions:
        if not isinstance(mention, Mention):
            raise CoreventError(f"mentions must be corevent.Mention objects, not {mention!r}")
    numbers: dict[int | None, int | None] = {None: None}
    for mention in sorted(mentions, key=_position):
        numbers.setdefault(mention.chain, len(numbers) - 1)
    for index, mention in enumerate(mentions):
        _check_inside(text, mention.start, mention.end, "the mention")
        found = " ".join([text[start:end] for start, end in mention.spans])
        if mention.text and mention.text != found:
            raise CoreventError(
                f"a mention says {mention.text!r}, but characters {mention.start}-{mention.end} are {found!r}. "
                "Offsets count code points from 0, and the end is exclusive."
            )
        if not mention.text or mention.chain != numbers[mention.chain]:
            mentions[index] = replace(mention, text=found, chain=numbers[mention.chain])
    return tuple(mentions)


def _check_inside(text: str, start: int, end: int, what: str) -> None:
    if end > len(text):
        raise CoreventError(f"{what} {start}-{end} runs past the text, which has {len(text)} characters")


def _spans(pairs: Any, what: str) -> list[Span]:
    return [_span(pair, what) for pair in (pairs if isinstance(pairs, Iterable) else [pairs])]


def _span(pair: Any, what: str) -> Span:
    if not (isinstance(pair, Sequence) and len(pair) == 2 and all(map(_is_whole, pair))):
        raise CoreventError(f"{what} needs a start and an end that are whole numbers, not {pair!r}")
    if not 0 <= pair[0] < pair[1]:
        raise CoreventError(f"{what} needs 0 <= start < end, but runs from {pair[0]} to {pair[1]}")
    return int(pair[0]), int(pair[1])


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _position(mention: Mention) -> Span:
    return mention.start, mention.end


def _commonest(labels: Iterable[str | None]) -> str | None:
    known = [label for label in labels if label is not None]
    counts = Counter(map(label_key, known))
    return max(known, key=lambda label: counts[label_key(label)], default=None)


def _set(frozen: object, **values: object) -> None:
    for name, value in values.items():
        object.__setattr__(frozen, name, value)
