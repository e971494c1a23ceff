from dataclasses import replace

import pytest
from pybrat.parser import BratParser

import corevent
from corevent import Argument, CoreventError, CoreventWarning, Document, Mention, Relation
from tests.formats.samples import RAID, STORY, save, triggers

TEXT = "Rebels attacked.\nThe raid took guards out.\nIt failed.\n"
EVENTS = """\
T1\tAttack 7 15\tattacked
T2\tAttack 21 25\traid
T3\tDie 26 30;38 41\ttook out
T4\tPerson 0 6\tRebels
T5\tAttack 43 45\tIt
"""
LINKED = """\
E1\tAttack:T1 Agent:T4
E2\tAttack:T2
E3\tDie:T3
E4\tAttack:T2
E5\tAttack:T5
A1\tRealis E1 Actual
A2\tNegated E3
#1\tAnnotatorNotes T1\tsure?
R1\tCoreference Arg1:E1 Arg2:E2\t
*\tCoreference E5 E2
R2\tAfter Arg1:E1 Arg2:E3
"""


def pair(folder, annotations, text=TEXT, name="day"):
    save(folder / f"{name}.txt", text)
    return save(folder / f"{name}.ann", annotations)


def test_events_attributes_and_links(tmp_path):
    path = pair(tmp_path, EVENTS + LINKED)
    [document] = corevent.read(tmp_path)
    assert [(m.text, m.type, m.realis, m.chain, m.extra) for m in document.mentions] == [
        ("attacked", "Attack", "Actual", 0, {}),
        ("raid", "Attack", None, 0, {}),
        ("took out", "Die", None, 2, {"Negated": True}),
        ("raid", "Attack", None, 1, {}),
        ("It", "Attack", None, 0, {}),
    ]
    assert corevent.read(path) == corevent.read(tmp_path.iterdir()) == [document]
    assert corevent.read(tmp_path / "day.txt", format="brat") == [document]


def test_without_e_lines_the_types_and_the_relation_are_named(tmp_path):
    pair(tmp_path, EVENTS + "*\tIdent T1 T2\n")
    with pytest.warns(CoreventWarning, match=r"--event-types \(there are Attack, Die, Person\)"):
        assert corevent.read(tmp_path)[0].mentions == ()
    [document] = corevent.read(tmp_path, event_types=["attack"], coreference_relation="Ident")
    assert [(mention.text, mention.chain) for mention in document.mentions] == [
        ("attacked", 0),
        ("raid", 0),
        ("It", 1),
    ]


def test_chains_are_annotated_if_the_folder_has_any_link(tmp_path):
    lone = pair(tmp_path, "T1\tTrigger 7 15\tattacked\n", name="lone")
    assert corevent.read(lone)[0].mentions == (Mention(7, 15, text="attacked"),)
    pair(tmp_path, EVENTS + LINKED)
    [document] = corevent.read(lone)
    assert (document.mentions[0].chain, document.mentions[0].arguments, document.relations) == (0, (), ())


def test_a_text_without_annotations_is_read_only_when_none_are_wanted(tmp_path):
    pair(tmp_path, "T1\tbroken")
    save(tmp_path / "new.txt", "It fell.")
    assert corevent.read(tmp_path, annotations=False) == [
        Document(TEXT, id="day"),
        Document("It fell.", id="new"),
    ]
    pair(tmp_path, "")
    with pytest.warns(CoreventWarning, match="passed over 1 file: new.txt"):
        assert corevent.read(tmp_path) == [Document(TEXT, id="day")]


@pytest.mark.parametrize(
    ("text", "annotations", "how"),
    [
        (TEXT.replace("\n", "\r\n"), "T1\tEvent 21 25\traid\r\n", "a CRLF as one character"),
        ("\ufeffThe raid", "T1\tEvent 5 9\traid\n", "the byte-order mark"),
        ("😀😀 raid", "T1\tEvent 5 9\traid\n", "UTF-16 units"),
    ],
)
def test_offsets_counted_another_way_are_corrected(tmp_path, text, annotations, how):
    with pytest.warns(CoreventWarning, match=how):
        [document] = corevent.read(pair(tmp_path, annotations, text))
    assert (triggers(document), document.text) == (["raid"], text.removeprefix("\ufeff"))


