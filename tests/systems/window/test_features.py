import numpy as np
import pytest

from corevent import Document
from corevent.systems.linguistics import load_parser
from corevent.systems.window.features import Parsed, capitalisation, inside_quotes, shape, windows
from tests.systems.window.samples import split_on_spaces


def keys_of(text, features, size, table, **fields):
    found = windows([split_on_spaces(Document(text, **fields))], features, size)
    return [[found.keys[table][number] for number in row] for row in found.ids[table]]


def test_a_window_is_padded_at_the_ends_of_its_sentence():
    assert keys_of("They fled . Go", ["token"], 3, "token") == [
        [" ", "they", "fled"],
        ["they", "fled", "."],
        ["fled", ".", " "],
        [" ", "go", " "],
    ]


def test_affixes_have_the_papers_lengths_and_dimensions():
    assert keys_of("Attacked", ["affixes"], 1, "narrow") == [
        ["first2 at", "last2 ed", "first3 att", "last3 ked"]
    ]
    assert keys_of("Attacked", ["affixes"], 1, "wide")[0][-2:] == ["first6 attack", "last6 tacked"]


def test_the_source_type_comes_from_the_document():
    assert keys_of("Hi", ["source"], 7, "narrow", extra={"source_type": "Forum"}) == [["source forum"]]


def test_wordnet_classes_a_noun_and_the_parse_names_its_relation(small_model):
    corpus = [
        Parsed(Document(text), load_parser(small_model).analyse(text)) for text in ("", "The war ended.")
    ]
    found = windows(corpus, ["wordnet", "dependency"], 1)
    the, war = ([found.keys["wide"][number] for number in row] for row in found.ids["wide"][:2])
    assert {"category0 noun.act", "hypernym4 event.n.01", "dependency nsubj"} <= set(war)
    assert {"category0 ", "hypernym4 ", "dependency det"} <= set(the)


def test_taking_windows_drops_the_keys_that_they_do_not_use():
    taken = windows([split_on_spaces(Document("a b c"))], ["token"], 1).take(np.array([2, 0]))
    assert (taken.keys["token"], taken.ids["token"].tolist()) == (["a", "c"], [[1], [0]])


@pytest.mark.parametrize(
    ("word", "case", "form"),
    [
        ("CoNLL'03", "initial", "XxXXX'##"),
        ("attacked", "lower", "xxxx"),
        ("iOS", "mixed", "xXX"),
        ("UN", "upper", "XX"),
        ("7", "none", "#"),
    ],
)
def test_case_and_shape(word, case, form):
    assert (capitalisation(word), shape(word)) == (case, form)


@pytest.mark.parametrize("text", ['a " q " b', "a “ q ” b", 'a " q\n\nb', "a `` q '' b"])
def test_quotes_open_and_close(text):
    parsed = split_on_spaces(Document(text))
    quoted = zip(parsed.analysis.tokens, inside_quotes(parsed), strict=True)
    assert [token.text for token, inside in quoted if inside and token.text.isalpha()] == ["q"]
