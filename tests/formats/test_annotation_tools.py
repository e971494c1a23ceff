"""Label Studio, doccano, Prodigy and INCEpTION. The samples have the shapes that the tools export."""

import json
import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corevent
from corevent import Argument, CoreventError, CoreventWarning, Document, Mention, Relation
from corevent.formats.labelstudio.configuration import configuration, read_controls

TOOLS = ["labelstudio", "doccano", "prodigy"]
PORT = "Rebels attacked the port."
TEXT = "🔥 Rebels attacked the port.\r\nThe raid  killed two."
DOCUMENT = Document(
    TEXT,
    [
        Mention(
            9, 17, type="Attack", chain=0, arguments=(Argument("Agent", 2, 8), Argument("Patient", 18, 26))
        ),
        Mention(33, 37, typed=True, chain=0, arguments=()),
        Mention(39, 45, type="Killing", chain=1, arguments=(Argument("Agent", 2, 8),)),
    ],
    id="d1",
    date="2024-03-07",
    extra={"desk": "world"},
    relations=[Relation("Causes", 1, 2)],
)


@pytest.fixture
def read(tmp_path):
    def run(*records, **options):
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return corevent.read(tmp_path / "in.jsonl", **options)

    return run


def labels(document):
    return [(mention.text, mention.type) for mention in document.mentions]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tool", TOOLS)
def test_types_chains_arguments_and_relations_survive(tool, tmp_path):
    lone = Document(PORT, [Mention(7, 15, type="Attack", chain=0, arguments=())], id="d2", relations=())
    documents = [DOCUMENT, lone, Document(PORT, [Mention(7, 15)], id="d3"), Document("Calm.", id="d4")]
    corevent.write(documents, tmp_path / "out.json", format=tool)
    assert corevent.read(tmp_path / "out.json") == documents
    assert corevent.read(tmp_path / "out.json", format=tool) == documents
    assert [each.extra for each in corevent.read(tmp_path / "out.json", annotations=False)][1:] == [{}] * 3


@pytest.mark.parametrize("tool", TOOLS)
@given(
    st.lists(
        st.tuples(
            st.text("ab😀é\\n", min_size=1),
            st.sampled_from([" ", "  ", "\r\n", "-", ". "]),
            st.integers(-1, 2),
        )
    )
)
def test_any_words_survive(tmp_path_factory, tool, words):
    text, mentions = "", []
    for word, gap, chain in words:
        mentions += [Mention(len(text), len(text) + len(word), type="A b", chain=chain)] * (chain >= 0)
        text += word + gap
    path = tmp_path_factory.mktemp("any") / "out.json"
    corevent.write([Document(text, mentions, id="d")], path, format=tool)
    assert corevent.read(path) == [Document(text, mentions, id="d")]
    if tool == "prodigy":
        assert (
            "".join(each["text"] + " " * each["ws"] for each in json.loads(path.read_text())["tokens"])
            == text
        )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "fields",
    [
        {"label": [[7, 15, "Attack"]]},
        {"labels": [[7.0, 16.0, "Attack"]]},
        {"entities": [{"id": 4, "label": "Attack", "start_offset": 7, "end_offset": 15}], "relations": []},
        {"spans": [{"start": 7, "end": 15, "label": "Attack"}]},
    ],
)
def test_a_tool_is_recognised_on_any_line_and_its_keys_are_kept(read, fields):
    calm, port = read({"text": "Calm."}, {"text": PORT, **fields})
    assert (labels(calm), labels(port)) == ([], [("attacked", "Attack")])
    assert (port.extra, port.mentions[0].chain) == (fields, None)
    assert read({"text": PORT, **fields}, annotations=False)[0].extra == fields
    assert read({"text": PORT, "mentions": [], **fields})[0].mentions == ()


@pytest.mark.parametrize(
    "fields", [{"label": "war"}, {"label": ["war"]}, {"spans": [[0, 6]]}, {"entities": {"a": 1}}]
)
def test_other_uses_of_the_tools_keys_pass_through(read, fields):
    assert read({"id": "a", "text": PORT, **fields}) == [Document(PORT, id="a", extra=fields)]


def test_doccano_counts_utf16_and_scripts_count_code_points(read, tmp_path):
    corevent.write([DOCUMENT], tmp_path / "out.jsonl", format="doccano")
    assert json.loads((tmp_path / "out.jsonl").read_text())["entities"][0]["start_offset"] == 10
    assert labels(read({"text": TEXT, "label": [[10, 18, "Attack"]]})[0]) == [("attacked", "Attack")]
    with pytest.warns(CoreventWarning, match="code points"):
        assert labels(read({"text": TEXT, "label": [[9, 17, "Attack"]]})[0]) == [("attacked", "Attack")]


