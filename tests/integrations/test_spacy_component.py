import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin, Span

import corevent
from corevent import CoreventError, CoreventWarning, Document, Mention
from corevent.integrations.spacy_component import add_extensions
from tests.formats.samples import RAID
from tests.test_fixtures import FIXTURES

TEXT = "Rebels attacked the port on Sunday. The attack killed four guards."


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def pipeline(**settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("corevent", config=settings)
    return nlp


def events(doc):
    return [
        (s.start_char, s.end_char, s.label_, s._.realis, s._.chain, s._.score) for s in doc.spans["events"]
    ]


def expected(document):
    assert document.mentions
    return [
        (m.start, m.end, m.type or "Event", m.realis, m.chain, pytest.approx(m.score, abs=0.001))
        for m in document.mentions
    ]


def test_spans_and_chains_are_the_extractors(nlp, extractor):
    doc, document = nlp(TEXT), extractor(TEXT)
    assert events(doc) == expected(document)
    assert [[span.text for span in chain] for chain in doc._.event_chains] == [
        [mention.text for mention in chain] for chain in document.chains
    ]


def test_the_entry_point_adds_the_component_and_until_then_claims_no_extension():
    script = (
        "import sys; sys.modules['torch'] = None;"  # spaCy would spend seconds importing it.
        "import spacy; nlp = spacy.blank('en'); assert not spacy.tokens.Span.has_extension('score');"
        f"nlp.add_pipe('corevent'); assert nlp({TEXT!r}).spans['events']"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_settings_reach_the_model():
    settings = {"types": "ere", "threshold": 0.2}
    assert events(pipeline(**settings)(TEXT)) == expected(corevent.load(**settings)(TEXT))


@pytest.mark.parametrize("settings", [{"model": "./absent"}, {"types": "absent"}, {"threshold": 7.0}])
def test_a_wrong_setting_is_refused_at_once(settings):
    with pytest.raises(CoreventError, match=r"absent|threshold"):
        pipeline(**settings)


def test_empty_text(nlp):
    doc = nlp("")
    assert (list(doc.spans["events"]), doc._.event_chains) == ([], [])


def test_mentions_inside_one_token_are_widened_and_keep_their_own_labels(nlp, monkeypatch):
    found = [
        Mention(0, 7, realis="Actual", chain=0, score=0.5),
        Mention(8, 15, realis="Other", chain=1, score=1),
    ]
    component = nlp.get_pipe("corevent")
    monkeypatch.setattr(component.extractor, "pipe", lambda texts: (Document(text, found) for text in texts))
    doc = component(Doc(nlp.vocab, words=["Looting/burning", "resumed"]))
    assert events(doc) == [(0, 15, "Event", "Actual", 0, 0.5), (0, 15, "Event", "Other", 1, 1.0)]


def test_a_correction_shows_in_the_chains(nlp):
    doc = nlp(TEXT)
    for span in doc.spans["events"]:
        span._.chain = 0
    assert [len(chain) for chain in doc._.event_chains] == [len(doc.spans["events"])]
    assert doc[0:1]._.chain is None
    with pytest.raises(CoreventError, match="only the mentions"):
        doc[0:1]._.chain = 0


def test_two_processes_give_what_one_does(nlp):
    texts = [TEXT, "", "A storm sank the boat."] * 2
    assert [*map(events, nlp.pipe(texts, n_process=2, batch_size=2))] == [events(nlp(text)) for text in texts]


def test_a_pipeline_can_be_pickled(nlp):
    assert events(pickle.loads(pickle.dumps(nlp))(TEXT)) == events(nlp(TEXT))


def test_a_saved_pipeline_carries_its_model(extractor, tmp_path):
    extractor.save(tmp_path / "model")
    saved = pipeline(model=str(tmp_path / "model"), types="ere")
    for _ in range(2):
        saved.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "model")
    assert events(spacy.load(tmp_path / "pipeline")(TEXT)) == events(saved(TEXT))
    with pytest.raises(CoreventError, match="no model folder absent"):
        spacy.load(tmp_path / "pipeline", config={"components.corevent.model": "absent"})


@pytest.mark.parametrize("user_data", [False, True])
def test_a_docbin_keeps_everything(nlp, user_data):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=user_data).to_bytes()
    (read,) = DocBin(store_user_data=user_data).from_bytes(stored).get_docs(spacy.Vocab())
    assert events(read) == events(doc)
    assert len(read._.event_chains) == len(doc._.event_chains)


def test_displacy_draws_the_spans(nlp):
    doc = nlp(TEXT)
    drawn = displacy.render(doc, style="span", options={"spans_key": "events"}, jupyter=False)
    assert doc.spans["events"][0].label_ in drawn


def test_arguments_salience_and_relations_survive_filtering_and_a_docbin(nlp, monkeypatch):
    given = []
    monkeypatch.setattr(
        nlp.get_pipe("corevent").extractor,
        "pipe",
        lambda texts: (given.append(each) or RAID for each in texts),
    )
    doc = nlp.make_doc(RAID.text)
    doc._.event_date = "7 March 2024"
    doc = nlp(doc)
    doc.spans["events"] = [span for span in doc.spans["events"] if span.text != "fled"]
    (doc,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.Vocab())
    first = doc.spans["events"][0]
    assert (first._.realis, first._.chain, first._.salience) == ("Actual", 0, 0.97)
    assert (first._.arguments, given[0].date) == (RAID.mentions[0].arguments, "2024-03-07")
    assert ("Gao", "Place") in [(span.text, span.label_) for span in doc.spans["event_arguments"]]
    assert [(a.text, kind, b.text) for a, kind, b in doc._.event_relations] == [
        ("attacked", "Causes", "killing"),
        ("attacked", "Before", "killing"),
    ]


def test_merging_tokens_afterwards_is_an_error(nlp):
    late = pipeline()
    late.add_pipe("merge_entities")
    with pytest.raises(CoreventError, match='add_pipe\\("merge_entities", before="corevent"'):
        late(TEXT)
    doc = nlp(f"Red Sea {TEXT}")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    with pytest.raises(CoreventError, match="tokens were merged"):
        events(doc)


@pytest.mark.parametrize("way", ["renamed", "sourced", "from_disk", "from_bytes"])
def test_a_custom_model_travels_with_the_pipeline(tmp_path, way):
    shutil.copytree(FIXTURES / "format1" / "neural", tmp_path / "model")
    saved = pipeline(model=str(tmp_path / "model"))
    wanted = saved.get_pipe("corevent").extractor.model.fingerprint
    if way == "renamed":
        saved.rename_pipe("corevent", "events")
    elif way == "sourced":
        source, saved = saved, spacy.blank("en")
        saved.add_pipe("sentencizer")
        saved.add_pipe("corevent", source=source)
    saved.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "model")
    if way.startswith("from"):
        loaded = getattr(pipeline(), way)(saved.to_bytes() if way == "from_bytes" else tmp_path / "pipeline")
    else:
        loaded = spacy.load(tmp_path / "pipeline")
    assert loaded.pipeline[-1][1].extractor.model.fingerprint == wanted


def test_replacing_anothers_extension_is_told(nlp):
    Doc.remove_extension("event_chains")
    Span.remove_extension("realis")
    Span.remove_extension("chain")
    with pytest.warns(CoreventWarning, match=r"span\._\.score"):
        add_extensions()
