"""Carrying predictions over to gold's copy of a text, where the two copies correspond unit for unit."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from operator import itemgetter

from corevent.document import Argument, Document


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

    def carried(argument: Argument) -> Argument:
        """Move an argument to the units that it touches."""
        first = min(bisect_right(own, argument.start, key=itemgetter(1)), len(own) - 1)
        last = max(first, bisect_left(own, argument.end, key=itemgetter(0)) - 1)
        return replace(argument, start=other[first][0], end=other[last][1], text="")

    mentions = []
    for mention in predicted.mentions:
        if not all(start in starts and end in ends for start, end in mention.spans):
            return None
        pieces = tuple((starts[start], ends[end]) for start, end in mention.spans)
        arguments = mention.arguments and tuple(map(carried, mention.arguments))
        mentions.append(
            replace(
                mention, start=pieces[0][0], end=pieces[-1][1], pieces=pieces, text="", arguments=arguments
            )
        )
    return Document(text, mentions, id=predicted.id, relations=predicted.relations)
