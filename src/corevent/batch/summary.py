"""What a corpus run has done."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The counts of a corpus run, so far or at its end. They include the work that it resumed."""

    documents: int = 0
    words: int = 0
    mentions: int = 0
    events: int = 0
    skipped: int = 0
    """The bad records that were passed over."""
    skipped_file: Path | None = None
    """Where they are listed, if there are any."""
    resumed: int = 0
    """The documents that an earlier run had finished."""
    seconds: float = 0.0
    words_per_second: float = 0.0
    """The speed of this run alone."""
    share: float | None = None
    """How much of the input is done, from 0 to 1. None while reading a pipe, whose size is unknown."""
