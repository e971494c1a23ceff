"""Measure `corevent define` by the number of examples: `python -m recipes.define [-m MODEL] [--corpora ...]`.

An example is one mention, drawn at random, as a row of a table: its sentence, with only that trigger marked.
CASIE's are drawn from train, and it is scored on test. The other corpora are cut in two by article for each draw.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean, stdev

from corevent import Document, Mention, store
from corevent.model import DEFINED, Model
from corevent.systems import Request
from corevent.systems.neural.definition import Definer
from corevent.systems.neural.heads import Heads
from corevent.text.sentences import sentence_spans
from recipes import news
from recipes.data import split

# Each corpus, with the texts on other subjects in which all that its types find counts as false.
OTHER_SUBJECTS = {"m2e2": ("casie", "processbank"), "casie": ("m2e2", "processbank")}
DEV = ("wikievents", "framenet", "news")
_OTHER_WORDS = 20_000
_DEV_TYPES, _DEV_MENTIONS = 8, 20
_UNNEEDED = frozenset({"arguments", "coreference", "salience", "relations"})


class Bench:
    """Defines types on one model, and runs them on texts that its encoder reads only once."""

    def __init__(self, model: str) -> None:
        self.definer, self._encoded = Definer(store.open_model(model)), {}

    def extract(
        self, model: Model, documents: Sequence[Document], threshold: float | None = None
    ) -> list[Document]:
        """Give what `corevent extract` would, less the layers that no figure here needs."""
        new = [document for document in documents if document.text not in self._encoded]
        self._encoded |= {each[0].text: each[1:] for each in self.definer.encode(new)}
        heads, request = Heads.stored(model), Request(types=DEFINED, threshold=threshold, without=_UNNEEDED)
        return [heads.decode(heads.predict(each, *self._encoded[each.text], request)) for each in documents]


@cache
def corpus(name: str) -> list[Document]:
    """Read a corpus. Those of DEV keep only their commonest types."""
    if name not in DEV:
        return split(name, "dev")
    part = "train" if name == "framenet" else "dev"
    documents = news.labelled(part) if name == "news" else split(name, part)
    documents = [
        each.with_mentions(replace(m, type=_dev_type(m)) for m in each.mentions) for each in documents
    ]
    counts = Counter(mention.type for each in documents for mention in each.mentions if mention.type)
    kept = {name for name, count in counts.most_common(_DEV_TYPES) if count >= _DEV_MENTIONS}
    return [each.with_mentions(m for m in each.mentions if m.type in kept) for each in documents]


def _dev_type(mention: Mention) -> str | None:
    if "frame" in mention.extra:
        return mention.extra["frame"] if mention.extra["frame"] in _verbal_frames() else None
    return None if mention.type in (None, "Other", "Statement") else ".".join(mention.type.split(".")[:2])


@cache
def _verbal_frames() -> set[str]:
    """FrameNet's frames whose words are mostly verbs."""
    verbs = defaultdict(list)
    for mention in (mention for document in split("framenet", "train") for mention in document.mentions):
        verbs[mention.extra["frame"]].append(mention.extra["lemma"].endswith(".v"))
    return {frame for frame, own in verbs.items() if fmean(own) > 0.5}


def halves(name: str, draw: int, casie: str = "test") -> tuple[list[Document], list[Document]]:
    """Give the articles that examples come from, and those that are scored."""
    if name == "casie":
        return split(name, "train"), split(name, casie)
    documents = random.Random(draw).sample(corpus(name), len(corpus(name)))
    return documents[::2], documents[1::2]


def rows(documents: Iterable[Document], size: int, draw: int) -> Iterator[Document]:
    """Draw so many examples of each type, or all that there are."""
    by_type = defaultdict(list)
    for document in documents:
        for mention in document.mentions:
            by_type[mention.type].append((document.text, mention))
    for own in by_type.values():
        for text, mention in random.Random(draw).sample(own, len(own))[:size]:
            touched = [
                span for span in sentence_spans(text) if span[0] < mention.end and mention.start < span[1]
            ]
            start, end = min(touched[0][0], mention.start), max(touched[-1][1], mention.end)
            span = mention.start - start, mention.end - start
            yield Document(text[start:end], [Mention(*span, type=mention.type)], annotated=[span])


def typed_scores(
    gold: Sequence[Document], found: Sequence[Document], *, exact: bool
) -> tuple[float, float, float]:
    """Match mentions of one type, one to one, by their spans or by any overlap. Give precision, recall and F1."""
    right = 0
    for known, given in zip(gold, found, strict=True):
        free = list(known.mentions)
        for one in given.mentions:
            for other in free:
                overlaps = one.start < other.end and other.start < one.end
                if one.type == other.type and (one.spans == other.spans if exact else overlaps):
                    free.remove(other)
                    right += 1
                    break
    wanted, said = (sum(len(each.mentions) for each in documents) for documents in (gold, found))
    return 100 * right / max(said, 1), 100 * right / wanted, 200 * right / (said + wanted)


@cache
def _other_subjects(name: str) -> list[Document]:
    chosen, words = [], 0
    for document in split(name, "train" if name == "processbank" else "dev"):
        if words < _OTHER_WORDS:
            chosen.append(document)
            words += len(document.text.split())
    return chosen


def _false_rate(bench: Bench, model: Model, name: str) -> float:
    found = bench.extract(model, _other_subjects(name))
    return 1000 * sum(len(each.mentions) for each in found) / sum(len(each.text.split()) for each in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model")
    parser.add_argument("--corpora", nargs="+", choices=[*OTHER_SUBJECTS, *DEV], default=list(OTHER_SUBJECTS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 5, 10, 50])
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--casie", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    bench = Bench(arguments.model)
    print("| Corpus | Examples | Precision | Recall | F1 | False in 1,000 words |\n|---|--:|--:|--:|--:|---|")
    for name in arguments.corpora:
        for size in arguments.sizes:
            scores, rates = [], defaultdict(list)
            for draw in range(arguments.draws):
                source, gold = halves(name, draw, arguments.casie)
                model = bench.definer.define(list(rows(source, size, draw)))
                scores.append(typed_scores(gold, bench.extract(model, gold), exact=name != "casie"))
                for other in OTHER_SUBJECTS.get(name, ()):
                    rates[other].append(_false_rate(bench, model, other))
            precision, recall, f1 = zip(*scores, strict=True)
            spread = f" ± {stdev(f1):.1f}" if len(f1) > 1 else ""
            false = ", ".join(f"{fmean(own):.1f} in {other}" for other, own in rates.items())
            figures = f"{fmean(precision):.1f} | {fmean(recall):.1f} | {fmean(f1):.1f}{spread}"
            print(f"| {name} | {size} | {figures} | {false} |", flush=True)


if __name__ == "__main__":
    main()
