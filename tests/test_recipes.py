"""The embedded model's recipe, at a tiny size."""

from dataclasses import replace

import pytest

import corevent
from recipes import embedded, incidents, labelling, linking, linking_lexicon, news, news_mixture
from recipes.stages import stage
from tests.systems.neural.tiny import CORPUS, make_encoder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


def test_a_stage_is_redone_only_when_its_data_options_or_start_changed(encoder, tmp_path):
    def run(documents=CORPUS, **options):
        return stage(tmp_path, "tiny", documents, CORPUS[:1], **{"encoder": encoder, "epochs": 1} | options)

    first, other = run(), run(seed=1)
    stamp = (tmp_path / first / "heads.npz").stat().st_mtime_ns
    assert (run(), (tmp_path / first / "heads.npz").stat().st_mtime_ns) == (first, stamp)
    assert len({first, other, run(CORPUS[:3]), run(encoder=first), run(encoder=other)}) == 5


def test_the_news_stages_give_a_model_with_every_layer(encoder, shared, tmp_path, monkeypatch):
    articles = news_mixture._news(ere=True, repeat=1)[:2]
    raw = [replace(articles[0].with_mentions([]), id="raw", annotated=(), relations=None, extra={})]
    monkeypatch.setattr(news_mixture, "direct_sets", lambda: {"news": articles})
    monkeypatch.setattr(news_mixture, "student_sets", lambda: {"news": articles, "raw": raw})
    monkeypatch.setattr(news_mixture, "dev_set", lambda: news_mixture.news_dev_set()[:1])
    direct = embedded.direct(tmp_path, stage(tmp_path, "base", CORPUS, CORPUS[:1], encoder=encoder, epochs=1))
    manifest = corevent.load(embedded.student(tmp_path, direct, direct)).manifest
    assert ({*manifest.types}, manifest.relations, manifest.salience) == (
        {"news", "ere"},
        ["Before", "Causes"],
        True,
    )
    assert {"Agent", "Patient", "Time"} <= set(manifest.roles)


def test_an_answer_becomes_offsets_and_its_faults_are_named(monkeypatch):
    monkeypatch.setattr(labelling, "texts", lambda: {"a": "Gunmen raided Gao. The raid ended."})
    sheet, faults = {"id": "a", "sentences": [[0, 18], [19, 34]], "proposals": [[7, 13], [28, 33]]}, []
    answer = ["1 Attack A; A Gunmen; L Gao", 'a 2"raid" Attack A =1', "2 Other A; L Gao", "main a"]
    labels = labelling.labels(sheet, answer, faults)
    assert [(each["span"], each["chain"], each["arguments"]) for each in labels["mentions"]] == [
        ((7, 13), 0, [["Agent", 0, 6], ["Place", 14, 17]]),
        ((23, 27), 0, []),
    ]
    assert faults == ["a: 2 Other A; L Gao: the sentence has no 'Gao'"]


def test_the_linkers_recipe_gives_weights_that_link(shared, monkeypatch):
    few = linking_lexicon.split("wikinews", "train")[:12]
    monkeypatch.setattr(linking_lexicon, "split", lambda *_: few)
    monkeypatch.setattr(linking_lexicon, "USES", 1)
    monkeypatch.setattr(linking, "labelled", lambda name: news.labelled("dev")[:2])
    monkeypatch.setattr(linking, "NETWORKS", 1)
    extractor, gold = corevent.load(), linking.gold_collection("ecbplus", "dev")
    ecb, invented = (
        linking.in_both_inventories(extractor, each)
        for each in (
            [each for each in gold if each.story.endswith("ecb")][::12],
            incidents.collection("train")[:16],
        )
    )
    weights = linking.learn(linking_lexicon.lexicon(extractor), ecb, invented, invented)
    assert linking.scores(*invented, weights)["conll"] > 70
