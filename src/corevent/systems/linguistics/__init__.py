"""The linguistic analysis that the two papers' systems share: spaCy's parse, roles and WordNet."""

from corevent.systems.linguistics.analysis import Analysis, Token
from corevent.systems.linguistics.parser import DEFAULT_MODEL, Parser, load_parser
from corevent.systems.linguistics.resources import check_resources
from corevent.systems.linguistics.roles import roles, subject_and_object
from corevent.systems.linguistics.wordnet import Senses, WordNet, load_wordnet

__all__ = [
    "DEFAULT_MODEL",
    "Analysis",
    "Parser",
    "Senses",
    "Token",
    "WordNet",
    "check_resources",
    "load_parser",
    "load_wordnet",
    "roles",
    "subject_and_object",
]
