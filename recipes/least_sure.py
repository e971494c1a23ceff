"""Do the sentences of `extract --least-sure` teach more than random ones? `python -m recipes.least_sure [-m MODEL]`.

Types are defined from ten examples each. Fifty more sentences from the same half of the articles are then corrected,
by taking the corpus's own labels, and the types are defined again. The other half is scored.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

from corevent import Document, Extractor, Mention
from corevent.collection.uncertainty import LeastSure
from corevent.text.sentences import sentence_spans
from recipes.define import DEV, Bench, halves, rows, typed_scores


def corrected(document: Document, start: int, end: int) -> Document:
    """Give a sentence as it comes back from a reviewer who agrees with the corpus."""
    inside = [each for each in document.mentions if start <= each.start and each.end <= end]
    mentions = [Mention(each.start - start, each.end - start, type=each.type) for each in inside]
    return Document(document.text[start:end], mentions)


def least_sure(
    bench: Bench, extractor: Extractor, pool: Sequence[Document], count: int
) -> Iterator[Document]:
    """Pick sentences as the command does, and correct them."""
    picker, by_id = LeastSure(extractor, count), {document.id: document for document in pool}
    for document in bench.extract(extractor.model, pool, picker.floor):
        picker.add(document)
    for sentence in picker.sentences():
        id, _, start = sentence.id.rpartition(":")
        yield corrected(by_id[id], int(start), int(start) + len(sentence.text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model")
    parser.add_argument("--corpus", choices=["m2e2", *DEV], default="m2e2")
    parser.add_argument("--sentences", type=int, default=50)
    parser.add_argument("--draws", type=int, default=5)
    arguments = parser.parse_args()
    bench, scores = Bench(arguments.model), defaultdict(list)
    for draw in range(arguments.draws):
        pool, gold = halves(arguments.corpus, draw)
        examples = list(rows(pool, 10, draw))
        sentences = [(document, *span) for document in pool for span in sentence_spans(document.text)]
        first = Extractor(bench.definer.define(examples))
        added = {
            "none": [],
            "random": [
                corrected(*each) for each in random.Random(draw).sample(sentences, arguments.sentences)
            ],
            "least sure": list(least_sure(bench, first, pool, arguments.sentences)),
        }
        for name, more in added.items():
            found = bench.extract(bench.definer.define(examples + more), gold)
            scores[name].append(typed_scores(gold, found, exact=True))
    print("| Sentences added | Precision | Recall | F1 | F1 by draw |\n|---|--:|--:|--:|---|")
    for name, own in scores.items():
        means = " | ".join(f"{fmean(column):.1f}" for column in zip(*own, strict=True))
        print(f"| {name} | {means} | {', '.join(f'{each[2]:.1f}' for each in own)} |")
    gains = [one[2] - other[2] for one, other in zip(scores["least sure"], scores["random"], strict=True)]
    if len(gains) > 1:
        print(
            f"\nLeast sure over random: {fmean(gains):+.1f}, standard error {stdev(gains) / len(gains) ** 0.5:.1f}"
        )


if __name__ == "__main__":
    main()
