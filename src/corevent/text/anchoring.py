"""Carrying predictions over to gold's copy of a text, where the two copies correspond unit for unit."""

import re
from dataclasses import replace

from corevent.document import Document


def anchor(predicted: Document, text: str) -> Document | None:
    """Return the predictions with offsets into `text`, or None if there is no sure way to.

    Characters correspond where only white space differs, as after tokenising or a change of line ends.
    Words do where both texts have as many: CoNLL files count tokens, and their words are never compared.
    """
    unit = r"\S" if "".join(predicted.text.split()) == "".join(text.split()) else r"\S+"
    own, other = ([found.span() for found in re.finditer(unit, copy)] for copy in (predicted.text, text))
    if len(own) != len(other):
        return None
    starts = {old[0]: new[0] for old, new in zip(own, other, strict=True)}
    ends = {old[1]: new[1] for old, new in zip(own, other, strict=True)}
    mentions = []
    for mention in predicted.mentions:
        if not all(start in starts and end in ends for start, end in mention.spans):
            return None
        pieces = tuple((starts[start], ends[end]) for start, end in mention.spans)
        mentions.append(replace(mention, start=pieces[0][0], end=pieces[-1][1], pieces=pieces, text=""))
    return Document(text, mentions, id=predicted.id)
