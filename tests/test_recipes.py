"""The embedded model's recipe, at a tiny size."""

import pytest

import corevent
from recipes import (
    embedded,
    incidents,
    labelling,
    linking,
    linking_lexicon,
    news,
    news_mixture,
    ranker,
    realis_head,
)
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
    articles = news_mixture._news("train", ere=True, repeat=1)[:2]
    monkeypatch.setattr(news_mixture, "dev_set", lambda: news_mixture.news_dev_set()[:1])
    base = stage(tmp_path, "base", CORPUS, CORPUS[:1], encoder=encoder, epochs=1)
    direct = embedded.further(tmp_path, "direct", base, base, {"news": articles})
    manifest = corevent.load(direct).manifest
    assert ({*manifest.types}, manifest.relations, manifest.salience) == (
        {"news", "ere"},
        ["Before", "Causes"],
        True,
    )
    assert {"Agent", "Patient", "Time"} <= set(manifest.roles)


def test_a_ranker_learns_its_links_and_is_saved(extractor, monkeypatch, tmp_path):
    """Its corpus links two attacks only where they have different places, against all that the pair model knows."""

    def story(second):
        text = f"Rebels attacked a convoy in Gao. Rebels attacked a convoy in {second}."
        return corevent.Document(
            text, [corevent.Mention(7, 15, chain=0), corevent.Mention(40, 48, chain=int(second == "Gao"))]
        )

    corpora = [([story("Gao"), story("Kidal")], 60)]
    for name in ("training", "dev"):
        monkeypatch.setattr(ranker, name, lambda: corpora)
    corevent.Extractor(ranker.added(extractor.model)).save(tmp_path / "model")
    found = corevent.load(tmp_path / "model").pipe(corpora[0][0], keep_mentions=True)
    assert [len(each.chains) for each in found] == [2, 1]


def test_realis_is_refitted_to_the_labels_that_are_allowed(extractor):
    mention = corevent.Mention(7, 15, extra={"one_of": {"realis": ["Generic", "Other"]}})
    document = corevent.Document("Rebels attacked a convoy.", [mention])
    refitted = corevent.Extractor(realis_head.refit(extractor.model, [document] * 100))
    before, after = (each(document.text).mentions[0] for each in (extractor, refitted))
    assert (before.realis, after.realis != "Actual", after.type) == ("Actual", True, before.type)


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
