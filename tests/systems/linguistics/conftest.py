from tests.systems.linguistics.installed import parser, wordnet

__all__ = ["parser", "wordnet"]
