"""Write the ordinary text that `corevent define` compares examples with: `python -m recipes.background`.

It is a sample of the model-labelled passages, without their labels, joined to the length of short articles.
"""

import gzip
import random
from collections.abc import Iterator

from corevent import Document
from corevent.systems.neural.definition import BACKGROUND
from recipes import written

_PASSAGE_WORDS = 150
_STORIES, _ERE = 85, 35


def text() -> str:
    """Join the passages by form feeds."""
    # The passages on what did not happen are no ordinary text.
    stories = [each for each in written.stories() if not each.id.startswith("did_not_happen")]
    return "\f".join([*list(_passages(stories))[:_STORIES], *list(_passages(written.ere_passages()))[:_ERE]])


def _passages(documents: list[Document]) -> Iterator[str]:
    parts: list[str] = []
    for document in random.Random(0).sample(documents, len(documents)):
        parts.append(document.text)
        if sum(len(part.split()) for part in parts) > _PASSAGE_WORDS:
            yield "\n\n".join(parts)
            parts = []


if __name__ == "__main__":
    BACKGROUND.write_bytes(gzip.compress(text().encode(), mtime=0))
