import csv
from dataclasses import replace

import pytest
from hypothesis import given

import corevent
from corevent import CoreventError, CoreventWarning, Document, Mention
from corevent.errors import InputError
from corevent.formats import iter_records
from tests.formats.samples import STORY, corpora, save

CLEAN = 'id,source,text\na,Café,"It fell, ""hard"".\nThen rose."\nb,,\n'
EXPECTED = [
    Document('It fell, "hard".\nThen rose.', id="a", extra={"source": "Café"}),
    Document("", id="b", extra={"source": ""}),
]
SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "excel's unicode text": CLEAN.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";").replace("; ", ", "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";").replace("; ", ", "),
    "crlf": CLEAN.replace("\n", "\r\n").replace("\r\nThen", "\nThen"),
    "header case": CLEAN.replace("id,source,text", "ID,source, Text "),
    "title": "Text\nExport of 3 May,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\nb,", "\n\n,,\nb,") + " \n",
    "trailing separators": CLEAN.replace("text\n", "text,\n").replace('."\n', '.",\n'),
    "repeated header": CLEAN.replace("\nb,", "\nid,source,text\nb,"),
    "typed with spaces": 'id, source, text\na, Café, "It fell, ""hard"".\nThen rose."\nb, , \n',
}


def table(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, how):
    assert corevent.read(save(tmp_path / "a.csv", SAVED[how])) == EXPECTED


def test_columns_are_chosen_and_missing_ids_come_from_the_line(tmp_path):
    path = save(tmp_path / "a.csv", "key,Body,,n,n\n k ,one,x,1,2\n,two\n")
    assert corevent.read(path, text_field="body", id_field="key") == [
        Document("one", id="k", extra={"column 3": "x", "n": "1", "n (5)": "2"}),
        Document("two", id="a:3", extra={"n": "", "n (5)": ""}),
    ]


def test_a_lone_column_keeps_its_commas_and_a_cell_may_be_long(tmp_path):
    texts = ["It fell, then rose; twice.", "word " * 100_000]
    path = save(tmp_path / "a.csv", "\n".join(["text", *texts]))
    assert [document.text for document in corevent.read(path)] == texts


def test_a_tsv_cell_may_begin_with_a_quote(tmp_path):
    texts = ['"Go," she said.', '"Unclosed', "Plain.", 'Six "inches', '"Open again']
    path = save(tmp_path / "a.tsv", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [document.text for document in corevent.read(path)] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Report\nid;body\n1;a\n", 'line 2: there is no "text" column. The columns are: id, body'),
        ("text,text\na,b\n", "line 1: several columns"),
        ("id,text\n1,a, b\n", "line 2: this row has 3 cells"),
        ("id,text\n1\n", "line 2: the row ends before"),
        ('id,text\n1,"a\nb"\n2,"c\n3,d\n', "line 4: a quote in this row is never closed"),
        ('id,text\n1,"a" b\n', "line 2: the quotes in this row do not pair up"),
        ("", "the file is empty"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, content, message):
    with pytest.raises(CoreventError, match=message):
        corevent.read(save(tmp_path / "a.csv", content))


def test_an_unclosed_quote_costs_only_its_own_row(tmp_path):
    first, error, last = iter_records(save(tmp_path / "a.csv", 'id,text\n1,a\n2,"b\n3,c\n'))
    assert (first.id, type(error), last.id) == ("1", InputError, "3")


def test_a_mention_a_row_with_the_users_columns(tmp_path):
    other = Document("Dr. Roe fell.", [Mention(8, 12)], id="b", extra={"type": "wire", "tags": ["x"]})
    corevent.write([replace(STORY, extra={"source": "Post"}), other], path := tmp_path / "a.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,trigger,")
    rows = table(path)
    assert [(row["trigger"], row["type"], row["sentence"], row["source"]) for row in rows] == [
        ("attacked", "Attack", "Rebels attacked the café.", "Post"),
        ("attack", "Attack", "The attack took four guards out.", "Post"),
        ("took out", "Event", "The attack took four guards out.", "Post"),
        ("fell", "", "Dr. Roe fell.", ""),
    ]
    assert (rows[3]["input_type"], rows[3]["tags"]) == ("wire", '["x"]')


def test_an_event_a_row(tmp_path):
    corevent.write([STORY], tmp_path / "a.tsv", rows="events")
    rows = table(tmp_path / "a.tsv", delimiter="\t")
    assert [(row["triggers"], row["mentions"], row["realis"]) for row in rows] == [
        ("attacked; attack", "2", "Actual"),
        ("took out", "1", "Other"),
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", ["mentions", "events"])
def test_text_with_no_mention_has_no_row_and_no_warning(tmp_path, rows):
    documents = [Document("All was calm. It fell.", [Mention(17, 21, score=0.9)]), Document("Calm.", id="b")]
    corevent.write(documents, tmp_path / "a.csv", rows=rows)
    assert [row["sentence"] for row in table(tmp_path / "a.csv")] == ["It fell."]


def test_a_table_with_no_rows_is_explained(tmp_path):
    with pytest.warns(CoreventWarning, match="only its header"):
        corevent.write(EXPECTED, tmp_path / "a.csv")


def test_a_cell_never_becomes_a_formula(tmp_path):
    extra = {"@head": " +1", "tab": "\tx", "quoted": "'=1", "number": "-3.5"}
    document = Document("=cmd|calc", [Mention(0, 4)], id="-a", extra=extra)
    corevent.write([document], tmp_path / "a.csv")
    [row] = table(tmp_path / "a.csv")
    cells = [row[name] for name in ("id", "trigger", "sentence", "'@head", "tab", "number")]
    assert cells == ["'-a", "'=cmd", "'=cmd|calc", "' +1", "'\tx", "-3.5"]
    assert corevent.read(tmp_path / "a.csv") == [document]


def test_a_text_with_no_full_stop_is_not_repeated_in_every_row(tmp_path):
    corevent.write([Document("fell " * 20_000, [Mention(50_000, 50_004)])], tmp_path / "a.csv")
    assert len(table(tmp_path / "a.csv")[0]["sentence"]) == 2004


@pytest.mark.filterwarnings("ignore::corevent.CoreventWarning")
@given(documents=corpora(least=1))
def test_round_trip(tmp_path, documents):
    for name in ("a.csv", "a.tsv"):
        corevent.write(documents, tmp_path / name)
        found = corevent.read(tmp_path / name)
        assert [(each.id, each.mentions) for each in found] == [
            (each.id, each.mentions) for each in documents
        ]


def test_a_table_sorted_in_a_spreadsheet_reads_back(tmp_path):
    documents = [STORY, replace(STORY, id="copy")]
    corevent.write(documents, path := tmp_path / "a.csv")
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    assert corevent.read(save(path, "\n".join([header, *rows[::3], *rows[1::3], *rows[2::3]]))) == documents
    with pytest.raises(CoreventError, match="line 3: a mention says 'raid'"):
        corevent.read(save(path, "\n".join([header, rows[0], rows[1].replace(",attack,", ",raid,")])))
