import io

from rich.console import Console

from corevent.display.info import show_info
from corevent.model import Manifest, Model

MANIFEST = Manifest(
    system="window",
    types={"own": ["[red]Strike", "Lock\x1bout"]},
    data={"train": {"documents": 1200}},
    dev_scores={"span": 71.5},
    settings={"seed": 3},
)


def info(files, encoding="utf-8"):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    show_info(Model(MANIFEST, files), Console(file=stream, width=80, color_system=None))
    stream.seek(0)
    return " ".join(stream.read().split())


def test_the_manifest_is_shown_as_text():
    shown = info({})
    for fact in ("system window", r"[red]Strike, Lock\x1bout", "1,200 documents", "span 71.50", "seed 3"):
        assert fact in shown
    assert "realis not predicted" in shown


def test_the_authors_card_comes_first_without_its_front_matter():
    card = "---\nlicense: mit\n---\n# Credits\n\n- Zoë's **corpus** \x1b[2J&#x202e;\n"
    shown = info({"README.md": card.encode()}, encoding="ascii")
    assert shown.startswith("Credits")
    assert r"Zo\xeb's corpus \x1b[2J\u202e" in shown
    assert "license" not in shown
    assert "system window" in shown
