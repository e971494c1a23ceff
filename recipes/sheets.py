"""Choose unlabelled Wikinews articles and propose their triggers: `python -m recipes.sheets FOLDER`.

Each file in the folder is a sheet of ten articles for `recipes.labelling`.
"""

import argparse
import json
import random
import re
from itertools import zip_longest
from pathlib import Path

import corevent
from corevent import Document
from corevent.text.sentences import sentence_spans
from recipes import held_out, news

_ARTICLES_A_SHEET = 10
# Low, since refusing a proposal is less work than adding a trigger.
_THRESHOLD = 0.35
# Events that did not happen, and violence, are rare in a random sample and costly to get wrong.
_WANTED = re.compile(
    r"\b(foil|thwart|avert|prevent|den[iy]|hoax|called off|narrowly|bomb|gunm[ae]n|shot|airstrike|laid off)"
)


def chosen() -> list[Document]:
    """Order the articles of usual length, taking in turn from the wanted ones and from each source."""
    groups: dict[str, list[Document]] = {}
    for article in news.unlabelled():
        if 100 < len(article.text.split()) < 450 and held_out.is_clean(article.text):
            source = "politics and business" if "tosca" in article.id else "any subject"
            groups.setdefault("wanted" if _WANTED.search(article.text) else source, []).append(article)
    for group in groups.values():
        random.Random(0).shuffle(group)
    general = groups["any subject"]
    turns = zip_longest(groups["wanted"], general[::2], groups["politics and business"], general[1::2])
    return [article for turn in turns for article in turn if article]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sheets", type=int, default=60)
    parser.add_argument("-m", "--model")
    arguments = parser.parse_args()
    extractor, articles = corevent.load(arguments.model, threshold=_THRESHOLD), chosen()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for number in range(arguments.sheets):
        sheets = (
            {
                "id": article.id,
                "sentences": sentence_spans(article.text),
                "proposals": sorted({(each.start, each.end) for each in extractor(article.text).mentions}),
            }
            for article in articles[number * _ARTICLES_A_SHEET :][:_ARTICLES_A_SHEET]
        )
        (arguments.folder / f"{number:03d}.jsonl").write_text(
            "".join(json.dumps(each) + "\n" for each in sheets)
        )


if __name__ == "__main__":
    main()
