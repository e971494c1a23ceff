"""Fit the ranker of antecedents. The encoder reads each document once, and the ranker learns from its states."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from scipy.linalg import block_diag
from torch.nn import functional

from corevent import Document
from corevent.model import Model
from corevent.systems import Request
from corevent.systems.neural import runtime
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.coreference import ranking
from corevent.systems.neural.heads.protocol import Arrays, Prediction
from corevent.systems.neural.reader import Reader
from recipes import news, written
from recipes.data import split

_LAYERS = ["maven", "news", "realis"]
_DECODING = {"rank_share": 0.8, "rank_threshold": 0.5, "given_rank_threshold": 0.35}
_WIDTH, _VIEWS, _MEMBERS = 48, 24, 3
_EPOCHS, _BATCH, _LEARNING_RATE, _DECAY, _DROPOUT = 4, 24, 3e-3, 0.05, 0.3
# Ranking rewards any one right antecedent. A little of the pairwise loss keeps the others' scores meaningful.
_PAIRWISE = 0.3


def corpora() -> list[tuple[list[Document], int]]:
    """Give each corpus with how many times an epoch it is read."""
    return [
        (split("ecbplus", "train"), 2),
        (split("meantime", "train"), 4),
        (split("gum", "train"), 8),
        (written.stories(), 1),
        (news.labelled(news.TRAINING[-1]), 1),
    ]


def examples(reader: Reader, documents: Iterable[Document]) -> Iterator[Arrays]:
    """Describe the likely pairs of each document's gold mentions, and say which corefer."""
    heads, request = reader.heads, Request(keep_mentions=True, without=frozenset({"salience"}))
    for document in (each for each in documents if len(each.mentions) > 1):
        words = heads.split(document.text)
        prediction = heads.predict(document, words, reader.read(reader.windows(words)), request)
        yield from filter(None, [example(prediction, heads.parameters.layout)])


def example(prediction: Prediction, layout: dict[str, Any]) -> Arrays:
    rows = prediction.arrays["given"]
    if given := ranking.inputs(prediction, np.sort(rows), layout | {ranking.LAYERS: _LAYERS}):
        chains = np.array([mention.chain for mention in prediction.document.mentions])[rows.argsort()]
        given["gold"] = (chains[given["later"]] == chains[given["earlier"]]).astype(np.float32)
    return given


def loss(logits: torch.Tensor, batch: Arrays) -> torch.Tensor:
    """The marginal likelihood of a mention's right antecedents, or of the dummy if it has none (Lee et al. 2017)."""

    def totals(values: torch.Tensor) -> torch.Tensor:
        return torch.zeros(len(batch["states"])).index_add(0, batch["later"], values)

    odds, gold = logits.clamp(max=30).exp(), batch["gold"]
    ranked = (totals(odds) + 1).log() - (totals(odds * gold) + (totals(gold) == 0)).log()
    return ranked.sum() + _PAIRWISE * functional.binary_cross_entropy_with_logits(
        logits, gold, reduction="sum"
    )


def fit(course: Sequence[Arrays], seed: int) -> Arrays:
    """Train one ranker."""
    torch.manual_seed(seed)
    shapes = ranking.shapes(course[0]["states"].shape[1], {ranking.LAYERS: _LAYERS}, _WIDTH, _VIEWS)
    weights = {
        name: (0.6 * torch.randn(shape) / shape[0] ** 0.5).requires_grad_() for name, shape in shapes.items()
    }
    chance = random.Random(seed)
    order = [each for _ in range(_EPOCHS) for each in chance.sample(course, len(course))]
    starts = range(0, len(order), _BATCH)
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, len(starts), pct_start=0.1)
    for start in starts:
        batch = _joined(order[start : start + _BATCH])
        batch["states"] = functional.dropout(batch["states"], _DROPOUT)
        optimizer.zero_grad()
        loss(ranking.logits(weights, batch), batch).backward()
        optimizer.step()
        schedule.step()
    return {name: own.detach().numpy() for name, own in weights.items()}


def averaged(members: Sequence[Arrays]) -> Arrays:
    """Lay rankers side by side, as one that gives their mean score."""
    own = {name: [member[name] for member in members] for name in members[0]}
    return {
        **{name: np.concatenate(own[name], -1) for name in ("rank_view", "rank_pair", "rank_hidden_bias")},
        **{name: np.mean(own[name], 0) for name in ("rank_direct", "rank_bias")},
        "rank_product": block_diag(*own["rank_product"]),
        "rank_out": np.concatenate(own["rank_out"]) / len(members),
    }


def added(model: Model) -> Model:
    """Return the model with a ranker."""
    reader = runtime.load(model, device="cpu").reader(threads=1)
    course = [each for documents, times in corpora() for each in list(examples(reader, documents)) * times]
    return with_weights(model, averaged([fit(course, seed) for seed in range(_MEMBERS)]))


def with_weights(model: Model, weights: Arrays) -> Model:
    heads, parameters = Heads.stored(model), model.manifest.parameters
    heads.parameters.weights.update(weights)
    parameters = parameters | {
        "layout": parameters["layout"] | {ranking.LAYERS: _LAYERS},
        "decoding": parameters["decoding"] | _DECODING,
    }
    return Model(replace(model.manifest, parameters=parameters), {**model.files, **heads.file()})


def _joined(documents: Sequence[Arrays]) -> Arrays:
    starts = np.cumsum([0, *(len(each["states"]) for each in documents)])
    columns = {name: [each[name] for each in documents] for name in ("states", "features", "gold")}
    for name in ("later", "earlier"):
        columns[name] = [each[name] + start for each, start in zip(documents, starts, strict=False)]
    return {name: torch.from_numpy(np.concatenate(own)) for name, own in columns.items()}
