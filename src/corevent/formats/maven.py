"""MAVEN and MAVEN-ERE: an article a line, with mentions given by sentence and token."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from corevent.document import Document, Mention, Relation, Span, label_key
from corevent.errors import CoreventError, InputError
from corevent.formats.registry.source import Source
from corevent.io.json_records import Record, member, read_records, whole
from corevent.io.notes import shorten
from corevent.text.tokens import join_sentences, join_tokens

_QUOTE = re.compile(r"""``|''|["“”]""")
_SPACE = re.compile(r"\s*")


def read(source: Source) -> Iterator[Document | InputError]:
    return read_records(source, partial(_document, source.annotations))


def _document(annotations: bool, record: Record, id: str) -> Document:
    text, tokens = join_sentences(_placed(sentence, words) for sentence, words in _sentences(record))
    extra = {"title": record["title"]} if "title" in record else {}
    id = str(record.get("id") or id)
    if not annotations:
        return Document(text, id=id, extra=extra)
    if "events" in record:
        mentions = [
            _mention(item, text, tokens, member(event, "type", str), chain=chain)
            for chain, event in enumerate(member(record, "events", list))
            for item in member(event, "mention", list)
        ]
    elif "event_mentions" in record:
        # MAVEN-ERE's test file gives candidates, some of which are no events, so nothing is annotated.
        mentions = [
            _mention(item, text, tokens, member(item, "type", str, "") or None, extra={"id": item.get("id")})
            for item in member(record, "event_mentions", list)
        ]
    else:
        return Document(text, id=id, annotated=(), extra=extra)
    mentions.sort(key=lambda mention: mention.start)
    relations = _relations(record, mentions) if "events" in record else None
    return Document(
        text, mentions, id=id, annotated=None if "events" in record else (), extra=extra, relations=relations
    )


def _relations(record: Record, mentions: list[Mention]) -> list[Relation] | None:
    """MAVEN-ERE relates whole events, for which their first mentions stand. Links to times are not read."""
    if record.keys().isdisjoint(("temporal_relations", "causal_relations", "subevent_relations")):
        return None
    events = record["events"]
    firsts = {
        str(events[mention.chain].get("id")): index for index, mention in reversed(list(enumerate(mentions)))
    }
    kinds = member(record, "temporal_relations", dict, {}) | member(record, "causal_relations", dict, {})
    kinds["SUBEVENT"] = member(record, "subevent_relations", list, [])
    relations = []
    for kind in kinds:
        for pair in member(kinds, kind, list):
            if not (isinstance(pair, list) and len(pair) == 2):
                raise CoreventError(f"a {shorten(kind)} relation must be two ids, not {shorten(str(pair))}.")
            source, target = (firsts.get(str(id)) for id in pair)
            if source is not None and target is not None and source != target:
                relations.append(Relation(kind, source, target))
    return relations


def _placed(sentence: Any, words: Any) -> tuple[str, list[Span]]:
    """Keep a sentence as it was written if its tokens can be found in it, or else rejoin them."""
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise CoreventError('"tokens" must hold a list of strings for each sentence.')
    spans = _align(sentence, words) if isinstance(sentence, str) and sentence else None
    return join_tokens(words) if spans is None else (sentence, spans)


def _sentences(record: Record) -> list[tuple[Any, Any]]:
    if "content" in record:
        content = member(record, "content", list)
        return [(member(item, "sentence", str, ""), member(item, "tokens", list)) for item in content]
    written = dict(enumerate(member(record, "sentences", list, [])))
    return [(written.get(index), words) for index, words in enumerate(member(record, "tokens", list))]


def _align(sentence: str, words: list[str]) -> list[Span] | None:
    """Find tokens in the sentence as it was written; the tokeniser changed quotes and some capitals."""
    spans, end = [], 0
    for word in words:
        start = _SPACE.match(sentence, end).end()  # type: ignore[union-attr]
        if sentence[start : start + len(word)].lower() == word.lower():
            end = start + len(word)
        elif _QUOTE.fullmatch(word) and (quote := _QUOTE.match(sentence, start)):
            end = quote.end()
        else:
            return None
        spans.append((start, end))
    return spans


def _mention(item: Any, text: str, tokens: list[list[Span]], label: str | None, **labels: Any) -> Mention:
    sentence, offset = member(item, "sent_id", int), whole(member(item, "offset", list))
    words = member(item, "trigger_word", str, "")
    spans = tokens[sentence] if 0 <= sentence < len(tokens) else []
    place = f"tokens {shorten(str(offset))} of sentence {sentence}"
    if not ([type(edge) for edge in offset] == [int, int] and 0 <= offset[0] < offset[1] <= len(spans)):
        raise CoreventError(
            f'the trigger "{shorten(words)}" is at {place}, which do not exist. Correct them.'
        )
    start, end = spans[offset[0]][0], spans[offset[1] - 1][1]
    if words and label_key(words) != label_key(text[start:end]):
        found = f'{place} are "{shorten(text[start:end])}"'
        raise CoreventError(f'a trigger says "{shorten(words)}", but {found}. Correct the offset.')
    return Mention(start, end, type=label, **labels)
