"""The report's table: one row an event, however many articles tell of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from corevent.collection.reprints import sources
from corevent.collection.table import setting, tolls
from corevent.collection.table.accounts import Account, Article, Claim, is_actual, read_article
from corevent.collection.table.kinds import TOLLS
from corevent.document import Chain, Document
from corevent.document.arguments import best_of_each_role, is_pronoun

COLUMNS: dict[str, type] = {
    **dict.fromkeys(
        ["event", "story", "date", "type", "realis", "what", "who", "whom", "where", "country"], str
    ),
    **{"latitude": float, "longitude": float, "killed": int, "injured": int, "articles": int},
    **dict.fromkeys(["sources", "evidence", "counted_in", "date_from", "place_from"], str),
    "main": bool,
}


@dataclass(eq=False)
class Row:
    """An event: its cells, the claim that each was taken from, and the rival claims."""

    accounts: list[Account]
    """From the earliest article to the latest."""
    cells: dict[str, Any] = field(default_factory=lambda: dict.fromkeys(COLUMNS))
    taken: dict[str, Claim] = field(default_factory=dict)
    claims: dict[str, list[tuple[Any, Claim]]] = field(default_factory=dict)


def tabulate(documents: Sequence[Document], keep: Callable[[Row], bool]) -> list[Row]:
    """Make the rows of linked documents that `keep` admits, by date, with the undated ones last."""
    seen: Counter[str] = Counter()
    articles = []
    for document, source in zip(documents, sources(documents), strict=True):
        name = document.id + "'" * seen[document.id]
        seen[document.id] += 1
        articles.append(read_article(document, source, name))
    events: dict[str, list[Account]] = defaultdict(list)
    for article in sorted(articles, key=lambda each: each.order):
        for account in article.accounts:
            events[account.event].append(account)
    rows = list(filter(keep, map(_named, events.values())))
    scenes = _Scenes(articles)
    for row in rows:
        _add_participants(row)
        _add_tolls(row)
        _add_date(row)
        _add_place(row, scenes)
        _add_evidence(row)
    _mark_repeated_tolls(rows)
    return sorted(rows, key=_order)


def _named(accounts: list[Account]) -> Row:
    row = Row(accounts)
    # The latest article comes first, where it wins a tie: an election was planned, and has now been held.
    merged = Chain(tuple(mention for account in reversed(accounts) for mention in account.chain.mentions))
    words = [" ".join(mention.text.lower().split()) for mention in merged.mentions]
    row.cells.update(
        event=accounts[0].event,
        story=_commonest(account.article.document.story for account in accounts),
        type=merged.type,
        realis=accounts[-1].chain.realis or merged.realis,
        what=_commonest(word for word in words if not is_pronoun(word)) or words[0],
        articles=len({account.article.source for account in accounts}),
        sources="; ".join(account.article.document.id for account in accounts),
        main=any(account.is_main for account in accounts),
    )
    return row


def _add_participants(row: Row) -> None:
    for column, roles in (("who", ("agent", "attacker")), ("whom", ("patient", "victim", "target"))):
        best = [_best_claim(list(account.claims(*roles))) for account in reversed(row.accounts)]
        claims = [claim for claim in best if claim]
        votes = Counter(words for words, _ in {(c.words.lower(), c.account.article.source) for c in claims})
        most = max(votes.values(), default=0)
        if claim := _best_claim([claim for claim in claims if votes[claim.words.lower()] == most]):
            row.cells[column], row.taken[column] = claim.words, claim


def _best_claim(claims: Sequence[Claim]) -> Claim | None:
    claims = [claim for claim in claims if not is_pronoun(claim.words)]
    best = best_of_each_role(claim.arguments for claim in claims)
    return next((claim for claim in claims if any(each is best[0] for each in claim.arguments)), None)


def _add_tolls(row: Row) -> None:
    for toll in TOLLS:
        figures = tolls.figures(row.accounts, toll)
        if figure := tolls.settle(figures):
            row.cells[toll], row.taken[toll], row.claims[toll] = figure.victims, figure.claim, list(figures)
            if figure.is_stated and figure.claim.account.event == row.cells["event"]:
                row.cells["whom"], row.taken["whom"] = figure.claim.words, figure.claim


def _related(row: Row) -> list[Account]:
    return list(dict.fromkeys(each for account in row.accounts for each in account.same_occasion()))


def _basis(row: Row, claim: Claim) -> str:
    return "text" if claim.account.event == row.cells["event"] else "related event"


def _is_news(row: Row) -> bool:
    """Only what an article reports as its news can be taken to share that article's day and scene."""
    return row.cells["main"] and is_actual(row.cells["realis"])


def _add_date(row: Row) -> None:
    own = setting.times(row.accounts)
    row.claims["date"] = [(claim.arguments[0].value, claim) for claim in own]
    related = _related(row)
    if claim := setting.best_time(own, setting.times(related)):
        value, basis = claim.arguments[0].value, _basis(row, claim)
    else:
        dated = [each for each in row.accounts if each.is_main and each.article.document.date]
        # "Decades ago" has no value, and yet says that the event is not of the article's day.
        if not dated or not _is_news(row) or any(map(_is_long_ago, (dated[0], *related))):
            return
        if dated[0].is_background():
            return
        claim, value, basis = (
            Claim(dated[0], dated[0].chain[0]),
            dated[0].article.document.date,
            "publication",
        )
    if found := setting.period(value):
        row.cells.update(date=found.value, date_from=basis)
        row.taken["date"] = claim


