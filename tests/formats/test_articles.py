"""Spreadsheets, Parquet, web pages, PDF, Word and mail."""

import gzip
import io
import json
import select
import socket
import sys
import zipfile
from datetime import datetime
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corevent
from corevent import CoreventError, CoreventWarning
from corevent.errors import InputError, UnreadableFile
from corevent.formats import iter_records
from corevent.formats.pdf.layout import Line, rejoin
from tests.conftest import ROOT
from tests.formats import saving
from tests.formats.samples import save
from tests.formats.saving import KINDS, message, workbook
from tests.test_telemetry import run_as_a_user

pytestmark = pytest.mark.filterwarnings("error::corevent.CoreventWarning")

STORY = (ROOT / "examples" / "story.txt").read_text().strip()
PARAGRAPHS = STORY.split("\n\n")
BINARY = ["xlsx", "ods", "parquet", "pdf", "docx"]


def texts(path, **options):
    return [document.text for document in corevent.read(path, **options)]


def word_file(path, body, relations="", **parts):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="mc"'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"document": body, **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:document {space}>{content}</w:document>")
        archive.writestr("word/_rels/document.xml.rels", f"<Relationships>{relations}</Relationships>")
    return path


def run(words):
    return f"<w:r><w:t>{words}</w:t></w:r>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    for kind, write in KINDS.items():
        write(folder / f"story.{kind}", PARAGRAPHS)
    return folder


def test_one_article_saved_in_each_kind_gives_the_same_events(folder, extractor):
    found = []
    corevent.run(extractor, folder, found.append, workers=1, allow_repeated_ids=True)
    expected = {day: extractor(STORY, date=day).mentions for day in (None, "2024-03-07")}
    assert (len(expected[None]) > 8, len(found)) == (True, len(KINDS))
    assert [(each.text, each.mentions) for each in found] == [(STORY, expected[each.date]) for each in found]
    undated = [each.id for each in found if each.date != "2024-03-07"]
    assert undated == ["story.docx", "story.pdf", "story.txt"]


@pytest.mark.parametrize("kind", [*BINARY, "html", "eml", "mbox"])
def test_a_kind_is_known_without_its_name_zipped_and_piped(folder, tmp_path, monkeypatch, kind):
    content = (folder / f"story.{kind}").read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    zipped = save(tmp_path / f"A.{kind.upper()}.gz", gzip.compress(content))
    assert texts(zipped) == texts(save(tmp_path / "download", content)) == texts("-") == [STORY]


