"""Which of the times and places that a model gave a mention say when and where it happened."""

import re
from collections import defaultdict

from corevent.collection.extents import level
from corevent.document import Argument, Document, Mention, Span
from corevent.values.gazetteer import COUNTRY

# These open a clause or phrase that has an event of its own, and so a time and place of its own.
_CLAUSE = re.compile(
    r"\b(?:after|before|since|until|following|ahead of|prior to|who|which|whose|while|but|although|because)\b|;",
    re.IGNORECASE,
)
# "Until Friday" is when something ends, and "the worst since 2001" is when something else happened.
_BOUND = re.compile(
    r"(?:\b(?:until|till|before|ahead of)|\b(?:\w{3,}est|worst|first|most|least)\b[^.;]*\bsince) (?:the )?$",
    re.IGNORECASE,
)
_REACH = 90
_FINITE = re.compile(r", (?:\w+ed|was|were|is|are|has|have|had|will)\b")
# "A US embassy" is anywhere but in the US.
_ABROAD = re.compile(
    r"\b(?:embass(?:y|ies)|consulate|base|prison|camp|checkpoint|convoy|patrol|helicopter|plane|aircraft|airliner|jet"
    r"|ship|vessel|forces|troops|soldiers|military|army)s?$",
    re.IGNORECASE,
)
# A headline has "Kenya clashes" for clashes in Kenya, but "US strike" and "Israeli strike" for whose it is.
_ADJECTIVE = re.compile(r"(?:[A-Z]\.?[A-Z]\.?|ish|ese|[ie]an|ch|[lqn]i)$")
# A model is this much surer of the mention that a time belongs to than of one that only stands near it.
_DOUBT = 0.2


def settings(document: Document) -> dict[Span, list[Argument]]:
    """List the Time and Place arguments that each mention may keep, by its start and end.

    A model tends to give a sentence's time and place to all its events. In "shot before elections on January 8th"
    the day is only the elections', since fewer clauses open between it and them.
    """
    claims: dict[Span, list[tuple[Mention, Argument]]] = defaultdict(list)
    for mention in document.mentions:
        for argument in mention.arguments or ():
            if argument.role.lower() in ("time", "place"):
                claims[argument.start, argument.end].append((mention, argument))
    kept, text = defaultdict(list), document.text
    triggers = {mention.start for mention in document.mentions}
    for (start, end), rivals in sorted(claims.items()):
        if len(rivals) > 1:
            clauses = [_clauses(text, own, (start, end), [each for each, _ in rivals]) for own, _ in rivals]
            rivals = [rival for rival, count in zip(rivals, clauses, strict=True) if count == min(clauses)]
        surest = max(argument.score or 1 for _, argument in rivals)
        for mention, argument in rivals:
            if argument.role.lower() == "place":
                is_own = not _names_an_owner(argument, triggers)
            else:
                # In "ahead of Sunday's vote", the words before the time are not about it.
                is_bound = mention.start < start and _BOUND.search(text, max(0, start - _REACH), start)
                is_own = not is_bound and (argument.score or 1) > surest - _DOUBT
            if is_own:
                kept[mention.start, mention.end].append(argument)
    return dict(kept)


def _clauses(text: str, mention: Mention, span: Span, rivals: list[Mention]) -> int:
    """Count the clauses that open between a mention and a phrase, as one does in "who was shot, died on Tuesday"."""
    start, end = min(span[1], mention.end), max(span[0], mention.start)
    nearer = [rival for rival in rivals if mention.end <= rival.start < span[0]]
    has_verb = any(_FINITE.search(text, start, rival.start + 1 + len(rival.text)) for rival in nearer)
    return len(_CLAUSE.findall(text, start, end)) + has_verb


def _names_an_owner(argument: Argument, triggers: set[int]) -> bool:
    """Tell "a US embassy" and the US of "a US airstrike" from places in the US."""
    if not argument.place or level(argument.place) != COUNTRY:
        return False
    is_modifier = argument.end + 1 in triggers and _ADJECTIVE.search(argument.text)
    return bool(is_modifier or _ABROAD.search(argument.text))
