"""Fixtures for the resources that pip does not install."""

import pytest

from corevent import CoreventError
from corevent.systems.linguistics import load_parser, load_wordnet


@pytest.fixture(scope="session")
def parser():
    try:
        return load_parser("en_core_web_sm")
    except CoreventError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def wordnet():
    try:
        return load_wordnet()
    except CoreventError as error:
        pytest.skip(str(error))
