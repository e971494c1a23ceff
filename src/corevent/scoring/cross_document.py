"""Events and stories across documents, scored over the whole corpus at once (Cattan et al. 2021)."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from corevent.document import Mention
from corevent.scoring.alignment import Alignment
from corevent.scoring.coreference import Overlap, b3, ceafe, lea, muc, overlap, without_singletons
from corevent.scoring.counts import percent


def cross_document(corpus: Sequence[Alignment], *, singletons: bool = True) -> dict[str, Any] | None:
    """Score `Mention.event`, and `Document.story` under "stories". What gold does not annotate is None."""
    events, stories = _events(corpus), _stories(corpus)
    if events is None and stories is None:
        return None
    result: dict[str, Any] = dict.fromkeys(["muc", "b3", "ceafe", "lea", "conll"])
    if events is not None:
        table = events if singletons else without_singletons(events)
        result = {metric.__name__: percent(metric(table).score()) for metric in (muc, b3, ceafe, lea)}
        result["conll"] = sum(result[name]["f1"] for name in ("muc", "b3", "ceafe")) / 3
    return result | {"stories": None if stories is None else percent(b3(stories).score())}


def _events(corpus: Sequence[Alignment]) -> Overlap | None:
    """Take mentions with equal spans as one. A gold mention with no event or chain is not judged, nor its partner."""
    if not any(item.mention.event for document in corpus for item in document.gold):
        return None
    key, response = [], []
    for place, document in enumerate(corpus):
        gold = [_event(item.mention, place) for item in document.gold]
        key += [((place, g), event) for g, event in enumerate(gold) if event]
        partners = {match.predicted: match.gold for match in document.by_span}
        for p, item in enumerate(document.predicted):
            if p not in partners or gold[partners[p]]:
                response.append(
                    ((place, partners.get(p, ~p)), _event(item.mention, place) or (place, p, None))
                )
    return overlap(_clusters(key), _clusters(response))


def _event(mention: Mention, document: int) -> Hashable:
    """A chain with no event is one that no other document tells of."""
    return mention.event or (None if mention.chain is None else (document, mention.chain))


def _stories(corpus: Sequence[Alignment]) -> Overlap | None:
    judged = [document.documents for document in corpus if document.documents[0].story]
    if not judged:
        return None
    key, response = ([side[n].story or place for place, side in enumerate(judged)] for n in (0, 1))
    return overlap(_clusters(enumerate(key)), _clusters(enumerate(response)))


def _clusters(labelled: Iterable[tuple[Hashable, Hashable]]) -> list[list[Hashable]]:
    clusters = defaultdict(list)
    for item, label in labelled:
        clusters[label].append(item)
    return list(clusters.values())
