"""Inputs from which rows or documents could be lost, or misread, without a word."""

import gzip
import json
import sys
import warnings
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corevent
from corevent import CoreventError, CoreventWarning, Document
from corevent.errors import InputError
from corevent.formats import check_target, iter_records
from corevent.formats.csv import mistakes
from corevent.text.language import is_foreign
from tests.formats import saving
from tests.formats.samples import STORY, save

pytestmark = pytest.mark.filterwarnings("error::corevent.CoreventWarning")

GERMAN = "Rebellen griffen am Dienstag den Hafen an. Bei dem Angriff starben vier Wachleute."
SPANISH = "Los rebeldes atacaron el puerto el martes, y cuatro guardias murieron."
ARTICLES = {"a.txt": "TEXT", "rows.csv": "id,text\nx,TEXT", "rows.jsonl": '{"id": "x", "text": "TEXT"}'}


def apart(path, **options):
    records = list(iter_records(path, **options))
    errors = [str(record) for record in records if isinstance(record, InputError)]
    return [record for record in records if isinstance(record, Document)], errors


class TestQuotes:
    @pytest.mark.parametrize("row", ["{}\t{}\n", "{}\t{}\r\n\r\n", "{}\t{}\twire\n", "{}|{}\n"])
    def test_quotes_in_unquoted_rows_enclose_nothing(self, tmp_path, row):
        texts = ['"We attacked at dawn', "The dam burst.", 'and we won"']
        content = row.format("id", "text") + "".join(row.format(*each) for each in enumerate(texts))
        assert [each.text for each in corevent.read(save(tmp_path / "a.tsv", content))] == texts

    def test_a_tsv_cell_that_was_quoted_for_its_lines_stays_whole(self, tmp_path):
        path = save(tmp_path / "a.tsv", 'id\ttext\n1\t"It fell.\nIt rose."\n2\tb\n')
        assert [each.text for each in corevent.read(path)] == ["It fell.\nIt rose.", "b"]

    def test_valid_csv_whose_quotes_enclose_rows_is_warned_of(self, tmp_path):
        with pytest.warns(CoreventWarning, match=r"look like rows.*line 2"):
            corevent.read(save(tmp_path / "a.csv", 'id,text\n1,"We attacked\n2,It burst.\n3,and won"\n'))
        assert (
            len(corevent.read(save(tmp_path / "a.csv", 'id,text\n1,"We attacked\nToday, it burst."\n'))) == 1
        )

    def test_a_quoted_cell_may_indent_its_paragraphs_with_tabs(self, tmp_path):
        path = save(tmp_path / "a.tsv", 'id\ttext\n1\t"It sank.\n\tIt rose."\n')
        assert [each.text for each in corevent.read(path)] == ["It sank.\n\tIt rose."]

    def test_a_tsv_of_one_column_is_doubted(self, tmp_path):
        with pytest.warns(CoreventWarning, match="look like rows"):
            corevent.read(save(tmp_path / "a.tsv", 'text\n"We attacked\nIt burst.\nand won"\n'))

    def test_nor_in_rows_that_lack_their_last_cell(self, tmp_path):
        path = save(tmp_path / "a.tsv", 'id\ttext\tsource\n1\t"We attacked\n2\tand won"\n')
        assert [each.text for each in corevent.read(path)] == ['"We attacked', 'and won"']

    @pytest.mark.parametrize(
        "content",
        [
            'id;text\nAP 1;"We attacked\nAP 2;It burst.\nAP 3;and won"\n',
            'text,id\n"We attacked,1\nIt burst.,2\nand won",3\n',
            'id, text\n1, "We attacked\n2, It burst.\n3, and won"\n',
        ],
    )
    def test_enclosed_rows_are_noticed_in_any_layout(self, tmp_path, content):
        with pytest.warns(CoreventWarning, match="look like rows"):
            corevent.read(save(tmp_path / "a.csv", content))

    @pytest.mark.parametrize("rest", ["It cost $1,000 a day", "She said: go,", "It fell\nIt rose"])
    def test_prose_is_not_taken_for_rows(self, tmp_path, rest):
        for content in (f'id,text\n1,"Go\n{rest}"\n', f'text,id\n"Go\n{rest.rstrip(",")}",1\n'):
            assert len(corevent.read(save(tmp_path / "a.csv", content))) == 1

    def test_an_unclosed_quote_spares_a_next_row_of_several_lines(self, tmp_path):
        path = save(tmp_path / "a.csv", 'id,text,by\n1,"Open,ap\n2,"It fell.\nThen, it rose.",ap\n')
        documents, [_] = apart(path)
        assert [each.text for each in documents] == ["It fell.\nThen, it rose."]

    @pytest.mark.parametrize("later", ['"Fine, thanks."', '"Two\nlines."', '",odd"', '"He said ""go""."'])
    def test_an_unclosed_quote_costs_one_row_though_a_later_row_is_quoted(self, tmp_path, later):
        rows = [f"{n}," + {500: '"Open', 700: later}.get(n, "Plain.") for n in range(1, 1001)]
        documents, [error] = apart(save(tmp_path / "a.csv", "\n".join(["id,text", *rows])))
        assert [int(each.id) for each in documents] == [n for n in range(1, 1001) if n != 500]
        assert "line 501: " in error

    @pytest.mark.parametrize("options", [{"encoding": "utf-8"}, {"encoding": "utf-8", "max_line_length": 20}])
    def test_nor_do_a_bad_line_and_a_limit_take_the_rows_before_them(self, tmp_path, options):
        path = save(tmp_path / "a.csv", b'id,text\n1,"Open\n2,Plain one.\n3,Plain two.\n4,\xff\n5,Plain.\n')
        documents, errors = apart(path, **options)
        assert ([each.id for each in documents], len(errors)) == (["2", "3", "5"], 2)

    def test_a_bad_cell_of_several_lines_names_them(self, tmp_path):
        documents, [error] = apart(save(tmp_path / "a.csv", 'id,text\n1,"One.\nTwo.\nA "bad" one."\n2,b\n'))
        assert [each.id for each in documents] == ["2"]
        assert "line 2: " in error
        assert "runs to line 4" in error


