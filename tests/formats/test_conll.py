import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corevent
from corevent import CoreventError, CoreventWarning, Document, Mention

pytestmark = pytest.mark.filterwarnings("error::corevent.CoreventWarning")

CONLL = """\
#begin document (nw/a); part 000
nw/a\t0\t0\tIt\t-
nw/a\t0\t1\tblew\t(0|(1)
nw/a\t0\t2\tup\t0)

nw/a\t0\t0\tU.S.-led\t-
nw/a\t0\t1\tblast\t(0)

#end document
#begin document (nw/a); part 001
nw/a\t1\t0\t#\t-

#end document
"""


def read(folder, content):
    (folder / "key.conll").write_text(content)
    return corevent.read(folder / "key.conll")


def chains(document):
    return sorted([mention.text for mention in chain] for chain in document.chains)


@pytest.mark.parametrize("content", [CONLL, CONLL.replace("\t(", "\tNN * (").replace("\t", "   ")])
def test_tabs_or_spaces_and_any_columns_between(tmp_path, content):
    first, second = read(tmp_path, content)
    assert (first.id, second.id, first.text) == ("nw/a", "nw/a; part 001", "It blew up\nU.S.-led blast")
    assert chains(first) == [["blew"], ["blew up", "blast"]]


def test_writing_keeps_the_names_and_tokens_that_the_reference_scorer_goes_by(tmp_path):
    content = CONLL.replace("(0|(1)", "(0").replace("0)\n\nnw", "0)|(1)\n\nnw")
    corevent.write(read(tmp_path, content), tmp_path / "out.conll")
    assert (tmp_path / "out.conll").read_text() == content.replace("0)|(1)", "(1)|0)")


def test_a_repeated_mention_stays_in_the_earlier_chain(tmp_path):
    with pytest.warns(CoreventWarning, match="repeat another's span"):
        first, _ = read(tmp_path, CONLL.replace("blast\t(0)", "blast\t(0)|(1)"))
    assert chains(first) == [["blew", "blast"], ["blew up"]]


def test_a_key_and_a_response_are_compared_by_token_not_by_word(tmp_path):
    with pytest.warns(CoreventWarning, match="places of the words"):
        result = corevent.score(read(tmp_path, CONLL), read(tmp_path, CONLL.replace("It", "Everything")))
    assert result["coreference"]["conll"] == 100


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("up\t0)", "up\t-", r'line 3: "\(0" is never closed'),
        ("(0|(1)", "-", r'line 4: "0\)" closes no mention'),
        ("(0|(1)", "VB", 'line 3: the last column is "VB"'),
        ("#end document\n#begin", "#begin", 'line 1: the document "nw/a" has no "#end document"'),
        ("#begin document (nw/a); part 001\n", "", "line 10: this line is in no document"),
        ("part 001", "part 000", 'line 10: the document id "nw/a" is repeated'),
    ],
)
def test_bad_input(tmp_path, old, new, message):
    with pytest.raises(CoreventError, match=f"key.conll, {message}"):
        read(tmp_path, CONLL.replace(old, new))


def test_what_brackets_cannot_hold_is_warned_of(tmp_path):
    mentions = [Mention(0, 3, chain=0), Mention(2, 5, chain=0), Mention(0, 3, chain=1, type="A")]
    with pytest.warns(CoreventWarning, match="types.*a second mention on one span.*mentions that cross"):
        corevent.write([Document("a b c", mentions)], tmp_path / "out.conll")
    assert chains(corevent.read(tmp_path / "out.conll")[0]) == [["a b"]]


@given(spans=st.dictionaries(st.tuples(st.integers(0, 5), st.integers(0, 3)), st.integers(0, 3)))
def test_round_trip_is_exact_unless_a_loss_is_warned_of(tmp_path, spans):
    mentions = [
        Mention(2 * first, 2 * (first + more) + 1, chain=n) for (first, more), n in sorted(spans.items())
    ]
    document = Document("a b c d\ne f g h i", mentions, id="a b", extra={"tokenised": True})
    with warnings.catch_warnings(record=True, action="always") as caught:
        corevent.write([document], tmp_path / "out.conll")
    (again,) = corevent.read(tmp_path / "out.conll")
    assert (again == document) is not bool(caught)
    assert {mention.spans for mention in again.mentions} <= {mention.spans for mention in mentions}