def test_a_project_with_its_own_labels(read):
    def task(*links):
        spans = [(1, "PER", 0, 6), (2, "Attack", 7, 15), (3, "Attack", 20, 24)]
        return {
            "text": PORT,
            "entities": [
                dict(zip(["id", "label", "start_offset", "end_offset"], each, strict=True)) for each in spans
            ],
            "relations": [dict(zip(["from_id", "to_id", "type"], each, strict=True)) for each in links],
        }

    linked, bare = read(
        task((1, 2, "Attacker"), (3, 2, "is")), task(), event_types="Attack", coreference_relation="is"
    )
    assert [(each.role, each.text) for each in linked.mentions[0].arguments] == [("Attacker", "Rebels")]
    assert [mention.chain for mention in linked.mentions] == [0, 0]
    assert [(mention.chain, mention.arguments) for mention in bare.mentions] == [(0, ()), (1, ())]
    with pytest.warns(CoreventWarning, match="--event-types"):
        read(task((2, 1, "Agent")))
    with pytest.raises(CoreventError, match=r"in.jsonl.*1.*spans 2 and 9"):
        read(task((2, 9, "Agent")))


def test_prodigy_counts_only_accepted_tasks_and_takes_links_to_bare_tokens(read):
    span = {"start": 7, "end": 15, "token_start": 1, "token_end": 1, "label": "Attack"}
    token = {"start": 0, "end": 6, "token_start": 0, "token_end": 0, "label": None}
    link = {"head": 1, "child": 0, "head_span": span, "child_span": token, "label": "Agent"}
    task = {"text": PORT, "spans": [span], "relations": [link], "_input_hash": 1, "_view_id": "relations"}
    with pytest.warns(CoreventWarning, match="rejected or ignored.*: 1"):
        accepted, ignored = read(task | {"answer": "accept"}, task | {"answer": "ignore"})
    assert accepted.mentions[0].arguments == (Argument("Agent", 0, 6, text="Rebels"),)
    assert (ignored.mentions, ignored.annotated) == ((), ())


def test_prodigy_keeps_the_trigger_where_spans_overlap(tmp_path):
    mentions = [
        Mention(7, 15, type="Attack", arguments=(Argument("Agent", 0, 6), Argument("Patient", 7, 24)))
    ]
    with pytest.warns(CoreventWarning, match="overlapping spans"):
        corevent.write(
            [Document(PORT, [*mentions, Mention(7, 19, type="B")])], tmp_path / "o.jsonl", format="prodigy"
        )
    [mention] = corevent.read(tmp_path / "o.jsonl")[0].mentions
    assert (mention.type, [each.text for each in mention.arguments]) == ("Attack", ["Rebels"])


def region(id, start, end, text, kind="labels", *names):
    value = {"start": start, "end": end, "text": text, kind: list(names)}
    return {"id": id, "from_name": kind, "to_name": "text", "type": kind, "value": value, "score": 0.5}


def test_label_studio_reads_what_people_submitted(read):
    result = [
        region("a", 7, 15, "attacked", "labels", "Attack"),
        region("a", 7, 15, "attacked", "choices", "Actual"),
        region("b", 20, 24, "port", "labels", "Harm"),
        {"type": "relation", "from_id": "b", "to_id": "a", "direction": "left", "labels": ["Causes"]},
    ]
    latest = {"result": result, "updated_at": "2024-03-02"}
    others = [
        {"result": [], "updated_at": "2024-03-01"},
        {"result": [], "updated_at": "2025", "was_cancelled": True},
    ]
    with pytest.warns(CoreventWarning) as warned:
        done, waiting = read(
            {"id": 1, "data": {"body": PORT}, "annotations": [latest, *others], "predictions": [3]},
            {"id": 2, "data": {"body": PORT}, "annotations": [], "predictions": [{"result": result}]},
            text_field="body",
        )
    assert done.id == "1"
    assert [(m.type, m.realis, m.score) for m in done.mentions] == [
        ("Attack", "Actual", None),
        ("Harm", None, None),
    ]
    assert done.relations == (Relation("Causes", 0, 1),)
    assert (waiting.mentions, waiting.annotated) == ((), ())
    assert len(warned) == 2


def test_label_studio_holds_realis_and_scores(tmp_path):
    document = DOCUMENT.with_mentions(replace(each, realis="Other", score=0.5) for each in DOCUMENT.mentions)
    corevent.write([document], tmp_path / "tasks.json", format="label-studio")
    assert corevent.read(tmp_path / "tasks.json") == [document]
    assert json.loads((tmp_path / "tasks.json").read_text())[0].keys() == {"data", "predictions"}


def test_label_studio_offsets_are_checked_against_their_words(read):
    def task(start):
        return {
            "data": {"text": TEXT},
            "annotations": [{"result": [region("a", start, start + 8, "attacked")]}],
        }

    with pytest.warns(CoreventWarning, match="UTF-16"):
        assert read(task(10))[0].mentions[0].text == "attacked"
    with pytest.raises(CoreventError, match="says 'attacked', but"):
        read(task(12))
    with pytest.raises(CoreventError, match="JSON-MIN"):
        read({"text": PORT, "annotation_id": 1, "label": [{"start": 7, "end": 15, "labels": ["Attack"]}]})