def test_a_slipped_offset_is_corrected_only_on_request(tmp_path):
    path = pair(tmp_path, "\nT4\tEvent 8 16\tattacked\n")
    message = (
        'day.ann, line 2: T4 says "attacked", but characters 8-16 of day.txt are "ttacked.".*--mend-offsets'
    )
    with pytest.raises(CoreventError, match=message):
        corevent.read(path)
    with pytest.warns(CoreventWarning, match="corrected: 1"):
        assert corevent.read(path, mend_offsets=True)[0].mentions[0].start == 7


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("E1\tAttack:T9", "there is no annotation T9"),
        ("R1\tCoreference Arg1:T1 Arg2:E7", "there is no annotation E7"),
        ("T1\tEvent 0 6\tRebels", "the id T1 is repeated"),
        ("T2\tEvent 0 six\tRebels", "is not a line of brat"),
        ("T2\tEvent 70 80\tRebels", "day.txt has 54 characters"),
        ("T2\tEvent 6 0\tRebels", "must end after it starts"),
        ("T2\tEvent 0 6;3 6\tRebels els", "overlap"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(CoreventError, match=f"day.ann, line 2: .*{message}"):
        corevent.read(pair(tmp_path, f"T1\tEvent 7 15\tattacked\n{line}\n"))


def test_a_missing_text_is_named(tmp_path):
    with pytest.raises(CoreventError, match=r"day.txt, is not beside it"):
        corevent.read(save(tmp_path / "day.ann", EVENTS))


def roles(mention):
    return [(each.role, each.text) for each in mention.arguments]


def test_arguments_and_relations(tmp_path):
    more = "E6\tAttack:T1 Theme:T4 Theme2:T5 Arg0:T4 Cause:E3\nR3\tVictim Arg1:E3 Arg2:T4\n"
    [document] = corevent.read(pair(tmp_path, EVENTS + LINKED + more))
    first, second, took, *_, last = document.mentions
    assert (roles(first), roles(second), roles(took)) == ([("Agent", "Rebels")], [], [("Victim", "Rebels")])
    assert roles(last) == [
        ("Theme", "Rebels"),
        ("Theme", "It"),
        ("Arg0", "Rebels"),
        ("Cause", "took guards out"),
    ]
    assert (first.arguments[0].extra, document.relations) == (
        {"entity": "Person"},
        (Relation("After", 0, 2),),
    )


def test_a_broken_argument_does_not_cost_the_file(tmp_path):
    lines = "T1\tAttack 7 15\tattacked\nT2\tPerson 30 36\tRebels\nE1\tAttack:T1 Agent:T2 Place:T9\n"
    with pytest.warns(CoreventWarning, match="arguments .* were left out: 1") as caught:
        assert corevent.read(pair(tmp_path, lines))[0].mentions[0].arguments == ()
    assert len(caught) == 2


def test_a_mention_across_a_line_break_is_written_in_fragments(tmp_path):
    document = Document("They laid\r\noff\xa0all.", [Mention(5, 18, type="Layoff")], id="a")
    corevent.write([document], tmp_path, format="brat")
    assert (tmp_path / "a.ann").read_text().startswith("T1\tLayoff 5 9;11 18\tlaid off\xa0all\n")
    assert corevent.read(tmp_path) == [document]


def test_labels_get_names_that_brat_knows(tmp_path):
    corevent.write([RAID], tmp_path, format="brat")
    assert (
        "E1\tConflict_Attack:T1 Time:T5 Agent:T6 Patient:T7 Place:T8\n" in (tmp_path / "raid.ann").read_text()
    )
    configuration = (tmp_path / "annotation.conf").read_text()
    assert "\nLife_Die\tAgent*:<ENTITY>, Patient*:<ENTITY>\n" in configuration
    assert "\nBefore\tArg1:<EVENT>, Arg2:<EVENT>\n" in configuration


def test_another_reader_takes_the_folder(tmp_path):
    """pybrat knows no relations between events, so there are none."""
    roles = [Argument("Arg0", 0, 4), Argument("Time", 14, 19, value="2024")]
    mention = Mention(5, 13, type="Personnel.End-Position", arguments=roles)
    corevent.write([Document("They laid\noff today.", [mention])], tmp_path, format="brat")
    [event] = BratParser(error="raise").parse(tmp_path)[0].events
    assert (event.type, event.trigger.mention) == ("Personnel_End-Position", "laid off")
    assert [each.mention for each in event.arguments] == ["They", "today"]


def test_ids_stay_in_the_folder_and_read_back(tmp_path):
    ids = ["../up", "/root", "..", "a\\b", "NUL", "README", "100%2F", "a.cmp", "~$a"]
    corevent.write([replace(STORY, id=id) for id in ids], tmp_path / "out", format="brat")
    assert {path.parent for path in tmp_path.rglob("*.ann")} == {tmp_path / "out"}
    assert {document.id for document in corevent.read(tmp_path / "out")} == set(ids)
    with pytest.raises(CoreventError, match='two documents have the id "story"'):
        corevent.write([STORY, STORY], tmp_path / "twice", format="brat")


def test_the_configuration_declares_what_is_used(tmp_path):
    corevent.write([STORY], tmp_path, format="brat")
    configuration = (tmp_path / "annotation.conf").read_text()
    assert "[events]\nAttack\nEvent\n" in configuration
    assert "Coreference\tArg1:<EVENT>, Arg2:<EVENT>" in configuration
    assert "Realis\tArg:<EVENT>, Value:Actual|Generic|Other" in configuration


def test_other_files_in_the_folder_are_left_and_mentioned(tmp_path):
    pair(tmp_path, EVENTS + LINKED)
    with pytest.warns(CoreventWarning, match="earlier documents.*day.ann"):
        corevent.write([STORY], tmp_path, format="brat")
    assert [document.id for document in corevent.read(tmp_path)] == ["day", "story"]


def test_spaces_at_the_ends_of_lines_do_no_harm(tmp_path):
    clean = corevent.read(pair(tmp_path, EVENTS + LINKED))
    assert corevent.read(pair(tmp_path, (EVENTS + LINKED).replace("\n", " \n"))) == clean
