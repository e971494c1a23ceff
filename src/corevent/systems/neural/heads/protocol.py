"""What a head is, and the records that all heads share.

A head's arithmetic is written once, for PyTorch (training) and NumPy (running): `xp` is the library in use.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from corevent.document import Document, Mention, Relation
from corevent.systems import Request
from corevent.systems.neural.settings import Settings
from corevent.systems.neural.supervision import Supervision
from corevent.systems.neural.windows import Window
from corevent.text.words import Words

Array = Any
Arrays = dict[str, Array]
"""By name. A head adds its own, and reads those of the heads before it."""

TEACHER = "teacher"
THRESHOLDS = [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7]


@dataclass(frozen=True)
class Parameters:
    """All that defines a model's heads. Each head keeps its own keys in the three tables."""

    weights: Any
    layout: dict[str, Any]
    """The label spaces: what the outputs mean."""
    decoding: dict[str, Any]
    """The numbers that are chosen on dev."""
    xp: ModuleType = np
    corpus: Sequence[Document] = ()
    """With `settings`, what the heads are being trained on."""
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True)
class Example:
    """A stretch of a training document, with the candidate mentions that are learnt from."""

    document: Document
    supervision: Supervision
    words: Words
    annotated: Array
    """Whether annotators looked at each word."""
    places: Array
    """Each candidate's first and last word, in the order of the text."""
    sources: Sequence[Mention | str]
    """Each candidate's gold mention, or who added it: a head, by its name, or TEACHER."""
    targets: Arrays = field(default_factory=dict)

    def gold(self) -> list[tuple[int, Mention]]:
        """List the gold mentions, each with its row among the candidates."""
        return [(row, source) for row, source in enumerate(self.sources) if isinstance(source, Mention)]


@dataclass(frozen=True)
class Prediction:
    """What the heads have worked out for a document, before any threshold is applied."""

    document: Document
    words: Words
    request: Request
    arrays: Arrays = field(default_factory=dict)


@dataclass
class Decisions:
    """What decoding has settled so far."""

    rows: Array = None
    """The candidates that become mentions, in order."""
    fields: dict[str, list[Any]] = field(default_factory=dict)
    """Arguments of `Mention`, each with a value for every candidate."""
    relations: list[Relation] | None = None


class Dev(Protocol):
    """The dev set, on which heads choose their parameters. `given` selects gold spans over raw text."""

    found: list[Prediction]

    def scores(self, *, given: bool, **decoding: Any) -> dict[str, float]:
        """Score the heads, with these changes to their decoding."""

    def choose(self, name: str, values: list[float], *by: str, given: bool = False) -> None:
        """Set a decoding parameter to the value that the named scores favour."""

    def rescore(self) -> None:
        """Run the heads again, after a change of their weights."""

    def examples(self, wanted: Callable[[Example], bool], subwords: int) -> Iterator[tuple[Example, Arrays]]:
        """Yield a sample of the training examples, each with the heads' outputs."""


class Head:
    """One layer of annotation: its targets, forward pass, loss, decoding and dev scores."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    decoding_defaults: ClassVar[Mapping[str, Any]] = {}
    initial: ClassVar[Mapping[str, Array]] = {}
    """Starting values of weights. The others start at random, or at zero if they are biases."""
    taught: ClassVar[str]
    """The target that a teacher can give."""
    pointers: ClassVar[tuple[str, ...]] = ()
    """The targets that index candidates, and so move when examples are joined."""
    found_scores: ClassVar[tuple[str, ...]] = ()
    given_scores: ClassVar[tuple[str, ...]] = ()
    """Its figures in `scoring.headline`, from raw text and on given spans."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.weights, self.layout, self.xp = parameters.weights, parameters.layout, parameters.xp
        self.decoding = parameters.decoding

    @classmethod
    def plan(cls, corpus: Sequence[Document], settings: Settings) -> dict[str, Any]:
        """Survey a corpus, and return this head's keys of the layout: none, if the corpus lacks its layer."""
        return {cls.name: True}

    @property
    def annotates(self) -> bool:
        """Whether the layout leaves it anything to predict."""
        return True

    def shapes(self, hidden: int) -> dict[str, tuple[int, ...]]:
        """Name its weights, for an encoder whose states have `hidden` numbers."""
        raise NotImplementedError

    def inherit(self, earlier: Self) -> None:
        """Overwrite fresh weights with what the same head of an earlier model knows."""
        for name in self.shapes(0):
            self.weights[name][...] = earlier.weights[name]

    def forward(self, arrays: Arrays) -> Arrays:
        """Work out what later heads need, from `states`, `places` and the outputs of earlier heads."""
        return {}

    def limitations(self) -> list[str]:
        """Say what in the corpus it cannot learn as it is annotated."""
        return []

    def negatives(self, example: Example, unmarked: Array) -> Array:
        """Pick the unmarked words that it should learn from as candidates, as a mask."""
        return np.zeros_like(unmarked)

    def targets(self, example: Example) -> Arrays:
        """Turn an example's annotations into arrays, which are joined along their first axis."""
        raise NotImplementedError

    def loss(self, batch: Arrays) -> Array:
        """Run on a batch's `states`, `places` and targets, and add up the loss."""
        raise NotImplementedError

    def distils(self, example: Example) -> bool:
        """Say whether a teacher will label an example."""
        return bool(self.parameters.settings.teacher) and example.supervision.distil

    def soft_targets(self, teacher: Self, example: Example, outputs: Arrays) -> Array:
        """Have a teacher's head label an example, in the shape of the target `taught`."""
        raise NotImplementedError

    def untaught(self, teacher: Self | None) -> list[str]:
        """Name what a teacher with this head, or with none, cannot teach."""
        return [] if teacher else [self.taught]

    def blend(self, gold: Array, soft: Array) -> Array:
        """Fill what the gold targets leave unannotated with a teacher's."""
        return np.where(np.isnan(gold), soft, gold)

    def read(self, prediction: Prediction, window: Window, states: Array, candidates: Arrays) -> None:
        """Add arrays with a row for each of a window's candidates. Its states are then dropped."""

    def score(self, prediction: Prediction) -> None:
        """Add to the arrays of the whole document."""

    def decode(self, prediction: Prediction, decisions: Decisions) -> None:
        """Have a say in which candidates are mentions, or label them. The prediction stays as it is."""

    def complete(self, prediction: Prediction, decisions: Decisions) -> None:
        """Add a layer that rests on the final mentions and chains."""

    def has_gold(self, document: Document) -> bool:
        """Say whether a dev document annotates its layer, if only as empty. Where none does, it is not run."""
        return True

    def refit(self, dev: Dev) -> dict[str, Any]:
        """Adjust its weights once the encoder is trained, and return any settings that dev chose."""
        return {}

    def tune(self, dev: Dev) -> None:
        """Choose its decoding parameters."""

    def describe(self) -> dict[str, Any]:
        """Give the fields of the manifest that say what it predicts."""
        return {}

    def binary_loss(self, logits: Array, targets: Array) -> Array:
        """Add up the cross-entropy, where the target is not NaN."""
        return self.xp.nn.functional.binary_cross_entropy_with_logits(
            logits, targets.nan_to_num(), (~targets.isnan()).float(), reduction="sum"
        )


def sigmoid(logits: Array) -> Array:
    """Turn logits into probabilities, without overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
