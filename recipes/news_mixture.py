"""The data with which the embedded model learns whole articles: arguments, `news` types, salience and relations."""

import random
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from corevent import Document
from recipes import ere_mapping, held_out, mixture, news, plain_roles
from recipes.data import split

Sets = dict[str, list[Document]]

_UNLABELLED_WORDS = 1_100_000


def teacher_sets() -> Sets:
    """Every layer but MAVEN's and Rich ERE's types. The teacher is slow, so it reads samples of the largest corpora."""
    roles = _roles()
    return {
        "model-labelled news": _news("train", ere=False, repeat=2),
        **{name: _with(own, repeat=2) for name, own in _broad().items()},
        "GUM": _gum()[::2],
        "model-labelled stories": _with(_older()["model-labelled stories"][::2], repeat=1),
        **{name: roles[name][::4] for name in ("PropBank EWT", "QANom", "FrameNet", "GENEVA")},
        **{name: roles[name] for name in ("QA-SRL", "MEANTIME, arguments")},
    }


def direct_sets() -> Sets:
    """Every label, for the small model. MAVEN comes first, since that makes it the default inventory.

    The base model labels the news among them, so that triggers and MAVEN's types stay as they were.
    """
    older = _older()
    gold = {
        "MAVEN": older["MAVEN"],
        "model-labelled ERE passages": _with(older["model-labelled ERE passages"], repeat=1),
        **{name: _with(own, repeat=2) for name, own in _broad().items()},
        "GUM": _gum(),
        "model-labelled stories": _with(older["model-labelled stories"], repeat=1),
        "UDS-IH2": older["UDS-IH2"][::2],
        **_roles(),
    }
    sets = {name: _with(own, distil=name in ("QANom", "QA-SRL")) for name, own in gold.items()}
    return sets | {"model-labelled news": _news("train", ere=True, repeat=5)}


def wider_sets() -> Sets:
    """The second 600 articles, with the other corpora once more."""
    roles = {name: _with(own[::4], distil=False) for name, own in _roles().items()}
    return _rehearsed(broad=1, half=0) | roles | {"model-labelled news": _news("more-1", ere=True, repeat=2)}


def whole_sets() -> Sets:
    """All the articles, and twice those that are new to the model."""
    roles = {name: _with(own[1::8], distil=False) for name, own in _roles().items()}
    articles = _news("train", "more-1", ere=True, repeat=1)
    articles += _news("more-2", "more-3", ere=True, repeat=2)
    return _rehearsed(broad=3, half=1) | roles | {"model-labelled news": articles}


def _rehearsed(*, broad: int, half: int) -> Sets:
    """The base model labels Wikipedia and web text too: without that, triggers outside news are forgotten."""
    older = _older()
    return {
        "MAVEN": older["MAVEN"],
        "model-labelled ERE passages": _with(older["model-labelled ERE passages"], repeat=1, distil=False),
        **{name: _with(own, repeat=broad, distil=False) for name, own in _broad().items()},
        "GUM": _with(_gum(), repeat=2),
        "model-labelled stories": _with(older["model-labelled stories"], repeat=1, distil=False),
        "UDS-IH2": older["UDS-IH2"][half::2],
    }


def student_sets() -> Sets:
    """The teacher labels only the unlabelled articles, which take the place of the argument corpora."""
    sets = {name: _with(own, distil=False) for name, own in direct_sets().items() if name not in _roles()}
    sets["model-labelled news"] = _with(sets["model-labelled news"], repeat=2)
    return sets | {"Wikinews": _unlabelled()}


def dev_set() -> list[Document]:
    """Gather what the small model's thresholds are chosen on."""
    return mixture.dev_set() + news_dev_set()


def news_dev_set() -> list[Document]:
    """Read the held-out articles."""
    return _with(news.labelled("dev"), notion=None, inventory="news")


def _with(documents: Iterable[Document], **teaches: Any) -> list[Document]:
    return [replace(each, extra={"teaches": each.extra.get("teaches", {}) | teaches}) for each in documents]


@cache
def _older() -> Sets:
    return mixture.training_sets()


@cache
def _roles() -> Sets:
    return {name: list(held_out.clean_parts(own)) for name, own in plain_roles.corpora().items()}


def _broad() -> Sets:
    return {name: _older()[name] for name in ("ECB+", "MEANTIME", "SW100")}


def _gum() -> list[Document]:
    return _with(split("gum", "train"), notion=None)


def _news(*names: str, ere: bool, repeat: int) -> list[Document]:
    documents = [each for name in names for each in news.labelled(name, refused=True)]
    if ere:
        documents = [
            replace(
                each,
                mentions=[
                    replace(own, extra={"one_of": {"ere": ere_mapping.subtypes_of_news(own.type)}})
                    for own in each.mentions
                ],
            )
            for each in documents
        ]
    return _with(documents, notion="proposed", inventory="news", repeat=repeat)


def _unlabelled() -> list[Document]:
    """Most of the articles are about politics and business, so those from the other sources go first."""
    articles = [
        each
        for each in news.unlabelled()
        if 80 < len(each.text.split()) < 700 and held_out.is_clean(each.text)
    ]
    random.Random(0).shuffle(articles)
    articles.sort(key=lambda each: "tosca" in each.id)
    chosen, words = [], 0
    while words < _UNLABELLED_WORDS:
        chosen.append(articles[len(chosen)])
        words += len(chosen[-1].text.split())
    return chosen
