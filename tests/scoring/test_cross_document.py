import json
import random
from itertools import combinations

import pytest
from hypothesis import given

import corevent
from corevent import Document, Mention
from corevent.scoring.coreference import lea, overlap, without_singletons
from tests.cli.conftest import shell  # noqa: F401
from tests.scoring.test_coreference import partitions


def corpus(*events, stories=None):
    """A document for each string, with a mention for each letter, which is its event. A dot is no mention."""
    return [
        Document(
            "x" * len(own),
            [Mention(n, n + 1, chain=ord(event), event=event) for n, event in enumerate(own) if event != "."],
            id=f"d{place}",
            story=stories and stories[place],
        )
        for place, own in enumerate(events)
    ]


def test_lea_of_the_papers_example():
    score = lea(overlap([{*"abc"}, {*"defg"}], [{*"ab"}, {*"cd"}, {*"fghi"}])).score()
    assert (round(score.recall, 2), round(score.precision, 2)) == (0.24, 0.33)


@given(partitions, partitions)
def test_lea_equals_that_of_listing_every_link(key, response):
    def links(cluster):
        return set(combinations(sorted(cluster), 2)) or {(*cluster,)}

    kept = set().union(*map(links, response))
    expected = sum(len(cluster) * len(links(cluster) & kept) / len(links(cluster)) for cluster in key)
    assert lea(overlap(key, response)).recalled == pytest.approx(expected)


@given(partitions, partitions)
def test_singletons_leave_both_sides(key, response):
    several = ([cluster for cluster in side if len(cluster) > 1] for side in (key, response))
    assert without_singletons(overlap(key, response)) == overlap(*several)


def test_links_across_documents_are_judged_and_their_names_are_not():
    gold = corpus("ab", "ac", stories="ss")
    assert corevent.score(gold, corpus("xy", "xz", stories="tt"))["cross_document"]["conll"] == 100
    apart = corevent.score(gold, corpus("xy", "wz", stories="tu"))["cross_document"]
    assert apart["muc"]["f1"] == 0
    assert (apart["b3"]["recall"], apart["lea"]["recall"], apart["stories"]["recall"]) == (75, 50, 50)
    assert corevent.score(gold, corpus("xy", "wz"), singletons=False)["cross_document"]["conll"] == 0


def test_unlinked_chains_are_events_of_their_own_documents():
    unlinked = [Document("xx", [Mention(0, 1, chain=0), Mention(1, 2, chain=0)], id=f"d{n}") for n in (0, 1)]
    assert corevent.score(corpus("aa", "bb"), unlinked)["cross_document"]["conll"] == 100
    assert corevent.score(unlinked, corpus("aa", "bb"))["cross_document"] is None


def test_the_command_shows_them_and_takes_the_switch(shell):  # noqa: F811
    corevent.write(corpus("aab", "ac"), "key.jsonl")
    corevent.write(corpus("xxy", "x."), "response.jsonl")
    assert "Across documents" in shell("score", "key.jsonl", "response.jsonl").out
    counted, left_out = (
        json.loads(shell("score", "key.jsonl", "response.jsonl", "--json", *flags).out)
        for flags in ([], ["--no-singletons"])
    )
    for part in ("cross_document", "coreference"):
        assert counted[part]["lea"]["recall"] == 80
        assert left_out[part]["conll"] == 100


@pytest.mark.parametrize("singletons", [True, False])
def test_the_figures_are_scorchs(singletons):
    scorch = pytest.importorskip("scorch.scores")
    draw = random.Random(0)
    sides = [
        corpus(*("".join(draw.choices("aaabbcdefghijklmnopqrstuvwxyz.....", k=8)) for _ in range(9)))
        for _ in range(2)
    ]
    clusters = [{}, {}]
    for own, side in zip(clusters, sides, strict=True):
        for document in side:
            for mention in document.mentions:
                own.setdefault(mention.event, set()).add((document.id, mention.start))
    key, response = ([each for each in own.values() if singletons or len(each) > 1] for own in clusters)
    ours = corevent.score(*sides, singletons=singletons)["cross_document"]
    for name, metric in (("muc", scorch.muc), ("b3", scorch.b_cubed), ("ceafe", scorch.ceaf_e)):
        figures = [ours[name][part] / 100 for part in ("recall", "precision", "f1")]
        assert figures == pytest.approx(metric(key, response))
