"""Telling a word that was split at a line end ("kid- napped") from a compound ("rebel- held").

`lexicon.txt.gz` lists the whole words in the vocabulary of BERT (Devlin et al. 2019; Apache 2.0).
`python -m recipes.lexicon` builds it.
"""

import gzip
import re
from functools import cache
from pathlib import Path

LEXICON = Path(__file__).with_name("lexicon.txt.gz")

# Tokenised text has a space before the hyphen too, so "14 - year - old" is no break.
BREAK = re.compile(r"[-‐](?<=[^\W\d_]{2}.)(?:[ \t]{0,8}(\r\n?|\n)[ \t]{0,40}| )(?=([^\W\d_]{2,30}))")
_LEFT = re.compile(r"[^\W\d_]+\Z")
_LONGEST = 30
# After these, the hyphen is suspended: "pre- and post-war".
_CONJUNCTIONS = frozenset({"and", "or", "nor", "to", "but"})
_ENDINGS = ("s", "es", "d", "ed", "ing", "ings", "er", "ers", "ly", "ment", "ments")


def splits_word(match: re.Match[str]) -> bool:
    """Say whether the letters on either side of a `BREAK` are one word."""
    before = _LEFT.search(match.string, max(0, match.start() - _LONGEST), match.start())
    left, right, at_line_end = before[0] if before else "", match[2], bool(match[1])
    if not (right.islower() or (left + right).isupper()):
        return False
    if right.lower() in _CONJUNCTIONS:
        return at_line_end and (left + right).lower() in _words()
    if _is_word(left + right):
        return True
    # The lexicon lacks rare words. A half that is no word shows one up, unless it may be a name.
    fragments = left.islower() and not _is_word(left), not _is_word(right)
    return any(fragments) if at_line_end else all(fragments)


def _is_word(letters: str) -> bool:
    word, known = letters.lower(), _words()
    stems = [stem for ending in _ENDINGS if word.endswith(ending) and len(stem := word[: -len(ending)]) > 3]
    return word in known or any(
        stem in known or f"{stem}e" in known or (stem[-1] == stem[-2] and stem[:-1] in known)
        for stem in stems
    )


@cache
def _words() -> frozenset[str]:
    return frozenset(gzip.decompress(LEXICON.read_bytes()).decode().split())
