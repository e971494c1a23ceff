"""How each mention of a prediction differs from gold, for a person who reads errors."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from corevent.document import Document, Mention, Span, label_key

Notes = dict[int, tuple[str, ...]]
"""What is to be said of a mention, by its `id()`: two mentions of a document can be equal."""

KINDS = ("missed", "spurious", "span differs", "type differs", "realis differs", "link differs")
UNJUDGED = "not judged"


def differences(gold: Document, predicted: Document) -> tuple[Notes, Notes]:
    """Pair mentions that have the same spans, and return notes on gold's and on the prediction's.

    Layers and regions that gold does not annotate are not judged. A link differs when the nearest
    paired antecedent does, so that one wrong link marks one mention and not its whole chain.
    """
    keys, responses = ([m for m in side.mentions if gold.is_annotated(m.start)] for side in (gold, predicted))
    gold_notes, predicted_notes = (
        _unpaired(gold, keys, responses, "missed"),
        _unpaired(predicted, responses, keys, "spurious"),
    )
    pairs = _pairs(keys, responses)
    linked = [pair for pair in pairs if pair[0].chain is not None]
    gold_links, predicted_links = (_antecedents([pair[side] for pair in linked]) for side in (0, 1))
    for key, response in pairs:
        differs = {
            "type differs": key.typed and not _same(key.type, response.type),
            "realis differs": key.realis is not None and not _same(key.realis, response.realis),
            "link differs": gold_links.get(id(key)) != predicted_links.get(id(response)),
        }
        gold_notes[id(key)] = predicted_notes[id(response)] = tuple(filter(differs.get, differs))
    return gold_notes, predicted_notes


def _unpaired(document: Document, judged: Sequence[Mention], others: Sequence[Mention], alone: str) -> Notes:
    """Say what would hold of each mention if it found no partner."""
    overlaps, taken = _overlap_test(others), {other.spans for other in others}
    notes: Notes = {id(mention): (UNJUDGED,) for mention in document.mentions}
    for mention in judged:
        near = mention.spans not in taken and any(map(overlaps, mention.spans))
        notes[id(mention)] = ("span differs" if near else alone,)
    return notes


def _overlap_test(mentions: Sequence[Mention]) -> Callable[[Span], bool]:
    spans = sorted(span for mention in mentions for span in mention.spans)
    reach = [0, *accumulate((end for _, end in spans), max)]
    return lambda span: reach[bisect_left(spans, (span[1], 0))] > span[0]


def _pairs(keys: Sequence[Mention], responses: Sequence[Mention]) -> list[tuple[Mention, Mention]]:
    """Pair by spans, and among the tags of one span by type first."""
    pairs: list[tuple[Mention, Mention]] = []
    for by_type in (True, False):
        paired = {id(mention) for pair in pairs for mention in pair}
        waiting = defaultdict(list)
        for response in reversed(responses):
            if id(response) not in paired:
                waiting[response.spans, by_type and label_key(response.type or "")].append(response)
        for key in keys:
            found = waiting[key.spans, by_type and label_key(key.type or "")]
            if found and id(key) not in paired:
                pairs.append((key, found.pop()))
    return sorted(pairs, key=lambda pair: pair[0].spans)


def _antecedents(mentions: Sequence[Mention]) -> dict[int, int]:
    chains = defaultdict(list)
    for place, mention in enumerate(mentions):
        if mention.chain is not None:
            chains[mention.chain].append(place)
    return {id(mentions[later]): earlier for chain in chains.values() for earlier, later in pairwise(chain)}


def _same(one: str | None, other: str | None) -> bool:
    return label_key(one or "") == label_key(other or "")
