"""Adjust the embedded model's realis outputs, on data in which people's labels weigh more than in training.

The model-labelled articles far outnumber them there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from corevent import Document
from corevent.model import Model
from corevent.systems import Request, logistic
from corevent.systems.neural import runtime
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.labels.space import REALIS, allowed_labels
from corevent.systems.neural.heads.protocol import Array
from corevent.systems.neural.reader import Reader
from recipes import news, news_mixture

_PULL = 30.0
_GIVEN = Request(keep_mentions=True, without=frozenset({"arguments", "coreference", "salience"}))


def training() -> list[Document]:
    sets = news_mixture.older()
    gold = sets["MEANTIME"] + sets["UDS-IH2"][::2]
    return gold + sets["model-labelled stories"] + news.labelled(news.HELD_BACK)[::2]


def refit(model: Model, documents: Sequence[Document]) -> Model:
    """Return the model with realis outputs that fit the documents, and stay near its own."""
    reader, heads = runtime.load(model, device="cpu").reader(threads=1), Heads.stored(model)
    weights, columns = heads.parameters.weights, heads.get("labels").space.columns[REALIS]
    mentions, shares = zip(*(row for each in documents for row in _examples(reader, each)), strict=True)
    own = np.vstack([weights["label_out"][:, columns], weights["label_bias"][columns]])
    fitted = logistic.fit(np.c_[mentions, np.ones(len(mentions))], np.array(shares), own, _PULL)
    weights["label_out"][:, columns], weights["label_bias"][columns] = fitted[:-1], fitted[-1]
    return replace(model, files={**model.files, **heads.file()})


def _examples(reader: Reader, document: Document) -> Iterator[tuple[Array, Array]]:
    """Where a corpus allows two labels, the model's own shares between them are the target."""
    words, space = reader.heads.split(document.text), reader.heads.get("labels").space
    arrays = reader.heads.predict(document, words, reader.read(reader.windows(words)), _GIVEN).arrays
    for mention, row in zip(document.mentions, arrays["given"], strict=True):
        if allowed := allowed_labels(mention, "").get(REALIS):
            shares = arrays["probabilities"][row, space.columns[REALIS]].clip(min=1e-9)
            shares *= np.isin(space.layers[REALIS], allowed)
            yield arrays["mentions"][row], shares / shares.sum()
