"""Scores by type and by document, and which labels are taken for which."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from corevent.scoring.alignment import Alignment
from corevent.scoring.counts import Counts, Tally, percent
from corevent.scoring.nuggets import NOT_ANNOTATED, NULL_TYPE, Nugget, agree
from corevent.scoring.settings import MAPPINGS

NONE = "none"
_UNSPELT = {NOT_ANNOTATED: "NOT_ANNOTATED", NULL_TYPE: "Event"}


def by_type(corpus: Sequence[Alignment]) -> dict[str, dict[str, Any]]:
    """Score each type, the commonest in gold first.

    `exact` needs the span and the type. `nuggets` is EvmEval's type table, which gives partial credit
    and, despite its name, needs the realis too.
    """
    gold = Counter(item.type for document in corpus for item in document.gold)
    predicted = Counter(item.type for document in corpus for item in document.predicted)
    judged = predicted.copy()
    right: Counter[str] = Counter()
    points: dict[str, float] = defaultdict(float)
    for document in corpus:
        for _, p, g in document.by_span:
            wanted, given = document.gold[g].type, document.predicted[p].type
            if agree(wanted, given):
                right[wanted] += 1
                judged[given] -= 1
                judged[wanted] += 1
        for match in document.partial["type+realis"]:
            points[document.gold[match.gold].type] += match.dice
    return {
        spelling: {
            "gold": gold[key],
            "predicted": predicted[key],
            "exact": percent(Counts(right[key], gold[key], right[key], judged[key]).score()),
            "nuggets": percent(Counts(points[key], gold[key], points[key], predicted[key]).score()),
        }
        for key, spelling in _spellings(corpus, "type").items()
    }


def confusion(corpus: Sequence[Alignment], layer: str) -> dict[str, Any]:
    """Count mentions by gold label (rows) and predicted label (columns), over exact spans.

    The last row and column, "none", stand for no mention: false alarms and misses.
    """
    cells: Counter[tuple[str | None, str | None]] = Counter()
    for document in corpus:
        gold = {g: getattr(item, layer) for g, item in enumerate(document.gold)}
        predicted = {p: getattr(item, layer) for p, item in enumerate(document.predicted)}
        for _, p, g in document.by_span:
            wanted, given = gold.pop(g), predicted.pop(p)
            cells[wanted, wanted if agree(wanted, given) else given] += 1
        cells.update((wanted, None) for wanted in gold.values())
        cells.update((None, given) for given in predicted.values())
    used = {key for cell in cells if cell[0] != NOT_ANNOTATED for key in cell}
    spellings = {key: spelling for key, spelling in _spellings(corpus, layer).items() if key in used}
    keys = [*spellings, None]
    return {
        "labels": [*spellings.values(), NONE],
        "counts": [[0 if row == NOT_ANNOTATED else cells[row, column] for column in keys] for row in keys],
    }


def by_document(corpus: Sequence[Alignment], tallies: Sequence[Tally], annotated: set[str]) -> list[Any]:
    """Give each gold document its nugget scores, as EvmEval lists them."""

    def nuggets(tally: Tally, name: str) -> dict[str, float] | None:
        return percent(tally.get(("nuggets", name), Counts()).score(), 1) if name in annotated else None

    return [
        {
            "id": document.documents[0].id,
            "gold": len(document.gold),
            "predicted": len(document.predicted),
            "nuggets": {name: nuggets(tally, name) for name in MAPPINGS},
        }
        for document, tally in zip(corpus, tallies, strict=True)
    ]


def _spellings(corpus: Sequence[Alignment], layer: str) -> dict[str, str]:
    """Spell each normalised label as gold first does. Gold's labels come first, by frequency."""
    gold = [item for document in corpus for item in document.gold]
    predicted = [item for document in corpus for item in document.predicted]
    first: dict[str, Nugget] = {getattr(item, layer): item for item in reversed(gold + predicted)}
    counts = Counter(getattr(item, layer) for item in gold)
    return {
        key: getattr(first[key].mention, layer) or _UNSPELT[key]
        for key in sorted(first, key=lambda key: (-counts[key], key))
    }
