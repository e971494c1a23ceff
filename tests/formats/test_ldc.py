"""Markup, Rich ERE and ACE, on samples invented after the formats' descriptions."""

import pytest

import corevent
from corevent import CoreventError, CoreventWarning
from corevent.formats import iter_records
from corevent.formats.markup import mask
from tests.formats.samples import save, triggers

FORUM = """<doc id="thread1">
<headline>Café news</headline>
<post author="ann" datetime="2013-01-01" id="p1">
<quote orig_author="bob">He <quote>fled</quote> home.</quote>
The hit &amp; run\x85 killed two.\r
They were laid
off.
</post>
</doc>
"""
SGM = """<DOC>
<DOCID> wire1 </DOCID>
<BODY
><TEXT>
AT&amp;T was sued. The suit failed.
</TEXT></BODY>
</DOC>
"""
APF = """<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="wire1.sgm"><document DOCID="wire1">
<event ID="EV1" TYPE="Justice" SUBTYPE="Sue" POLARITY="Positive">
<event_mention ID="EV1-1"><extent><charseq START="10" END="26">AT&amp;T was sued</charseq></extent>
<anchor><charseq START="23" END="26">sued</charseq></anchor></event_mention>
<event_mention ID="EV1-2"><anchor><charseq START="33" END="36">suit</charseq></anchor></event_mention>
</event></document></source_file>
"""


def event(words, labels='type="conflict" subtype="attack" realis="actual"', shift=0):
    spelt = words.replace("&", "&amp;").replace("\n", " ")
    trigger = f'<trigger offset="{FORUM.index(words) + shift}" length="{len(words)}">{spelt}</trigger>'
    return f'<event_mention id="em-1" {labels}>{trigger}</event_mention>\n'


def ere(*hoppers):
    relation = '<relations><relation><trigger offset="0" length="4">&lt;doc</trigger></relation></relations>'
    body = "".join(f"<hopper>{hopper}</hopper>" for hopper in hoppers)
    root = '<deft_ere doc_id="thread1" source_type="multi_post">'
    return f"{root}\n{relation}<hoppers>{body}</hoppers></deft_ere>"


def test_tags_become_spaces_so_offsets_index_the_raw_file(tmp_path):
    [document] = corevent.read(save(tmp_path / "a.txt", FORUM))
    assert (document.id, document.extra) == ("thread1", {"source_type": "forum"})
    assert all(kept in (raw, " ") for kept, raw in zip(document.text, FORUM, strict=True))
    assert " ".join(document.text.split()).startswith("Café news He fled home. The hit &amp; run")


def test_quotes_can_be_skipped(tmp_path):
    [document] = corevent.read(save(tmp_path / "a.xml", FORUM), skip_quotes=True)
    assert document.text.split()[:3] == ["Café", "news", "The"]
    assert document.text.index("killed") == FORUM.index("killed")
    assert mask("a</quote> b<quote>c</post> d<blockquote>e", skip_quotes=True).split() == ["a", "b", "d"]


def test_html_keeps_only_what_a_reader_sees():
    page = """<!DOCTYPE html><style>p > a {}</style><script>if (a<b) x("</p>")</script><!-- <b>no</b> -->
    <a title="a > b" onclick="f(1<2)" href=x>It</a>&nbsp;fell: 1 < 2 > 0<script src="a"/> too"""
    assert " ".join(mask(page).split()) == "It fell: 1 < 2 > 0 too"


@pytest.mark.parametrize("unit", ['<a y" x="', "<a ", "<!--", "<script ", "<quote "])
def test_unclosed_tags_do_not_stall_the_reader(unit):
    assert len(mask(unit * 5000, skip_quotes=True)) == len(unit) * 5000


