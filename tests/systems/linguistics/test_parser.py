import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent import CoreventError
from corevent.systems.linguistics import Parser, load_parser
from corevent.systems.linguistics import parser as module

TEXT = "Rebels attacked the port. They didn't stay."


def without_offsets(analysis):
    return [token[2:] for token in analysis.tokens]


def test_tokens_carry_offsets_lemmas_tags_and_dependencies(parser):
    analysis = parser.analyse(TEXT)
    assert analysis.tokens[0] == (0, 6, "Rebels", "rebel", "NOUN", "NNS", 1, "nsubj", 0)
    assert analysis.tokens[1] == (7, 15, "attacked", "attack", "VERB", "VBD", 1, "ROOT", 0)
    assert analysis.sentences == (range(5), range(5, 10))
    assert analysis.children[1] == (0, 3, 4)


@pytest.mark.parametrize("space", ["  ", "\n", "\r\n", "\t", "\u00a0", " \u200b"])
def test_spacing_changes_only_offsets(parser, space):
    spaced = "\ufeff" + TEXT.replace(" ", space) + space
    assert without_offsets(parser.analyse(spaced)) == without_offsets(parser.analyse(TEXT))


@pytest.mark.parametrize("blank", ["\n\n", "\r\n\r\n", "\r\r", "\n \n"])
def test_a_blank_line_ends_a_sentence(parser, blank):
    assert parser.analyse("Rebels attacked the port").sentences == (range(4),)
    assert parser.analyse(f"Rebels attacked{blank}the port").sentences == (range(2), range(2, 4))


@given(
    st.text(st.one_of(st.sampled_from("ab .,'(\n"), st.characters(exclude_categories=["Cs"])), max_size=30)
)
def test_tokens_spell_the_text_without_its_white_space(parser, text):
    tokens = parser.analyse(text).tokens
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert "".join(token.text for token in tokens) == "".join(c for c in text if module._WORD.match(c))


def test_a_lone_surrogate_and_an_endless_word_keep_their_places(parser):
    assert parser.analyse("a \ud800 b").tokens[2][:3] == (4, 5, "b")
    assert parser.analyse("x" * 1000 + " end").tokens[-1][:3] == (1001, 1004, "end")


def test_a_long_text_is_parsed_in_passages_cut_at_full_stops(parser, monkeypatch):
    monkeypatch.setattr(module, "_PASSAGE_WORDS", 10)
    monkeypatch.setattr(parser.nlp, "max_length", 100)
    analysis = parser.analyse("Rebels attacked the port. " * 12)
    assert analysis.sentences == tuple(range(start, start + 5) for start in range(0, 60, 5))
    assert [analysis.tokens[start].head for start in range(0, 60, 5)] == list(range(1, 60, 5))


def test_a_text_is_parsed_once_until_others_crowd_it_out(parser, monkeypatch):
    monkeypatch.setattr(module, "_CACHED_TOKENS", 15)
    first = parser.analyse("A fire spread.")
    assert parser.analyse("A fire spread.") is first
    parser.analyse("Then a second and much larger fire spread through the town.")
    assert parser.analyse("A fire spread.") is not first
    assert parser.analyse("A fire spread.") == first


def test_spans_map_to_the_tokens_that_they_touch(parser):
    analysis = parser.analyse(TEXT)
    assert analysis.covering([(7, 15)]) == [1]
    assert analysis.covering([(9, 17)]) == [1, 2]
    assert analysis.covering([(0, 6), (20, 24)]) == [0, 3]
    assert analysis.covering([(6, 7)]) == []
    assert analysis.head_of([2, 3]) == 3
    assert analysis.head_of([0, 1, 2, 3]) == 1


def test_a_missing_model_is_told_both_commands(parser):
    with pytest.raises(
        CoreventError, match=r"spacy download en_no_such\n.*conda-forge spacy-model-en_no_such"
    ):
        load_parser("en_no_such")


def test_a_pipeline_that_cannot_parse_is_refused(parser, tmp_path):
    sys.modules["spacy"].blank("en").to_disk(tmp_path)
    with pytest.raises(CoreventError, match="must tag, parse and lemmatise English"):
        Parser(str(tmp_path))


def test_a_missing_or_broken_folder_is_named(parser, tmp_path):
    with pytest.raises(CoreventError, match=r"no spaCy model at 'models/mine'.*config\.cfg"):
        Parser("models/mine")
    (tmp_path / "config.cfg").touch()
    with pytest.raises(CoreventError, match="Install or copy it again"):
        Parser(str(tmp_path))


def test_a_folder_is_recorded_by_its_whole_path(parser, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "config.cfg").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy.load", lambda name, exclude: parser.nlp)
    assert Parser("mine").resources == {"spacy": f"{tmp_path.resolve() / 'mine'} {parser.version}"}


def test_missing_spacy_is_told_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(CoreventError, match=r"pip install .*\[papers\]"):
        Parser("en_core_web_sm")
