"""What tells two events of one kind apart: their participants, places, times and counts, and words like "another"."""

import re
from functools import lru_cache

import numpy as np

from corevent.systems.neural.heads.protocol import Array
from corevent.text.words import CONTENT, Words

# The bags of stems that describe a mention. Roles that retellings swap share one.
_AGENT, _PATIENT, _PLACE, _TIME, _MODIFIERS, _ARGUMENTS, _COUNTS, _NAMES, _CONTEXT = range(9)
_ROLES = {"Agent": _AGENT, "Patient": _PATIENT, "Recipient": _PATIENT, "Time": _TIME}
_ROLES |= dict.fromkeys(["Place", "Origin", "Destination"], _PLACE)
# The bags of a later and an earlier mention that are compared: like with like, each with the other's context, and
# last the contexts and the swapped roles.
_OWN = list(range(_CONTEXT))
_MINE = [*_OWN, *_OWN, *[_CONTEXT] * _CONTEXT, _CONTEXT, _AGENT, _PATIENT]
_YOURS = [*_OWN, *[_CONTEXT] * _CONTEXT, *_OWN, _CONTEXT, _PATIENT, _AGENT]
_LEAST_SCORE = 0.3
_REACH, _CONTEXT_REACH = 3, 30
# A bag is a set of bits. In a text with more stems than this, some share one.
_SLOTS = 1024
# Counting a pair's shared bits takes up to 30 kB.
_PAIRS_AT_ONCE = 200
_BITS = np.array([byte.bit_count() for byte in range(256)], np.uint8)

# Words before a trigger, by what they say of it: it is new, earlier, one of many, known, or not yet known.
_DETERMINERS = [
    "another|separate|separately|second|third|other|similar|further|more|new|fresh|again|also",
    "previous|previously|earlier|last|past|former|recent|first",
    "any|such|every|each|some|many|several|no",
    "the",
    "this|that|these|those|its|his|her|their|s",
    "a|an",
]
_FORMS = [
    *_DETERMINERS,
    "its?|this|that|they|them|their|these|those|ones?",
    ".*[^su]s|they|them|their|these|those",
    r"\d.*|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|dozens?",
]
_PATTERNS = list(map(re.compile, _FORMS))
_PRO_FORM, _PLURAL, _NUMBER, _CAPITAL = (1 << bit for bit in range(len(_DETERMINERS), len(_FORMS) + 1))

TRAITS = len(_DETERMINERS) + _CONTEXT + 6
OVERLAPS = 4 * _CONTEXT + 4


