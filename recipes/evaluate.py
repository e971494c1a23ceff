"""Measure the embedded model: `python -m recipes.evaluate [--split dev] [-m MODEL]`.

UDS and M2E2 have only a dev set, so they are measured there whatever the split.
"""

import argparse
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from nltk.stem import PorterStemmer

import corevent
from corevent import Document, Extractor, Mention
from corevent.document import label_key
from corevent.scoring import headline
from recipes import probes
from recipes.data import split

Rows = Iterator[tuple[str, str]]
Corpus = Sequence[Document]

_PRONOUNS = ("it", "this", "that")


def with_decoding(extractor: Extractor, **changes: float) -> Extractor:
    """Copy a neural model with other decoding parameters."""
    parameters = extractor.manifest.parameters
    parameters = parameters | {"decoding": parameters["decoding"] | changes}
    return Extractor(replace(extractor.model, manifest=replace(extractor.manifest, parameters=parameters)))


def corpus_rows(extractor: Extractor, name: str) -> Rows:
    for corpus, title in (("ecbplus", "ECB+"), ("meantime", "MEANTIME"), ("sw100", "SW100")):
        gold = split(corpus, name)
        found = headline(gold, list(extractor.pipe(gold)))
        yield f"{title} span F1", f"{found['span_f1']:.1f}"
        if "conll" in found:
            given = headline(gold, list(extractor.pipe(gold, keep_mentions=True)))
            yield (
                f"{title} CoNLL: from raw text; on given spans",
                f"{found['conll']:.1f}; {given['conll']:.1f}",
            )
        if "realis_accuracy" in found:
            figures = f"{given['realis_accuracy']:.1f}; {given['realis_macro_f1']:.1f}"
            yield f"{title} realis on given spans: accuracy; macro F1", figures
    gold = split("maven_sentences", name)
    given = headline(gold, list(extractor.pipe(gold, keep_mentions=True)))
    yield "MAVEN type accuracy on given spans", f"{given['type_accuracy']:.1f}"
    gold = split("casie", name)
    given = headline(gold, list(extractor.pipe(gold, keep_mentions=True)))
    figures = _figures(given["realis_accuracy"], given["realis_macro_f1"])
    yield "CASIE realis on given spans: accuracy; macro F1", figures


def factuality_rows(extractor: Extractor) -> Rows:
    gold = split("uds_ih2", "dev")
    right: dict[bool, list[bool]] = {True: [], False: []}
    for known, given in _given_pairs(extractor, gold):
        if not 0 < (factuality := known.extra["factuality"]) < 2:
            right[factuality >= 2].append((given.realis == "Actual") == (factuality >= 2))
    shares = (100 * np.mean(each) for each in (right[True] + right[False], right[True], right[False]))
    yield "UDS dev, right: overall; Actual at 2 or more; not Actual at 0 or less", _figures(*shares)


def robustness_rows(extractor: Extractor, gold: Corpus) -> Rows:
    def wrapped(text: str) -> str:
        return "\n".join(textwrap.wrap(text, 60, break_long_words=False, break_on_hyphens=False))

    def span_f1(change: Callable[[str], str]) -> float:
        changed = [
            Document(
                change(each.text),
                [replace(mention, text="") for mention in each.mentions],
                annotated=each.annotated,
            )
            for each in kept
        ]
        return headline(changed, list(extractor.pipe(changed)))["span_f1"]

    changes = (str.lower, str.upper, wrapped)
    # A few documents have letters that change length with their case, which would move the gold offsets.
    kept = [each for each in gold if all(len(change(each.text)) == len(each.text) for change in changes)]
    plain = span_f1(str)
    yield (
        "ECB+ span F1 lost: lower case; upper case; hard-wrapped",
        _figures(*(plain - span_f1(c) for c in changes)),
    )


def link_rows(extractor: Extractor, gold: Corpus) -> Rows:
    """Count pairs of mentions, on given spans."""
    stem = PorterStemmer().stem
    counts: Counter[tuple[str, bool, bool]] = Counter()
    for known, given in zip(gold, extractor.pipe(gold, keep_mentions=True), strict=True):
        for (one, mine), (other, yours) in combinations(zip(known.mentions, given.mentions, strict=True), 2):
            kind = "equal stems" if stem(one.text) == stem(other.text) else "different stems"
            counts[kind, one.chain == other.chain, mine.chain == yours.chain] += 1
    for kind in ("equal stems", "different stems"):
        hits, misses, alarms = counts[kind, True, True], counts[kind, True, False], counts[kind, False, True]
        figures = _figures(100 * hits / (hits + misses), 100 * hits / max(hits + alarms, 1))
        yield f"ECB+ links, {kind} ({hits + misses} pairs): recall; precision", figures


