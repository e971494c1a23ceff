import pytest

from corevent import CoreventError
from corevent.errors import require
from corevent.systems.linguistics import load_parser, load_wordnet


@pytest.fixture(scope="session")
def small_model():
    """The name of spaCy's small model, given that it, WordNet and XGBoost are installed."""
    try:
        load_wordnet()
        require("xgboost", extra="papers")
        return load_parser("en_core_web_sm").name
    except CoreventError as error:
        pytest.skip(str(error))
