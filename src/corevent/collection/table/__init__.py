"""The report's table: one row an event, however many articles tell of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from corevent.collection.extents import period
from corevent.collection.reprints import sources
from corevent.collection.table import setting, tolls
from corevent.collection.table.accounts import Account, Claim, is_actual
from corevent.collection.table.kinds import TOLLS
from corevent.collection.table.participants import who_and_whom
from corevent.collection.table.reading import read_article
from corevent.document import Chain, Document
from corevent.document.arguments import is_pronoun

COLUMNS: dict[str, type] = {
    **dict.fromkeys(
        ["event", "story", "date", "type", "realis", "what", "who", "whom", "where", "country"], str
    ),
    **{"latitude": float, "longitude": float, "killed": int, "injured": int, "articles": int},
    **dict.fromkeys(["sources", "evidence", "counted_in", "date_from", "place_from"], str),
    "main": bool,
}
_VAGUE = {
    "incident",
    "incidents",
    "event",
    "events",
    "act",
    "action",
    "actions",
    "case",
    "effort",
    "move",
    "tragedy",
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
    rows = list(map(_named, events.values()))
    _drop_retellings(rows)
    rows = list(filter(keep, rows))
    scenes = setting.Scenes(articles)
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
    row.cells.update(
        event=accounts[0].event,
        story=_commonest(account.article.document.story for account in accounts),
        type=merged.type,
        realis=max(reversed(accounts), key=lambda each: each.is_main).chain.realis or merged.realis,
        what=_what(accounts),
        articles=len({account.article.source for account in accounts}),
        sources="; ".join(account.article.document.id for account in accounts),
        main=any(account.is_main for account in accounts),
    )
    return row


def _what(accounts: Sequence[Account]) -> str:
    """Take the commonest trigger, a lead's counting double. "Bombing" tells more than "incident" or "it"."""
    votes: Counter[str] = Counter()
    for account in reversed(accounts):
        for mention in account.chain.mentions:
            votes[" ".join(mention.text.lower().split())] += 1 + account.article.leads_with(mention)
    return max(votes, key=lambda word: (not is_pronoun(word), word not in _VAGUE, votes[word]))


def _drop_retellings(rows: Iterable[Row]) -> None:
    """Leave an incident one main row for its dead and one for its injured, in however many words they are told."""
    told: set[tuple[str, str | None]] = set()
    casualties = [row for row in rows if row.cells["main"] and row.accounts[0].toll]

    def weight(row: Row) -> tuple[object, ...]:
        leads = sum(account.is_in_lead for account in row.accounts)
        has_figure = any(tolls.figures(row.accounts, toll) for toll in TOLLS)
        return -min(leads, 1), not has_figure, -leads, -row.cells["articles"], _order(row)

    for row in sorted(casualties, key=weight):
        incidents = {(each.incident.event, each.toll) for each in row.accounts if each.incident}
        row.cells["main"] = not (incidents and incidents <= told)
        told |= incidents


def _add_participants(row: Row) -> None:
    for column, claim in zip(("who", "whom"), who_and_whom(row.accounts), strict=True):
        if claim:
            row.cells[column], row.taken[column] = claim.words, claim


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
    if found := period(value):
        row.cells.update(date=found.value, date_from=basis)
        row.taken["date"] = claim


def _is_long_ago(account: Account) -> bool:
    return any(setting.LONG_AGO.search(claim.words) for claim in account.claims("time"))


def _add_place(row: Row, scenes: setting.Scenes) -> None:
    own = setting.places(row.accounts)
    row.claims["where"] = [(setting.place_of(claim).name, claim) for claim in own]
    if claim := setting.best_place(own, setting.places(_related(row))):
        return _set_place(row, claim, _basis(row, claim))
    first = max(row.accounts, key=lambda account: account.is_main)
    # An attack is where its story's other attacks and deaths are.
    if _is_news(row) and first.does_harm and (claim := scenes.of(first.article, harm=True)):
        return _set_place(row, claim, "story")
    if claim := setting.unresolved_place(row.accounts):
        row.cells.update(where=claim.words, place_from="text")
        row.taken["where"] = claim
    # A statement on a story may be made anywhere, so it gets the story's country and no point on the map.
    if row.cells["main"] and (claim := scenes.of(first.article, harm=False)):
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
    # One guard's death, told far down, is not what shows that a president was shot.
    toll = next(
        (
            row.taken[each]
            for each in TOLLS
            if each in row.taken and (row.cells[each] > 1 or row.taken[each].is_in_lead)
        ),
        None,
    )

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
    when, first = period(row.cells["date"]), row.accounts[0]
    return (
        when is None,
        when and when.first,
        first.article.order,
        first.toll is not None,
        first.chain[0].start,
    )
