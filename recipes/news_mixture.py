"""The data with which the embedded model learns whole articles: arguments, `news` types, salience and relations."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from corevent import Document
from recipes import ere_mapping, held_out, mixture, news, plain_roles
from recipes.data import split

Sets = dict[str, list[Document]]


def direct_sets() -> Sets:
    """Every label, for the small model. MAVEN comes first, since that makes it the default inventory.

    The base model labels the news among them, so that triggers and MAVEN's types stay as they were.
    """
    earlier = older()
    gold = {
        "MAVEN": earlier["MAVEN"],
        "model-labelled ERE passages": _with(earlier["model-labelled ERE passages"], repeat=1),
        **{name: _with(own, repeat=2) for name, own in _broad().items()},
        "GUM": gum(),
        "model-labelled stories": _with(earlier["model-labelled stories"], repeat=1),
        "UDS-IH2": earlier["UDS-IH2"][::2],
        **_roles(),
    }
    sets = {name: _with(own, distil=name in ("QANom", "QA-SRL")) for name, own in gold.items()}
    return sets | {"model-labelled news": _news("train", ere=True, repeat=5)}


def wider_sets() -> Sets:
    """The second 600 articles, with the other corpora once more."""
    roles = {name: _with(own[::4], distil=False) for name, own in _roles().items()}
    return _rehearsed(half=0) | roles | {"model-labelled news": _news("more-1", ere=True, repeat=2)}


def whole_sets() -> Sets:
    """All the articles. What is new to the model, or scarce, is read several times."""
    sets = _rehearsed(half=1) | {name: _with(own[1::8], distil=False) for name, own in _roles().items()}
    sets |= {
        name: _with(sets[name], repeat=times) for name, times in (("ECB+", 2), ("MEANTIME", 5), ("SW100", 4))
    }
    unreal = [each for each in sets["model-labelled stories"] if each.id.startswith("did_not_happen")]
    articles = _news("train", "more-1", ere=True, repeat=1) + _news("more-2", ere=True, repeat=3)
    return sets | {"what did not happen": _with(unreal, repeat=9), "model-labelled news": articles}


def _rehearsed(*, half: int) -> Sets:
    """The base model labels Wikipedia and web text too: without that, triggers outside news are forgotten."""
    earlier = older()
    return {
        "MAVEN": earlier["MAVEN"],
        "model-labelled ERE passages": _with(earlier["model-labelled ERE passages"], repeat=1, distil=False),
        **{name: _with(own, repeat=1, distil=False) for name, own in _broad().items()},
        "GUM": _with(gum(), repeat=2),
        "model-labelled stories": _with(earlier["model-labelled stories"], repeat=1, distil=False),
        "UDS-IH2": earlier["UDS-IH2"][half::2],
    }


ROUNDS = {"direct": direct_sets, "wider": wider_sets, "whole": whole_sets}


def every_set() -> Sets:
    """All that the model learns from, each document once."""
    return (
        older() | _roles() | {"GUM": gum(), "model-labelled news": _news(*news.TRAINING, ere=False, repeat=1)}
    )


@cache
def dev_set() -> list[Document]:
    """Gather what the small model's thresholds are chosen on."""
    return mixture.dev_set() + news_dev_set()


def news_dev_set() -> list[Document]:
    """Read the held-out articles."""
    return _with(news.labelled("dev"), notion=None, inventory="news")


def _with(documents: Iterable[Document], **teaches: Any) -> list[Document]:
    return [replace(each, extra={"teaches": each.extra.get("teaches", {}) | teaches}) for each in documents]


@cache
def older() -> Sets:
    """What the base model learns from."""
    return mixture.training_sets()


@cache
def _roles() -> Sets:
    return {name: list(held_out.clean_parts(own)) for name, own in plain_roles.corpora().items()}


def _broad() -> Sets:
    return {name: older()[name] for name in ("ECB+", "MEANTIME", "SW100")}


def gum(name: str = "train") -> list[Document]:
    """GUM marks only the events that are taken up again, so it teaches no spans."""
    return _with(split("gum", name), notion=None)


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
