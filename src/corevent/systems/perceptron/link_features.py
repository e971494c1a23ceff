"""The feature templates of coreference links, computed for many anaphors at once.

A link is described by the head tokens of its two triggers.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from corevent.systems.linguistics import roles
from corevent.systems.perceptron.features import Templates

Codes = NDArray[np.uint32]

# The columns of a token's description. Each holds the hash of a string, and 0 for none.
_WORD, _PHRASE, _LEMMA, _VERB, _STEM, _HYPERNYM, _VERB_CLASS, _AGENT, _PATIENT, _NUMBER = range(10)
_POS, _DETERMINER, _RELATION, _MOOD, _SENTENCE, _POSITION, _GOVERNOR = range(10, 17)
_COMPARED = slice(0, _NUMBER + 1)
_SYNSETS, _ARGUMENTS = slice(17, 23), slice(23, 29)
_SET_SIZE = 6

_SENTENCE_BINS = np.array([1, 2, 3, 5, 10, 20])
_TOKEN_BINS = np.array([2, 3, 5, 10, 20, 50])
_MODIFIERS = ("compound", "amod", "prt")
_NAMING = ("call", "term", "name", "know")
_SCRAMBLE = np.uint32(2654435761)


def describe(templates: Templates, indices: Sequence[int]) -> Codes:
    """Return a row for each of these tokens, with all that links compare."""
    rows = [_describe(templates, index) for index in indices]
    return np.array(rows, dtype=np.uint32).reshape(len(rows), _ARGUMENTS.stop)


def link_features(anaphors: Codes, antecedent: Codes) -> Codes:
    """Return a row of feature hashes for the link from each anaphor to one antecedent."""
    # Values that are missing must not match.
    known = np.where(antecedent, antecedent, ~antecedent)
    same = anaphors[:, _COMPARED] == known[_COMPARED]
    synonyms = (anaphors[:, _SYNSETS, None] == known[_SYNSETS]).any(axis=(1, 2))
    shared = (anaphors[:, _ARGUMENTS, None] == known[_ARGUMENTS]).sum(axis=(1, 2)).clip(max=2)
    stated = (anaphors[:, _COMPARED] != 0) & (antecedent[_COMPARED] != 0)
    agreement = stated.astype(np.uint32) + same
    kin = same[:, _LEMMA] | same[:, _VERB] | same[:, _STEM]
    words = [
        same[:, _WORD],
        same[:, _PHRASE],
        same[:, _LEMMA],
        same[:, _VERB],
        kin,
        kin | synonyms,
        same[:, _HYPERNYM],
        agreement[:, _VERB_CLASS],
        anaphors[:, _VERB] + antecedent[_VERB],
    ]
    sentences = anaphors[:, _SENTENCE] - antecedent[_SENTENCE]
    context = [
        _SENTENCE_BINS.searchsorted(sentences, side="right"),
        _TOKEN_BINS.searchsorted(anaphors[:, _POSITION] - antecedent[_POSITION], side="right"),
        anaphors[:, _DETERMINER],
        anaphors[:, _POS] * _SCRAMBLE + antecedent[_POS],
        anaphors[:, _MOOD] == antecedent[_MOOD],
        agreement[:, _NUMBER],
        agreement[:, _AGENT],
        agreement[:, _PATIENT],
        shared,
        anaphors[:, _RELATION] * (sentences == 0),
        _syntactic_relation(anaphors, antecedent),
    ]
    values = np.array(words + context, dtype=np.uint32).T
    # The same context says different things of related words and of unrelated ones.
    values = np.concatenate([values, values[:, len(words) :] * _SCRAMBLE + kin[:, None]], axis=1)
    # Each template's number is mixed into its values, as a name is part of a token's feature.
    hashes = (values * _SCRAMBLE + np.arange(1, values.shape[1] + 1, dtype=np.uint32)) * _SCRAMBLE
    return (hashes ^ (hashes >> 15)) * _SCRAMBLE >> 4


def _syntactic_relation(anaphors: Codes, antecedent: Codes) -> Codes:
    """Code the dependency between the two heads, or between each and a governor that they share."""
    below = anaphors[:, _GOVERNOR] == antecedent[_POSITION]
    above = anaphors[:, _POSITION] == antecedent[_GOVERNOR]
    beside = anaphors[:, _GOVERNOR] == antecedent[_GOVERNOR]
    return (below | beside) * anaphors[:, _RELATION] + (above | beside) * ~antecedent[_RELATION]


def _describe(templates: Templates, index: int) -> list[int]:
    tokens, entry = templates.tokens, templates.entries[index]
    token = tokens[index]
    dependents = [tokens[child] for child in templates.analysis.children[index]]
    modifiers = [word.lemma for word in dependents if word.dep in _MODIFIERS]
    arguments = {role: tokens[head].lemma for role, head in roles(templates.analysis, index).items()}
    determiners = [
        word.lemma if word.dep == "det" else "'s" for word in dependents if word.dep in ("det", "poss")
    ]
    bracketed = any(word.text == "(" for word in tokens[max(index - 1 - len(modifiers), 0) : index])
    names = [
        token.text.lower(),
        " ".join([*modifiers, token.lemma]),
        token.lemma,
        entry.verb,
        token.lemma[:5],
        entry.hypernym,
        entry.verb_class,
        arguments.get("A0", ""),
        arguments.get("A1", ""),
        token.tag if token.pos == "NOUN" else "",
        token.pos,
        f"pronoun {token.lemma}" if token.pos == "PRON" else "".join(determiners[:1]) or token.pos,
        "bracketed" if bracketed else "named" if tokens[token.head].lemma in _NAMING else token.dep,
        " ".join(word.lemma for word in dependents if word.tag in ("MD", "TO") or word.dep == "neg"),
    ]
    places = [token.sentence, index, token.head]
    sets = _hash_set(entry.synsets) + _hash_set([*arguments.values(), *modifiers])
    return [crc32(name.encode()) for name in names] + places + sets


def _hash_set(names: Sequence[str]) -> list[int]:
    hashes = [crc32(name.encode()) for name in dict.fromkeys(names)]
    return (hashes + [0] * _SET_SIZE)[:_SET_SIZE]
