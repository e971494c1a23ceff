"""CAT, CASIE and MAVEN, and every corpus as its authors published it."""

import json

import pytest

import corevent
from corevent import CoreventError, CoreventWarning
from corevent.systems.corpus import annotated_mentions
from tests.formats.samples import save, save_records, triggers

ECB = """<Document doc_name="1_2ecb.xml">
<token t_id="1" sentence="0">Raid</token><token t_id="2" sentence="1">They</token>
<token t_id="3" sentence="1">took</token><token t_id="4" sentence="1">it</token>
<token t_id="5" sentence="1">over</token><token t_id="6" sentence="1">.</token>
<Markables><ACTION_OCCURRENCE m_id="1"><token_anchor t_id="1"/></ACTION_OCCURRENCE>
<NEG_ACTION_STATE m_id="2"><token_anchor t_id="3"/><token_anchor t_id="5"/></NEG_ACTION_STATE>
<HUMAN_PART_PER m_id="3"><token_anchor t_id="2"/></HUMAN_PART_PER><ACTION_OCCURRENCE m_id="4"/></Markables>
<Relations><CROSS_DOC_COREF><source m_id="1"/><source m_id="2"/><target m_id="4"/></CROSS_DOC_COREF>
</Relations></Document>"""
CONTENT = [{"sentence": 'The "raid" began.', "tokens": ["The", "``", "raid", "''", "began", "."]}]
RAID = {"id": "m1", "trigger_word": "raid", "sent_id": 0, "offset": [2, 3]}


def arguments(document):
    return document.date, {
        (m.spans, a.role, a.start, a.end, a.value) for m in document.mentions for a in m.arguments
    }


def relations(document):
    chains = [mention.chain for mention in document.mentions]
    return {(each.kind, chains[each.source], chains[each.target]) for each in document.relations}


def events(document):
    return {(mention.spans, mention.event) for mention in document.mentions}


LAYERS = {"arguments": arguments, "relations": relations, "collection": events}
# The numbers of the documents that were corrected when they were prepared.
CORRECTED = {
    # The date is ambiguous, or not marked as the document's.
    ("meantime", "arguments"): {"120578", "78496", "8951"},
    # One mention has two instances.
    ("meantime", "collection"): {"127226", "145930"},
    # Two arguments end in white space.
    ("casie", "arguments"): {"2144"},
}


def annotation(document):
    labels = {(mention.spans, mention.type, mention.realis) for mention in document.mentions}
    chains = sorted(sorted(mention.spans for mention in chain) for chain in document.chains)
    return document.text, document.annotated, labels, chains, {m.chain is None for m in document.mentions}


@pytest.mark.filterwarnings("ignore::corevent.CoreventWarning")
@pytest.mark.parametrize(
    ("corpus", "files", "mentions", "links"),
    [
        ("processbank", 200, 1403, 131),
        ("sw100", 100, 5397, 0),
        ("meantime", 120, 2069, 396),
        ("casie", 1000, 8476, 4581),
        ("ecbplus", 982, 6833, 1337),
    ],
)
def test_originals_equal_the_prepared_splits(shared, corpus, files, mentions, links):
    folder = shared / "corpora" / corpus
    originals = {document.id: document for document in corevent.read(folder / "original")}
    splits = corevent.read(sorted(folder.glob("*.jsonl")))
    found = [originals[document.id] for document in splits]
    assert [a.id for a, b in zip(found, splits, strict=True) if annotation(a) != annotation(b)] == []
    assert len(originals) == files
    assert sum(len(document.mentions) for document in found) == mentions
    assert sum(len(document.mentions) - len(document.chains) for document in found) == links
    for layer in (layer for layer in LAYERS if (folder / layer).is_dir()):
        prepared = corevent.read(sorted((folder / layer).glob("*.jsonl")))
        assert len(prepared) == len(splits)
        differing = [each.id for each in prepared if LAYERS[layer](each) != LAYERS[layer](originals[each.id])]
        assert {id.split("_")[0] for id in differing} == CORRECTED.get((corpus, layer), set())


def test_the_maven_ere_sample(shared):
    path = shared / "corpora" / "maven_ere" / "original" / "sample.jsonl"
    [document] = corevent.read(path)
    events = json.loads(path.read_bytes())["events"]
    expected = [
        (event["type"], sorted(item["trigger_word"] for item in event["mention"])) for event in events
    ]
    assert sorted((chain.type, sorted(m.text for m in chain)) for chain in document.chains) == sorted(
        expected
    )
    prepared = corevent.read(path.parent.with_name("relations"))[0]
    assert relations(document) == relations(prepared)


