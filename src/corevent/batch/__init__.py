"""Corpus runs: many documents, on many cores or machines, with nothing lost when one is interrupted."""

from corevent.batch.bag import map_bag
from corevent.batch.corpus import run
from corevent.batch.summary import Summary

__all__ = ["Summary", "map_bag", "run"]
