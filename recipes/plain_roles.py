"""The open argument corpora, put into the embedded model's roles and short phrases.

A parser shortens each phrase to its head's noun phrase and drops clauses. It is used here alone, never by the model.
Each corpus stays an annotation scheme of its own, since they disagree on what is left implicit.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import spacy

from corevent import Argument, Document, Mention
from recipes.data import records

Record = dict[str, Any]

_FRAME_ELEMENTS = {
    "Agent": "Agent Speaker Cause Cognizer Supplier Helper Buyer Producer Self_mover Creator Assailant Killer Donor "
    "Sender Traveler Traveller Signatory Perpetrator Destroyer Communicator Authorities Offerer Terrorist Researcher "
    "Interlocutors Partners Participants Perceiver_agentive Tester Ratifier Side_1 Sides Avenger Experiencer Employer",
    "Patient": "Theme Patient Victim Goods Product Created_entity Entity Item Evaluee Suspect Deceased Undergoer "
    "Affected Phenomenon Employee Protagonist Agreement Project",
    "Recipient": "Recipient Addressee Benefited_party",
    "Instrument": "Instrument Weapon Vehicle",
    "Place": "Place Location",
    "Origin": "Source",
    "Destination": "Goal",
    "Time": "Time",
}
_BY_ELEMENT = {element: role for role, elements in _FRAME_ELEMENTS.items() for element in elements.split()}
_BY_SLOT = {"subject": "Agent", "object": "Patient", "where": "Place", "when": "Time", "prep:to": "Recipient"}
_BY_FUNCTION = {
    "PAG": "Agent",
    "PPT": "Patient",
    "GOL": "Recipient",
    "LOC": "Place",
    "DIR": "Place",
    "TMP": "Time",
}
_MEANTIME = {"Arg0": "Agent", "Arg1": "Patient", "Argm-LOC": "Place", "TLINK": "Time"}
_NO_EVENT = re.compile(r"(be|have|do|need|want|know|think|thank|like|seem)\.|.*\.LV")


def corpora() -> dict[str, list[Document]]:
    """Read the training sets that may ship."""
    readers: dict[str, tuple[str, Callable[[Record], str | None]]] = {
        "PropBank EWT": ("propbank_ewt", _propbank),
        "QANom": ("qanom", lambda argument: _BY_SLOT.get(argument["slot"])),
        "QA-SRL": ("qasrl", lambda argument: _BY_SLOT.get(argument["slot"])),
        "FrameNet": ("framenet", lambda argument: _BY_ELEMENT.get(argument["role"])),
        "GENEVA": ("geneva", lambda argument: _BY_ELEMENT.get(argument["role"])),
        "MEANTIME, arguments": ("meantime/arguments", lambda argument: _MEANTIME.get(argument["role"])),
    }
    return {title: list(_documents(*reader)) for title, reader in readers.items()}


@cache
def _parser() -> Any:
    return spacy.load("en_core_web_sm", exclude=["lemmatizer", "ner"])


def _propbank(argument: Record) -> str | None:
    """A relative pronoun or a continuation repeats another argument."""
    return None if argument["role"][:2] in ("R-", "C-") else _BY_FUNCTION.get(argument.get("function", ""))


def _documents(corpus: str, role_of: Callable[[Record], str | None]) -> Iterator[Document]:
    stored = records(corpus, "train")
    teaches = {"notion": None, "roles": corpus, "distil": False}
    for record, parse in zip(
        stored, _parser().pipe((each["text"] for each in stored), batch_size=32), strict=True
    ):
        mentions = []
        for mention in record["mentions"]:
            if "arguments" in mention and _is_event(mention):
                found = (_shortened(each, role_of(each), parse) for each in mention["arguments"])
                mentions.append(
                    Mention(mention["start"], mention["end"], arguments=tuple(filter(None, found)))
                )
        if mentions:
            yield Document(
                record["text"],
                mentions,
                id=record["id"],
                annotated=record.get("annotated"),
                extra={"teaches": teaches},
            )


def _is_event(mention: Record) -> bool:
    """FrameNet's nouns are mostly things, and PropBank's commonest verbs are states."""
    return not _NO_EVENT.match(mention.get("frame", "")) and mention.get("lemma", ".v").endswith(".v")


def _shortened(argument: Record, role: str | None, parse: Any) -> Argument | None:
    phrase = role and parse.char_span(argument["start"], argument["end"], alignment_mode="expand")
    if not phrase:
        return None
    head, preposition = phrase.root, ""
    while head.pos_ == "ADP" and (inner := [each for each in head.rights if each.i < phrase.end]):
        head, preposition = inner[0], head.lower_
    if head.pos_ not in ("NOUN", "PROPN", "PRON", "NUM") and not (head.pos_ == "ADJ" and len(phrase) == 1):
        return None
    if role in ("Place", "Recipient") and preposition == "from":
        role = "Origin"
    elif preposition in ("into", "onto", "toward", "towards") or (role, preposition) == ("Place", "to"):
        role = "Destination"
    elif role == "Time" and preposition in ("for", "after", "before", "during", "until", "since"):
        return None
    start, last = max(head.left_edge.i, phrase.start), head
    for child in (each for each in head.rights if each.i < phrase.end and each.i == last.i + 1):
        if child.dep_ == "nummod":
            last = child
        elif child.lower_ == "of" and (inner := list(child.rights)) and inner[0].i < phrase.end:
            last = inner[0]
    short = parse[start : last.i + 1]
    return Argument(str(role), short.start_char, short.end_char)