@pytest.mark.parametrize("kind", BINARY)
def test_a_damaged_file_is_named(folder, tmp_path, kind):
    whole = (folder / f"story.{kind}").read_bytes()
    for content in (b"", b"Not found", whole[: len(whole) // 2]):
        [error] = iter_records(save(tmp_path / f"a.{kind}", content))
        assert isinstance(error, UnreadableFile)
        assert f"a.{kind}: this cannot be read as" in str(error)


_WORDS = st.sampled_from(
    [*STORY.replace(".", "").lower().split(), "café", "“raid”", "AT&T", "1<2", "£5", "—"]
)
_SENTENCES = st.lists(_WORDS, min_size=6, max_size=40).map(lambda words: f"From there {' '.join(words)}.")


@settings(max_examples=4)
@given(body=st.lists(_SENTENCES, min_size=1, max_size=4, unique=True))
@pytest.mark.parametrize("kind", KINDS)
def test_the_output_carries_the_text_that_its_offsets_point_into(tmp_path, extractor, kind, body):
    paragraphs = ["Rebels attacked the port", *body]
    KINDS[kind](path := tmp_path / f"a.{kind}", paragraphs)
    corevent.run(extractor, path, tmp_path / "out.jsonl", workers=1)
    record = json.loads((tmp_path / "out.jsonl").read_bytes())
    assert " ".join(" ".join(paragraphs).split()) == " ".join(record["text"].split())
    assert record["mentions"]
    assert all(record["text"][each["start"] : each["end"]] == each["text"] for each in record["mentions"])


def test_nothing_that_a_file_refers_to_is_fetched_and_nothing_is_left_behind(tmp_path):
    from fpdf import FPDF

    (inputs := tmp_path / "inputs").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/2024/03/07/a"
        links = (
            f'<base href="{url}"><link rel="canonical" href="{url}"><link rel="stylesheet" href="{url}">'
            f'<meta http-equiv="refresh" content="0;{url}"><script src="{url}"></script><img src="{url}">'
            f'<iframe src="{url}"></iframe>'
        )
        markup = saving.page(PARAGRAPHS, links).replace("<!DOCTYPE html>", f'<!DOCTYPE html SYSTEM "{url}">')
        save(inputs / "page.html", markup)
        save(inputs / "address.html", url)
        save(inputs / "mail.eml", message(markup, "html").as_bytes())
        relation = f'<Relationship Type="x/attachedTemplate" Target="{url}" TargetMode="External"/>'
        word_file(inputs / "word.docx", f"<w:p>{run('It sank.')}</w:p>", relation)
        workbook(inputs / "book.xlsx", A=[["text", "more"], [url, f'=WEBSERVICE("{url}")']])
        saving.parquet(inputs / "table.parquet", [url])
        (pdf := FPDF()).add_page()
        pdf.set_font("Times")
        pdf.cell(text="It sank.", link=url)
        pdf.output(inputs / "print.pdf")
        before = set(tmp_path.rglob("*"))
        program = "import corevent; print(len(corevent.read('inputs')))"
        assert run_as_a_user(tmp_path, "-c", program, TMPDIR=str(tmp_path / "home")) == "7\n"
        assert set(tmp_path.rglob("*")) - before == {tmp_path / "home"}
        # A connection would be waiting to be accepted, as this one then is.
        assert select.select([server], [], [], 0)[0] == []
        with socket.create_connection(server.getsockname()):
            assert select.select([server], [], [], 5)[0] == [server]


class TestTables:
    def test_cells_are_spelt_as_in_csv_and_rows_keep_their_numbers(self, tmp_path):
        rows = [
            [],
            [],
            [None, "Key", "Body", "n", "seen"],
            [None, 10_000_000_001, "One.", 1.5, datetime(2024, 3, 7)],
            [],
        ]
        path = workbook(tmp_path / "a.xlsx", A=[*rows, rows[2], [None, None, "Two."]])
        first, second = corevent.read(path, text_field="body", id_field="key")
        assert (first.id, first.extra, second.id) == (
            "10000000001",
            {"n": "1.5", "seen": "2024-03-07"},
            "a:7",
        )

    def test_every_sheet_with_a_text_column_is_read(self, tmp_path):
        path = workbook(
            tmp_path / "a.xlsx", Notes=[["Exported"]], May=[["text"], ["A"]], No=[], June=[["text"], ["B"]]
        )
        with pytest.warns(CoreventWarning, match='no text column were passed over: 1 .*sheet "Notes"'):
            assert [(each.id, each.text) for each in corevent.read(path)] == [("a", "A"), ("a:June", "B")]

    @pytest.mark.parametrize("kind", ["xlsx", "ods", "parquet"])
    def test_a_missing_column_lists_the_others(self, folder, kind):
        with pytest.raises(
            CoreventError, match=r'no "body" column. The columns are: ID, Text, Date.*--text-field'
        ):
            corevent.read(folder / f"story.{kind}", text_field="body")

    def test_parquet_gives_plain_values_and_empty_texts(self, tmp_path):
        import pyarrow.parquet

        seen = pyarrow.array([1_709_769_600_000_000_001, None, None], pyarrow.timestamp("ns"))
        columns = {"text": ["A", None, None], "tags": [["x"], [], None], "seen": seen}
        pyarrow.parquet.write_table(pyarrow.table(columns), path := tmp_path / "a.parquet")
        assert [(each.id, each.text, each.extra) for each in corevent.read(path)] == [
            ("a:1", "A", {"tags": ["x"], "seen": "2024-03-07T00:00:00"}),
            ("a:2", "", {"tags": [], "seen": None}),
        ]

    @pytest.mark.parametrize("kind", ["xlsx", "ods", "parquet"])
    def test_the_date_column_is_chosen_as_in_csv(self, folder, kind):
        assert corevent.read(folder / f"story.{kind}", date_field="date")[0].date == "2024-03-07"
        with pytest.raises(CoreventError, match=r'no "sent" field.*--date-field'):
            corevent.read(folder / f"story.{kind}", date_field="sent")

    @pytest.mark.parametrize("kind", ["jsonl", "parquet"])
    def test_nested_fields_are_named_by_their_paths(self, tmp_path, kind):
        import pyarrow.parquet

        record = {
            "data": {"Text": "It sank.", "lang": "en"},
            "m.k": {"id": 7},
            "seen": [{"on": "7 March 2024"}],
        }
        path = save(tmp_path / f"a.{kind}", json.dumps(record))
        if kind == "parquet":
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record]), path)
        [document] = corevent.read(path, text_field="data.text", id_field="m.k.id", date_field="seen.0.on")
        assert (document.text, document.id, document.date) == ("It sank.", "7", "2024-03-07")
        assert document.extra == {"data": {"lang": "en"}, "seen": record["seen"]}
        with pytest.raises(CoreventError, match=r"The keys are: data\.Text, data\.lang, m\.k\.id, seen\."):
            corevent.read(path, text_field="data.body")

    def test_parquet_names_its_extra(self, folder, monkeypatch):
        monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
        with pytest.raises(CoreventError, match=r'pip install "\.\[parquet\]"'):
            corevent.read(folder / "story.parquet")