def test_an_ere_package_as_ldc_lays_it_out(tmp_path):
    laid_off = event("laid\noff", 'type="personnel" subtype="endposition" realis="other"')
    path = tmp_path / "data" / "ere" / "df" / "thread1.rich_ere.xml"
    save(path, ere(event("hit &amp; run") + event("killed"), laid_off, event("fled")))
    save(tmp_path / "data" / "source" / "df" / "thread1.mpdf.xml", FORUM)
    [document] = corevent.read(tmp_path)
    assert [(m.text, m.type, m.realis, m.chain) for m in document.mentions] == [
        ("hit &amp; run", "conflict.attack", "Actual", 1),
        ("killed", "conflict.attack", "Actual", 1),
        ("laid\noff", "personnel.endposition", "Other", 2),
        ("fled", "conflict.attack", "Actual", 0),
    ]
    assert (document.id, document.extra, corevent.read(path)) == (
        "thread1",
        {"source_type": "forum"},
        [document],
    )
    with pytest.warns(CoreventWarning, match="in quotes or tags were left out: 1"):
        assert "fled" not in triggers(corevent.read(path, skip_quotes=True)[0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("declared", ["thread1", "thread1{}"])
@pytest.mark.parametrize("mark", ["", "-kbp"])
def test_a_thread_in_parts_is_annotated_part_by_part(tmp_path, mark, declared):
    save(tmp_path / "source" / "thread1.mpdf.xml", FORUM)
    cut = FORUM.index("They")
    for part, words in ((f"_0-{cut}", "killed"), (f"_{cut}-{len(FORUM)}", "laid")):
        content = ere(event(words)).replace("thread1", declared.format(part + mark))
        save(tmp_path / "ere" / f"thread1{part}{mark}.rich_ere.xml", content)
    assert [(each.annotated, triggers(each)) for each in corevent.read(tmp_path)] == [
        (((0, cut),), ["killed"]),
        (((cut, len(FORUM)),), ["laid"]),
    ]


@pytest.mark.parametrize(("name", "source"), [("thread1-kbp", "thread1"), ("thread1_50-90", "thread1_50-90")])
def test_a_file_with_a_source_of_its_own_is_annotated_whole(tmp_path, name, source):
    save(tmp_path / f"{source}.cmp.txt", FORUM)
    save(tmp_path / f"{name}.rich_ere.xml", ere(event("killed")).replace("thread1", name))
    assert [(each.id, each.annotated) for each in corevent.read(tmp_path)] == [(name, None)]


def test_nugget_files_have_no_chains_and_yield_to_hopper_files(tmp_path):
    nuggets = save(tmp_path / "thread1.event_nuggets.xml", f"<nuggets>{event('killed')}</nuggets>")
    with pytest.raises(CoreventError, match=r"source text \(thread1.xml.*--source-texts"):
        corevent.read(nuggets)
    texts = save(tmp_path / "elsewhere" / "thread1.cmp.txt", FORUM).parent
    assert corevent.read(nuggets, source_texts=texts)[0].mentions[0].chain is None
    save(tmp_path / "thread1.event_hoppers.xml", ere(event("killed")))
    with pytest.warns(CoreventWarning, match="passed over 1 file: thread1.event_nuggets.xml"):
        assert [document.mentions[0].chain for document in corevent.read(tmp_path, source_texts=texts)] == [0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ere(event("killed", shift=1)), 'line 2: em-1 says "killed", but .* are "illed "'),
        (ere("<event_mention/>"), "line 2: <event_mention> has no <trigger>"),
        (
            ere(event("killed").replace('length="6"', "")),
            "line 2: <trigger> needs a whole number as its length",
        ),
        (ere()[:-5], "line 2: this is not well-formed XML"),
        ('<!DOCTYPE d [<!ENTITY a "b">]>' + ere("&a;"), "line 1: the XML declares an entity"),
        (
            '<!DOCTYPE d [<!ENTITY a SYSTEM "thread1.txt">]>' + ere("&a;"),
            "line 1: the XML declares an entity",
        ),
    ],
    ids=["offset", "trigger", "length", "cut", "entity", "external"],
)
def test_bad_ere_is_named(tmp_path, content, message):
    save(tmp_path / "thread1.txt", FORUM)
    with pytest.raises(CoreventError, match=message):
        corevent.read(save(tmp_path / "thread1.xml", content))