class Cues:
    """The cues in a text whose mentions are given as rows of first and last word."""

    def __init__(self, words: Words, places: Array) -> None:
        self._words, self._forms = words, np.array(list(map(_forms, words.strings)))
        self._first, self._last = places.T
        self._sentences = words.sentences[self._first]
        self._start, self._stop = (words.sentences.searchsorted(self._sentences + end) for end in (0, 1))
        self.pro_forms = self._forms[self._last] & _PRO_FORM > 0

    def describe(self, arguments: Array, roles: list[str], later: Array, earlier: Array) -> Array:
        """Give each pair its overlaps, then its two mentions' traits."""
        bags = self._bags(arguments, roles)
        sizes = _BITS[bags].sum(2, dtype=np.float32)
        shared = np.empty((len(later), len(_MINE)), np.float32)
        for start in range(0, len(later), _PAIRS_AT_ONCE):
            some = slice(start, start + _PAIRS_AT_ONCE)
            shared[some] = _BITS.take(bags[later[some]][:, _MINE] & bags[earlier[some]][:, _YOURS]).sum(2)
        same, in_yours, in_mine, rest = np.split(shared, np.arange(1, 4) * _CONTEXT, 1)
        mine, yours, traits = sizes[later, :-1], sizes[earlier, :-1], self._traits(sizes[:, :-1] > 0)
        spelt = np.array([self._words.strings[word].lower() for word in self._last.tolist()])
        columns = [
            same / np.minimum(mine, yours).clip(min=1),
            # What both have, with nothing in common, is a conflict.
            (same == 0) & (mine > 0) & (yours > 0),
            in_yours / mine.clip(min=1),
            in_mine / yours.clip(min=1),
            3 * rest[:, 0] / np.sqrt((sizes[later, -1] + 1) * (sizes[earlier, -1] + 1)),
            rest[:, 1:].any(1),
            spelt[later] == spelt[earlier],
            traits[later, -1] != traits[earlier, -1],
        ]
        return np.column_stack([*columns, traits[later], traits[earlier]])

    def _bags(self, arguments: Array, roles: list[str]) -> Array:
        """Give each mention its bags, as packed bits."""
        meaningful = (self._words.traits & CONTENT > 0) | (self._forms & _NUMBER > 0)
        before = self._first[:, None] - np.arange(1, _REACH + 1)
        modifiers = (meaningful[before.clip(min=0)] & (before >= self._start[:, None])).cumprod(1).sum(1)
        around = np.clip(self._first + np.c_[[-_CONTEXT_REACH, _CONTEXT_REACH]], self._start, self._stop)
        rows, kinds = np.arange(len(self._first)), [_ROLES.get(role) for role in roles]
        found = [
            (row, kinds[role], first, last + 1)
            for row, own in enumerate(arguments)
            for score, role, first, last in own
            if score > _LEAST_SCORE and kinds[role] is not None
        ]
        spans = np.vstack(
            [
                np.column_stack([rows, np.full_like(rows, _CONTEXT), *around]),
                np.column_stack([rows, np.full_like(rows, _MODIFIERS), self._first - modifiers, self._first]),
                np.array(found, np.int64).reshape(-1, 4),
            ]
        )
        lengths = spans[:, 3] - spans[:, 2]
        table = spans[:, :3].repeat(lengths, 0)
        table[:, 2] += np.arange(len(table)) - (lengths.cumsum() - lengths).repeat(lengths)
        row, bag, word = table[meaningful[table[:, 2]]].T
        stems, slots = np.unique(self._words.stems * meaningful, return_inverse=True)
        slot, forms = slots[word] % _SLOTS, self._forms[word]
        bags = np.zeros((len(rows), _CONTEXT + 1, min(len(stems), _SLOTS)), bool)
        bags[row, bag, slot] = True
        for derived, chosen in (
            (_ARGUMENTS, bag <= _TIME),
            (_COUNTS, (bag <= _PATIENT) & (forms & _NUMBER > 0)),
            (_NAMES, (bag <= _TIME) & (forms & _CAPITAL > 0)),
        ):
            bags[row[chosen], derived, slot[chosen]] = True
        return np.packbits(bags, 2)

    def _traits(self, filled: Array) -> Array:
        """Describe each mention alone: its determiners, which bags it fills, its place in the text and its form."""
        before = self._first[:, None] - np.arange(1, _REACH + 1)
        determiners = np.bitwise_or.reduce(self._forms[before.clip(min=0)] * (before >= 0), 1)
        # Where few of a text's events are marked, they are the ones that it keeps coming back to.
        read = (self._stop - self._start)[np.unique(self._sentences, return_index=True)[1]].sum()
        columns = [
            determiners[:, None] >> np.arange(len(_DETERMINERS)) & 1,
            filled,
            self._sentences.clip(max=20) ** 0.5 / 3,
            np.full(len(filled), min(5 * len(filled) / read, 1.5)),
            self._last > self._first,
            self._forms[self._first] & _CAPITAL > 0,
            self.pro_forms,
            self._forms[self._last] & _PLURAL > 0,
        ]
        return np.column_stack(columns).astype(np.float32)


@lru_cache(maxsize=50_000)
def _forms(word: str) -> int:
    lowered = word.lower()
    matches = (1 << bit for bit, form in enumerate(_PATTERNS) if form.fullmatch(lowered))
    return sum(matches) | _CAPITAL * word.istitle()
