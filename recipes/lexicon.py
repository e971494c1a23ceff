"""Build the word list that mends hyphenation: `python -m recipes.lexicon TOKENIZER_JSON`.

Give it the `tokenizer.json` of any encoder with the vocabulary of bert-base-uncased.
"""

import argparse
import gzip
import json
from pathlib import Path

from corevent.text.hyphenation import LEXICON


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizer", type=Path)
    vocabulary = json.loads(parser.parse_args().tokenizer.read_bytes())["model"]["vocab"]
    words = sorted(word for word in vocabulary if len(word) > 1 and word.isascii() and word.isalpha())
    LEXICON.write_bytes(gzip.compress("\n".join(words).encode(), mtime=0))
    print(f"{len(words):,} words")


if __name__ == "__main__":
    main()
