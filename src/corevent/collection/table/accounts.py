"""What one article tells of one event."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from corevent.collection import attachment
from corevent.collection.table import kinds
from corevent.document import MAIN_SALIENCE, Argument, Chain, Document, Mention, Span, label_key
from corevent.text.sentences import sentence_spans

CREDIBLE = 0.65
"""An argument that scores less is about as often wrong as right."""

# No line of a text that was wrapped for a screen is longer.
_WRAPPED = 160
_NEW_LINE = re.compile(r"\n\s*+(?![a-z])")
# How much is quoted on either side of a trigger, in a text that has no full stops.
_CONTEXT = 500
_TITLE = 120
# Without salience, an event is a main one if it is in the first sentences, or is mentioned this often.
_LEAD_SENTENCES, _OFTEN = 3, 3
# What the lead leaves out is seldom the news, so it needs more salience.
_MAIN_FURTHER_DOWN = 0.8


@dataclass(eq=False)
class Article:
    """A document of the collection. The reprints of one text share a `source`."""

    document: Document
    source: int
    accounts: list["Account"] = field(default_factory=list)

    @property
    def order(self) -> tuple[str, str]:
        """Sorts articles from the earliest to the latest. Those with no date come first."""
        return self.document.date or "", self.document.id

    @cached_property
    def starts(self) -> list[int]:
        """Where each sentence starts. A headline is one, although it has no full stop."""
        text = self.document.text
        lines = [found.end() for found in _NEW_LINE.finditer(text)]
        if max(map(len, text.split("\n"))) <= _WRAPPED:
            lines = [start for start in lines[:1] if text[:start].strip().count("\n") == 0]
        return sorted({0, *lines, *(start for start, _ in sentence_spans(text))})

    @cached_property
    def news(self) -> list["Account"]:
        """The most salient event, and then those of the same occasion."""
        top = max(self.accounts, key=lambda each: each.chain.salience or 0)
        causes = top.same_occasion() if top.toll else []
        return [top, *causes, *(each for cause in causes or [top] for each in cause.casualties())]

    @cached_property
    def settings(self) -> dict[Span, list[Argument]]:
        return attachment.settings(self.document)

    @cached_property
    def casualties(self) -> dict[Span, list[tuple[Mention, str]]]:
        """Each sentence's mentions of deaths and injuries, as "killed" or "injured"."""
        found = defaultdict(list)
        for account in self.accounts:
            if account.toll:
                for mention in account.chain.mentions:
                    found[self.sentence(mention)].append((mention, account.toll))
        return dict(found)

    @property
    def title(self) -> str:
        """The document's own `title` or `headline`, or else its first sentence."""
        text = self.document.text
        end = next((start for start in self.starts if text[:start].strip()), None)
        words = " ".join((self.field("title", "headline") or text[:end]).split())
        return words if len(words) <= _TITLE else words[:_TITLE].rsplit(" ", 1)[0] + "…"

    def field(self, *names: str) -> str | None:
        """Return the first of the user's fields that has one of these names, in any letter case."""
        own = {str(key).lower(): value for key, value in self.document.extra.items()}
        return next((own[name] for name in names if isinstance(own.get(name), str) and own[name]), None)

    def leads_with(self, mention: Mention) -> bool:
        return bisect_right(self.starts, mention.start) <= _LEAD_SENTENCES

    def sentence(self, mention: Mention) -> Span:
        """Find the sentence, or sentences, that a mention lies in."""
        text, starts = self.document.text, self.starts
        first, after = bisect_right(starts, mention.start) - 1, bisect_right(starts, mention.end - 1)
        start = max(starts[first], mention.start - _CONTEXT)
        end = min(starts[after] if after < len(starts) else len(text), mention.end + _CONTEXT)
        return start, start + len(text[start:end].rstrip())


class Claim(NamedTuple):
    """A value and where it was read: the arguments of a mention that give it, if any do."""

    account: "Account"
    mention: Mention
    arguments: tuple[Argument, ...] = ()

    @property
    def words(self) -> str:
        """The text from the first argument to the last."""
        text = self.account.article.document.text
        return " ".join(text[self.arguments[0].start : self.arguments[-1].end].split())

    @property
    def is_in_lead(self) -> bool:
        return self.account.article.leads_with(self.mention)

    @property
    def sentence(self) -> Span:
        return self.account.article.sentence(self.mention)


@dataclass(eq=False)
class Account:
    """One article's mentions of one event, and its neighbours in that article."""

    event: str
    article: Article
    chain: Chain
    causes: list["Account"] = field(default_factory=list)
    effects: list["Account"] = field(default_factory=list)
    earlier: list["Account"] = field(default_factory=list)
    incident: "Account | None" = None
    """The one cause that this event's victims count for. It has this event among its `parts`."""
    parts: list["Account"] = field(default_factory=list)

    @cached_property
    def toll(self) -> str | None:
        return kinds.toll_of(self.chain)

    @cached_property
    def is_harmful(self) -> bool:
        return kinds.is_harmful(self.chain)

    @cached_property
    def is_main(self) -> bool:
        if (salience := self.chain.salience) is not None:
            return salience >= (MAIN_SALIENCE if self.is_in_lead else _MAIN_FURTHER_DOWN)
        return (self.is_in_lead or len(self.chain) >= _OFTEN) and not self.has_type("statement")

    @cached_property
    def is_hazard(self) -> bool:
        return kinds.family(self.chain.type) == "hazard"

    @property
    def does_harm(self) -> bool:
        return self.is_harmful or self.toll is not None

    @property
    def is_in_lead(self) -> bool:
        return self.article.leads_with(self.chain[0])

    def has_type(self, type: str) -> bool:
        return label_key(self.chain.type or "") == type

    def claims(self, *roles: str) -> Iterator[Claim]:
        """Yield what each mention has in these roles, which are given in lower case."""
        for mention in self.chain.mentions:
            arguments: Iterable[Argument] = mention.arguments or ()
            if roles in (("time",), ("place",)):
                arguments = self.article.settings.get((mention.start, mention.end), ())
            if found := tuple(each for each in arguments if each.role.lower() in roles):
                yield Claim(self, mention, found)

    def casualties(self) -> list["Account"]:
        """The deaths and injuries in this event, also by way of a hazard: a quake, a collapse, 12 dead."""
        return [each for each in walk(self, lambda own: own.parts, through=lambda _: True) if each.toll]

    def same_occasion(self) -> list["Account"]:
        """The events that share this one's time and place: an attack and the deaths in it."""
        pairs = [self.incident] if self.toll and self.incident else self.casualties()
        return [each for each in pairs if not (self.has_type("illness") or each.has_type("illness"))]

    def is_background(self) -> bool:
        """Say whether the event came before the article's own news, as a murder does in a report of the trial."""
        news = self.article.news
        return self not in news and any(self in each._past for each in news[:1])

    @cached_property
    def _past(self) -> set["Account"]:
        return set(walk(self, lambda each: each.earlier + each.causes, through=lambda _: True))


def walk(
    start: Account, step: Callable[[Account], Iterable[Account]], *, through: Callable[[Account], bool]
) -> list[Account]:
    """List the accounts that `step` leads to, the nearest first, going on only from those that pass."""
    reached, seen = [start], {start}
    for account in reached:
        if account is start or through(account):
            new = [each for each in step(account) if each not in seen]
            seen.update(new)
            reached += dict.fromkeys(new)
    return reached[1:]


def is_actual(realis: str | None) -> bool:
    """Without realis, an event is taken to have happened."""
    return label_key(realis or "actual") == "actual"
