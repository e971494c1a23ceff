"""Extraction as one step of a user's own Dask computation."""

import pickle
from collections.abc import Iterable
from typing import Any

from corevent.document import Document
from corevent.errors import CoreventError, require
from corevent.extractor import Choices, Extractor, Layers


def map_bag(
    extractor: Extractor,
    bag: Any,
    *,
    keep_mentions: bool = False,
    keep_labels: bool = False,
    date: object = None,
    main: bool | None = None,
    without: Layers | None = None,
) -> Any:
    """Turn a Dask bag of texts or documents into a lazy bag of documents with their events, in order.

    The model is one task of the graph, so each worker of a cluster gets it once. A plain string's
    id is its position in its partition. The options are those of `pipe`.
    """
    if not isinstance(bag, require("dask.bag", extra="dask").Bag):
        raise CoreventError(f"map_bag takes a Dask bag, not {type(bag).__name__}. For a list, use `pipe`.")
    choices = Choices.of(extractor, date=date, main=main, without=without)
    # As bytes, the model is not loaded by the scheduler, which only passes it on.
    model = require("dask", extra="dask").delayed(_load)(pickle.dumps(extractor))
    return bag.map_partitions(
        _annotate, model, keep_mentions=keep_mentions, keep_labels=keep_labels, **vars(choices)
    )


def _load(pickled: bytes) -> Extractor:
    extractor: Extractor = pickle.loads(pickled)
    extractor.threads = extractor.threads or 1  # Dask gives each of its threads a partition.
    return extractor


def _annotate(texts: Iterable[str | Document], extractor: Extractor, **options: Any) -> list[Document]:
    return list(extractor.pipe(texts, **options))
