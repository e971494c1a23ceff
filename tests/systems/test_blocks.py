import re
from dataclasses import replace

import pytest

from corevent import Document, Mention
from corevent.document import Argument, Relation
from corevent.systems import Request
from corevent.systems.neural import blocks

TEXT = "Gunmen raided. " + "".join(f"Crews dug{n // 7}. Rain fell.\n\n" for n in range(1500)) + "Men raided."


@pytest.fixture(autouse=True)
def short_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 8_000)


def annotate(document, request):
    """Equal words corefer, the word before is the agent, and each digging comes before a fall."""
    spans = [match.span() for match in re.finditer(r"raided|dug\d+|fell", document.text)]
    spans = [(m.start, m.end) for m in document.mentions] if request.keep_mentions else spans
    chains, mentions = {}, []
    for start, end in spans:
        agent = Argument("Agent", start - 4, start - 1)
        chain = chains.setdefault(document.text[start:end], len(chains))
        mentions.append(Mention(start, end, chain=chain, arguments=(agent,), salience=0.5))
    rows = {start: row for row, (start, _) in enumerate(spans)}
    relations = [
        Relation("Before", row, rows[end + 7]) for row, (_, end) in enumerate(spans) if end + 7 in rows
    ]
    return request.answer(document, mentions, relations)


@pytest.mark.parametrize("keep", [False, True])
def test_blocks_give_what_the_whole_gives_when_links_are_near_or_in_the_opening(keep):
    request, lengths = Request(keep_mentions=keep), []
    given = Document(TEXT, annotate(Document(TEXT), Request()).mentions[::-1])

    def measured(block):
        lengths.append(len(block.text))
        return annotate(block, request)

    found, whole = blocks.annotate_in_blocks(given, request, measured), annotate(given, request)
    assert (len(lengths), max(lengths) < 14_000) == (5, True)
    assert found.mentions == whole.mentions
    assert len(whole.relations) >= 1500
    assert sorted(map(repr, found.relations)) == sorted(map(repr, whole.relations))


def test_the_embedded_model_reads_a_long_text_in_blocks(extractor, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 5_000)
    story = "Rebels attacked the port on Monday."
    found = extractor(story + " " * 12_000 + "\n\nThe attack on the port failed.")
    attacks = [mention for mention in found.mentions if mention.text.startswith("attack")]
    assert [(mention.start, mention.chain) for mention in attacks] == [(7, 0), (12_041, 0)]
    spans = [replace(mention, chain=None) for mention in attacks]
    assert len(extractor(found.with_mentions(spans), keep_mentions=True).mentions) == 2
