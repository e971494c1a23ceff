"""Whether an event lies before or after its document's date, by the words around its trigger."""

import re

Span = tuple[int, int]
PAST, UNKNOWN, FUTURE = -1, 0, 1

_REACH = 250
_SENTENCE_END = re.compile(
    r"(?<![A-Z])(?<![ap]\.m)(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})[.!?][\"”']?(?:\s|$)|\n\s*\n"
)
_FUTURE = (
    r"will|shall|won['’]t|\w+['’]ll|would|upcoming|forthcoming"
    r"|(?:is|are) (?:\w+ )?(?:to|due|expected|scheduled|planned)"
    r"|(?:going|due|set|expected|expects?|scheduled|slated|planning|plans?|hopes?|intends?|aims?|likely|poised) to"
    r"|(?:scheduled|planned|set|slated|postponed|adjourned|delayed) (?:for|until|to)|must|should|could"
)
_PAST = (
    r"\w+[^\We]ed|agreed|freed|was|were|had|did|been|said|told|began|begun|became|came|went|gone|took|taken|gave|given"
    r"|made|met|left|lost|won|fell|fallen|rose|risen|held|found|sold|bought|paid|sent|spoke|struck|shot|sank|sunk|broke"
    r"|saw|seen|ran|flew|drove|threw|wrote|fought|caught|brought|got|grew|stole|stolen|blew|swept|shook|withdrew|hit"
)
_CUE = re.compile(rf"\b(?:(?P<future>{_FUTURE})|{_PAST})\b")
# "will be formally charged", "is expected to be released": the participle is not a past tense.
_GOVERNED = re.compile(rf"\b(?:{_FUTURE}|to be)(?: (?:be|not|have|been|also|then|now|\w+ly)){{0,4}} $")
_AHEAD = re.compile(r"\b(?:ahead of|prepar\w+ for) (?:the )?$")


def direction(text: str, span: Span, trigger: Span) -> int:
    """Return the tense of the trigger if it is a verb, and otherwise that of the verb nearest to its time."""
    head = _plain(_SENTENCE_END.split(text[max(0, trigger[0] - _REACH) : trigger[0]])[-1])
    rest = text[trigger[0] : trigger[1] + _REACH]
    end = _SENTENCE_END.search(rest)
    rest = rest[: end.start()] if end else rest
    if _GOVERNED.search(head) or _AHEAD.search(_plain(text[max(0, span[0] - _REACH) : span[0]])):
        return FUTURE
    # The cues between a trigger and its time come first: "a vote scheduled for Monday".
    between = _plain(rest[: max(trigger[1], span[0]) - trigger[0]])
    own = _CUE.match(between)
    cues = [own] if own else [*_CUE.finditer(between)]
    cues = cues or [*_CUE.finditer(head)][-1:]
    # A noun's verb may follow it: "said that Sunday's vote will be fair".
    following = _CUE.search(_plain(rest))
    if following and not own and (not cues or (following["future"] and cues[0][0] in ("said", "told"))):
        cues = [following]
    if cues:
        cue = cues[0]
        governed = _GOVERNED.search(cue.string[: cue.start()])
        return FUTURE if cue["future"] or governed else PAST
    # The present tense looks ahead in a sentence ("The trial opens on Monday."), but back in a headline.
    return FUTURE if end and end[0].startswith(".") else UNKNOWN


def _plain(words: str) -> str:
    return re.sub(r"\s+", " ", words.lower())
