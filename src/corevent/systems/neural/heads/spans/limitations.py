"""The triggers of a corpus that the span head cannot learn as they are annotated."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from corevent.document import Document, Mention
from corevent.systems.corpus import annotated_mentions
from corevent.systems.neural.heads.spans.shapes import MAX_GAPPED_WIDTH, MAX_WIDTH, shape_of
from corevent.systems.neural.supervision import DEFAULT_SCHEME, supervision
from corevent.text.words import Words, split


def limitations(corpus: Sequence[Document]) -> list[str]:
    """Count the mentions with each flaw, and say what becomes of them."""
    counts: Counter[str] = Counter()
    for document in corpus:
        mentions = list(annotated_mentions([document]))
        counts["lie outside the annotated regions, and are not learnt"] += len(document.mentions) - len(
            mentions
        )
        if mentions and (words := split(document.text)):
            counts.update(filter(None, (_flaw(words, mention) for mention in mentions)))
        tags = Counter(own for own, _ in {(mention.spans, mention.type) for mention in mentions})
        counts["repeat another's span and type: only one is predicted"] += len(mentions) - tags.total()
        counts["are third tags on one span: at most two are predicted"] += sum(
            max(0, n - 2) for n in tags.values()
        )
        pieces = sorted(piece for each in tags for piece in each)
        overlaps = sum(left[1] > right[0] for left, right in pairwise(pieces))
        counts["overlap another: only one of the two can be predicted"] += overlaps
    notes = [f"{count:,} of the mentions {flaw}." for flaw, count in counts.items() if count]
    if all(supervision(document).notion != DEFAULT_SCHEME for document in corpus):
        notes.append("No document follows the default annotation scheme, so finding mentions is not taught.")
    return notes


def _flaw(words: Words, mention: Mention) -> str | None:
    pieces = [words.covering(span) for span in mention.spans]
    if shape_of(pieces) is None:
        if mention.pieces:
            return (
                f"have pieces that are not two words within {MAX_GAPPED_WIDTH}: their first piece is learnt"
            )
        return f"are longer than {MAX_WIDTH} words: their first {MAX_WIDTH} are learnt"
    if words.starts[pieces[0][0]] < mention.start or words.ends[pieces[-1][1]] > mention.end:
        return "start or end inside a word: the whole word is learnt"
    return None
