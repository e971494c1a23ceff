import zipfile

import pytest

from corevent import CoreventError
from corevent.systems.perceptron import lexicons
from corevent.systems.perceptron.features import Lexicon
from corevent.systems.perceptron.lexicons import Lexicons, read_nomlex, read_verbnet
from tests.systems.perceptron.samples import NOMLEX, write_verbnet

NOUNS = {"theft": ["steal", "verb-nom"], "raider": ["raid", "subject"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", [NOMLEX, NOMLEX.replace("\n", "\r\n"), NOMLEX.lower(), " ".join(NOMLEX.split())]
)
def test_nomlex_is_read_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "nomlex.txt").write_bytes(text.encode(encoding))
    assert read_nomlex(str(tmp_path / "nomlex.txt")) == NOUNS


def test_verbnet_counts_a_subclass_as_its_class(tmp_path):
    assert read_verbnet(write_verbnet(tmp_path)) == {"pinch": ["10.5"], "steal": ["10.5"]}


@pytest.mark.parametrize(("read", "name"), [(read_nomlex, "NOMLEX"), (read_verbnet, "VerbNet")])
def test_a_wrong_file_is_named_with_what_was_expected(tmp_path, read, name):
    (tmp_path / "notes.txt").write_text("Not a lexicon.")
    zipfile.ZipFile(tmp_path / "empty.zip", "w").close()
    for path in (tmp_path / "notes.txt", tmp_path / "empty.zip", tmp_path / "missing", tmp_path):
        with pytest.raises(CoreventError, match=f"{path.name}: .*{name}"):
            read(str(path))


def test_broken_xml_is_named_within_its_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "verbnet.zip", "w") as archive:
        archive.writestr("give-13.1.xml", "<VNCLASS")
    with pytest.raises(CoreventError, match=r"verbnet\.zip, give-13\.1\.xml: .*line 1"):
        read_verbnet(str(tmp_path / "verbnet.zip"))


def test_an_outsize_lexicon_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(lexicons, "_LARGEST", 10)
    with pytest.raises(CoreventError, match="a lexicon may hold 10"):
        read_verbnet(write_verbnet(tmp_path))


def test_the_published_lexicons_are_read(shared):
    assert read_nomlex(str(shared / "lexicons/NOMLEX-2001.txt"))["abandonment"] == ["abandon", "verb-nom"]
    for name in ("verbnet.zip", "verbnet3.zip"):
        assert "13.1" in read_verbnet(str(shared / "lexicons" / name))["give"]


def test_a_nominalisation_shares_its_verb_and_class(wordnet):
    lexicon = Lexicon(wordnet, Lexicons(NOUNS, {"steal": ["10.5"]}))
    shared = set(lexicon.entry("theft", "NOUN").features) & set(lexicon.entry("steal", "VERB").features)
    assert {"verb=steal", "verb class=10.5"} <= shared
    assert lexicon.entry("destruction", "NOUN").verb == "destroy"
