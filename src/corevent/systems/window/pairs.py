"""Which mentions are paired, and what the linker sees of a pair (sections 7.1 and 7.2)."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from corevent.document import Mention, label_key
from corevent.systems.linguistics import load_wordnet, roles, subject_and_object
from corevent.systems.window.features import Indices, Parsed
from corevent.systems.window.network import Pretrained
from corevent.systems.window.vectors import Floats, Vectors

# Rich ERE lets any two subtypes of these types corefer.
_OPEN_TYPES = ("contact", "transaction")
_ROLES = ("A0", "A1", "A2", "A3", "A4")
_PAIRS_AT_ONCE = 8_192

Pairs = tuple[Indices, Indices]


def candidate_pairs(mentions: Sequence[Mention], limit: int) -> Pairs:
    """Pair each mention with the nearest earlier ones of a compatible type; return the later and the earlier.

    A mention whose type is not annotated is compatible with any.
    """
    everything: deque[int] = deque(maxlen=limit)
    untyped: deque[int] = deque(maxlen=limit)
    families: dict[str | None, deque[int]] = {}
    later: list[int] = []
    earlier: list[int] = []
    for index in sorted(range(len(mentions)), key=lambda index: (mentions[index].start, mentions[index].end)):
        if mentions[index].typed:
            partners = families.setdefault(_family(mentions[index].type), untyped.copy())
            joins = [everything, partners]
        else:
            partners, joins = everything, [everything, untyped, *families.values()]
        later += [index] * len(partners)
        earlier += partners
        for recent in joins:
            recent.append(index)
    return np.array(later, dtype=np.intp), np.array(earlier, dtype=np.intp)


def _family(type: str | None) -> str | None:
    if type is None:
        return None
    return next((family for family in _OPEN_TYPES if label_key(type).startswith(family)), label_key(type))


@dataclass(frozen=True)
class PairFeatures:
    """Turns pairs into rows: measures that compare the two mentions, then each one's traits, one-hot."""

    names: Sequence[str]
    pretrained: Pretrained
    token_cosine: str = "token"
    """The table of vectors by which two tokens are compared."""

    def traits(self, parsed: Parsed, mention: Mention) -> Iterator[str]:
        """Yield what is known of one mention. Its head stands for a mention of several tokens."""
        analysis = parsed.analysis
        head = analysis.head_of(parsed.tokens_of(mention))
        token = analysis.tokens[head]
        own = {
            "token": token.text.lower(),
            "lemma": token.lemma,
            "tag": token.tag,
            "type": label_key(mention.type or ""),
            "realis": label_key(mention.realis or ""),
        }
        yield from (f"{name} {value}" for name, value in own.items() if name in self.names)
        if "arguments" in self.names:
            for side, argument in zip(("subject", "object"), subject_and_object(analysis, head), strict=True):
                yield f"{side} {_lemma(parsed, argument)}"
        if "roles" in self.names:
            found = roles(analysis, head)
            yield from (f"{role} {_lemma(parsed, found.get(role))}" for role in _ROLES)

    def rows(
        self, parsed: Parsed, mentions: Sequence[Mention], pairs: Pairs, traits: Mapping[str, int]
    ) -> Any:
        """Return a sparse matrix with a row for each pair. `traits` numbers the traits that have a column."""
        later, earlier = pairs
        known = ([traits[trait] for trait in self.traits(parsed, m) if trait in traits] for m in mentions)
        own = _incidence(known, max(len(traits), 1))
        measures = list(self._measures(parsed, mentions, pairs))
        # XGBoost takes a cell that a sparse matrix leaves out for a missing value, so measures avoid zero.
        dense = np.array(measures, dtype=np.float32).reshape(len(measures), len(later)).T + 2
        blocks = [sparse.csr_matrix(dense), own[earlier], own[later]]
        return sparse.hstack(blocks, format="csr", dtype=np.float32)

    def _measures(self, parsed: Parsed, mentions: Sequence[Mention], pairs: Pairs) -> Iterator[Any]:
        later, earlier = pairs
        analysis = parsed.analysis
        heads = [analysis.head_of(parsed.tokens_of(mention)) for mention in mentions]
        tokens = [analysis.tokens[head] for head in heads]
        words = {
            "token": [token.text.lower() for token in tokens],
            "lemma": [token.lemma for token in tokens],
            "tag": [token.tag for token in tokens],
        }
        sentences = np.array([token.sentence for token in tokens])
        for name, values in words.items():
            if f"same_{name}" in self.names:
                numbers = np.unique(values, return_inverse=True)[1]
                yield numbers[later] == numbers[earlier]
            if f"{name}_similarity" in self.names:
                table = self.token_cosine if name == "token" else name
                yield _cosines(self.pretrained.get(table), values, later, earlier)
        if "argument_similarity" in self.names:
            for side in zip(*(subject_and_object(analysis, head) for head in heads), strict=True):
                lemmas = [_lemma(parsed, argument) for argument in side]
                yield _cosines(self.pretrained.get("lemma"), lemmas, later, earlier)
        if "distance" in self.names:
            yield np.abs(np.take(heads, later) - np.take(heads, earlier))
            yield np.abs(sentences[later] - sentences[earlier])
        if "synset" in self.names:
            senses = load_wordnet().senses
            yield _jaccard([senses(token.lemma, token.pos).synsets for token in tokens], later, earlier) > 0
        if "sentence_similarity" in self.names:
            bags = [{analysis.tokens[i].text.lower() for i in sentence} for sentence in analysis.sentences]
            yield _jaccard(bags, sentences[later], sentences[earlier])


def _in_batches(count: int) -> Iterator[slice]:
    return (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, count, _PAIRS_AT_ONCE))


def _lemma(parsed: Parsed, token: int | None) -> str:
    return "" if token is None else parsed.analysis.tokens[token].lemma


def _cosines(vectors: Vectors | None, words: Sequence[str], one: Indices, other: Indices) -> Floats:
    """Compare words by their vectors; 0 where either has none."""
    cosines = np.zeros(len(one), dtype=np.float32)
    if vectors:
        units = vectors.look_up(words)
        for batch in _in_batches(len(one)):
            cosines[batch] = (units[one[batch]] * units[other[batch]]).sum(axis=1)
    # A word's cosine with itself is 1 only to within rounding, which trees would learn to split on.
    return cosines.round(3)


def _jaccard(sets: Sequence[Iterable[str]], one: Indices, other: Indices) -> Floats:
    """Divide the size of each pair's intersection by that of its union; 0 for two empty sets."""
    numbers: dict[str, int] = {}
    numbered = [[numbers.setdefault(member, len(numbers)) for member in set(members)] for members in sets]
    members, sizes = _incidence(numbered, max(len(numbers), 1)), np.array(list(map(len, numbered)))
    shared = np.zeros(len(one), dtype=np.float32)
    for batch in _in_batches(len(one)):
        shared[batch] = members[one[batch]].multiply(members[other[batch]]).getnnz(axis=1)
    return shared / (sizes[one] + sizes[other] - shared).clip(min=1)


def _incidence(rows: Iterable[Sequence[int]], width: int) -> Any:
    """Return a sparse matrix with ones in the given columns of each row."""
    listed = [sorted(row) for row in rows]
    columns = np.array([column for row in listed for column in row], dtype=np.int32)
    bounds = np.cumsum([0, *map(len, listed)])
    ones = np.ones(len(columns), dtype=np.float32)
    return sparse.csr_matrix((ones, columns, bounds), shape=(len(listed), width))