@settings(max_examples=12)
@given(share=st.floats(0.2, 0.99), count=st.sampled_from([30, 2000]))
@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.jsonl", "", '{{"text": "{}"}}\n'),
        ("a.json", "[\n", '{{"text": "{}"}},\n'),
        ("a.csv", "text\n", "{}\n"),
        ("a.mbox", "", "From a 10:00\nTo: b\n\n{}\n"),
    ],
    ids=["jsonl", "array", "csv", "mbox"],
)
def test_a_cut_gzip_gives_its_whole_rows_and_an_error(tmp_path, name, header, row, share, count):
    texts = [f"Café {n**9} burned’." for n in range(30 if name == "a.mbox" else count)]
    whole = gzip.compress((header + "".join(map(row.format, texts))).encode())
    cut = whole[: int(share * len(whole))]
    with warnings.catch_warnings(action="ignore"):
        documents, errors = apart(save(tmp_path / f"{name}.gz", cut))
    readable = zlib.decompressobj(31).decompress(cut).count("burned’.".encode())
    assert [each.text for each in documents] in (texts[:readable], texts[: max(0, readable - 1)])
    assert "gzip file is damaged or cut short" in errors[-1] or not documents
    assert errors


def test_a_cut_gzip_is_warned_of_and_a_cut_text_is_not_a_document(tmp_path):
    cut = gzip.compress("".join(json.dumps({"text": str(n**9)}) + "\n" for n in range(99)).encode())[:-99]
    with pytest.warns(CoreventWarning, match="read as far as they go"):
        assert "and the rest is lost" in apart(save(tmp_path / "a.jsonl.gz", cut))[1][0]
    assert apart(save(tmp_path / "a.gz", cut), format="text")[0] == []


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a.txt", "a"])
def test_conllu_is_refused_by_name(tmp_path, name):
    content = "# newdoc id = a\n# text = It sank\n1\tIt\tit\tPRON\tPRP\t_\t2\tnsubj\t_\tEntity=(e1)\n\n"
    with pytest.raises(CoreventError, match="this is CoNLL-U"):
        corevent.read(save(tmp_path / name, content))


@pytest.mark.parametrize("name", ["a.rtf", "a.doc", "a.msg", "a.zip"])
def test_other_kinds_say_what_to_do(tmp_path, name):
    with pytest.raises(CoreventError, match=r"Save it as \.docx|Save the mail as|Unpack it"):
        corevent.read(save(tmp_path / name, "x"))


@pytest.mark.parametrize("header", ["id,text", '"id","text"'])
def test_joined_tables_lose_their_second_header(tmp_path, header):
    content = "".join(f"\ufeff{header}\n{id},It sank.\n" for id in "ab")
    assert [each.id for each in corevent.read(save(tmp_path / "a.csv", content))] == ["a", "b"]