def pronoun_rows(extractor: Extractor, gold: Corpus) -> Rows:
    def pronouns(documents: Corpus) -> set[tuple[int, int]]:
        return {
            (index, mention.start)
            for index, document in enumerate(documents)
            for mention in document.mentions
            if mention.text.lower() in _PRONOUNS and document.is_annotated(mention.start)
        }

    known, found = pronouns(gold), pronouns(list(extractor.pipe(gold)))
    yield (
        "Event pronouns in the three broad corpora: gold; found; right",
        f"{len(known)}; {len(found)}; {len(known & found)}",
    )


def calibration_rows(extractor: Extractor, gold: Corpus) -> Rows:
    scores, right = np.array(
        [
            (mention.score, mention.spans in {each.spans for each in known.mentions})
            for known, found in zip(gold, extractor.pipe(gold), strict=True)
            for mention in found.mentions
            if known.is_annotated(mention.start)
        ]
    ).T
    bins = np.minimum(scores * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, scores) - np.bincount(bins, right)).sum() / len(scores)
    yield "ECB+ expected calibration error, 10 bins", f"{error:.3f}"
    for threshold in (0.1, 0.3, 0.5, 0.7, 0.9):
        found = list(Extractor(extractor.model, threshold=threshold).pipe(gold))
        exact = corevent.score(gold, found)["exact"]["plain"]
        yield f"ECB+ at threshold {threshold}: precision; recall; F1", _figures(*exact.values())


def joint_rows(extractor: Extractor, gold: Corpus) -> Rows:
    """Set the bonus that the model has learnt, and a fixed one, against none."""
    lifts = dict.fromkeys([extractor.manifest.parameters["decoding"]["lift"], 1.0])
    found = {lift: list(with_decoding(extractor, lift=lift).pipe(gold)) for lift in {0, *lifts}}
    for lift in lifts:
        differences = corevent.compare(gold, found[lift], found[0])
        for key, title in (("exact.plain", "span F1"), ("coreference.conll", "CoNLL")):
            each = differences[key]
            figures = f"{each['first']:.1f}; {each['second']:.1f}; p = {each['p_value']:.2f}"
            yield f"ECB+ {title}: joint with a bonus of {lift}; pipelined; paired test", figures


def ere_rows(extractor: Extractor) -> Rows:
    def as_m2e2(mention: Mention) -> Mention:
        moving = (mention.type or "").startswith("Movement.")
        return replace(mention, type="Movement.Transport") if moving else mention

    extractor, gold = Extractor(extractor.model, types="ere"), split("m2e2", "dev")
    right = [
        label_key(known.type) == label_key(as_m2e2(given).type)
        for known, given in _given_pairs(extractor, gold)
    ]
    yield "M2E2 dev, ERE type accuracy on given spans", f"{100 * np.mean(right):.1f}"
    eight = {mention.type for document in gold for mention in document.mentions}
    found = [
        document.with_mentions(
            mention for mention in map(as_m2e2, document.mentions) if mention.type in eight
        )
        for document in extractor.pipe(gold)
    ]
    exact = corevent.score(gold, found)["exact"]["type"]
    yield "M2E2 dev, exact span and type from raw text: precision; recall; F1", _figures(*exact.values())


def probe_rows(extractor: Extractor) -> Rows:
    results = probes.results(extractor)
    failed = ", ".join(name for name, passed in results.items() if not passed) or "none"
    yield "Probes passed", f"{sum(results.values())} of {len(results)} (failed: {failed})"


def _given_pairs(extractor: Extractor, gold: Corpus) -> Iterator[tuple[Mention, Mention]]:
    for known, given in zip(gold, extractor.pipe(gold, keep_mentions=True), strict=True):
        yield from zip(known.mentions, given.mentions, strict=True)


def _figures(*figures: float) -> str:
    return "; ".join(f"{figure:.1f}" for figure in figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--brief", action="store_true", help="leave out the slower studies of ECB+")
    arguments = parser.parse_args()
    extractor, name = corevent.load(arguments.model), arguments.split
    ecb = split("ecbplus", name)
    tables = [
        corpus_rows(extractor, name),
        factuality_rows(extractor),
        ere_rows(extractor),
        link_rows(extractor, ecb),
        probe_rows(extractor),
    ]
    if not arguments.brief:
        tables += [
            pronoun_rows(extractor, [*ecb, *split("meantime", name), *split("sw100", name)]),
            robustness_rows(extractor, ecb),
            joint_rows(extractor, ecb),
            calibration_rows(extractor, ecb),
        ]
    print(f"| measure | {name} |\n|---|---|")
    for rows in tables:
        for measure, figures in rows:
            print(f"| {measure} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
