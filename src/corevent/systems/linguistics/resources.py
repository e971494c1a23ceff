"""Checking that what a model was trained with is here."""

from collections.abc import Mapping

from corevent.errors import CoreventError, warn
from corevent.systems.linguistics.parser import Parser, load_parser
from corevent.systems.linguistics.wordnet import load_wordnet


def check_resources(resources: Mapping[str, str]) -> Parser:
    """Open the spaCy model that a manifest names, and WordNet if it names that; return the parser.

    A missing resource is an error. So is another WordNet, whose synsets have other names.
    Another release of the spaCy model gives the same kind of features, and only a warning.
    """
    name, _, version = resources["spacy"].rpartition(" ")
    parser = load_parser(name)
    if parser.version != version:
        warn(
            f"the model was trained with {name} {version}, but {parser.version} is installed. "
            "Parses, and so events, may differ until you install that release or train again."
        )
    if "wordnet" in resources and (found := load_wordnet().version) != resources["wordnet"]:
        raise CoreventError(
            f"the model was trained with WordNet {resources['wordnet']}, but NLTK finds {found}. "
            "Point NLTK_DATA at a folder that holds that version, or train again."
        )
    return parser