def test_ecb_keeps_to_its_checked_sentences(tmp_path):
    path = save(tmp_path / "ECB+" / "1" / "1_2ecb.xml", ECB)
    with pytest.warns(CoreventWarning, match="unchecked sentences"):
        [whole] = corevent.read(path)
    assert (whole.text, triggers(whole), len(whole.chains)) == (
        "Raid They took it over.",
        ["Raid", "took over"],
        1,
    )
    save(tmp_path / "ECBplus_coreference_sentences.csv", "Topic,File,Sentence Number\r\n1,2ecb ,1\r\n")
    [checked] = corevent.read(tmp_path)
    assert (triggers(checked), checked.annotated) == (["took over"], ((5, 23),))
    assert corevent.read(path, unchecked_mentions=True)[0].mentions == whole.mentions


@pytest.mark.parametrize(
    ("right", "message"),
    [('anchor t_id="1"', "line 5: there is no token"), ('source m_id="1"', "line 8: there is no markable")],
)
def test_an_unknown_id_in_cat_is_named(tmp_path, right, message):
    with pytest.raises(CoreventError, match=message):
        corevent.read(save(tmp_path / "a.xml", ECB.replace(right, right.replace("1", "99"))))


def test_eventstoryline_adds_links_and_a_date_to_ecb(tmp_path):
    markable = (
        '<TIME_DATE m_id="9" DCT="TRUE" value="2011-11-12"/><ACTION_OCCURRENCE m_id="4" instance_id="ACT7"/>'
    )
    link = '<PLOT_LINK relType="PRECONDITION"><source m_id="2"/><target m_id="1"/></PLOT_LINK></Relations>'
    content = ECB.replace('<ACTION_OCCURRENCE m_id="4"/>', markable).replace("</Relations>", link)
    [document] = corevent.read(save(tmp_path / "a.xml", content))
    assert (document.date, document.relations) == ("2011-11-12", (corevent.Relation("PRECONDITION", 1, 0),))
    assert [(m.event, m.arguments) for m in document.mentions] == [("ACT7", None)] * 2


def test_casie_counts_what_it_corrects_and_what_it_cannot(tmp_path):
    nuggets = [{"startOffset": start, "endOffset": start + 6, "text": "leaked"} for start in (6, 40)]
    events = [{"nugget": nugget, "subtype": "Databreach", "realis": "General"} for nugget in nuggets]
    record = {"content": "Data leaked.", "cyberevent": {"hopper": [{"events": events}]}}
    with pytest.warns(CoreventWarning) as caught:
        [document] = corevent.read(save(tmp_path / "7.json", json.dumps(record, indent=1)))
    assert [(m.start, m.type, m.realis) for m in document.mentions] == [(5, "Databreach", "Generic")]
    assert [str(warning.message).split(" were ")[1].partition(" (")[0] for warning in caught] == [
        "corrected: 1",
        "left out: 1",
    ]


def test_maven_labelled_and_not(tmp_path):
    records = [
        {"id": "train", "content": CONTENT, "events": [{"type": "Attack", "mention": [RAID]}]},
        {"id": "test", "content": CONTENT, "candidates": [RAID]},
        {"id": "ere", "tokens": [["A", "big", "raid", "."]], "event_mentions": [RAID | {"type": "Attack"}]},
    ]
    train, test, ere = corevent.read(save_records(tmp_path / "a.jsonl", *records))
    assert (train.text, triggers(train), train.mentions[0].chain) == ('The "raid" began.', ["raid"], 0)
    assert (test.text, test.mentions, test.annotated) == (train.text, (), ())
    assert (ere.text, ere.mentions[0].chain, ere.mentions[0].extra) == ("A big raid.", None, {"id": "m1"})
    assert (train.annotated, ere.annotated, list(annotated_mentions([ere]))) == (None, (), [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"offset": [4, 5]}, 'are "began"'),
        ({"sent_id": 3}, "do not exist"),
        ({"offset": None}, 'lacks "offset"'),
    ],
)
def test_a_bad_maven_mention_is_named(tmp_path, change, message):
    record = {"content": CONTENT, "events": [{"type": "Attack", "mention": [RAID | change]}]}
    with pytest.raises(CoreventError, match=f"line 1: .*{message}"):
        corevent.read(save_records(tmp_path / "a.jsonl", record))


def test_whole_numbers_may_have_a_point_but_no_quotes(tmp_path):
    def article(mention):
        record = {"content": CONTENT, "events": [{"type": "Attack", "mention": [RAID | mention]}]}
        return corevent.read(save_records(tmp_path / "a.jsonl", record))[0]

    assert triggers(article({"sent_id": 0.0, "offset": [2.0, 3.0]})) == ["raid"]
    with pytest.raises(CoreventError, match='line 1: "sent_id" must be a whole number, not "0"'):
        article({"sent_id": "0"})
    mention = {"start": 0.0, "end": 3.0, "pieces": [[0.0, 1.0], [2.0, 3.0]]}
    path = save_records(
        tmp_path / "b.jsonl", {"text": "a-b", "mentions": [mention], "annotated": [[0.0, 3.0]]}
    )
    assert triggers(corevent.read(path)[0]) == ["a b"]
