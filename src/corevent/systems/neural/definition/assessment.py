"""How well each defined type is known: its leave-one-out score, and what it finds in ordinary text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corevent.document import Document
from corevent.io.notes import shorten
from corevent.systems.neural.definition import regression
from corevent.systems.neural.definition.rows import NEGATIVE, Rows
from corevent.systems.neural.heads.protocol import Array, sigmoid

# With more sentences than this, a tenth of them is left out at a time.
_MOST_FITS, _FOLDS = 150, 10
_FEW = 5
# The share of a type's examples that must go to another for the two to be called confused.
_CONFUSED = 0.15


@dataclass(frozen=True)
class TypeScore:
    """What became of a type's examples when each sentence was left out in turn."""

    name: str
    examples: int
    found: int
    false: int
    """The other types' examples and the counter-examples that were given this type."""
    taken_for: Counter[str]
    in_background: Counter[str]
    """The words that get this type in the background text."""

    @property
    def f1(self) -> float:
        """From 0 to 100."""
        return 200 * self.found / (self.examples + self.found + self.false)


@dataclass(frozen=True)
class Assessment:
    """The scores of all the types."""

    types: list[TypeScore]
    is_by_sentence: bool
    background_words: int

    def advice(self) -> Iterator[str]:
        """Name the types that are confused or need more examples."""
        for each in self.types:
            name = shorten(each.name)
            confused = [pair for pair in each.taken_for.most_common() if pair[1] >= _CONFUSED * each.examples]
            for other, count in confused if each.examples > 1 else ():
                yield (
                    f"{name} is confused with {shorten(other)}, in {count} of its {each.examples} examples. "
                    "Add examples that tell them apart, or make them one type."
                )
            if each.examples < _FEW:
                yield f"{name} needs more examples: it has {each.examples}, and about ten do well."
            elif not confused and 2 * each.found < each.examples:
                yield (
                    f"{name} needs more examples: only {each.found} of its {each.examples} are found from the "
                    "others. Give each way of saying it more than once."
                )


def assess(
    rows: Rows,
    names: Sequence[str],
    fitted: regression.Regression,
    threshold: float,
    background: Sequence[Document],
) -> Assessment:
    """Score the types. `background` has the mentions that they find."""
    sentences = np.unique(rows.sentences, return_inverse=True)[1]
    is_by_sentence = sentences.max() < _MOST_FITS
    given = _left_out(rows, sentences if is_by_sentence else sentences % _FOLDS, fitted, threshold)
    found = [mention for document in background for mention in document.mentions]
    scores = []
    for number, name in enumerate(names):
        own = rows.types == number
        others = Counter(names[other] for other in given[own].tolist() if other not in (number, NEGATIVE))
        words = Counter(mention.text.lower() for mention in found if mention.type == name)
        counts = own, own & (given == number), ~own & (given == number)
        scores.append(TypeScore(name, *(int(each.sum()) for each in counts), others, words))  # type: ignore[call-arg,arg-type]
    return Assessment(scores, bool(is_by_sentence), sum(len(each.text.split()) for each in background))


def _left_out(rows: Rows, folds: Array, fitted: regression.Regression, threshold: float) -> Array:
    """Give each row the type that a regression fitted without its fold gives it."""
    given = np.full(len(rows), NEGATIVE)
    for fold in np.unique(folds):
        held = folds == fold
        logits = regression.fit(rows[~held], len(fitted.bias), fitted).logits(rows[held])
        given[held] = np.where(sigmoid(logits.max(1)) >= threshold, logits.argmax(1), NEGATIVE)
    return given
