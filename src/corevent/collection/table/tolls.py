"""How many an event killed or injured."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from corevent.collection.table.accounts import Account, Claim, is_actual
from corevent.document import Argument

_NOBODY = re.compile(r"no(?:body|[ -]one|ne)?\b", re.IGNORECASE)
_ONE = re.compile(
    r"(?i:(?:an?|another|the|his|her|their|its|.+['’]s) .+|s?he|(?:him|her)(?:self)?)|.*\b[A-ZÀ-Þ][\w'’-]+"
)
# A name may end in -s, so a capital is taken for a plural only alone, or with the ending of a people or a trade.
_MANY = re.compile(
    r"\b(?:[a-z]+[^\Wsui]s|^\w+s$|[A-Z][a-z]+(?:an|i|er|ine|op|on|ist|nt|el)s|(?i:\w*(?:men|people|children|police)"
    r"|personnel|staff|crew|family|couple|group|number|few|dozen|hundred|thousand|dead|injured|wounded|toll|rest|and"
    r"|many|several|some|most|more|all|both|they|them|these|those|we|it))\b(?!['’]| [A-Z])"
)


class Figure(NamedTuple):
    """One article's count of one group of victims."""

    victims: int
    claim: Claim

    @property
    def is_stated(self) -> bool:
        """False for "a soldier" and for a name, where the text has no number."""
        return any(argument.count is not None for argument in self.claim.arguments)


def figures(accounts: Iterable[Account], toll: str) -> list[Figure]:
    """List what each article gives as an event's "killed" or "injured", in the order of the accounts."""
    groups = dict.fromkeys(each for account in accounts for each in (account, *account.casualties()))
    found = (list(_figures(group)) for group in groups if group.toll == toll)
    # News puts its newest figure first, and tells of earlier and rival ones further down.
    return [max(each, key=lambda figure: figure.is_stated) for each in found if each]


def settle(given: Sequence[Figure]) -> Figure | None:
    """Take the latest figure, but not that of a few among the victims, as in "two of the dead were Britons".

    Groups of victims are not added up, since one is so often part of another.
    """
    groups: dict[str, list[Figure]] = defaultdict(list)
    for figure in given:
        groups[figure.claim.account.event].append(figure)
    latest = [
        max(group, key=lambda figure: (figure.is_stated, _recency(figure))) for group in groups.values()
    ]
    most = max((figure.victims for figure in latest), default=0)
    return max((figure for figure in latest if 2 * figure.victims >= most), key=_recency, default=None)


def _recency(figure: Figure) -> tuple[str, int]:
    # Within a day there is no telling which report is the later, but tolls mostly rise.
    return figure.claim.account.article.document.date or "", figure.victims


def _figures(account: Account) -> Iterator[Figure]:
    for claim in account.claims("patient", "victim"):
        counts = [_count(argument) for argument in claim.arguments]
        known = [count for count in counts if count is not None]
        # "A policeman and dozens of others" is not one.
        is_whole = len(known) == len(counts) or any(each.count is not None for each in claim.arguments)
        if is_whole and is_actual(claim.mention.realis):
            yield Figure(known[0] if _has_part(claim) else sum(known), claim)


def _has_part(claim: Claim) -> bool:
    """Say whether the first argument includes the others: "12 people, including three children"."""
    text, arguments = claim.account.article.document.text, claim.arguments
    between = text[arguments[0].end : arguments[-1].end]
    return bool(re.search(r"\b(?:including|among|of (?:them|whom|which))\b", between))


def _count(argument: Argument) -> int | None:
    if argument.count is not None:
        return argument.count
    words = " ".join(argument.text.split())
    if _NOBODY.match(words):
        return 0
    return 1 if _ONE.fullmatch(words) and not _MANY.search(words) else None
