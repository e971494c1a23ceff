"""WordNet, through NLTK."""

import threading
from functools import cache, lru_cache
from typing import Any, NamedTuple

from corevent.errors import CoreventError, require

_PARTS_OF_SPEECH = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
# Rarer senses relate nearly any two words.
_SENSES = 3


class Senses(NamedTuple):
    """What WordNet says of a word's commonest senses. Each field is empty for a word that it lacks."""

    synsets: tuple[str, ...] = ()
    """Commonest first, such as attack.n.01."""
    categories: tuple[str, ...] = ()
    """The lexicographer file of each synset, such as noun.act."""
    hypernyms: tuple[str, ...] = ()
    """The synsets above the first one, nearest first."""
    derivations: tuple[str, ...] = ()
    """Related words of other parts of speech, such as destroy for destruction."""


class WordNet:
    """The copy on NLTK's data path. Threads may share it."""

    def __init__(self) -> None:
        self._reader = _lazy_reader()
        try:
            self.version: str = self._reader.get_version()
        except LookupError as error:
            raise CoreventError(
                "WordNet is not on NLTK's data path. Run: python -m nltk.downloader wordnet\n"
                "Or point NLTK_DATA at a folder that holds corpora/wordnet.zip."
            ) from error
        self.resources = {"wordnet": self.version}  # What a manifest records of it.
        # NLTK's reader seeks in files that all its callers share.
        self._lock = threading.Lock()
        self.senses = lru_cache(maxsize=100_000)(self._senses)

    def _senses(self, lemma: str, pos: str) -> Senses:
        if pos not in _PARTS_OF_SPEECH:
            return Senses()
        with self._lock:
            synsets = self._reader.synsets(lemma, _PARTS_OF_SPEECH[pos])[:_SENSES]
            if not synsets:
                return Senses()
            # NLTK returns a synset's pointers in the order of a set, which differs between processes.
            paths = [[above.name() for above in path[-2::-1]] for path in synsets[0].hypernym_paths()]
            spellings = [word for synset in synsets for word in synset.lemmas() if word.name() == lemma]
            derived = {form.name() for word in spellings for form in word.derivationally_related_forms()}
            return Senses(
                tuple(synset.name() for synset in synsets),
                tuple(synset.lexname() for synset in synsets),
                tuple(min(paths)),
                tuple(sorted(derived)),
            )


@cache
def load_wordnet() -> WordNet:
    """Open WordNet, once a process. Look a word up with `senses(lemma, pos)`."""
    return WordNet()


def _lazy_reader() -> Any:
    require("nltk", extra="papers")
    from nltk.corpus import CorpusReader, LazyCorpusLoader, WordNetCorpusReader

    class EnglishReader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the map to other languages' wordnets, which takes more than half of the start."""

    return LazyCorpusLoader("wordnet", EnglishReader, LazyCorpusLoader("omw-1.4", CorpusReader, []))
