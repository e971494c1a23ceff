"""One gold document and its prediction, with their mentions aligned in each way that a score needs."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from corevent.document import Document, Span, label_key
from corevent.errors import CoreventError
from corevent.scoring import nuggets
from corevent.scoring.coreference import Overlap, overlap
from corevent.scoring.nuggets import ACE_TRANSPORT, ERE_TRANSPORTS, Match, Nugget
from corevent.scoring.settings import Settings
from corevent.text.tokens import TOKENS, Tokens


class Alignment:
    """The nuggets that count in a pair of documents, and the mappings between them."""

    def __init__(self, gold: Document, predicted: Document, settings: Settings, *, ace: bool = False) -> None:
        self.documents = gold, predicted
        self.settings = settings
        self.gold = self._nuggets(gold, ace)
        self.predicted = self._nuggets(predicted, ace)

    @cached_property
    def exact(self) -> dict[str, list[Match]]:
        """The four mappings between nuggets with equal spans."""
        same = [match for match in self._candidates if match.dice == 1]
        return nuggets.mappings(self.gold, self.predicted, same)

    @cached_property
    def by_span(self) -> list[Match]:
        """Nuggets with equal spans. Double tags are paired by their labels, whatever their order."""
        if len(self.exact["plain"]) == sum(match.dice == 1 for match in self._candidates):
            return self.exact["plain"]
        agreeing = [match for name in ("type+realis", "type", "realis") for match in self.exact[name]]
        return nuggets.greedy([*agreeing, *(match for match in self._candidates if match.dice == 1)])

    @cached_property
    def partial(self) -> dict[str, list[Match]]:
        """TAC's four mappings, in which any overlap counts."""
        rules = self.settings.rules
        matches = self._candidates
        if tokens := _tokens_of(self.documents, needed=bool(rules.invisible and matches)):
            matches = self._overlapping(
                *(_in_tokens(side, *tokens, rules.invisible) for side in (self.gold, self.predicted))
            )
        return nuggets.mappings(self.gold, self.predicted, matches, wildcard=rules.wildcard)

    def clusters(self, aligned: Iterable[Match], *, left_out: Iterable[int] = ()) -> Overlap:
        """Compare the chains, taking each aligned pair as one mention.

        A gold mention with no chain is not judged, nor is its partner, nor a document in which none has one.
        """
        unlinked = {index for index, item in enumerate(self.gold) if item.mention.chain is None}
        if self.gold and len(unlinked) == len(self.gold):
            return overlap([], [])
        unlinked.update(left_out)
        partners = {match.predicted: match.gold for match in aligned}
        key = _chains((g, item) for g, item in enumerate(self.gold) if g not in unlinked)
        response = _chains(
            (partners.get(p, ~p), item)
            for p, item in enumerate(self.predicted)
            if partners.get(p) not in unlinked
        )
        return overlap(key, response)

    @cached_property
    def _candidates(self) -> list[Match]:
        return self._overlapping(self.gold, self.predicted)

    def _overlapping(self, gold: Sequence[Nugget], predicted: Sequence[Nugget]) -> list[Match]:
        try:
            return nuggets.candidates(gold, predicted)
        except CoreventError as error:
            raise CoreventError(f"document {self.documents[0].id!r}: {error}") from None

    def _nuggets(self, document: Document, ace: bool) -> list[Nugget]:
        found = list(map(nuggets.nugget, document.mentions))
        if (regions := self.documents[0].annotated) is not None:
            bounds = [bound for region in nuggets.merge(regions) for bound in region]
            found = [item for item in found if bisect_right(bounds, item.mention.start) % 2]
        if ace:
            found = [n._replace(type=ACE_TRANSPORT) if n.type in ERE_TRANSPORTS else n for n in found]
        if wanted := set(map(label_key, self.settings.only_type)):
            found = [item for item in found if item.type in wanted]
        return found


def align(pairs: Sequence[tuple[Document, Document]], settings: Settings) -> list[Alignment]:
    """Prepare a corpus for scoring. Against ACE's types, Rich ERE's two kinds of transport are one."""
    spellings = {mention.type for gold, _ in pairs for mention in gold.mentions}
    types = {label_key(label) for label in spellings if label}
    ace = ACE_TRANSPORT in types and types.isdisjoint(ERE_TRANSPORTS)
    return [Alignment(gold, predicted, settings, ace=ace) for gold, predicted in pairs]


def _in_tokens(found: Sequence[Nugget], tokens: Tokens, text: str, invisible: frozenset[str]) -> list[Nugget]:
    def extent(item: Nugget) -> tuple[Span, ...]:
        covered = tokens.covered(item.mention.spans)
        return nuggets.merge(
            (i, i + 1) for i in covered if text[slice(*tokens.spans[i])].lower() not in invisible
        )

    return [item._replace(extent=extent(item)) for item in found]


def _chains(named: Iterable[tuple[int, Nugget]]) -> list[list[int]]:
    chains: dict[Hashable, list[int]] = {}
    for name, item in named:
        chain = item.mention.chain
        chains.setdefault((name,) if chain is None else chain, []).append(name)
    return list(chains.values())


def _tokens_of(documents: Sequence[Document], *, needed: bool) -> tuple[Tokens, str] | None:
    """Return the tokens, and their text, of the first document that was read with a token table.

    That is TAC's token mode (2014 and 2015), in which a nugget is a set of tokens.
    Failing that, where they are `needed`, a text is split into words and punctuation marks.
    """
    for document in documents:
        if table := document.extra.get(TOKENS):
            try:
                return Tokens([(int(start), int(end)) for start, end in table]), document.text
            except (TypeError, ValueError):
                raise CoreventError(
                    f"document {document.id!r}: {TOKENS} must list each token's start and end. "
                    "Correct or remove it."
                ) from None
    if not needed:
        return None
    if (text := next((document.text for document in documents if document.has_text), None)) is not None:
        return Tokens([word.span() for word in re.finditer(r"\w+|[^\w\s]", text)]), text
    raise CoreventError(
        f"the 2015 scorers count tokens, and document {documents[0].id!r} came with neither tokens nor text. "
        "Name their folder with --token-tables or --source-texts."
    )