@pytest.mark.parametrize(
    ("kind", "name"), [("xlsx", "a.csv"), ("pdf", "a.txt"), ("docx", "a.doc"), ("csv", "a.xls")]
)
def test_content_beats_a_wrong_ending(tmp_path, kind, name):
    saving.KINDS[kind](tmp_path / name, ["It sank."])
    assert [each.text for each in corevent.read(tmp_path / name)] == ["It sank."]


def test_parquet_as_spark_and_pandas_write_it(tmp_path):
    parquet, table = pytest.importorskip("pyarrow.parquet"), pytest.importorskip("pyarrow").table
    parquet.write_table(table({"id": [7.0, None], "text": ["Café".encode(), b"b"]}), tmp_path / "a.parquet")
    save(tmp_path / "_SUCCESS", "")
    assert [(each.id, each.text) for each in corevent.read(tmp_path)] == [("7", "Café"), ("a:2", "b")]


def test_a_short_page_loses_its_menu(tmp_path):
    menu = "".join(f"<li><a href=/{n}>War kills {n}</a>" for n in range(8))
    path = save(tmp_path / "a.html", f"<html><div id=menu><ul>{menu}</ul></div><div><p>It sank.</p></div>")
    assert corevent.read(path)[0].text == "It sank."


@pytest.mark.parametrize(
    "layout",
    [
        "<article>{}</article>",
        "<article>{}<p hidden>Hidden war</p><div class=share>Share it</div></article>",
        "<div id=top><a href=/>Home</a></div><div id=content>{}</div><div class=footer>Our strike</div>",
        "{}",
    ],
)
def test_a_short_page_keeps_its_paragraphs_and_words(tmp_path, layout):
    article = layout.format("<h1>Port hit</h1><p>Rebels <b>attack</b>ed it.</p><p>It sank.</p>")
    path = save(tmp_path / "a.html", f"<html><title>Port hit - Post</title><body>{article}</body></html>")
    assert corevent.read(path)[0].text == "Port hit\n\nRebels attacked it.\n\nIt sank."


class TestMail:
    @pytest.mark.parametrize("end", ["\n", "\r", "\r\n", "\r\r\n"])
    @pytest.mark.parametrize("day", ["Thu Mar  7 09:00:00 2024", "2024-03-07 09:00"])
    @pytest.mark.parametrize("has_first", [True, False])
    def test_a_mailbox_is_split_however_it_was_saved(self, tmp_path, end, day, has_first):
        message, body = "To: b\nDate: 7 Mar 2024\n\n", "It sank.\n\nFrom here\nthey ran."
        content = f"From a {day}\n" * has_first + f"{message}{body}\n\nFrom a {day}\n{message}{body}\n"
        found = corevent.read(save(tmp_path / "a.mbox", content.replace("\n", end)))
        assert [(each.text, each.date) for each in found] == [(body, "2024-03-07")] * 2

    def test_utf16_is_named(self, tmp_path):
        with pytest.raises(CoreventError, match="UTF-16"):
            corevent.read(save(tmp_path / "a.eml", "To: b\n\nIt sank.".encode("utf-16")))

    @pytest.mark.parametrize(
        ("header", "body"),
        [
            (b"Content-Type: text/plain; charset=latin1", b"It\x92s sunk."),
            (b"Content-Type: text/plain; charset=unknown-8bit", b"It\x92s sunk."),
            (b"Content-Transfer-Encoding: BASE64 ", b"SXTigJlzIHN1bmsu"),
        ],
    )
    def test_loose_headers_still_decode(self, tmp_path, header, body):
        assert corevent.read(save(tmp_path / "a.eml", header + b"\n\n" + body))[0].text == "It’s sunk."

    def test_a_sentence_with_an_hour_begins_no_message(self, tmp_path):
        body = "It rained.\n\nFrom Monday at 10:30 it rose."
        path = save(tmp_path / "a.mbox", f"From a Thu Mar  7 09:00:00 2024\nTo: b\n\n{body}\n\n" * 2)
        assert [each.text for each in corevent.read(path)] == [body, body]

    def test_broken_headers_are_warned_of(self, tmp_path):
        with pytest.warns(CoreventWarning, match="headers break off"):
            corevent.read(save(tmp_path / "a.eml", "Subject: The dam\nburst\nTo: b\n\nIt sank."))


