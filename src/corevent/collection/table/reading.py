"""From a document to its accounts, and how they stand to each other."""

import re
from collections import defaultdict

from corevent.collection.table import setting
from corevent.collection.table.accounts import Account, Article, is_actual
from corevent.document import Chain, Document, Mention, Span
from corevent.document.relations import in_time

# A cause in another sentence takes a toll only if it is more likely than not.
_LIKELY = 0.5
# "800 have been killed since the vote" counts the dead of many incidents.
_RUNNING_TOTAL = re.compile(r"[^,.;]{0,40}\b(?:since|(?:this|last|each|every|a) year)\b")


def read_article(document: Document, source: int, name: str) -> Article:
    """Split a document into its accounts. A chain with no `event` gets one that begins with `name`."""
    article = Article(document, source)
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for number, chain in enumerate(document.chains):
        event = next((each.event for each in chain.mentions if each.event), f"{name}#{number}")
        mentions[event] += chain.mentions
    for event, own in mentions.items():
        article.accounts.append(Account(event, article, Chain(tuple(sorted(own, key=lambda m: m.start)))))
    account_of = {id(mention): each for each in article.accounts for mention in each.chain.mentions}
    causes: dict[Account, dict[Account, float]] = defaultdict(dict)
    for relation in document.relations or ():
        ends = in_time(relation)
        first, second = (
            account_of[id(document.mentions[end])] for end in ends or (relation.source, relation.target)
        )
        if first is not second and ends:
            second.earlier.append(first)
        elif first is not second and relation.kind.lower() == "causes":
            causes[second][first] = max(relation.score or 1, causes[second].get(first, 0))
            _join(first, second)
    _find_incidents(article, causes)
    return article


def _join(cause: Account, effect: Account) -> None:
    if cause not in effect.causes:
        cause.effects.append(effect)
        effect.causes.append(cause)


def _find_incidents(article: Article, causes: dict[Account, dict[Account, float]]) -> None:
    """Give each death, injury and hazard the one attack or hazard that it is a part of, if there is one."""
    harmful: dict[Span, list[Account]] = defaultdict(list)
    for account in article.accounts:
        if account.is_harmful and account.chain.type and is_actual(account.chain.realis):
            for sentence in dict.fromkeys(map(article.sentence, account.chain.mentions)):
                harmful[sentence].append(account)
    for account in article.accounts:
        first, scores = account.chain[0], causes[account]
        if not (account.toll or account.is_hazard) or _RUNNING_TOTAL.match(article.document.text, first.end):
            continue
        likely = [each for each in scores if scores[each] >= _LIKELY and each.is_harmful]
        beside = [harmful[article.sentence(each)] for each in account.chain.mentions if account.toll]
        here = next(filter(None, beside), [])
        # A likely cause that is told with it comes first, then the first that is told with it at all.
        sure = [each for each in likely if any(each in own for own in beside)]
        rivals = next(
            filter(
                None, ([each for each in own if _may_hold(each, account)] for own in (sure, here, likely))
            ),
            [],
        )
        if rivals:
            account.incident = max(rivals, key=lambda each: (scores.get(each, 0), each.chain.salience or 0))
            account.incident.parts.append(account)
            _join(account.incident, account)


def _may_hold(incident: Account, part: Account) -> bool:
    """Refuse a part that its article sets before the incident, or in another country."""
    # An obituary is about the death, and not about the cancer.
    if incident.has_type("illness") and part.has_type("death"):
        return False
    days = [setting.period_of(claim) for each in (incident, part) for claim in setting.times([each])]
    sites = [setting.place_of(claim) for each in (incident, part) for claim in setting.places([each])]
    # The wounded may die days later, and in another town's hospital.
    is_earlier = len(days) == 2 and days[1].last < days[0].first
    is_abroad = len(sites) == 2 and sites[0].country != sites[1].country
    return not (is_earlier or is_abroad)
