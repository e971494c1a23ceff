import pytest

from recipes import perceptron
from recipes.perceptron_study import Study, lead, link_equal_lemmas
from tests.systems.perceptron.samples import CORPUS, marked


def test_equal_lemmas_are_linked(parser):
    document = marked("They [attacked|0] and [left|1]. The [attacks|2] ended.")
    assert [mention.chain for mention in link_equal_lemmas(document, parser.name).mentions] == [0, 1, 0]


def test_the_lead_is_of_the_first_system_over_the_second():
    nothing = [document.with_mentions([]) for document in CORPUS]
    assert lead(CORPUS, [CORPUS] * 2, [nothing] * 2)["exact.plain"]["difference"] == pytest.approx(100)


def test_the_tables_stand_beside_the_published_ones(parser, wordnet, capsys):
    splits = dict.fromkeys(("train", "dev", "test"), CORPUS)
    perceptron.processbank(Study("tiny", splits, 1, {"spacy_model": parser.name, "iterations": 40}))
    printed = capsys.readouterr().out
    assert "| paper: joint | 55.89 | 65.24 | 60.21 |" in printed
    assert "| joint | 100.00 | 100.00 | 100.00 |" in printed
    assert "| lead over: pipeline | +0.00 [+0.00, +0.00] |" in printed
