"""Fit the ranker of antecedents. The encoder reads each document once, and a fit then takes seconds.

The pair model has its training documents by heart, so the ranker learns from them without seeing its logit. A last,
linear fit on dev weighs the two. Each document is learnt with its gold mentions, and with those that the model finds.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from corevent import Document
from corevent.model import Model
from corevent.systems import Request
from corevent.systems.neural import runtime
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.coreference import ranking
from corevent.systems.neural.heads.protocol import Array, Arrays, Prediction
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.supervision import supervision
from recipes import news, news_mixture, written
from recipes.data import split

Corpora = list[tuple[list[Document], int]]
"""Each corpus, with how many times it counts."""

_LAYOUT = {ranking.LAYERS: ["maven", "news", "realis"]}
_DECODING = {"rank_threshold": 0.3, "given_rank_threshold": 0.3}
_WIDTH, _MEMBERS = 48, 3
_EPOCHS, _BATCH, _LEARNING_RATE, _DECAY = 4, 24, 3e-3, 0.05
# Ranking rewards any one right antecedent. Chains merge on their pairs' mean, so the other pairs must be right too.
_PAIRWISE = 0.3
# Dev is small, so its weights for the features are held near zero.
_PULL = 150
_FOUND_LOGIT = -0.4


def training() -> Corpora:
    """ECB+ and the stories give the hard negatives: one word for two events."""
    gold = [(split("ecbplus", "train"), 1), (split("meantime", "train"), 3), (news_mixture.gum("train"), 4)]
    return [*gold, (written.stories(), 1), (news.labelled(news.HELD_BACK), 1)]


def dev() -> Corpora:
    gold = [(split("ecbplus", "dev"), 1), (split("meantime", "dev"), 3), (news_mixture.gum("dev"), 2)]
    return [*gold, (news.labelled("dev"), 1)]


def added(model: Model) -> Model:
    """Return the model with a ranker."""
    reader = runtime.load(model, device="cpu").reader(threads=1)
    course, held = (list(_examples(reader, corpora)) for corpora in (training(), dev()))
    return with_weights(model, stacked(averaged([fit(course, seed) for seed in range(_MEMBERS)]), held))


def with_weights(model: Model, weights: Arrays) -> Model:
    heads, parameters = Heads.stored(model), model.manifest.parameters
    heads.parameters.weights.update(weights)
    parameters = parameters | {
        "layout": parameters["layout"] | _LAYOUT,
        "decoding": parameters["decoding"] | _DECODING,
    }
    return Model(replace(model.manifest, parameters=parameters), {**model.files, **heads.file()})


def example(prediction: Prediction, layout: dict[str, Any]) -> Arrays:
    """Describe the likely pairs of a document's given or found mentions, and say which corefer."""
    rows, chains = _given(prediction) if prediction.request.keep_mentions else _found(prediction)
    if len(rows) < 2 or not (pairs := ranking.shortlisted(prediction, rows, layout | _LAYOUT)):
        return {}
    gold = chains[pairs.later] == chains[pairs.earlier]
    return {"later": pairs.later, "features": pairs.features, "gold": gold.astype(np.float32)}


def loss(logits: torch.Tensor, batch: Arrays) -> torch.Tensor:
    """The marginal likelihood of a mention's right antecedents, or of the dummy if it has none (Lee et al. 2017)."""

    def totals(values: torch.Tensor) -> torch.Tensor:
        return torch.zeros(int(batch["later"][-1]) + 1).index_add(0, batch["later"], values)

    odds, gold = logits.clamp(-30, 30).exp(), batch["gold"]
    ranked = (totals(odds) + 1).log() - (totals(odds * gold) + (totals(gold) == 0)).log()
    return ranked.sum() + _PAIRWISE * functional.binary_cross_entropy_with_logits(
        logits, gold, reduction="sum"
    )


