"""From one aligned document to its counts, and from a corpus's counts to its figures.

Every figure is a function of counts that add up over documents, so resampling needs no second alignment.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from corevent.scoring.alignment import Alignment
from corevent.scoring.coreference import METRICS, Overlap, blanc, lea, without_singletons
from corevent.scoring.counts import Counts, Score, Tally, add, in_order, percent
from corevent.scoring.nuggets import NOT_ANNOTATED, agree
from corevent.scoring.settings import MAPPINGS, Rules

LABELS = ("type", "realis")
_NOTHING = Counts()


def layers(corpus: Sequence[Alignment]) -> set[str]:
    """Name what gold annotates: "plain" always, and any of "type", "realis", "type+realis" and "chain"."""
    gold = [item for document in corpus for item in document.gold]
    if not gold:
        return {*MAPPINGS, "chain"}  # No label is absent, and the official scorers print zeros.
    found = {"plain"} | {name for name in LABELS if any(getattr(n, name) != NOT_ANNOTATED for n in gold)}
    if found.issuperset(LABELS):
        found.add("type+realis")
    if any(item.mention.chain is not None for item in gold):
        found.add("chain")
    return found


def count_exact(document: Alignment) -> Tally:
    """Count what rests on equal spans: `exact`, `labels` and `coreference`."""
    gold, predicted = len(document.gold), len(document.predicted)
    tally = {("exact", name): Counts(len(m), gold, len(m), predicted) for name, m in document.exact.items()}
    for layer in LABELS:
        tally.update(_count_labels(document, layer))
    table = document.clusters(document.by_span)
    if not document.settings.singletons:
        table = without_singletons(table)
    return tally | _count_chains("coreference", table) | {("coreference", "lea"): lea(table)}


def count(document: Alignment) -> Tally:
    """Add to `count_exact` what EvmEval counts: `nuggets`, `nuggets_macro` and `tac_coreference`."""
    tally = count_exact(document) | _count_tac_chains(document)
    # EvmEval's totals leave out a document with no gold nugget, false alarms and all.
    for name, mapping in document.partial.items() if document.gold else ():
        points = 100 * in_order(match.dice for match in mapping)
        tally["nuggets", name] = counts = Counts(points, len(document.gold), points, len(document.predicted))
        precision, recall, _ = counts.score()
        tally["nuggets_macro", name] = Counts(recall, 1, precision, 1)
    return tally


def total(tallies: Iterable[Tally]) -> Tally:
    """Add up the counts of documents."""
    columns: dict[tuple[str, str], list[Counts]] = defaultdict(list)
    for tally in tallies:
        for name, counts in tally.items():
            columns[name].append(counts)
    return {name: add(column) for name, column in columns.items()}


def figures(totals: Tally, annotated: set[str], rules: Rules, *, printed: bool = False) -> dict[str, Any]:
    """Turn totals into percentages. `printed` truncates coreference figures as the reference scorer does."""
    result: dict[str, Any] = {}
    for part, scale in (("nuggets", 1), ("nuggets_macro", 1), ("exact", 100)):
        result[part] = {
            name: percent(totals.get((part, name), _NOTHING).score(), scale) if name in annotated else None
            for name in MAPPINGS
        }
    result["labels"] = {name: _label_figures(totals, name) if name in annotated else None for name in LABELS}
    for part in ("coreference", "tac_coreference"):
        result[part] = _chain_figures(totals, part, rules, printed) if "chain" in annotated else None
    return result


def truncate(ratio: float) -> float:
    """Return the percentage that the reference scorer prints, float error included."""
    return int(ratio * 10000) / 100


def _count_labels(document: Alignment, layer: str) -> Iterator[tuple[tuple[str, str], Counts]]:
    gold: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for _, p, g in document.by_span:
        wanted, given = getattr(document.gold[g], layer), getattr(document.predicted[p], layer)
        if wanted != NOT_ANNOTATED:
            gold[wanted] += 1
            if agree(wanted, given):
                right[wanted] += 1
            elif given != NOT_ANNOTATED:
                predicted[given] += 1
    for label in {**gold, **predicted}:
        hits = right.get(label, 0)
        yield (layer, label), Counts(hits, gold.get(label, 0), hits, hits + predicted.get(label, 0))


def _label_figures(totals: Tally, layer: str) -> dict[str, float]:
    labels = [counts for (part, _), counts in totals.items() if part == layer and any(counts)]
    macro = sum(counts.score().f1 for counts in labels) / len(labels) if labels else 0.0
    return {"accuracy": 100 * add(labels).score().recall, "macro_f1": 100 * macro}


def _count_chains(part: str, table: Overlap) -> Tally:
    return {(part, name): metric(table) for name, metric in METRICS.items()}


def _count_tac_chains(document: Alignment) -> Tally:
    settings = document.settings
    mapping = document.partial[settings.coref_mapping]
    aligned = [match for match in mapping if match.dice >= settings.coref_threshold]
    if not settings.rules.lenient:
        return _count_chains("tac_coreference", document.clusters(aligned))
    missed = set(range(len(document.gold))) - {match.gold for match in aligned}
    tally = _count_chains("tac_coreference", document.clusters(aligned, left_out=missed))
    return tally if any(counts.recalled for counts in tally.values()) else {}


def _chain_figures(totals: Mapping[tuple[str, str], Counts], part: str, rules: Rules, printed: bool) -> Any:
    counts = {name: totals.get((part, name), _NOTHING) for name in METRICS}
    scores = {name: counts[name].score() for name in ("muc", "b3", "ceafm", "ceafe")}
    scores["blanc"] = blanc(counts["links"], counts["non_links"])
    if part == "coreference":
        scores["lea"] = totals.get((part, "lea"), _NOTHING).score()
    result: dict[str, Any] = {
        name: percent(Score(*map(truncate, score)), 1) if printed else percent(score)
        for name, score in scores.items()
    }
    if part == "coreference":
        return result | {"conll": sum(result[name]["f1"] for name in ("muc", "b3", "ceafe")) / 3}
    points = in_order(truncate(scores[name].f1) for name in rules.averaged)
    return result | {"average": points / len(rules.averaged)}
