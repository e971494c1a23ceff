"""The options of the window system. docs/window.md says where their defaults are not the paper's."""

import re
from dataclasses import dataclass

from corevent.errors import CoreventError
from corevent.options import Options, option
from corevent.systems.linguistics import DEFAULT_MODEL

FEATURES = (
    "token", "lemma", "tag", "capitalisation", "shape", "affixes", "arguments", "quotes", "source",
    "wordnet", "dependency",
)  # fmt: skip
PAIR_FEATURES = (
    "token", "lemma", "tag", "arguments", "roles", "type", "realis",
    "same_token", "same_lemma", "same_tag", "token_similarity", "lemma_similarity", "argument_similarity",
    "distance", "synset", "sentence_similarity",
)  # fmt: skip
_SUBMITTED = ("token", "lemma", "tag", "capitalisation", "affixes", "arguments")
_FINAL = (
    "lemma", "same_token", "same_lemma", "token_similarity", "lemma_similarity",
    "distance", "synset", "sentence_similarity",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """How to train the three networks and the linker."""

    dev_share: float = option(
        0.25, "Share of the documents held out when no dev set is given.", least=0, most=0.9
    )
    spacy_model: str = option(DEFAULT_MODEL, "The spaCy model that gives tokens, lemmas, tags and parses.")

    features: tuple[str, ...] = option(
        (*_SUBMITTED, "wordnet", "dependency"),
        "What the networks see of a token; the paper has neither wordnet nor dependency.",
        choices=FEATURES,
    )
    window: int = option(
        5, "Tokens in a window, the target in the middle; the paper has 3.", choices=(1, 3, 5, 7)
    )
    token_vectors: str | None = option(
        None,
        "Vectors of tokens: a spaCy model, a word2vec or GloVe file, or 'none'. Default: the spaCy model's.",
    )
    lemma_vectors: str | None = option(
        None, "Vectors of lemmas, subjects and objects. Default: those of tokens."
    )
    vector_words: int = option(
        200_000, "Words read from the top of a vectors file, and kept in the model.", least=1
    )

    criterion: str = option(
        "sentence",
        "Tag each token alone, as the paper does, or a whole sentence by Viterbi.",
        choices=("isolated", "sentence"),
    )
    direct: bool = option(False, "Tag nuggets and their types in one phase.")
    hidden_units: int = option(100, "Tanh units in the hidden layer.", least=1, most=10_000)
    learning_rate: float = option(
        0.1, "The rate of gradient descent in the first epoch.", least=1e-6, most=10
    )
    decay: float = option(0.0, "The rate is divided by 1 + decay × the epochs done.", least=0, most=100)
    decay_power: float = option(
        0.0, "The rate is also divided by the epoch's number to this power.", least=0, most=10
    )
    least_rate: float = option(0.0, "The rate never decays below this.", least=0, most=10)
    dropout: float = option(
        0.4, "Share of a window's vectors blanked in training; the paper has 0.", least=0, most=0.9
    )
    snapshots: int = option(
        16, "Points of an epoch whose weights are averaged; the paper has 1, its end.", least=1
    )
    batch_size: int = option(35, "Tokens in a batch.", least=1)
    vector_epochs: int = option(4, "Epochs in which pretrained word vectors are updated.", least=0)
    epochs: int = option(250, "The most epochs of a phase. The best on dev is kept.", least=1)
    patience: int = option(3, "Epochs with no gain on dev that end a phase.", least=1)
    phase_epochs: str | None = option(
        None, "Exact epochs for nuggets, type and realis, whatever dev says; the paper has 8,243,8."
    )
    nugget_bias: float | None = option(
        None,
        "Log-odds added in favour of nuggets; the paper has 0. Default: chosen on dev.",
        least=-20,
        most=20,
    )

    pair_features: tuple[str, ...] = option(
        _FINAL, "What the linker sees of two mentions.", choices=PAIR_FEATURES
    )
    token_cosine: str = option(
        "token",
        "The vectors by which the linker compares two tokens; the paper has those of lemmas.",
        choices=("token", "lemma"),
    )
    trees: int = option(250, "Boosted trees in the linker.", least=1)
    tree_depth: int = option(3, "The greatest depth of a tree.", least=1, most=30)
    antecedents: int = option(100, "The most earlier mentions that a mention is paired with.", least=1)
    clustering: str = option(
        "any", "Merge two chains on any positive link, or on their average link.", choices=("any", "average")
    )
    link_threshold: float | None = option(
        None,
        "The probability above which a link is positive; the paper has 0.5. Default: chosen on dev.",
        least=0,
        most=1,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.phase_epochs is not None and not re.fullmatch(
            ",".join([r" *[1-9]\d* *"] * 3), self.phase_epochs
        ):
            raise CoreventError(
                f"phase_epochs must be three numbers such as 8,243,8, not {self.phase_epochs!r}"
            )
        for name, known in (("features", FEATURES), ("pair_features", PAIR_FEATURES)):
            if not getattr(self, name):
                raise CoreventError(f"{name} needs at least one of: {', '.join(known)}")

    def rate(self, epoch: int) -> float:
        """The rate of gradient descent in an epoch, counted from 1."""
        decayed = self.learning_rate / (1 + self.decay * (epoch - 1)) / epoch**self.decay_power
        return max(decayed, self.least_rate)

    def exact_epochs(self, phase: str) -> int | None:
        """The epochs that `phase_epochs` gives a phase."""
        if self.phase_epochs is None:
            return None
        return int(self.phase_epochs.split(",")[("nuggets", "type", "realis").index(phase.lower())])
