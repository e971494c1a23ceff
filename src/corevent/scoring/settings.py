"""What a user can choose about a score, and how the versions of TAC's scorer differ."""

from dataclasses import dataclass

from corevent.options import Options, option

MAPPINGS = ("plain", "type", "realis", "type+realis")


@dataclass(frozen=True)
class Rules:
    """The behaviour of one version of EvmEval, TAC's scorer."""

    invisible: frozenset[str] = frozenset()
    """Words that are no part of a nugget."""
    wildcard: bool = True
    """Whether a label that gold does not give matches any label."""
    lenient: bool = False
    """Whether coreference leaves out missed nuggets and documents that score 0."""
    averaged: tuple[str, ...] = ("b3", "ceafe", "muc", "blanc")
    """The metrics of the official average, in the order in which they are added."""


# EvmEval lists "I" too, but compares it with lower-cased tokens, so it is never removed.
_INVISIBLE = frozenset("the a an you he she we my your her our who where when".split())  # noqa: SIM905

VERSIONS = {
    "1.8": Rules(),
    "1.7": Rules(_INVISIBLE, wildcard=False),
    "1.6": Rules(
        _INVISIBLE | {"what"}, wildcard=False, lenient=True, averaged=("b3", "ceafe", "ceafm", "muc", "blanc")
    ),
}


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """The options that `score` and `compare` share."""

    only_type: tuple[str, ...] = option((), "Score only mentions of these types, on both sides.")
    plain_roles: bool = option(
        False, "Also score Agent, Patient and the other plain roles against those of ACE, M2E2 or WikiEvents."
    )
    singletons: bool = option(
        True, "Count events of one mention in coreference, within and across documents. TAC's always does."
    )
    coref_mapping: str = option(
        "type",
        "What must agree, besides the span, for TAC coreference to align two mentions.",
        choices=MAPPINGS,
    )
    coref_threshold: float = option(
        1.0, "The overlap (Dice) at which TAC coreference aligns two mentions.", least=0, most=1
    )
    evmeval: str = option(
        "1.8",
        "The version of TAC's scorer to follow; 1.6 and 1.7 are those of 2015.",
        choices=tuple(VERSIONS),
    )
    samples: int = option(1000, "Resamples for intervals and the paired test.", least=100, most=1_000_000)
    seed: int = option(0, "The seed for resampling.", least=0)

    @property
    def rules(self) -> Rules:
        return VERSIONS[self.evmeval]
