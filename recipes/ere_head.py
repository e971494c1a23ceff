"""Fit the embedded model's Rich ERE outputs anew, on the model-labelled passages alone.

In training, MAVEN's types allow most subtypes or none, and outnumber the passages twenty times. They teach the
encoder much, but leave the outputs leaning to Conflict.Attack and to no subtype.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corevent import Document, Mention
from corevent.model import Model
from corevent.systems import Request, logistic
from corevent.systems.neural import runtime
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.protocol import Array
from corevent.systems.neural.reader import Reader
from recipes import written

_DECAY = 3.0
_PARAGRAPH = 5
# An unmarked candidate this likely is an event of no subtype.
_EVENT_LOGIT = -1
_UNNEEDED = frozenset({"arguments", "coreference", "salience"})


def refit(model: Model) -> Model:
    """Return the model with a logistic regression from its mentions to the subtypes."""
    reader, heads = runtime.load(model, device="cpu").reader(threads=1), Heads.stored(model)
    space, weights = heads.get("labels").space, heads.parameters.weights
    passages = written.ere_passages()
    passages += list(paragraphs(passages))
    mentions, types = zip(*(row for each in passages for row in _examples(reader, each)), strict=True)
    x = np.c_[mentions, np.ones(len(mentions))]
    y = np.array([[own == label for label in space.layers["ere"]] for own in types])
    fitted, columns = logistic.fit(x, y, np.zeros((x.shape[1], y.shape[1])), _DECAY), space.columns["ere"]
    weights["label_out"][:, columns], weights["label_bias"][columns] = fitted[:-1], fitted[-1]
    return replace(model, files={**model.files, **heads.file()})


def _examples(reader: Reader, passage: Document) -> Iterator[tuple[Array, str | None]]:
    text = reader.heads.split(passage.text)
    encoded = list(reader.read(reader.windows(text)))
    given = reader.heads.predict(
        passage, text, encoded, Request(keep_mentions=True, without=_UNNEEDED)
    ).arrays
    yield from zip(given["mentions"][given["given"]], (each.type for each in passage.mentions), strict=True)
    found = reader.heads.predict(passage, text, encoded, Request(without=_UNNEEDED)).arrays
    for (first, last), logit, mention in zip(
        found["places"], found["logits"], found["mentions"], strict=True
    ):
        marked = any(
            each.start < text.ends[last] and text.starts[first] < each.end for each in passage.mentions
        )
        if logit > _EVENT_LOGIT and not marked:
            yield mention, None


def paragraphs(passages: list[Document]) -> Iterator[Document]:
    """Join passages at random. A mention's state shifts with the text around it."""
    passages = random.Random(0).sample(passages, len(passages))
    for start in range(0, len(passages), _PARAGRAPH):
        text, mentions = "", []
        for passage in passages[start : start + _PARAGRAPH]:
            mentions += [
                Mention(len(text) + each.start, len(text) + each.end, type=each.type)
                for each in passage.mentions
            ]
            text += passage.text + " "
        yield Document(text, mentions)
