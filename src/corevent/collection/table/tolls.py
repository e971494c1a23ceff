"""How many an event killed or injured."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from corevent.collection.table.accounts import Account, Article, Claim, is_actual
from corevent.collection.table.participants import head, victims
from corevent.document import Argument
from corevent.document.arguments import is_pronoun
from corevent.values.counts import count
from corevent.values.numbers import NUMBER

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
_PART = re.compile(r"^\S+ of (?:them|whom|th(?:e|ose) (?:dead|deaths|killed|injured|wounded|victims))\b")
_OTHERS = re.compile(r"\bothers?\b")
_ABOUT = r"(?:(?:at least|more than|over|about|around|nearly|almost|some) )?"
_RISES = (
    r"(?:r[aio]s|climb|increas|jump|gr[oe]w|up|revis|lower)\w*(?: \w+ly)?(?: from \S+)? to"
    r"|(?:reach|pass|exceed)\w*|hits?|tops?"
    r"|(?:is|was|stands?|stood|standing|remains?|put|estimated)(?: now)?(?: at)?|(?<=toll )(?:now )?(?:of|at)"
)
# An aside on the cause is passed over whole, since its verbs are not the toll's: ", which was 3 metres deep,".
_TOWARDS_VERB = (
    r"(?>, (?:which|whose|who|where)\b(?:[^,;\n]|,(?=\d)){1,100},|[^.;\n]|(?<=\d)\.(?=\d)){0,100}?"
)
_TOLL = re.compile(
    rf"(?:(?<=toll)| toll)\b{_TOWARDS_VERB}\b(?:{_RISES}) ({_ABOUT}{NUMBER})"
    r"(?! ?(?:%|[:-]|per\b|[ap]\.?m\b))",
    re.IGNORECASE,
)
_NOT_PEOPLE = re.compile(
    r"\b(?:cattle|livestock|sheep|fish|poultry|(?:animal|cow|pig|goat|horse|bird|chicken|dog|cat|whale|dolphin|elephant|tree"
    r"|crop|bill|plan|deal|project|engine|job)s?|power|electricity)$",
    re.IGNORECASE,
)
_OBJECT = re.compile(
    rf" ({_ABOUT}{NUMBER})(?=[,.;]?(?:\n|$)|[,.;] | (?:in|and|at|near|people|others)\b)", re.IGNORECASE
)
_TRIED_BEFORE = re.compile(r"\b(?:attempted|failed|foiled) +$", re.IGNORECASE)
_TRIED_AFTER = re.compile(r" +(?:attempt|plot|bid|threat)s?\b", re.IGNORECASE)


class Figure(NamedTuple):
    """One article's count of one group of victims."""

    victims: int
    claim: Claim

    @property
    def is_stated(self) -> bool:
        """False for "a soldier" and for a name, where the text has no number."""
        return any(argument.count is not None for argument in self.claim.arguments)

    @property
    def is_news(self) -> bool:
        """Whether the victims, or the incident that they are of, are a main event of the article."""
        account = self.claim.account
        return account.is_main or bool(account.incident and account.incident.is_main)


def figures(accounts: Iterable[Account], toll: str) -> list[Figure]:
    """List what each article gives as an event's "killed" or "injured", in the order of the accounts."""
    groups = dict.fromkeys(each for account in accounts for each in (account, *account.casualties()))
    return list(filter(None, (_figure(group) for group in groups if group.toll == toll)))


def settle(given: Sequence[Figure]) -> Figure | None:
    """Take the latest figure, but not that of a few among the victims, as in "two of the dead were Britons".

    Groups of victims are not added up, since one is so often part of another.
    """
    articles: dict[Article, list[Figure]] = defaultdict(list)
    # What an article recalls in passing, at many times the toll of the news, is another event that was linked to it.
    bound = 2 * max((figure.victims for figure in given if figure.is_news), default=math.inf)
    for figure in (each for each in given if each.is_news or each.victims <= bound):
        articles[figure.claim.account.article].append(figure)
    groups: dict[str, list[Figure]] = defaultdict(list)
    for own in articles.values():
        # News puts its newest figure first, and tells of earlier and rival ones further down.
        stated = [figure for figure in own if figure.is_stated]
        pool = [figure for figure in stated if figure.claim.is_in_lead] or stated or own
        first = min(_whole(pool), key=lambda figure: figure.claim.mention.start)
        groups[first.claim.account.event].append(first)
    latest = [
        max(group, key=lambda figure: (figure.is_stated, _recency(figure))) for group in groups.values()
    ]
    return max(_whole(latest), key=_recency, default=None)


def _whole(figures: Sequence[Figure]) -> list[Figure]:
    most = max((figure.victims for figure in figures), default=0)
    return [figure for figure in figures if 2 * figure.victims >= most]


def _recency(figure: Figure) -> tuple[str, int]:
    # Within a day there is no telling which report is the later, but tolls mostly rise.
    return figure.claim.account.article.document.date or "", figure.victims


def _figure(account: Account) -> Figure | None:
    """Take an account's first number. "A soldier" is 1 only where the account opens so, and not with "dozens"."""
    claims = sorted([*_after_triggers(account), *victims(account)], key=lambda claim: claim.mention.start)
    claims = [claim for claim in claims if is_actual(claim.mention.realis) and not _only_tried(claim)]
    counted = [Figure(total, claim) for claim in claims if (total := _total(claim)) is not None]
    stated = next((figure for figure in counted if figure.is_stated), None)
    if not counted or any(_MANY.search(claim.words) for claim in claims[: claims.index(counted[0].claim)]):
        return stated
    # A number far below one person's death is most often other deaths, put in the wrong chain.
    if stated and (stated is counted[0] or stated.claim.is_in_lead or _OTHERS.search(stated.claim.words)):
        return stated
    return None if account.toll == "injured" and _died(counted[0].claim) else counted[0]


def _after_triggers(account: Account) -> Iterator[Claim]:
    """Read numbers that a model misses: "the death toll rose to 78", and the five of "kills three, injures five"."""
    text = account.article.document.text
    for mention in account.chain.mentions:
        found = _TOLL.match(text, mention.end) or _OBJECT.match(text, mention.end)
        if (
            found
            and (total := count(found[1])) is not None
            and not any(
                each.start <= found.start(1) < each.end for each in mention.arguments or () if each.count
            )
        ):
            yield Claim(account, mention, (Argument("Patient", *found.span(1), text=found[1], count=total),))


def _only_tried(claim: Claim) -> bool:
    """Nobody dies of an "attempted murder", whatever its realis: a false death is the worst error in a table."""
    text, start, end = claim.account.article.document.text, claim.mention.start, claim.mention.end
    return bool(_TRIED_BEFORE.search(text, max(start - 20, 0), start) or _TRIED_AFTER.match(text, end))


def _died(claim: Claim) -> bool:
    """Someone who "died of his wounds" is not among the injured."""
    dead = (
        each
        for account in claim.account.article.accounts
        if account.toll == "killed"
        for each in victims(account)
    )
    return is_pronoun(claim.words) or head(claim) in map(head, dead)


def _total(claim: Claim) -> int | None:
    counts = [_count(argument) for argument in claim.arguments if not _NOT_PEOPLE.search(argument.text)]
    if not counts or _PART.search(claim.words):
        return None
    known = [count for count in counts if count is not None]
    # "A policeman and dozens of others" is not one.
    if len(known) < len(counts) and all(each.count is None for each in claim.arguments):
        return None
    return known[0] if _has_part(claim) else sum(known)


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
