"""When and where an event happened, from what its articles say."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date, timedelta
from typing import TypeVar

from corevent.collection.extents import Period, encloses, first_told, period, spans
from corevent.collection.table.accounts import CREDIBLE, Account, Article, Claim, is_actual
from corevent.document import Place
from corevent.document.arguments import is_pronoun

T = TypeVar("T", bound=Hashable)

LONG_AGO = re.compile(r"\b(?:week|month|year|decade|centur|spring|summer|autumn|winter|\d{4})", re.IGNORECASE)


def times(accounts: Sequence[Account]) -> list[Claim]:
    """List each account's time. What one article tells as past cannot have happened after it came out."""
    published = [each.article.document.date for each in accounts if is_actual(each.chain.realis)]
    first = min(filter(None, published), default=None)
    # It may already be tomorrow at the scene.
    latest = date.fromisoformat(first) + timedelta(1) if first else date.max

    def is_possible(claim: Claim) -> bool:
        return (when := period(claim.arguments[0].value)) is not None and when.first <= latest

    told = (list(filter(is_possible, _singly(account, "time"))) for account in accounts)
    return [_first_told(claims, period_of, spans) for claims in told if claims]


def places(accounts: Sequence[Account]) -> list[Claim]:
    """List each account's place, if the gazetteer has it. A journey with none of its own is at its destination."""
    for role in ("place", "destination"):
        told = ([each for each in _singly(account, role) if each.arguments[0].place] for account in accounts)
        if found := [_first_told(claims, place_of, encloses) for claims in told if claims]:
            return found
    return []


def unresolved_place(accounts: Sequence[Account]) -> Claim | None:
    """Find a place that the gazetteer lacks, such as "a church"."""
    claims = (claim for account in accounts for claim in _singly(account, "place"))
    return next(
        (
            each
            for each in claims
            if not is_pronoun(each.words) and (each.arguments[0].score or 1) >= CREDIBLE
        ),
        None,
    )


def best_time(own: Sequence[Claim], related: Sequence[Claim]) -> Claim | None:
    return _best(own, related, period_of, spans)


def best_place(own: Sequence[Claim], related: Sequence[Claim] = ()) -> Claim | None:
    return _best(own, related, place_of, encloses)


class Scenes:
    """Where the leads of each article and each story set their main events: all of them, or those that do harm."""

    def __init__(self, articles: Iterable[Article]) -> None:
        self._accounts: dict[object, list[Account]] = defaultdict(list)
        self._scenes: dict[tuple[object, bool], Claim | None] = {}
        for article in articles:
            for key in filter(None, (article, article.document.story)):
                self._accounts[key] += article.accounts

    def of(self, article: Article, *, harm: bool) -> Claim | None:
        scenes = list(filter(None, (self._scene(key, harm) for key in (article, article.document.story))))
        return max(scenes, key=lambda claim: claim.is_in_lead, default=None)

    def _scene(self, key: object, harm: bool) -> Claim | None:
        if (key, harm) not in self._scenes:
            told = places([each for each in self._accounts.get(key, ()) if not harm or each.does_harm])
            leading = [each for each in told if each.is_in_lead and each.account.is_main]
            # A place from further down is too often another event's to go on the map, but its country will do.
            self._scenes[key, harm] = best_place(leading or ([] if harm else told))
        return self._scenes[key, harm]


def _first_told(claims: Sequence[Claim], value: Callable[[Claim], T], holds: Callable[[T, T], bool]) -> Claim:
    values = list(map(value, claims))
    return claims[values.index(first_told(values, holds))]


def _best(
    own: Sequence[Claim], related: Sequence[Claim], value: Callable[[Claim], T], holds: Callable[[T, T], bool]
) -> Claim | None:
    """Choose the value that the most sources agree with, then one from a lead, and then the latest source's.

    "Kenya" agrees with "Eldoret", and "March" with "March 5", so the most exact value wins. A related event's
    value counts only if the event has none, or if a lead has it and it narrows one of the event's own.
    """
    stated = set(map(value, own))
    narrowing = [
        each for each in related if each.is_in_lead and any(holds(wide, value(each)) for wide in stated)
    ]
    claims = [*own, *narrowing] or related
    sources: dict[T, set[int]] = defaultdict(set)
    for claim in claims:
        sources[value(claim)].add(claim.account.article.source)
    support = {}
    for narrow in sources:
        wider = [each for each in sources if holds(each, narrow)]
        support[narrow] = len(set().union(*map(sources.__getitem__, wider))), len(wider)

    accounts = {claim.account for claim in own}

    def rank(claim: Claim) -> tuple[object, ...]:
        return (
            support[value(claim)],
            claim.account in accounts,
            claim.is_in_lead,
            claim.account.article.order,
            -claim.mention.start,
        )

    return max(claims, key=rank, default=None)


def _singly(account: Account, role: str) -> list[Claim]:
    """List an account's claims, and its doubtful ones only if it has no others.

    Deaths that are told below the lead, and not for the first time, may be other people's.
    """
    claims = [
        claim._replace(arguments=(each,))
        for claim in account.claims(role)
        for each in claim.arguments
        if claim.is_in_lead or not account.toll or claim.mention is account.chain[0]
    ]
    return [
        each for each in claims if each.is_in_lead or (each.arguments[0].score or 1) >= CREDIBLE
    ] or claims


def period_of(claim: Claim) -> Period:
    found = period(claim.arguments[0].value)
    assert found
    return found


def place_of(claim: Claim) -> Place:
    found = claim.arguments[0].place
    assert found
    return found
