"""The XML of the CAT annotation tool, as ECB+ and MEANTIME use it. The text is rejoined from tokens."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from xml.etree.ElementTree import Element

from corevent.document import Document, Span
from corevent.formats.cat.links import COREFERENCE_TAGS, Links
from corevent.formats.registry.source import Source
from corevent.formats.registry.standoff import mention_at, stated_date
from corevent.io.discovery import stem_of
from corevent.io.xml_tree import Tree
from corevent.partition import close_links
from corevent.text.tokens import join_sentences, join_tokens

_SENTENCE_LIST = "ECBplus_coreference_sentences.csv"
_MEANTIME_SENTENCES = set(range(6))
_EVENT_TAGS = ("ACTION_", "NEG_ACTION_", "EVENT_MENTION")
_ACTUAL = {"certainty": "CERTAIN", "polarity": "POS", "time": "NON_FUTURE", "special_cases": "NONE"}

# The tokens of a mention, as runs of neighbours: the first and the last of each.
Runs = tuple[tuple[int, int], ...]


def read(source: Source) -> Iterator[Document]:
    tree = Tree(source)
    tree.child(tree.root, "token")
    tokens = tree.root.findall("token")
    grouped = groupby(tokens, key=lambda token: token.get("sentence"))
    text, placed = join_sentences(join_tokens(token.text or "" for token in group) for _, group in grouped)
    spans = [span for sentence in placed for span in sentence]
    sentences = [tree.number(token, "sentence") for token in tokens]
    checked = _checked_sentences(tree, source)
    annotated = None if checked is None else _regions(spans, sentences, checked)
    positions = {token.get("t_id"): index for index, token in enumerate(tokens)}

    def spans_of(element: Element) -> list[Span]:
        return [(spans[first][0], spans[last][1]) for first, last in _runs(tree, element, positions)]

    document = Document(text, id=source.stem, annotated=annotated, date=stated_date(_date(tree), source))
    if source.annotations:
        events = _events(tree, positions)
        chains = dict(zip(events, _chains(tree, list(events)), strict=True))
        if checked is not None and not source.options.unchecked_mentions:
            events = {element: runs for element, runs in events.items() if sentences[runs[0][0]] in checked}
        ordered = sorted(events, key=lambda element: (events[element][0][0], events[element][-1][1]))
        document = _annotate(document, tree, {element: chains[element] for element in ordered}, spans_of)
    yield document


def _annotate(
    document: Document, tree: Tree, chains: dict[Element, int], spans_of: Callable[[Element], list[Span]]
) -> Document:
    links = Links(tree.root, list(chains), is_meantime=_is_meantime(tree))
    instances = links.instances()
    shared = {chain: instances[index] for index, chain in enumerate(chains.values()) if index in instances}
    spans_documents = bool(shared) or _is_meantime(tree) or _is_ecb(tree.source.path)
    numbers = {chain: number for number, chain in enumerate(dict.fromkeys(chains.values()))}
    mentions = []
    for (element, chain), arguments in zip(chains.items(), links.arguments(spans_of), strict=True):
        # An event that no other document tells of has no id in the file.
        event = shared.get(chain, f"{document.id}#{numbers[chain]}") if spans_documents else None
        with tree.source.at(tree.lines[element]):
            mentions.append(
                mention_at(
                    spans_of(element), realis=_realis(element), chain=chain, arguments=arguments, event=event
                )
            )
    return replace(document, mentions=tuple(mentions), relations=links.relations())


def companions(source: Source) -> Iterator[Path]:
    lists = (folder / _SENTENCE_LIST for folder in source.path.absolute().parents[:4])
    return islice(filter(Path.is_file, lists), 1)


def _events(tree: Tree, positions: dict[str | None, int]) -> dict[Element, Runs]:
    """Find the event mentions, but not those with which MEANTIME wraps a coordination of others."""
    events = {
        element: _runs(tree, element, positions)
        for element in tree.root.findall("Markables/*")
        if element.tag.startswith(_EVENT_TAGS) and element.find("token_anchor") is not None
    }
    known = set(events.values())
    return {
        element: runs
        for element, runs in events.items()
        if not (element.tag == "EVENT_MENTION" and len(runs) > 1 and all((run,) in known for run in runs))
    }


def _runs(tree: Tree, element: Element, positions: dict[str | None, int]) -> Runs:
    indices = set()
    for anchor in element.findall("token_anchor"):
        if anchor.get("t_id") not in positions:
            reason = f"there is no token with the t_id {anchor.get('t_id')!r}. Correct or remove the anchor."
            raise tree.source.error(reason, tree.lines[anchor])
        indices.add(positions[anchor.get("t_id")])
    firsts = sorted(index for index in indices if index - 1 not in indices)
    lasts = sorted(index for index in indices if index + 1 not in indices)
    return tuple(zip(firsts, lasts, strict=True))


def _chains(tree: Tree, events: list[Element]) -> list[int]:
    """Mentions corefer when they point to one instance, itself a markable with no tokens."""
    markables = [*events, *tree.root.findall("Markables/*")]
    nodes = {element.get("m_id"): index for index, element in reversed(list(enumerate(markables)))}
    links = []
    for relation in tree.root.findall("Relations/*"):
        if relation.tag in COREFERENCE_TAGS:
            for end in relation:
                if end.get("m_id") not in nodes:
                    reason = f"there is no markable with the m_id {end.get('m_id')!r}. Correct or remove it."
                    raise tree.source.error(reason, tree.lines[end])
            links.append([nodes[end.get("m_id")] for end in relation])
    return close_links(len(markables), links)[: len(events)]


def _realis(element: Element) -> str | None:
    if element.get("special_cases") == "GEN":
        return "Generic"
    if not element.get("certainty"):
        return None
    return "Actual" if all(element.get(name) == value for name, value in _ACTUAL.items()) else "Other"


def _date(tree: Tree) -> str | None:
    """MEANTIME and EventStoryLine each mark the time expression that dates the document."""
    marks = ("[@functionInDocument='CREATION_TIME']", "[@DCT='TRUE']")
    return next(
        (each.get("value") for mark in marks for each in tree.root.iterfind(f"Markables/*{mark}")), None
    )


def _is_meantime(tree: Tree) -> bool:
    return "wikinews.org" in tree.root.get("url", "")


def _is_ecb(path: Path) -> bool:
    return bool(re.fullmatch(r"\d+_\d+ecb(plus)?", stem_of(path)))


def _regions(spans: list[Span], sentences: list[int], checked: set[int]) -> list[Span]:
    regions: dict[int, Span] = {}
    for (start, end), sentence in zip(spans, sentences, strict=True):
        if sentence in checked and start < end:
            regions[sentence] = regions.get(sentence, (start, end))[0], end
    return list(regions.values())


def _checked_sentences(tree: Tree, source: Source) -> set[int] | None:
    """Say which sentences were annotated with care, or None if all were."""
    if _is_meantime(tree):
        return _MEANTIME_SENTENCES
    if not _is_ecb(source.path):
        return None
    if (path := next(companions(source), None)) is None:
        what = f"ECB+ files were read with their unchecked sentences, for want of {_SENTENCE_LIST}"
        source.notes.add(what, source.name, source.annotations)
        return None
    if path not in source.shared:
        source.shared[path] = _read_sentence_list(source.open(path))
    return source.shared[path].get(stem_of(source.path), set())


def _read_sentence_list(source: Source) -> dict[str, set[int]]:
    checked: dict[str, set[int]] = {}
    for number, line in source.lines():
        cells = re.findall(r"\w+", line)
        if len(cells) == 3 and cells[2].isdecimal():
            checked.setdefault(f"{cells[0]}_{cells[1]}", set()).add(int(cells[2]))
        elif cells and checked:
            raise source.error("a row must give a topic, a file and a sentence number.", number)
    return checked
