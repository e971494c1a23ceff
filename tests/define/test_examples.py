"""Reading the examples of `define`."""

import json

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import corevent
from corevent import CoreventError, Document, Mention
from corevent.formats.examples import example, given_examples, read_examples

ROWS = [
    ("Recall", "Toyota [recalled] 40,000 cars."),
    ("Strike", '"We will [walk out]," she said.'),
    ("", "She [recalled] her youth."),
    ("", "Nothing happened."),
]
READ = [
    ("Toyota recalled 40,000 cars.", [("recalled", "Recall")], ((7, 15),)),
    ('"We will walk out," she said.', [("walk out", "Strike")], ((9, 17),)),
    ("She recalled her youth.", [("recalled", None)], ((4, 12),)),
    ("Nothing happened.", [], None),
]
QUOTED = [(type, '"' + text.replace('"', '""') + '"') for type, text in ROWS]


def summary(documents):
    return [(each.text, [(m.text, m.type) for m in each.mentions], each.annotated) for each in documents]


def lines(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def read(tmp_path, content, name="types.csv", **options):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return read_examples(tmp_path / name, **options)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("saved.csv", "type,text\n" + lines(QUOTED)),
        ("typed.csv", "type, text\n" + lines(ROWS, ", ")),
        ("headerless.csv", lines(ROWS, ", ")),
        ("headerless.txt", lines(ROWS, ", ")),
        ("titled.csv", "\ufeffMy types;\n\nText;TYPE\n" + lines([row[::-1] for row in QUOTED], ";") + ";\n"),
        ("tabs.tsv", "type\ttext\n" + lines(ROWS, "\t")),
        ("nulls.jsonl", lines([json.dumps({"type": type or None, "text": text})] for type, text in ROWS)),
        ("list.json", json.dumps([{"text": text} | ({"Type": type} if type else {}) for type, text in ROWS])),
    ],
)
def test_a_table_reads_alike_however_it_was_saved_or_typed(tmp_path, name, content):
    assert summary(read(tmp_path, content, name)) == READ


def test_a_workbook_is_read_and_its_bad_rows_are_numbered(tmp_path):
    def book(rows):
        with xlsxwriter.Workbook(tmp_path / "types.xlsx") as made:
            sheet = made.add_worksheet()
            for number, row in enumerate([("My types",), ("type", "text"), *rows]):
                sheet.write_row(number, 0, row)
        return tmp_path / "types.xlsx"

    assert summary(read_examples(book(ROWS))) == READ
    with pytest.raises(CoreventError, match=r'row 4: "A strike\." has no trigger'):
        read_examples(book([ROWS[0], ("Strike", "A strike.")]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("No brackets here.", "has no trigger"),
        ("", "has no trigger"),
        ("A [strike began.", "do not pair up"),
        ("A strike] began.", "do not pair up"),
        ("A ]strike[ began.", "do not pair up"),
        ("A [[strike]] began.", "do not pair up"),
        ("A [ ] began.", "hold no word"),
        ("A [strike] began.[3]", "hold no word"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, message):
    with pytest.raises(CoreventError, match=f"types.csv, line 3: .*{message}"):
        read(tmp_path, "type,text\n" + lines([ROWS[0], ("Strike", text)]))


def test_every_bad_row_is_named_at_once(tmp_path):
    with pytest.raises(CoreventError, match=r"(?s)3 examples.*line 2: .*line 4: .*line 5: "):
        read(tmp_path, "type,text\nA,one\nA,[two]\nA,[three\nA,one\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "label,text\nA,[b]\nC,[d]\n", 'line 2: there is no "type".*label'),
        ("a.jsonl", '{"label": "A", "text": "[b]"}', 'there is no "type".*label'),
        ("a.csv", "kind,sentence\nA,[b]\n", "no header that names"),
        ("a.jsonl", '{"type": ["A"], "text": "[b]"}', "one name"),
        ("a.txt", "Toyota [recalled] cars.\n", "neither a table"),
    ],
)
def test_a_file_that_is_no_table_of_examples_says_why(tmp_path, name, content, message):
    with pytest.raises(CoreventError, match=message):
        read(tmp_path, content, name)


def test_a_table_with_no_header_may_begin_with_a_counter_example(tmp_path):
    found = read(tmp_path, ",The sky is blue.\nRecall,Toyota [recalled] cars.\n", "a.csv")
    assert [[mention.type for mention in each.mentions] for each in found] == [[], ["Recall"]]


@pytest.mark.parametrize(
    ("name", "options"), [("a.jsonl", {}), ("brat", {"format": "brat"}), ("a.csv", {"rows": "sentences"})]
)
def test_brackets_are_plain_text_in_annotated_files(tmp_path, name, options):
    documents = [
        Document("A [big] strike.", [Mention(8, 14, type="Strike")], id="a"),
        Document("Calm [sic].", id="b"),
    ]
    corevent.write(documents, tmp_path / name, **options)
    read = [row[:2] for row in summary(read_examples(tmp_path / name))]
    assert read == [("A [big] strike.", [("strike", "Strike")]), ("Calm [sic].", [])]


def test_python_objects_are_read_as_rows_are():
    assert (
        summary(
            given_examples(
                [ROWS[0], {"type": "Strike", "text": ROWS[1][1]}, (None, ROWS[2][1]), ["None", ROWS[3][1]]]
            )
        )
        == READ
    )
    with pytest.raises(CoreventError, match="example 1, counting from 0: give a type and a text"):
        given_examples([ROWS[0], 7])


@given(
    st.lists(st.text("ab [],é😀", max_size=6), min_size=2, max_size=4),
    st.from_regex("[a-z][a-z\\[\\]]{0,3}", fullmatch=True),
)
def test_offsets_point_at_the_bracketed_words(around, trigger):
    def escaped(text):
        return text.replace("[", r"\[").replace("]", r"\]")

    document = example("A", f"[{escaped(trigger)}]".join(map(escaped, around)))
    assert document.text == trigger.join(around).strip()
    assert [mention.text for mention in document.mentions] == [trigger] * (len(around) - 1)
