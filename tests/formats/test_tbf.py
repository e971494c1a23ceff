import warnings

import pytest
from hypothesis import given

import corevent
from corevent import CoreventError, CoreventWarning, Document, Mention
from corevent.formats import iter_records
from tests.scoring.samples import stories

pytestmark = pytest.mark.filterwarnings("error::corevent.CoreventWarning")

TEXT = "<p>An ambush took them out.</p>"
TBF = """\
#BeginOfDocument news7
corevent\tnews7\tE1\t13,17;23,26\ttook out\tConflict_Attack\tActual
corevent\tnews7\tE2\t6,12\tambush\tEvent\tNOT_ANNOTATED
corevent\tnews7\tE3\t6,12\tambush\tNOT_ANNOTATED\tOther
@Coreference\tR1\tE1,E3
#EndOfDocument
#BeginOfDocument quiet
#EndOfDocument
"""
BY_TOKENS = TBF.replace("13,17;23,26", "t2,t4").replace("6,12", "t1")
TOKENS = [("An", 3), ("ambush", 6), ("took", 13), ("them", 18), ("out", 23)]
MENTIONS = (
    Mention(
        13, 26, pieces=((13, 17), (23, 26)), text="took out", type="Conflict_Attack", realis="Actual", chain=1
    ),
    Mention(6, 12, text="ambush", typed=True, chain=0),
    Mention(6, 12, text="ambush", realis="Other", chain=1),
)


def save(folder, content, name="run.tbf"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content.encode())
    return folder / name


def save_table(folder, *, header="", inclusive=False):
    rows = [f"t{n}\t{word}\t{at}\t{at + len(word) - inclusive}\n" for n, (word, at) in enumerate(TOKENS)]
    return save(folder, header + "".join(rows), "tables/news7.tab").parent


def test_without_its_texts_it_reads_scores_and_writes_back(tmp_path):
    news, quiet = documents = corevent.read(save(tmp_path, TBF))
    assert (news.mentions, news.extra, quiet.id) == (MENTIONS, {"text_missing": True}, "quiet")
    other = corevent.read(save(tmp_path, TBF.replace("6,12\tambush", "3,5\tAn"), "other.tbf"))
    assert corevent.score(documents, other)["documents"]["different_text"] == []
    corevent.write(documents, tmp_path / "again.tbf")
    assert (tmp_path / "again.tbf").read_text() == TBF


def test_words_that_do_not_fit_their_span_are_written_back(tmp_path):
    content = TBF.replace("ambush", "w")
    corevent.write(corevent.read(save(tmp_path, content)), tmp_path / "again.tbf")
    assert (tmp_path / "again.tbf").read_text() == content


def test_source_texts_are_read_and_checked(tmp_path):
    texts = save(tmp_path, TEXT, "texts/news7.xml").parent
    with pytest.raises(CoreventError, match='line 7: the text of "quiet" is not in'):
        corevent.read(save(tmp_path, TBF), source_texts=texts)
    save(texts, "", "quiet.txt")
    news, _ = corevent.read(tmp_path / "run.tbf", source_texts=texts)
    assert (news.text.strip(), news.mentions, news.extra) == ("An ambush took them out.", MENTIONS, {})
    with pytest.raises(CoreventError, match=r'line 3: .*"ambush", but 7,13 of news7.xml is "mbush "'):
        corevent.read(save(tmp_path, TBF.replace("6,12", "7,13")), source_texts=texts)


@pytest.mark.parametrize("table", [{}, {"inclusive": True, "header": "token_id\ttoken_str\tbegin\tend\n"}])
def test_token_tables_old_and_new(tmp_path, table):
    tables = save_table(tmp_path, **table)
    documents = corevent.read(save(tmp_path, BY_TOKENS), token_tables=tables)
    assert (documents[0].text, documents[0].mentions) == ("   An ambush took them out", MENTIONS)
    corevent.write(documents, tmp_path / "again.tbf", token_tables=tables)
    assert (tmp_path / "again.tbf").read_text() == BY_TOKENS


def test_token_mode_scores_predictions_that_were_made_by_characters(tmp_path):
    gold = corevent.read(save(tmp_path, BY_TOKENS), token_tables=save_table(tmp_path))[0]
    predicted = Document(TEXT, [Mention(13, 17)], id="news7")
    assert corevent.score(gold, predicted)["nuggets"]["plain"]["precision"] == pytest.approx(200 / 3)


def test_a_guess_at_a_token_tables_encoding_is_not_silent(tmp_path):
    tables = save_table(tmp_path)
    table = tables / "news7.tab"
    table.write_bytes(table.read_text().replace("them", "thém").encode("cp1252"))
    with pytest.warns(CoreventWarning, match="read as Windows-1252.*news7.tab"):
        [news, _] = corevent.read(save(tmp_path, BY_TOKENS), token_tables=tables)
    assert news.text == "   An ambush took thém out"