class TestJson:
    TASK = {"id": 4, "data": {"body": "It sank.", "day": "2024-03-07"}}  # noqa: RUF012

    @pytest.mark.parametrize("key", ["entities", "ents", "events", "annotations"])
    @pytest.mark.parametrize(
        "span",
        [{"start": 3, "end": 7}, {"start_offset": 3, "end_offset": 7}, {"trigger": {"begin": 3, "end": 7}}],
    )
    def test_spans_of_no_known_tool_are_warned_of(self, tmp_path, key, span):
        path = save(tmp_path / "a.jsonl", json.dumps({"text": "It sank.", key: [span]}))
        with pytest.warns(CoreventWarning, match=f'spans under "{key}"'):
            assert corevent.read(path)[0].extra == {key: [span]}
        assert corevent.read(path, annotations=False)

    @pytest.mark.parametrize("within", ["", "data."])
    def test_label_studios_fields_may_be_named_from_the_task(self, tmp_path, within):
        span = {"type": "labels", "value": {"start": 3, "end": 7, "labels": ["Motion"]}}
        path = save(tmp_path / "a.json", json.dumps([self.TASK | {"annotations": [{"result": [span]}]}]))
        [read] = corevent.read(path, text_field=f"{within}body", date_field=f"{within}day", id_field="id")
        assert (read.id, read.date, read.mentions[0].text) == ("4", "2024-03-07", "sank")

    def test_other_records_with_data_are_no_tasks(self, tmp_path):
        path = save(tmp_path / "a.jsonl", json.dumps({"data": {"text": "It sank."}, "lang": "en"}))
        with pytest.raises(CoreventError, match=r"The keys are: data\.text, lang"):
            corevent.read(path)

    def test_a_path_through_a_list_gives_a_document_an_item(self, tmp_path):
        pages = [{"page": n, "hits": {"all": [{"body": f"{n}a"}, {"body": f"{n}b"}]}} for n in (1, 2)]
        path = save(tmp_path / "a.jsonl", "\n".join(map(json.dumps, pages)))
        assert [
            (each.id, each.text, each.extra) for each in corevent.read(path, text_field="hits.all.body")
        ] == [
            ("a:1", "1a", {"page": 1}),
            ("a:2", "1b", {"page": 1}),
            ("a:3", "2a", {"page": 2}),
            ("a:4", "2b", {"page": 2}),
        ]

    def test_a_bad_first_item_costs_only_itself(self, tmp_path):
        documents, [error] = apart(save(tmp_path / "a.json", '[null, {"text": "It sank."}]'))
        assert (len(documents), "line 1, item 1" in error) == (1, True)


class TestOwnOutput:
    @pytest.mark.parametrize("article", ARTICLES)
    @pytest.mark.parametrize(
        ("name", "options"),
        [
            (name, {})
            for name in ("ev.csv", "ev.tsv.gz", "ev.jsonl", "a.jsonl", "ev.html", "ev.bio", "ev.conll")
        ]
        + [("ev.csv", {"rows": "events"}), ("ev.jsonl", {"only_realis": "Generic"})]
        + [("ev.json", {"target_format": tool}) for tool in ("labelstudio", "doccano", "prodigy")],
    )
    def test_it_is_passed_over(self, tmp_path, extractor, article, name, options):
        save(tmp_path / article, ARTICLES[article].replace("TEXT", STORY.text))
        expected = corevent.read(tmp_path)
        with pytest.warns(CoreventWarning) as caught:
            for _ in range(2):
                corevent.run(extractor, tmp_path, tmp_path / name, workers=1, **options)
            assert corevent.read(tmp_path, annotations=False) == expected
        assert f"corevent's own output: {name}" in str(caught[-1].message)

    def test_a_brat_folder_a_reports_page_and_a_table_of_mistakes_too(self, tmp_path, extractor):
        save(tmp_path / "a.txt", STORY.text)
        save(tmp_path / "mistakes.csv", ",".join(mistakes.COLUMNS))
        with warnings.catch_warnings(action="ignore"):
            corevent.run(extractor, tmp_path, f"{tmp_path}/brat/", workers=1)
            corevent.report([STORY], tmp_path / "r.html")
        with pytest.warns(CoreventWarning, match="own output: brat/a.ann, mistakes.csv, r.html"):
            assert len(corevent.read(tmp_path, annotations=False)) == 1

    def test_gold_beside_its_texts_is_never_replaced(self, tmp_path, extractor):
        save(tmp_path / "a.txt", STORY.text)
        corevent.write([STORY], tmp_path / "gold.jsonl")
        with pytest.raises(CoreventError, match="would replace"):
            corevent.run(extractor, tmp_path, tmp_path / "gold.jsonl")

    def test_a_report_is_passed_over(self, tmp_path):
        save(tmp_path / "a.txt", "It sank.")
        saving.workbook(
            tmp_path / "r.xlsx", Events=[["event", "story", "date", "type", "realis", "what", "who"]]
        )
        with pytest.warns(CoreventWarning, match="own output: r.xlsx"):
            assert len(corevent.read(tmp_path)) == 1

    def test_predictions_for_other_texts_and_gold_are_read(self, tmp_path, extractor):
        save(tmp_path / "a.txt", STORY.text)
        corevent.write([extractor("A ferry sank.")], tmp_path / "b.jsonl")
        corevent.write([STORY], tmp_path / "gold.jsonl")
        assert [each.id for each in corevent.read(tmp_path)] == ["a", "0", "story"]