class TestPages:
    def test_the_title_is_the_headline_and_markup_keeps_the_raw_offsets(self, folder):
        path = folder / "story.html"
        assert corevent.read(path)[0].extra["title"] == PARAGRAPHS[0]
        assert texts(path, format="markup")[0].index("crashed") == path.read_text().index("crashed")

    def test_blocks_are_paragraphs_and_inline_tags_leave_no_gap(self, tmp_path):
        more = "<ul><li>One <b>ra</b>id\n<a href=x>began</a>.</li><li>AT&amp;T&nbsp;sued.</li></ul>"
        more += "<blockquote>He fled.</blockquote>"
        path = save(tmp_path / "a.html", saving.page(PARAGRAPHS).replace("</article>", more + "</article>"))
        assert texts(path) == [f"{STORY}\n\nOne raid began.\n\nAT&T sued.\n\nHe fled."]
        assert texts(path, skip_quotes=True)[0].endswith("sued.")

    def test_what_a_browser_saves_beside_a_page_or_inside_one_file(self, tmp_path):
        saving.webpage(tmp_path / "a.html", PARAGRAPHS)
        save(tmp_path / "a_files" / "frame.html", "<p>Buy now.</p>")
        whole = message(saving.page(PARAGRAPHS), "html", headers=["Content-Location: https://example.org/a"])
        whole.add_related(b"GIF", "image", "gif")
        save(tmp_path / "b.mhtml", whole.as_bytes())
        assert texts(tmp_path) == [STORY, STORY]

    def test_a_page_that_declares_no_date_has_none(self, tmp_path):
        markup = saving.page(PARAGRAPHS).replace("2024-03-07T23:30:00-05:00", "")
        assert corevent.read(save(tmp_path / "a.html", markup))[0].date is None

    def test_a_page_with_no_text_says_so(self, tmp_path):
        with pytest.raises(CoreventError, match="shows no text"):
            corevent.read(save(tmp_path / "a.html", "<html><body><div id=app></div><script>go()</script>"))