def test_missing_token_tables(tmp_path):
    path, tables = save(tmp_path, BY_TOKENS.replace("news7", "news8")), save_table(tmp_path)
    with pytest.warns(CoreventWarning, match='no token table.*"news8"'):
        assert [document.id for document in corevent.read(path, token_tables=tables)] == ["quiet"]
    with pytest.raises(CoreventError, match=r"no token table news8\.tab"):
        corevent.write([Document(TEXT, MENTIONS, id="news8")], tmp_path / "out.tbf", token_tables=tables)
    (tables / "news7.tab").unlink()
    with pytest.raises(CoreventError, match="no token tables here"):
        corevent.read(path, token_tables=tables)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + TBF.replace("\n", "\r\n"),
        "# a comment\n" + TBF.replace("\n", "\t\t\n\t\t\n"),
        TBF.replace("E1,E3", "E1, E3,").replace("@Coreference", "@coreference").replace("6,12", "6, 12"),
        TBF.replace("13,17;23,26", "23,26;13,17").rstrip(),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert corevent.read(save(tmp_path, content))[0].mentions == MENTIONS


def test_confidences_and_other_relations(tmp_path):
    content = TBF.replace("Actual", "Actual\t0.25\t1\t1").replace("@Coreference", "@After")
    news, _ = corevent.read(save(tmp_path, content))
    assert news.relations == (corevent.Relation("After", 0, 2),)
    assert (news.mentions[0].score, len(news.chains)) == (0.25, 3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#BeginOfDocument news7\n", "", "line 1: this line is in no document"),
        ("E3\n#EndOfDocument", "E3", "line 1: .*no #EndOfDocument. Add it before line 6"),
        ("quiet\n#EndOfDocument", "quiet", "line 7: .*no #EndOfDocument"),
        ("#BeginOfDocument quiet\n", "", "line 7: .*ends no document"),
        (" quiet", "", "line 7: the document has no id"),
        ("quiet", "news7", 'line 7: the document id "news7" is repeated'),
        ("\t", " ", "line 2: a nugget needs 7 columns with tabs"),
        ("E1,E3", "E1,E4", 'line 5: this document has no mention "E4"'),
        ("E2", "E1", 'line 3: the mention id "E1" is on line 2 too'),
        ("6,12", "t1", "line 3: .*--token-tables"),
        ("6,12", "12,6", "line 3: .*not after its start"),
        ("6,12", "6,9999999999", "line 1: .*9,999,999,999.*--max-document-length"),
    ],
)
def test_bad_input(tmp_path, old, new, message):
    with pytest.raises(CoreventError, match=f"run.tbf, {message}"):
        corevent.read(save(tmp_path, TBF.replace(old, new)))


def test_a_bad_line_spoils_only_its_document(tmp_path):
    error, quiet = iter_records(save(tmp_path, TBF.replace("6,12", "6")))
    assert isinstance(error, CoreventError)
    assert quiet.id == "quiet"


def test_what_is_lost_is_warned_of_once(tmp_path):
    documents = [Document("It blew\tup.", [Mention(3, 10, score=0.5)], id="a")] * 2
    with pytest.warns(
        CoreventWarning, match="the text.*scores.*the absence of a chain.*repeated ids"
    ) as caught:
        corevent.write(documents, tmp_path / "out.tbf")
    assert len(caught) == 1
    read = corevent.read(tmp_path / "out.tbf")
    assert [(d.id, d.mentions[0].text) for d in read] == [("a", "blew up"), ("a-2", "blew up")]


@given(document=stories)
def test_round_trip(tmp_path, document):
    save(tmp_path, document.text, "d.txt")
    with warnings.catch_warnings(action="ignore"):
        corevent.write([document], tmp_path / "out.tbf")
    assert corevent.read(tmp_path / "out.tbf") == [document]


def test_its_texts_and_tables_are_among_the_files_read(tmp_path):
    path, table = save(tmp_path, BY_TOKENS), save_table(tmp_path) / "news7.tab"
    text, _ = (
        save(tmp_path, "   An ambush took them out", "source/news7.txt"),
        save(tmp_path, "", "other.txt"),
    )
    assert iter_records(path, token_tables=table.parent).files == [path, text, table]


def test_it_is_no_source_of_text(tmp_path):
    with pytest.raises(
        CoreventError, match=r'run.tbf, line 1: "news7" came without its text.*--source-texts'
    ):
        corevent.read(save(tmp_path, TBF), annotations=False)


def test_a_token_table_as_people_save_it(tmp_path):
    path, table = save(tmp_path, BY_TOKENS), save_table(tmp_path) / "news7.tab"
    clean, rows = corevent.read(path, token_tables=table.parent), table.read_text()
    table = table.rename(table.with_suffix(".TAB"))
    table.write_text(rows.replace("\t", " \t "))
    assert corevent.read(path, token_tables=table.parent) == clean
    table.write_text(rows.replace("\t", ";"))
    with pytest.raises(CoreventError, match=r"news7.TAB, line 1: .*with tabs between"):
        corevent.read(path, token_tables=table.parent)
