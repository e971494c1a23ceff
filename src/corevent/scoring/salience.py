"""Salience, as the choice of the main events' mentions."""

from corevent.document import MAIN_SALIENCE
from corevent.scoring.alignment import Alignment
from corevent.scoring.counts import Counts


def count(document: Alignment) -> Counts:
    """Count the mentions that each side calls main, among those that both have and gold gives a salience."""
    right = gold = predicted = 0
    for match in document.by_span:
        if (wanted := document.gold[match.gold].mention.salience) is not None:
            is_said = (document.predicted[match.predicted].mention.salience or 0) >= MAIN_SALIENCE
            gold += wanted >= MAIN_SALIENCE
            predicted += is_said
            right += is_said and wanted >= MAIN_SALIENCE
    return Counts(right, gold, right, predicted)
