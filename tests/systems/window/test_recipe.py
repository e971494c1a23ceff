import re

import pytest

from recipes import window
from tests.systems.window.samples import stories


def write_package(folder, documents):
    """Lay documents out as the LDC does: sources, hoppers, and token tables with inclusive ends."""
    for name in ("source", "event_hopper", "token_offset"):
        (folder / "data" / name).mkdir(parents=True)
    for number, document in enumerate(documents):
        genre, opening, closing = [
            ("newswire", f'<DOC id="{document.id}">\n<TEXT>\n', "\n</TEXT>\n</DOC>\n"),
            ("multi_post", '<post author="a" id="p1">\n', "\n</post>\n"),
        ][number % 2]
        raw = opening + document.text + closing
        hoppers = "".join(
            "<hopper>"
            + "".join(
                '<event_mention type="{}" subtype="{}" '.format(*mention.type.lower().split("."))
                + f'realis="{mention.realis.lower()}"><trigger offset="{len(opening) + mention.start}" '
                f'length="{len(mention.text)}">{mention.text}</trigger></event_mention>'
                for mention in chain
            )
            + "</hopper>"
            for chain in document.chains
            if chain.type
        )
        tokens = enumerate(re.finditer(r"\w+|\S", raw))
        files = {
            f"source/{document.id}.txt": raw,
            f"event_hopper/{document.id}.event_hoppers.xml": (
                f'<deft_ere doc_id="{document.id}" source_type="{genre}">'
                f"<hoppers>{hoppers}</hoppers></deft_ere>"
            ),
            f"token_offset/{document.id}.tab": "".join(
                f"t{n}\t{t[0]}\t{t.start()}\t{t.end() - 1}\n" for n, t in tokens
            ),
        }
        for name, content in files.items():
            (folder / "data" / name).write_text(content, encoding="utf-8")


@pytest.fixture
def run(small_model, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("corevent.systems.window.descent._FEWEST_STEPS", 150)
    write_package(tmp_path / "training", stories()[:10])
    write_package(tmp_path / "eval", stories()[10:])

    def run(*arguments):
        folders = [str(tmp_path / name) for name in ("training", "eval", "out")]
        window.main(["--tac", *folders[:2], "--out", folders[2], "--spacy-model", small_model, *arguments])
        return capsys.readouterr()

    return run


@pytest.mark.filterwarnings("ignore:whole documents are resampled")
def test_tac_folders_give_every_table_and_a_second_run_resumes(run, tmp_path):
    first = run()
    assert re.findall(r"### Table (\d)", first.out) == list("23456789")
    for row in (
        "| plain F1 | 100.00 |",
        "| conflict | 100.00 | 100.00 | 100.00 |",
        "| any link (the default) | 0.50 | 100.00 | 100.00 |",
        "| GloVe 840B, 300d | not run: needs `--vectors glove-840b=FILE` |",
    ):
        assert row in first.out
    assert re.search(r"\| token \+ source \| \d", first.out)
    assert re.search(
        r"\tt\d+,t\d+\ttake over\tconflict.attack\tOther", (tmp_path / "out" / "raw.tbf").read_text()
    )
    assert run() == (first.out, "")