def test_ace_counts_no_tags_and_takes_the_last_pass(tmp_path):
    for folder, annotations in (("fp1", APF.replace("Sue", "Fine")), ("timex2norm", APF)):
        save(tmp_path / "nw" / folder / "wire1.sgm", SGM)
        save(tmp_path / "nw" / folder / "wire1.ag.xml", "<AGSet/>")
        save(tmp_path / "nw" / folder / "wire1.apf.xml", annotations)
    with pytest.warns(CoreventWarning, match="passed over 1 file: nw/fp1/wire1.apf.xml"):
        [document] = corevent.read(tmp_path)
    assert [(m.start, m.text, m.type, m.realis, m.chain, m.extra) for m in document.mentions] == [
        (23, "sued", "Justice.Sue", None, 0, {"polarity": "Positive"}),
        (33, "suit", "Justice.Sue", None, 0, {"polarity": "Positive"}),
    ]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [("wire1.apf.xml", APF, "wire1.sgm"), ("a.apf.xml", APF, "wire1.sgm"), ("a.xml", ere(), "thread1.txt")],
    ids=["by name", "by DOCID", "by doc_id"],
)
def test_source_texts_are_among_the_files_read(tmp_path, name, content, text):
    paths = [save(tmp_path / name, content), save(tmp_path / "source" / text, SGM)]
    assert iter_records(paths[0]).files == paths


def test_ere_arguments_and_date(tmp_path):
    def at(words):
        return f'offset="{FORUM.index(words)}" length="{len(words)}"'

    things = (
        f'<entities><entity type="PER"><entity_mention id="m1" {at("two")}><mention_text>two</mention_text>'
        f'</entity_mention></entity></entities><fillers><filler id="f1" type="time" nom_time="2013-01" {at("news")}>'
        "news</filler></fillers><hoppers>"
    )
    roles = '<em_arg role="victim" entity_mention_id="m1" realis="true"/><em_arg role="time" filler_id="f1"/>'
    content = ere(event("killed").replace("</trigger>", f"</trigger>{roles}"), event("fled"))
    save(tmp_path / "thread1.txt", FORUM)
    [document] = corevent.read(save(tmp_path / "thread1.rich_ere.xml", content.replace("<hoppers>", things)))
    assert [[(a.role, a.text, a.value, a.extra) for a in m.arguments] for m in document.mentions] == [
        [
            ("victim", "two", None, {"entity": "PER", "realis": "true"}),
            ("time", "news", "2013-01", {"entity": "time"}),
        ],
        [],
    ]
    assert document.date == "2013-01-01"
    assert (
        corevent.read(save(tmp_path / "thread1.rich_ere.xml", ere(event("fled"))))[0].mentions[0].arguments
        is None
    )


def test_ace_arguments_and_date(tmp_path):
    role = '<event_mention_argument REFID="{}" ROLE="{}"><extent><charseq START="{}" END="{}">{}</charseq></extent>'
    roles = [
        role.format("E1-1", "Defendant", 10, 17, "AT&amp;T"),
        role.format("T1-1", "Time-Within", 19, 21, "was"),
    ]
    things = '<entity TYPE="ORG"><entity_mention ID="E1-1"/></entity><timex2 VAL="PAST_REF"><timex2_mention ID="T1-1"/>'
    content = APF.replace(
        "</anchor>", "</anchor>" + "".join(f"{each}</event_mention_argument>" for each in roles), 1
    )
    save(tmp_path / "wire1.sgm", SGM.replace("</DOC>", "<DATETIME> 2003-03-04T10:00:00 </DATETIME></DOC>"))
    [document] = corevent.read(
        save(tmp_path / "wire1.apf.xml", content.replace("<event ID", f"{things}</timex2><event ID"))
    )
    assert [(a.role, a.text, a.value, a.extra) for a in document.mentions[0].arguments] == [
        ("Defendant", "AT&amp;T", None, {"entity": "ORG"}),
        ("Time-Within", "was", "PAST_REF", {}),
    ]
    assert (document.mentions[1].arguments, document.date) == ((), "2003-03-04")
