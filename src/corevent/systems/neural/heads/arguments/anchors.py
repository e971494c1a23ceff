"""The words that may be a trigger's arguments, and the one word by which each argument is found."""

import numpy as np

from corevent.systems.neural.heads.protocol import Array
from corevent.text.words import Words

# How many words an argument may lie from its trigger, and an argument's ends from its anchor.
REACH, REACH_ACROSS_SENTENCES, EXTENT = 48, 100, 24
_STEPS = np.array([1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 24, 32])
DISTANCES = 2 * len(_STEPS) + 1
_BUCKETS = _STEPS.searchsorted(np.arange(REACH_ACROSS_SENTENCES + 1), "right")

# Each of these ends a noun phrase's first part, in which its head lies last.
_ATTACHING = frozenset(
    "of in on at to for from by with into near about up over around between against who which that whose (".split()  # noqa: SIM905
)


def anchor(words: Words, first: int, last: int) -> int:
    """Approximate a phrase's head: its last word before anything is attached to it."""
    found = None
    for word in range(first, last + 1):
        string = words.strings[word].lower()
        # The comma of "1,200" attaches nothing.
        comma = string == "," and word < last and words.starts[word + 1] > words.ends[word]
        if comma or string in _ATTACHING:
            if found is not None:
                break
        elif string.isalnum():
            found = word
    return first if found is None else found


def pair_up(sentences: Array, triggers: Array, across: int) -> tuple[Array, Array]:
    """Pair each trigger with the words up to `across` sentences away. Return rows, and offsets from the trigger."""
    reach = REACH_ACROSS_SENTENCES if across else REACH
    starts = np.maximum(sentences.searchsorted(sentences[triggers] - across), triggers - reach)
    stops = np.minimum(sentences.searchsorted(sentences[triggers] + across, "right"), triggers + reach + 1)
    counts = stops - starts
    rows = np.arange(len(triggers)).repeat(counts)
    return rows, np.arange(len(rows)) + (starts - triggers - (counts.cumsum() - counts))[rows]


def distances(offsets: Array) -> Array:
    """Number each offset's side and rough size."""
    return len(_STEPS) + np.sign(offsets) * _BUCKETS[abs(offsets)]