class TestPdf:
    @pytest.mark.parametrize("align", ["L", "J"])
    @pytest.mark.parametrize("size", [(90, 60), (120, 70), (210, 297)])
    def test_paragraphs_are_rejoined_across_lines_and_pages(self, tmp_path, size, align):
        saving.pdf(path := tmp_path / "a.pdf", printed := PARAGRAPHS + PARAGRAPHS[1:] * 3, 1, size, align)
        [text] = texts(path)
        assert text.split() == " ".join(printed).split()
        # Nothing shows the end of a paragraph that fills the last line of its page.
        assert all(paragraph in text for paragraph in printed)
        assert text.count("\n\n") >= len(printed) - (3 if size == (90, 60) else 1)

    def test_a_hyphen_stays_only_in_a_compound(self, tmp_path):
        saving.pdf(
            path := tmp_path / "a.pdf",
            ["News", "A rebel unit at-\ntacked the rebel-\nheld Anglo-\nFrench port."],
        )
        assert texts(path) == ["News\n\nA rebel unit attacked the rebel-held Anglo-French port."]

    def test_an_indent_begins_a_paragraph_and_a_column_does_not(self):
        placed = [
            ("It sank at", 0, 60),
            ("dawn, he said.", 0, 48),
            ("They blamed", 15, 36),
            ("Acme for it.", 120, 60),
        ]
        lines = [
            Line(text, left, 100 + left // 100 * 120, bottom, 10, False) for text, left, bottom in placed
        ]
        assert rejoin([lines]) == "It sank at dawn, he said.\n\nThey blamed Acme for it."

    def test_a_scan_and_a_password_are_explained(self, tmp_path):
        from fpdf import FPDF

        def saved(*pages, password=None):
            (pdf := FPDF()).set_font("Times")
            for words in pages:
                pdf.add_page()
                pdf.cell(text=words) if words else pdf.rect(10, 10, 50, 50, "F")
            if password:
                pdf.set_encryption(password, password)
            return save(tmp_path / "a.pdf", bytes(pdf.output()))

        with pytest.raises(CoreventError, match=r"holds no text.*scan.*OCR"):
            corevent.read(saved(""))
        with pytest.raises(CoreventError, match="has a password"):
            corevent.read(saved("It sank.", password="secret"))
        with pytest.warns(CoreventWarning, match="may be scans: 2"):
            assert texts(saved("", "It sank.", "")) == ["It sank."]


def test_word_is_read_with_its_changes_accepted_and_its_tables_boxes_and_notes(tmp_path):
    box = f"<w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent>"
    body = (
        f"<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run('It ')}"
        "<w:del><w:r><w:delText>rose</w:delText></w:r></w:del>"
        f"<w:moveFrom>{run('fell')}</w:moveFrom><w:ins>{run('sa')}</w:ins><w:hyperlink>{run('nk')}</w:hyperlink>"
        f"<w:r><w:instrText>PAGE</w:instrText><w:br/></w:r>{run('fast.')}</w:p><w:p/>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('Cell')}</w:p></w:tc></w:tr></w:tbl>"
        f"<w:p><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:p>"
    )
    path = word_file(tmp_path / "a.docx", body, footnotes=f"<w:p>{run('Note')}</w:p>")
    assert texts(path) == ["It sank\nfast.\n\nCell\n\nBox\n\nNote"]


class TestMail:
    @pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15", "utf-16"])
    @pytest.mark.parametrize("name", ["a.eml", "a.txt", "a"])
    def test_the_body_and_headers_are_decoded(self, tmp_path, name, charset):
        mail = message("x")
        mail.set_content("The café burned: €5.".encode(charset), "text", "plain", params={"charset": charset})
        [document] = corevent.read(save(tmp_path / name, mail.as_bytes().replace(b"\n", b"\r\n")))
        assert (document.id, document.text) == ("a", "The café burned: €5.")
        assert (document.extra["title"], document.extra["from"]) == (
            "Today’s story",
            "Zoë <desk@example.org>",
        )

    def test_a_memo_is_not_mail(self, tmp_path):
        memo = "From: Ann\nSubject: The raid\n\nIt failed."
        assert texts(save(tmp_path / "a.txt", memo)) == [memo]

    def test_alternatives_are_read_once_with_forwards_and_without_attachments(self, tmp_path):
        mail = message("See HTML.")
        mail.add_alternative(f"<style>p {{}}</style><p>{PARAGRAPHS[1]}<br>Ann</p>", "html")
        forwarded = message("It sank.")
        forwarded.add_alternative("<p>It <b>sank</b>.</p>", "html")
        mail.add_attachment(forwarded)
        mail.add_attachment(b"%PDF-", "application", "pdf", filename="a.pdf")
        with pytest.warns(CoreventWarning, match="attachments were not read .*: 1"):
            assert texts(save(tmp_path / "a.eml", mail.as_bytes())) == [f"{PARAGRAPHS[1]}\nAnn\n\nIt sank."]

    def test_flowed_lines_are_joined(self, tmp_path):
        mail = message("It was \nlaid off.\nAnn", params={"format": "flowed"})
        assert texts(save(tmp_path / "a.eml", mail.as_bytes())) == ["It was laid off.\nAnn"]

    def test_a_bad_message_costs_only_itself(self, tmp_path):
        bodies = [
            "\n>From dawn it burned.\nFrom noon it rained.",
            "Content-Type: text/plain; charset=x\n\nB",
            "\nC",
        ]
        content = "".join(f"From a@b Thu Mar  7 10:00:00 2024\nTo: <\n{body}\n\n" for body in bodies)
        first, error, last = iter_records(save(tmp_path / "a.mbox", content))
        assert (first.id, first.text, last.text) == ("a:1", "From dawn it burned.\nFrom noon it rained.", "C")
        assert isinstance(error, InputError)
        assert "a.mbox, line 7: the message is not in x" in str(error)


class TestLimits:
    @pytest.mark.parametrize("kind", [*BINARY, "html", "eml", "mbox"])
    def test_a_documents_length(self, folder, kind):
        with pytest.raises(CoreventError, match=r"longer than 100 characters.*--max-document-length"):
            corevent.read(folder / f"story.{kind}", max_document_length=100)

    @pytest.mark.parametrize("kind", ["xlsx", "ods", "docx", "parquet"])
    def test_what_a_file_unpacks_to(self, folder, kind):
        with pytest.raises(CoreventError, match=r"more than 100 bytes.*--max-unpacked-size"):
            corevent.read(folder / f"story.{kind}", max_unpacked_size=100)

    @pytest.mark.parametrize("kind", ["docx", "xlsx", "ods"])
    def test_an_archive_that_is_all_repetition(self, tmp_path, kind):
        with pytest.raises(CoreventError, match="expands to more than 200 times"):
            corevent.read(word_file(tmp_path / f"a.{kind}", " " * 25_000_000))

    def test_a_stray_cell_in_the_far_corner(self, tmp_path):
        import openpyxl

        (book := openpyxl.Workbook()).active["A1"] = "text"
        book.active["XFD1048576"] = "x"
        book.save(tmp_path / "a.xlsx")
        with pytest.raises(CoreventError, match="Cell limit exceeded"):
            corevent.read(tmp_path / "a.xlsx")

    @pytest.mark.parametrize("depth", [300, 5000])
    def test_nesting(self, tmp_path, depth):
        word_file(tmp_path / "a.docx", "<w:sdt>" * depth + "</w:sdt>" * depth)
        save(tmp_path / "b.html", "<div>" * depth + "It sank.")
        save(tmp_path / "c.eml", "Content-Type: message/rfc822\n\n" * depth + EmailMessage().as_string())
        assert ["nested more than" in str(error) for error in iter_records(tmp_path)] == [True] * 3

    def test_nesting_below_the_limit(self, tmp_path):
        markup = saving.page(PARAGRAPHS).replace("<p>Police", "<div>" * 240 + "<p>Police")
        assert texts(save(tmp_path / "a.html", markup))[0].startswith(STORY)
