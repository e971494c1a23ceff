import pytest

from corevent import CoreventError, CoreventWarning
from corevent.systems.linguistics import Senses, WordNet, check_resources


def test_wordnet_gives_senses_hypernyms_and_derivations(wordnet):
    senses = wordnet.senses("destruction", "NOUN")
    assert senses.synsets[0] == "destruction.n.01"
    assert senses.categories[0] == "noun.act"
    assert senses.hypernyms[-1] == "entity.n.01"
    assert "destroy" in senses.derivations
    assert wordnet.senses("qwzx", "NOUN") == wordnet.senses("in", "ADP") == Senses()


def test_missing_wordnet_is_told_the_command(monkeypatch, tmp_path):
    monkeypatch.setattr(pytest.importorskip("nltk.data"), "path", [str(tmp_path)])
    with pytest.raises(CoreventError, match=r"python -m nltk\.downloader wordnet"):
        WordNet()


def test_the_recorded_resources_are_opened(parser, wordnet):
    assert check_resources(parser.resources | wordnet.resources) is parser


def test_a_missing_model_or_another_wordnet_is_an_error(parser, wordnet):
    with pytest.raises(CoreventError, match="spacy download en_no_such"):
        check_resources({"spacy": "en_no_such 3.8.0"})
    with pytest.raises(CoreventError, match=r"trained with WordNet 1\.6"):
        check_resources(parser.resources | {"wordnet": "1.6"})


def test_another_release_of_the_model_is_a_warning(parser):
    with pytest.warns(CoreventWarning, match=r"trained with en_core_web_sm 2\.0\.0"):
        check_resources({"spacy": "en_core_web_sm 2.0.0"})