def fit(course: Sequence[Arrays], seed: int) -> Arrays:
    """Train one ranker, which is blind to the pair model's logit."""
    torch.manual_seed(seed)
    count, chance = course[0]["features"].shape[1], random.Random(seed)
    shapes = {
        "pair": (count, _WIDTH),
        "hidden_bias": (_WIDTH,),
        "out": (_WIDTH,),
        "direct": (count,),
        "bias": (1,),
    }
    weights = {f"rank_{name}": 0.6 * torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights["rank_pair"][0] = weights["rank_direct"][0] = 0
    order = [each for _ in range(_EPOCHS) for each in chance.sample(course, len(course))]
    starts = range(0, len(order), _BATCH)
    optimizer = torch.optim.AdamW([each.requires_grad_() for each in weights.values()], weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, len(starts), pct_start=0.1)
    for start in starts:
        batch = _joined(order[start : start + _BATCH])
        batch["features"][:, 0] = 0
        optimizer.zero_grad()
        loss(ranking.logits(weights, batch["features"]), batch).backward()
        optimizer.step()
        schedule.step()
    return {name: own.detach().numpy() for name, own in weights.items()}


def averaged(members: Sequence[Arrays]) -> Arrays:
    """Lay rankers side by side, as one that gives their mean score."""
    own = {name: [member[name] for member in members] for name in members[0]}
    return {
        **{name: np.concatenate(own[name], -1) for name in ("rank_pair", "rank_hidden_bias")},
        **{name: np.mean(own[name], 0) for name in ("rank_direct", "rank_bias")},
        "rank_out": np.concatenate(own["rank_out"]) / len(members),
    }


def stacked(weights: Arrays, held: Sequence[Arrays]) -> Arrays:
    """Weigh the ranker's score, the pair model's and each feature, on documents that neither has learnt from."""
    batch = _joined(held)
    scores = torch.from_numpy(ranking.logits(weights, batch["features"].numpy()))
    x = torch.column_stack([scores, torch.ones_like(scores), batch["features"]])
    line = torch.zeros(x.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def cost() -> torch.Tensor:
        optimizer.zero_grad()
        (total := loss(x @ line, batch) + _PULL * line[3:].square().sum()).backward()
        return total

    optimizer.step(cost)
    (scale, bias), direct = np.split(line.detach().numpy(), [2])
    added = {"rank_out": 0, "rank_direct": direct, "rank_bias": bias}
    return weights | {name: scale * weights[name] + own for name, own in added.items()}


def _examples(reader: Reader, corpora: Corpora) -> Iterator[Arrays]:
    heads = reader.heads
    for documents, times in corpora:
        for document in (each for each in documents if len(each.mentions) > 1):
            words = heads.split(document.text)
            encoded = list(reader.read(reader.windows(words)))
            # A corpus that marks only some events cannot judge found mentions, so its gold ones count twice.
            for given in (True, True) if supervision(document).notion is None else (True, False):
                request = Request(keep_mentions=given, without=frozenset({"salience"}))
                prediction = heads.predict(document, words, encoded, request)
                yield from filter(None, [example(prediction, heads.parameters.layout)] * times)


def _given(prediction: Prediction) -> tuple[Array, Array]:
    rows = prediction.arrays["given"]
    return np.sort(rows), np.array([each.chain for each in prediction.document.mentions])[rows.argsort()]


def _found(prediction: Prediction) -> tuple[Array, Array]:
    """A found mention has the chain of the gold one that it overlaps, or else one of its own."""
    document, (first, last) = prediction.document, prediction.arrays["places"].T
    starts, ends = prediction.words.starts[first], prediction.words.ends[last]
    likely = np.flatnonzero(prediction.arrays["logits"] > _FOUND_LOGIT)
    rows = [row for row in likely if document.is_annotated(starts[row])]
    chains = [
        next((m.chain for m in document.mentions if m.start < ends[row] and starts[row] < m.end), -1 - row)
        for row in rows
    ]
    return np.array(rows), np.array(chains)


def _joined(documents: Sequence[Arrays]) -> Arrays:
    starts = np.cumsum([0, *(each["later"][-1] + 1 for each in documents)])
    columns = {name: [each[name] for each in documents] for name in ("features", "gold")}
    columns["later"] = [each["later"] + start for each, start in zip(documents, starts, strict=False)]
    return {name: torch.from_numpy(np.concatenate(own)) for name, own in columns.items()}
