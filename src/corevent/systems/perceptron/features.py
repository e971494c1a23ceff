"""The feature templates of triggers. Changing one changes what saved weights mean: raise `VERSION`."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from corevent.systems.linguistics import Analysis, Token, WordNet
from corevent.systems.perceptron.lexicons import Lexicons

VERSION = 1

_OUTSIDE = Token(0, 0, "", "", "", "", 0, "", -1)
_MOST_DEPENDENTS = 6


class Entry(NamedTuple):
    """What the lexicons say of a lemma."""

    verb: str
    """The verb that it is or nominalises, else the lemma itself."""
    synsets: tuple[str, ...]
    """Its own, then its verb's."""
    hypernym: str
    verb_class: str
    features: tuple[str, ...]


class Lexicon:
    """WordNet, NOMLEX and VerbNet behind one look-up."""

    def __init__(self, wordnet: WordNet, lexicons: Lexicons) -> None:
        self._wordnet = wordnet
        self._lexicons = lexicons
        self.entry = lru_cache(maxsize=50_000)(self._entry)

    def _entry(self, lemma: str, pos: str) -> Entry:
        senses = self._wordnet.senses(lemma, pos)
        features = [f"lemma={lemma}", f"lemma,pos={lemma},{pos}", f"pos={pos}"]
        features += [f"suffix={lemma[-size:]},{pos}" for size in (2, 3, 4) if len(lemma) > size + 1]
        features += [f"synset={name}" for name in senses.synsets[:1] + senses.hypernyms[:2]]
        features += [f"synset={name}" for name in senses.hypernyms[2:][-6:-1]]
        features += [f"category={name}" for name in senses.categories[:1] or [f"none,{pos}"]]
        features += [f"any category={name}" for name in dict.fromkeys(senses.categories)]
        verb = lemma if pos == "VERB" else None
        if pos in ("NOUN", "PROPN"):
            listed = self._lexicons.nomlex.get(lemma)
            verb, kind = listed or (self._derived_verb(lemma, senses.derivations), "")
            features += [f"nominalisation={kind}"] if kind else []
            features += [f"deverbal={lemma[-3:] if verb != lemma else ''}", "deverbal"] if verb else []
        if verb is None:
            return Entry(lemma, senses.synsets, "".join(senses.hypernyms[:1]), "", tuple(features))
        verbal = self._wordnet.senses(verb, "VERB")
        classes = self._lexicons.verbnet.get(verb, [])[:3]
        features += [f"verb={verb}", *(f"verb category={name}" for name in verbal.categories[:1])]
        features += [f"verb class={number}" for number in classes]
        features += [f"verb group={group}" for group in dict.fromkeys(n.partition(".")[0] for n in classes)]
        synsets = tuple(dict.fromkeys(senses.synsets + verbal.synsets))
        return Entry(verb, synsets, "".join(senses.hypernyms[:1]), "".join(classes[:1]), tuple(features))

    def _derived_verb(self, noun: str, derivations: tuple[str, ...]) -> str | None:
        verbs = [word for word in derivations if self._wordnet.senses(word, "VERB").synsets]
        return max(verbs, key=lambda verb: SequenceMatcher(a=noun, b=verb).ratio(), default=None)


class Templates:
    """Names the features of one document's tokens and segments."""

    def __init__(self, analysis: Analysis, lexicon: Lexicon) -> None:
        self.analysis = analysis
        self.tokens = analysis.tokens
        self.entries = [lexicon.entry(token.lemma, token.pos) for token in self.tokens]
        self._repeats = Counter(entry.verb for entry in self.entries)

    def token(self, index: int) -> list[str]:
        """Name a token's features. Each has a weight for every place in a trigger, type and realis."""
        token, entry = self.tokens[index], self.entries[index]
        return [
            "bias",
            f"word={token.text.lower()}",
            f"tag={token.tag}",
            f"shape={_shape(token.text)}",
            f"repeats={min(self._repeats[entry.verb], 3)},{token.pos}",
            *entry.features,
            *self._context(index),
            *self._dependencies(index),
        ]

    def segment(self, start: int, end: int, head: int) -> list[str]:
        """Name the features that a run of tokens has as a whole."""
        if end - start == 1:
            return ["length=1"]
        tokens = self.tokens[start:end]
        tops = sum(not start <= token.head < end or token.dep == "ROOT" for token in tokens)
        return [
            f"length={end - start}",
            f"connected={tops == 1}",
            "lemmas=" + " ".join([token.lemma for token in tokens]),
            "parts of speech=" + " ".join([token.pos for token in tokens]),
            "relations=" + " ".join(["*" if i == head else self.tokens[i].dep for i in range(start, end)]),
        ]

    def _context(self, index: int) -> list[str]:
        token = self.tokens[index]
        far_left, left, right, far_right = (self._neighbour(index, step) for step in (-2, -1, 1, 2))
        return [
            f"lemma-2={far_left.lemma}",
            f"lemma-1={left.lemma}",
            f"lemma+1={right.lemma}",
            f"lemma+2={far_right.lemma}",
            f"tags-1={left.tag},{token.tag}",
            f"tags+1={token.tag},{right.tag}",
            f"pos-2={far_left.pos},{left.pos},{token.pos}",
            f"pos+2={token.pos},{right.pos},{far_right.pos}",
            f"lemmas-1={left.lemma},{token.lemma}",
            f"lemmas+1={token.lemma},{right.lemma}",
        ]

    def _dependencies(self, index: int) -> Iterator[str]:
        token = self.tokens[index]
        governor = self.tokens[token.head]
        yield f"relation={token.dep}"
        yield f"relation,tag={token.dep},{token.tag}"
        if token.head != index:
            yield f"governor={token.dep},{governor.lemma}"
            yield f"path={token.pos},{token.dep},{governor.dep}"
            yield f"grandparent={token.dep},{self.tokens[governor.head].lemma}"
            yield from (f"governor's={token.dep},{word}" for word in self._auxiliaries(token.head)[:2])
        for child in self.analysis.children[index][:_MOST_DEPENDENTS]:
            dependent = self.tokens[child]
            if dependent.dep != "punct":
                yield f"dependent={token.pos},{dependent.dep}"
                yield f"dependent lemma={dependent.dep},{dependent.lemma}"

    def _auxiliaries(self, index: int) -> list[str]:
        dependents = (self.tokens[child] for child in self.analysis.children[index][:_MOST_DEPENDENTS])
        return [token.lemma for token in dependents if token.dep in ("aux", "neg", "mark")]

    def _neighbour(self, index: int, step: int) -> Token:
        inside = 0 <= index + step < len(self.tokens)
        if inside and self.tokens[index + step].sentence == self.tokens[index].sentence:
            return self.tokens[index + step]
        return _OUTSIDE


def _shape(word: str) -> str:
    kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", kinds)
