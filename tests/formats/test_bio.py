import pytest
from hypothesis import given

import corevent
from corevent import CoreventError, Document, Mention
from corevent.text.sentences import sentence_spans
from tests.formats.samples import corpora, save, triggers

pytestmark = pytest.mark.filterwarnings("ignore::corevent.CoreventWarning")


@pytest.mark.parametrize("name", ["a.bio", "a.txt", "a.tsv", "a.conll"])
@pytest.mark.parametrize("tags", ["O B-A I-A B-B", "O I-A I-A I-B", "O B-A E-A S-B"])
def test_tagging_schemes_and_file_names(tmp_path, name, tags):
    rows = [
        f"{word} NN {tag}\n" for word, tag in zip(["#", "took", "off", "again"], tags.split(), strict=True)
    ]
    [document] = corevent.read(save(tmp_path / name, "".join(rows) + "\nEnd NN O\n"))
    assert (document.id, document.text) == ("a", "# took off again\nEnd")
    assert [(mention.text, mention.type) for mention in document.mentions] == [
        ("took off", "A"),
        ("again", "B"),
    ]


def test_markers_part_documents_and_row_numbers_are_not_tokens(tmp_path):
    content = "-DOCSTART- -X- O\n\n1 fell B\n\n-DOCSTART- -X- O\n\n# a comment\n1 rose B-Event\n"
    first, second = corevent.read(save(tmp_path / "a.bio", content))
    assert (first.id, first.mentions) == ("a:1", (Mention(0, 4, text="fell"),))
    assert (second.id, second.mentions) == ("a:5", (Mention(0, 4, text="rose", typed=True),))


def test_a_bad_tag_is_named(tmp_path):
    with pytest.raises(CoreventError, match='line 2: "fell Attack" must be a token, then a tag'):
        corevent.read(save(tmp_path / "a.bio", "It O\nfell Attack\n"))


def test_tokens_are_cut_at_mentions_and_the_shorter_of_two_wins(capsys):
    mentions = [Mention(0, 14, type="Long"), Mention(8, 14, type="Cyber attack"), Mention(20, 24, typed=True)]
    corevent.write([Document("A cyber-attack. U.S.left", mentions, id="day 1")], "-", format="bio")
    assert capsys.readouterr().out == (
        "-DOCSTART-\tday%201\tO\n\nA\tO\ncyber-\tO\nattack\tB-Cyber_attack\n.\tO\n\nU.S.\tO\nleft\tB-Event\n\n"
    )


def test_a_files_own_tokens_are_kept(tmp_path):
    content = "-DOCSTART-\td\tO\n\nIt\tO\n's\tO\nU.S.-led\tB-A\n.\tO\nSo\tO\n\nno\tO\n\n"
    corevent.write(corevent.read(save(tmp_path / "a.bio", content)), tmp_path / "b.bio")
    assert (tmp_path / "b.bio").read_text() == content


@given(documents=corpora())
def test_round_trip(tmp_path, documents):
    corevent.write(documents, tmp_path / "a.bio")
    found = corevent.read(tmp_path / "a.bio")
    for before, after in zip(documents, found, strict=True):
        assert (before.id, "".join(before.text.split())) == (after.id, "".join(after.text.split()))
        covered = {"".join(before.text[mention.start : mention.end].split()) for mention in before.mentions}
        assert {"".join(trigger.split()) for trigger in triggers(after)} <= covered
        assert bool(after.mentions) == any(covered)


def test_sentences():
    text = ' Gen. J. Roe paid $1.5m, e.g. in cash. "Why?" he asked.\n\nA title\n\nIt is\nwrapped. '
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        "Gen. J. Roe paid $1.5m, e.g. in cash.",
        '"Why?" he asked.',
        "A title",
        "It is\nwrapped.",
    ]
