"""From text to an `Analysis`, through one of spaCy's English models."""

import re
import sys
import threading
from collections import OrderedDict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from corevent.errors import CoreventError, require
from corevent.systems.linguistics.analysis import Analysis, Token

DEFAULT_MODEL = "en_core_web_md"

# Enough for a corpus of a thousand articles, at about 200 bytes a token.
_CACHED_TOKENS = 600_000
# The parser's memory grows with its input, so a long text goes in passages of at most this many words.
_PASSAGE_WORDS = 2_000
# Longer runs of characters are cut, because spaCy strips their affixes in quadratic time.
_WORD = re.compile(r"[^\s\x00\u200b\ufeff]{1,200}")
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|[\f\u2029]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Parser:
    """A spaCy model that remembers its latest analyses. Threads may share it."""

    def __init__(self, name: str) -> None:
        # A folder goes by its whole path, so that a saved model finds it from any working folder.
        self.name = _locate(name)
        self.nlp = _load_spacy(self.name)
        self.version: str = self.nlp.meta["version"]
        self.resources = {"spacy": f"{self.name} {self.version}"}  # What a manifest records of it.
        self._analyses: OrderedDict[str, Analysis] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def analyse(self, text: str) -> Analysis:
        """Parse a text. Spacing and line ends change nothing, except that a blank line ends a sentence."""
        with self._lock:
            if text in self._analyses:
                self._analyses.move_to_end(text)
                return self._analyses[text]
            tokens: list[Token] = []
            for words in _passages(_SURROGATE.sub("\ufffd", text)):
                tokens += self._parse(words, len(tokens), tokens[-1].sentence if tokens else -1)
            analysis = self._analyses[text] = Analysis(tuple(tokens))
            self._size += len(tokens) + 1
            while self._size > _CACHED_TOKENS:
                self._size -= len(self._analyses.popitem(last=False)[1].tokens) + 1
            return analysis

    def _parse(self, words: list[re.Match[str]], before: int, sentence: int) -> list[Token]:
        doc = self.nlp.tokenizer(" ".join(word[0] for word in words))
        starts = []
        place, start = 0, words[0].start()
        for token in doc:
            starts.append(start)
            start += len(token)
            if token.whitespace_:
                place += 1
                start = words[place].start()
                if _opens_paragraph(words, place):
                    doc[token.i + 1].is_sent_start = True
        tokens = []
        for token, start in zip(self.nlp(doc), starts, strict=True):
            sentence += bool(token.is_sent_start)
            strings = token.text, token.lemma_.lower(), token.pos_, token.tag_, token.dep_
            text, lemma, pos, tag, dep = map(sys.intern, strings)
            head = before + token.head.i
            tokens.append(Token(start, start + len(text), text, lemma, pos, tag, head, dep, sentence))
        return tokens


@cache
def load_parser(name: str) -> Parser:
    """Open an installed spaCy model, or a model's folder, once a process."""
    return Parser(name)


def _locate(name: str) -> str:
    if name in require("spacy", extra="papers").util.get_installed_models():
        return name
    folder = Path(name)
    if (folder / "config.cfg").is_file():
        return str(folder.resolve())
    if name.isidentifier():
        raise CoreventError(
            f"the spaCy model {name!r} is not installed. Run: python -m spacy download {name}\n"
            f"Where that is out of reach, run: conda install -c conda-forge spacy-model-{name}"
        )
    raise CoreventError(
        f"there is no spaCy model at {name!r}. That must be a folder that holds the model's config.cfg, "
        f"or the name of an installed one, such as {DEFAULT_MODEL}."
    )


def _load_spacy(name: str) -> Any:
    try:
        nlp = require("spacy", extra="papers").load(name, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise CoreventError(
            f"spaCy cannot load the model {name!r}. Install or copy it again. spaCy says: {error}"
        ) from error
    if nlp.lang != "en" or not {"tagger", "parser", "lemmatizer"} <= set(nlp.pipe_names):
        raise CoreventError(
            f"the spaCy model {name!r} must tag, parse and lemmatise English, as {DEFAULT_MODEL} does"
        )
    return nlp


def _passages(text: str) -> Iterator[list[re.Match[str]]]:
    """Yield runs of words, cut at a paragraph's end, or failing that at a full stop."""
    words: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        words.append(word)
        if len(words) > _PASSAGE_WORDS:
            cut = max(
                range(_PASSAGE_WORDS // 2, len(words)),
                key=lambda place: (_opens_paragraph(words, place), words[place - 1][0][-1] in ".!?", place),
            )
            yield words[:cut]
            del words[:cut]
    if words:
        yield words


def _opens_paragraph(words: list[re.Match[str]], place: int) -> bool:
    word = words[place]
    return bool(_BLANK_LINE.search(word.string, words[place - 1].end(), word.start()))