def _is_long_ago(account: Account) -> bool:
    return any(setting.LONG_AGO.search(claim.words) for claim in account.claims("time"))


class _Scenes:
    """Where the main events of each article and each story are set: all of them, or those that do harm."""

    def __init__(self, articles: Iterable[Article]) -> None:
        self._accounts: dict[object, list[Account]] = defaultdict(list)
        self._scenes: dict[tuple[object, bool], Claim | None] = {}
        for article in articles:
            for key in filter(None, (article, article.document.story)):
                self._accounts[key] += [account for account in article.accounts if account.is_main]

    def of(self, row: Row, *, harm: bool) -> Claim | None:
        first = next(account.article for account in row.accounts if account.is_main)
        return self._scene(first, harm) or self._scene(row.cells["story"], harm)

    def _scene(self, key: object, harm: bool) -> Claim | None:
        if (key, harm) not in self._scenes:
            accounts = [each for each in self._accounts.get(key, ()) if not harm or _does_harm(each)]
            self._scenes[key, harm] = setting.best_place(setting.places(accounts))
        return self._scenes[key, harm]


def _does_harm(account: Account) -> bool:
    return account.is_harmful or account.toll is not None


def _add_place(row: Row, scenes: _Scenes) -> None:
    own = setting.places(row.accounts)
    row.claims["where"] = [(setting.place_of(claim).name, claim) for claim in own]
    if claim := setting.best_place(own, setting.places(_related(row))):
        return _set_place(row, claim, _basis(row, claim))
    # An attack is where its story's other attacks and deaths are.
    if _is_news(row) and any(map(_does_harm, row.accounts)) and (claim := scenes.of(row, harm=True)):
        return _set_place(row, claim, "story")
    # A place that the gazetteer lacks, such as "a church", is still worth its cell.
    if named := _best_claim([each for account in row.accounts for each in account.claims("place")]):
        row.cells.update(where=named.words, place_from="text")
        row.taken["where"] = named
    # A statement on a story may be made anywhere, so it gets the story's country and no point on the map.
    if row.cells["main"] and (claim := scenes.of(row, harm=False)):
        row.cells.update(country=setting.place_of(claim).country, place_from="story")
        row.taken["country"] = claim
    return None


def _set_place(row: Row, claim: Claim, basis: str) -> None:
    place = setting.place_of(claim)
    row.cells.update(where=place.name, country=place.country, place_from=basis)
    row.cells.update(latitude=place.latitude, longitude=place.longitude)
    row.taken["where"] = claim


def _add_evidence(row: Row) -> None:
    """Choose the sentence that bears out most of the row, and among those the latest article's first."""
    sentences = Counter(
        (claim.account.article, claim.sentence) for claim in row.taken.values() if claim.arguments
    )
    toll = row.taken.get("killed") or row.taken.get("injured")

    def rank(claim: Claim) -> tuple[object, ...]:
        key = claim.account.article, claim.sentence
        has_toll = toll is not None and key == (toll.account.article, toll.sentence)
        return (
            has_toll,
            sentences[key],
            claim.account.is_main,
            claim.account.article.order,
            -claim.mention.start,
        )

    claim = max((Claim(each, mention) for each in row.accounts for mention in each.chain.mentions), key=rank)
    start, end = claim.sentence
    row.taken["evidence"] = claim
    row.cells["evidence"] = " ".join(claim.account.article.document.text[start:end].split())


def _mark_repeated_tolls(rows: Sequence[Row]) -> None:
    """Point each row whose victims another row also counts to that row, so that tolls can be added up."""
    counted: dict[str, str] = {}
    # A quake is counted before the collapse that it caused, and that before the deaths.
    groups = {row: {c.account.event for toll in TOLLS for _, c in row.claims.get(toll, ())} for row in rows}

    def rank(row: Row) -> tuple[object, ...]:
        is_effect = any(cause.is_harmful for account in row.accounts for cause in account.causes)
        return row.cells["event"] in groups[row], -len(groups[row]), is_effect, _order(row)

    for row in sorted(filter(groups.get, rows), key=rank):
        taken = [row.taken[toll].account.event for toll in TOLLS if toll in row.taken]
        if all(group in counted for group in taken):
            row.cells["counted_in"] = counted[taken[0]]
        else:
            counted |= dict.fromkeys(groups[row] - counted.keys(), row.cells["event"])


def _commonest(values: Iterable[str | None]) -> str | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)


def _order(row: Row) -> tuple[Any, ...]:
    when, first = setting.period(row.cells["date"]), row.accounts[0]
    return (
        when is None,
        when and when.first,
        first.article.order,
        first.toll is not None,
        first.chain[0].start,
    )
