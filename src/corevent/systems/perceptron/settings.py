"""The perceptron's training options. Where the paper states a value, it is the default."""

from dataclasses import dataclass

from corevent.options import Options, option
from corevent.systems.linguistics import DEFAULT_MODEL


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """How to train the perceptron."""

    iterations: int = option(20, "Passes over the training documents.", least=1)
    beam: int = option(1, "Event graphs kept at each token.", least=1, most=10_000)
    longest_trigger: int = option(6, "The most tokens in one trigger.", least=1, most=20)
    update: str = option(
        "standard",
        "How much of a wrongly decoded document is learnt from.",
        choices=("standard", "early", "max-violation"),
    )
    pipeline: bool = option(False, "Find the triggers first and link them afterwards: the paper's baseline.")
    antecedent: str = option(
        "latent",
        "Which earlier mention of a gold chain is the right antecedent: the best scored, or the nearest.",
        choices=("latent", "nearest"),
    )
    longest_link: int = option(1000, "The most tokens between a trigger and its antecedent.", least=1)
    margin: float = option(
        20.0, "How far gold triggers and links must win in training; the paper has 0.", least=0, most=1e6
    )
    dropout: float = option(
        0.4, "Share of a token's features hidden in each pass; the paper has 0.", least=0, most=0.9
    )
    link_rate: float = option(
        0.05, "The step of a link's weights, where a trigger's is 1; the paper has 1.", least=1e-4, most=100
    )
    batch_size: int = option(1, "Documents decoded between two updates.", least=1)
    workers: int = option(1, "Processes that share the documents of a batch.", least=1)
    spacy_model: str = option(DEFAULT_MODEL, "The spaCy model that gives tokens, lemmas, tags and parses.")
    nomlex: str | None = option(None, "NOMLEX's file of nominalisations.")
    verbnet: str | None = option(None, "A zip of VerbNet's classes.")
    dev_share: float = option(
        0.1, "Share of the documents held out when no dev set is given.", least=0, most=0.9
    )
