"""The layers above mentions, each scored where gold annotates it."""

from collections.abc import Sequence
from typing import Any

from corevent.scoring import arguments, relations, salience
from corevent.scoring.alignment import Alignment
from corevent.scoring.counts import Counts, Tally, add, percent
from corevent.scoring.tally import total


class Layers:
    """What a corpus's gold has of arguments, relations and salience, and how those are counted."""

    def __init__(self, corpus: Sequence[Alignment]) -> None:
        self._corpus = corpus
        gold = [item.mention for document in corpus for item in document.gold]
        self._has_arguments = any(mention.arguments is not None for mention in gold)
        self._has_salience = any(mention.salience is not None for mention in gold)
        self._has_relations = any(document.documents[0].relations is not None for document in corpus)
        self._kinds = relations.kinds(corpus)

    def count(self, document: Alignment) -> Tally:
        """Count one document."""
        tally = relations.count(document)
        if self._has_salience:
            tally["salience", ""] = salience.count(document)
        return tally | arguments.count(document) if self._has_arguments else tally

    def figures(self, totals: Tally) -> dict[str, Any]:
        """Turn totals into percentages, with None for a layer that gold lacks."""
        result: dict[str, Any] = dict.fromkeys(["arguments", "relations", "salience"])
        if self._has_arguments:
            result["arguments"] = arguments.figures(totals, plain=self._corpus[0].settings.plain_roles)
        if self._has_relations:
            result["relations"] = relations.figures(totals, self._kinds)
        if self._has_salience:
            result["salience"] = {"main": percent(totals.get(("salience", ""), Counts()).score())}
        return result

    def add_breakdowns(self, result: dict[str, Any], totals: Tally) -> None:
        """Add the scores of each role and each kind, which are not resampled."""
        if self._has_arguments:
            result["arguments"]["by_role"] = arguments.by_role(totals, self._corpus)
        if self._has_relations:
            result["relations"]["by_kind"] = relations.by_kind(totals, self._kinds)

    def headline(self) -> dict[str, float]:
        """Give one figure for each layer, and count no more than it needs."""
        found = {}
        if self._has_arguments:
            found["argument_f1"] = 100 * add(map(arguments.on_matched_triggers, self._corpus)).score().f1
        if self._kinds:
            totals = total(map(relations.count, self._corpus))
            found["relation_f1"] = relations.figures(totals, self._kinds)["macro_f1"]
        if self._has_salience:
            found["salience_f1"] = 100 * add(map(salience.count, self._corpus)).score().f1
        return found