class TestWriting:
    @pytest.mark.parametrize("name", ["w.jsonl", "w.csv"])
    def test_documents_that_nobody_named_read_back(self, tmp_path, extractor, name):
        texts = ["It sank.", "It burned.", "It fell.", "It exploded."]
        documents = [*map(extractor, texts[:2]), *(extractor(Document(text)) for text in texts[2:])]
        corevent.write(documents, tmp_path / name)
        assert [each.text for each in corevent.read(tmp_path / name)] == texts

    def test_a_users_repeated_ids_are_kept_and_warned_of(self, tmp_path):
        with pytest.warns(CoreventWarning, match="needs --allow-repeated-ids: 1"):
            corevent.write([Document("a", id="0")] * 2, tmp_path / "w.jsonl")
        assert [each.id for each in corevent.read(tmp_path / "w.jsonl", allow_repeated_ids=True)] == [
            "0",
            "0",
        ]

    @pytest.mark.parametrize("name", ["x.jsonl", "x.html", "x.tbf"])
    def test_rows_are_only_for_tables(self, tmp_path, name):
        with pytest.raises(CoreventError, match="--rows events is only for a table"):
            corevent.write([STORY], tmp_path / name, rows="events")

    def test_an_input_is_not_replaced_under_another_name(self, tmp_path, monkeypatch):
        path = save(tmp_path / "a.csv", "text\nIt sank.\n")
        with path.open() as stdin, path.open("a") as stdout:
            monkeypatch.setattr(sys, "stdin", stdin)
            monkeypatch.setattr(sys, "stdout", stdout)
            for target, source in ((path, "-"), ("-", path), ("-", "-")):
                with pytest.raises(CoreventError, match="would replace"):
                    check_target(target, inputs=[source])
            assert check_target(tmp_path / "b.csv", inputs=["-"]) == "csv"


def test_pipe_refuses_a_dict(extractor):
    with pytest.raises(CoreventError, match="only a dict's keys"):
        extractor.pipe({"a1": "It sank."})


class TestOtherLanguages:
    @pytest.mark.parametrize(
        "text", [GERMAN, SPANISH, "Повстанцы атаковали порт", "地震袭击了城市", SPANISH * 999], ids=len
    )
    def test_they_are_noticed(self, text):
        assert is_foreign(text)

    @pytest.mark.parametrize(
        "text",
        [
            "",
            "12:30 😀",
            "José María Aznar met Jacques Chirac",
            "Xi Jinping met Recep Tayyip Erdoğan in Ankara, Türkiye",
            f"{STORY.text * 3} She said: {SPANISH}",
        ],
    )
    def test_english_with_foreign_names_and_quotes_is_not(self, text):
        assert not is_foreign(text)

    @given(text=st.text(st.characters(), min_size=40))
    def test_no_character_upsets_the_detector(self, text):
        assert is_foreign(GERMAN * 30 + text[:40])

    def test_each_call_warns_once_with_the_count(self, tmp_path, extractor):
        texts = [STORY.text, GERMAN + " " * 20_000, SPANISH]
        path = save(tmp_path / "a.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
        with pytest.warns(CoreventWarning) as caught:
            extractor(GERMAN)
            list(extractor.pipe(texts))
            corevent.run(extractor, path, tmp_path / "out.jsonl", workers=1)
        assert [str(each.message).partition(" not English")[0] for each in caught] == [
            "1 document ('0') is",
            "2 documents (first '1') are",
            "2 documents (first 'a:2') are",
        ]
