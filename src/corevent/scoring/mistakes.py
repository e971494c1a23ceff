"""What a system got wrong, one item a mistake, with the words around it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from corevent.document import Document, Mention
from corevent.scoring.alignment import Alignment, align
from corevent.scoring.nuggets import Match, Nugget, agree, candidates, greedy
from corevent.scoring.settings import Settings
from corevent.scoring.tally import LABELS

_CONTEXT = 60
_MOST_WORDS = 20

_Mistake = tuple[str, Sequence[Nugget], Sequence[Nugget]]
"""A kind, and the gold and the predicted nuggets concerned."""
Note = tuple[str, int | None, str]
Notes = Callable[[Mention], tuple[Note, ...]]
"""What is to be said of each mention of one side: each mistake's kind, its number, and any details."""


def mistakes(document: Alignment) -> list[dict[str, Any]]:
    """List a document's mistakes in the order of the text."""
    gold, predicted = document.documents
    found = [*_spans(document), *_labels(document), *_links(document)]
    found.sort(key=lambda mistake: max(item.mention.start for item in (*mistake[1], *mistake[2])))
    return [
        {
            "kind": kind,
            "document": gold.id,
            "gold": [_in_context(item.mention, gold, predicted) for item in wanted],
            "predicted": [_in_context(item.mention, predicted, gold) for item in given],
        }
        for kind, wanted, given in found
    ]


def commonest_words(
    found: Sequence[dict[str, Any]], corpus: Sequence[Alignment]
) -> dict[str, list[dict[str, Any]]]:
    """List the triggers most often missed and most often invented, each with how often its side has it at all."""
    lists = {}
    for name, kind, side in (("missed", "miss", "gold"), ("invented", "false alarm", "predicted")):
        wrong = Counter(_word(each[side][0]["text"]) for each in found if each["kind"] == kind)
        totals = Counter(_word(item.mention.text) for document in corpus for item in getattr(document, side))
        ranked = sorted(wrong, key=lambda word: (-wrong[word], totals[word], word))[:_MOST_WORDS]
        lists[name] = [{"word": word, "count": wrong[word], "total": totals[word]} for word in ranked]
    return lists


def _word(trigger: str) -> str:
    return " ".join(trigger.lower().split())


def _spans(document: Alignment) -> Iterator[_Mistake]:
    """A miss and a false alarm that overlap are listed together, as a wrong span."""
    found, right = {m.gold for m in document.by_span}, {m.predicted for m in document.by_span}
    missed = [item for g, item in enumerate(document.gold) if g not in found]
    false = [item for p, item in enumerate(document.predicted) if p not in right]
    near = greedy(candidates(missed, false))
    found, right = {m.gold for m in near}, {m.predicted for m in near}
    yield from (("wrong span", [missed[g]], [false[p]]) for _, p, g in near)
    yield from (("miss", [item], []) for g, item in enumerate(missed) if g not in found)
    yield from (("false alarm", [], [item]) for p, item in enumerate(false) if p not in right)


def _labels(document: Alignment) -> Iterator[_Mistake]:
    for _, p, g in document.by_span:
        wanted, given = document.gold[g], document.predicted[p]
        for layer in LABELS:
            if not agree(getattr(wanted, layer), getattr(given, layer)):
                yield f"wrong {layer}", [wanted], [given]


def _links(document: Alignment) -> Iterator[_Mistake]:
    """List, among mentions that both sides have, the fewest links to cut and to add."""
    gold, predicted = document.gold, document.predicted
    judged = [match for match in document.by_span if gold[match.gold].mention.chain is not None]
    judged.sort(key=lambda match: gold[match.gold].extent)
    in_gold = [gold[match.gold].mention.chain for match in judged]
    in_predicted = [predicted[match.predicted].mention.chain for match in judged]
    for link in _joins(judged, in_predicted, in_gold):
        yield "wrong link", [], [predicted[match.predicted] for match in link]
    for link in _joins(judged, in_gold, in_predicted):
        yield "missed link", [gold[match.gold] for match in link], []


def _joins(
    mentions: Sequence[Match], chains: Sequence[int | None], others: Sequence[int | None]
) -> Iterator[tuple[Match, Match]]:
    """Find where a chain first reaches into a further chain of the other side, and the mention before."""
    latest: dict[int, Match] = {}
    reached = set()
    for mention, chain, other in zip(mentions, chains, others, strict=True):
        if chain is None:
            continue
        if chain in latest and (other is None or (chain, other) not in reached):
            yield latest[chain], mention
        latest[chain] = mention
        reached.add((chain, other))


def _in_context(mention: Mention, own: Document, other: Document) -> dict[str, Any]:
    source = own if own.has_text or not other.has_text else other
    text = source.text if source.has_text else ""
    found: dict[str, Any] = {
        "start": mention.start,
        "end": mention.end,
        "before": text[max(0, mention.start - _CONTEXT) : mention.start],
        "text": mention.text,
        "after": text[mention.end : mention.end + _CONTEXT],
    }
    if mention.typed:
        found["type"] = mention.type
    if mention.realis:
        found["realis"] = mention.realis
    return found


def differences(pairs: list[tuple[Document, Document]]) -> Iterator[tuple[Notes, Notes, Counter[str]]]:
    """Yield each pair's notes on gold, its notes on the prediction, and its count of mistakes by kind."""
    for aligned in align(pairs, Settings()):
        found = mistakes(aligned)
        gold, predicted = (_notes(found, side, aligned.documents) for side in ("gold", "predicted"))
        yield gold, predicted, Counter(mistake["kind"] for mistake in found)


def _notes(found: list[dict[str, Any]], side: str, documents: Sequence[Document]) -> Notes:
    gold, predicted = documents
    other, partners = (
        ("the prediction", _partners(predicted)) if side == "gold" else ("gold", _partners(gold))
    )
    # Besides a mention's start and end, its type tells the two tags of one span apart.
    noted: dict[tuple[int, int, str | None], list[Note]] = defaultdict(list)
    for number, mistake in enumerate(found):
        for mention, far_end in zip(mistake[side], reversed(mistake[side]), strict=True):
            detail = ""
            if far_end is not mention:
                partner = partners.get((mention["start"], mention["end"]))
                instead = f"links it to '{partner}'" if partner else "leaves it alone"
                detail = f"linked to '{far_end['text']}'; {other} {instead}"
            noted[mention["start"], mention["end"], mention.get("type")].append(
                (mistake["kind"], number, detail)
            )

    def notes(mention: Mention) -> tuple[Note, ...]:
        own = noted.get((mention.start, mention.end, mention.type), ())
        return tuple(own) if gold.is_annotated(mention.start) else (("not judged", None, ""),)

    return notes


def _partners(document: Document) -> dict[tuple[int, int], str]:
    """Give each linked mention the words of the one before it in its chain, or the first those of the second."""
    return {
        (mention.start, mention.end): chain[place - 1 if place else 1].text
        for chain in document.chains
        if len(chain) > 1
        for place, mention in enumerate(chain)
    }
