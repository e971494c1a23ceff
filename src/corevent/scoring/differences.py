"""The scorer's mistakes, as notes on the mentions that they concern."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from corevent.document import Document, Mention
from corevent.scoring.alignment import align
from corevent.scoring.mistakes import mistakes
from corevent.scoring.settings import Settings

_UNJUDGED = "not judged"

_Place = tuple[int, int, str | None]
"""A mention's start, end and type, which tells the two tags of one span apart."""


@dataclass(frozen=True)
class Notes:
    """What is to be said of the mentions of one side."""

    gold: Document
    kinds: Mapping[_Place, Iterable[str]]

    def __call__(self, mention: Mention) -> tuple[str, ...]:
        if not self.gold.is_annotated(mention.start):
            return (_UNJUDGED,)
        return tuple(dict.fromkeys(self.kinds.get((mention.start, mention.end, mention.type), ())))


def differences(pairs: list[tuple[Document, Document]]) -> Iterator[tuple[Notes, Notes, Counter[str]]]:
    """Yield each pair's notes on gold, its notes on the prediction, and its count of mistakes by kind."""
    for aligned in align(pairs, Settings()):
        found = mistakes(aligned)
        sides: dict[str, dict[_Place, list[str]]] = {
            "gold": defaultdict(list),
            "predicted": defaultdict(list),
        }
        for mistake in found:
            for side, kinds in sides.items():
                # Of a link's two mentions, the later one is marked.
                for mention in mistake[side][-1:]:
                    kinds[mention["start"], mention["end"], mention.get("type")].append(mistake["kind"])
        gold = aligned.documents[0]
        counts = Counter(mistake["kind"] for mistake in found)
        yield Notes(gold, sides["gold"]), Notes(gold, sides["predicted"]), counts