_JSON = st.recursive(
    st.none() | st.integers(-2, 30) | st.sampled_from(["", "a", "labels", "relation", "Argument", 0.5]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["start", "end", "label"]), inner)
    ),
)


@pytest.mark.parametrize("tool", TOOLS)
@given(st.data())
def test_a_damaged_record_is_read_or_refused_with_a_message(tmp_path_factory, tool, data):
    path = tmp_path_factory.mktemp("damaged") / "out.json"
    corevent.write([DOCUMENT], path, format=tool)
    holder = whole = json.loads(path.read_text())
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 5))):
            break
        holder = holder[key]
    holder[key] = data.draw(_JSON)
    path.write_text(json.dumps(whole))
    with warnings.catch_warnings(action="ignore"):
        records = list(corevent.formats.iter_records(path))
    assert [isinstance(record, Document | CoreventError) for record in records] == [True]


def test_the_configuration_has_the_names_that_tasks_use():
    controls = read_controls(configuration(['Fire & "smoke"']))
    assert (controls.labels, controls.realis, controls.text, controls.key) == (
        "type",
        "realis",
        "text",
        "text",
    )
    assert controls.span_labels == ("Argument", "Event", 'Fire & "smoke"')
    assert {"Coreference", "Agent", "Causes"} < set(controls.link_labels)


LAYERS = {
    "Event": ("uima.tcas.Annotation", {"eventType": "uima.cas.String", "realis": "uima.cas.String"}),
    "Entity": ("uima.tcas.Annotation", {}),
    "EventArgumentsLink": ("uima.cas.TOP", {"role": "uima.cas.String", "target": "webanno.custom.Entity"}),
    "Order": ("uima.tcas.Annotation", dict.fromkeys(["Governor", "Dependent"], "webanno.custom.Event")),
    "SameLink": ("uima.tcas.Annotation", {"next": "webanno.custom.SameLink"}),
    "SameChain": ("uima.cas.AnnotationBase", {"first": "webanno.custom.SameLink"}),
}
XMI = """<?xml version="1.1" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
 xmlns:custom="http:///webanno/custom.ecore" xmi:version="2.0"><cas:NULL xmi:id="0"/>
<custom:Event xmi:id="2" sofa="1" begin="10" end="18" eventType="Attack" realis="Actual" arguments="6"/>
<custom:Event xmi:id="3" sofa="1" begin="34" end="38"/>
<custom:Event xmi:id="4" sofa="1" begin="40" end="46" eventType="Killing"/>
<custom:Entity xmi:id="5" sofa="1" begin="3" end="9"/>
<custom:EventArgumentsLink xmi:id="6" role="Attacker" target="5"/>
<custom:Order xmi:id="7" sofa="1" begin="40" end="46" Governor="3" Dependent="4" label="Causes"/>
<custom:SameLink xmi:id="8" sofa="1" begin="10" end="18" next="9"/>
<custom:SameLink xmi:id="9" sofa="1" begin="34" end="38"/>
<custom:SameChain xmi:id="10" sofa="1" first="8"/>
<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text"
 sofaString="🔥 Rebels attacked the port.&#13;&#10;The raid  killed two."/>
<cas:View sofa="1" members="2 3 4 5 7 8 9 10"/></xmi:XMI>"""


@pytest.mark.filterwarnings("error::corevent.CoreventWarning")
def test_inception(tmp_path):
    cassis = pytest.importorskip("cassis")
    (tmp_path / "port.xmi").write_text(XMI)
    with pytest.raises(CoreventError, match=r"no TypeSystem\.xml"):
        corevent.read(tmp_path)
    types = cassis.TypeSystem()
    made = {name: types.create_type(f"webanno.custom.{name}", parent) for name, (parent, _) in LAYERS.items()}
    for name, (_, features) in LAYERS.items():
        for feature, kind in features.items():
            types.create_feature(made[name], feature, kind)
    types.create_feature(made["Order"], "label", "uima.cas.String")
    types.create_feature(made["Event"], "arguments", "uima.cas.FSArray", made["EventArgumentsLink"])
    types.to_xml(tmp_path / "TypeSystem.xml")
    expected = [
        Mention(9, 17, type="Attack", realis="Actual", chain=0, arguments=(Argument("Attacker", 2, 8),)),
        Mention(33, 37, typed=True, chain=0, arguments=()),
        Mention(39, 45, type="Killing", chain=1, arguments=()),
    ]
    documents = corevent.read(tmp_path)
    assert documents == [Document(TEXT, expected, id="port", relations=[Relation("Causes", 1, 2)])]
    cassis.load_cas_from_xmi(XMI, types).to_json(tmp_path / "port.json")
    assert corevent.read(tmp_path / "port.json") == documents
    (tmp_path / "port.xmi").write_text(XMI[:400])
    with pytest.raises(CoreventError, match=r"port\.xmi.*not a whole UIMA CAS"):
        corevent.read(tmp_path / "port.xmi")
