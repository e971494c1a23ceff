"""Score predicted events against gold ones, as the official scorers do."""

from corevent.scoring.evaluation import compare, headline, score

__all__ = ["compare", "headline", "score"]
