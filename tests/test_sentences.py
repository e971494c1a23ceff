import pytest

from corevent.text.sentences import sentence_spans

LEAD = "Rebels attacked the port of Aden on Sunday, and Mr. Ito said that four guards died."


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\u2028"])
@pytest.mark.parametrize(
    "sentences",
    [
        ["Port attacked", LEAD],
        ["So far:", "- rebels attacked", "- guards fled", "• ships left"],
        [
            "# Port attacked",
            "It fell.",
            "## Later",
            "+ ships left",
            "●guards fled",
            "a) one died",
            "(ii) two hid",
        ],
        ["1. Rebels attacked", "2. Guards fled", "3) ships left"],
        ["Rebels attacked the port of\nAden on Sunday, and Mr. Ito\nsaid that four guards died."],
    ],
)
def test_a_headline_or_an_item_is_a_sentence_but_a_wrapped_line_is_not(sentences, line_end):
    text = line_end.join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences
