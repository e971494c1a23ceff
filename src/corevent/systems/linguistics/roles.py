"""Who does what to whom, approximated from dependencies where the papers ran a role labeller."""

from collections.abc import Iterator

from corevent.systems.linguistics.analysis import Analysis

_BY_DEPENDENCY = {
    "nsubj": "A0", "csubj": "A0", "poss": "A0",
    "dobj": "A1", "nsubjpass": "A1", "csubjpass": "A1", "ccomp": "A1", "xcomp": "A1", "compound": "A1",
    "dative": "A2", "attr": "A2", "oprd": "A2",
    "npadvmod": "TMP",
}  # fmt: skip
_BY_PREPOSITION = {
    "by": "A0",
    "of": "A1", "against": "A1",
    "with": "A2", "for": "A2", "as": "A2",
    "from": "A3",
    "to": "A4", "into": "A4", "onto": "A4", "toward": "A4", "towards": "A4",
    "during": "TMP", "after": "TMP", "before": "TMP", "since": "TMP", "until": "TMP",
    "in": "LOC", "at": "LOC", "on": "LOC", "near": "LOC", "inside": "LOC", "outside": "LOC", "across": "LOC",
}  # fmt: skip
_TIMES = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
    "morning", "afternoon", "evening", "night", "day", "week", "weekend", "month", "year",
}  # fmt: skip
_RELATIVE_PRONOUNS = ("that", "which", "who", "whom")


def roles(analysis: Analysis, predicate: int) -> dict[str, int]:
    """Return the head token of each argument of a verb or noun, by its name in PropBank.

    A0 to A4 are the agent, patient, recipient or instrument, source and goal; TMP and LOC, time and place.
    Passives are undone, and a verb with no subject takes that of the word it depends on.
    """
    tokens = analysis.tokens
    token = tokens[predicate]
    found: dict[str, int] = {}
    for role, argument in _own_arguments(analysis, predicate):
        relative = token.dep == "relcl" and tokens[argument].lemma in _RELATIVE_PRONOUNS
        found.setdefault(role, token.head if relative else argument)
    if token.pos in ("VERB", "AUX") and not _dependents(analysis, predicate, "nsubj", "nsubjpass"):
        role = "A1" if token.tag == "VBN" and "A1" not in found else "A0"
        if token.dep in ("acl", "relcl", "amod"):
            found.setdefault(role, token.head)
        elif token.dep in ("xcomp", "conj", "advcl"):
            for subject in _dependents(analysis, token.head, "nsubj", "nsubjpass"):
                found.setdefault(role, subject)
    return found


def subject_and_object(analysis: Analysis, predicate: int) -> tuple[int | None, int | None]:
    """Return a token's grammatical subject and direct object, each None where it has none."""
    subjects = _dependents(analysis, predicate, "nsubj", "nsubjpass")
    objects = _dependents(analysis, predicate, "dobj")
    return next(iter(subjects), None), next(iter(objects), None)


def _dependents(analysis: Analysis, index: int, *dependencies: str) -> list[int]:
    return [child for child in analysis.children[index] if analysis.tokens[child].dep in dependencies]


def _own_arguments(analysis: Analysis, predicate: int) -> Iterator[tuple[str, int]]:
    for child in analysis.children[predicate]:
        token = analysis.tokens[child]
        if objects := _dependents(analysis, child, "pobj"):
            role = "A2" if token.dep == "dative" else _BY_PREPOSITION.get(token.lemma)
            if role:
                timed = role == "LOC" and _is_time(analysis.tokens[objects[0]].lemma)
                yield "TMP" if timed else role, objects[0]
        elif token.dep in _BY_DEPENDENCY:
            yield _BY_DEPENDENCY[token.dep], child


def _is_time(lemma: str) -> bool:
    return lemma in _TIMES or (len(lemma) == 4 and lemma.isdigit())
