"""Small corpora, and lattices that need no parser."""

import re
import zipfile
from collections import Counter
from types import SimpleNamespace

import numpy as np

from corevent import Document, Mention
from corevent.systems.linguistics import Analysis, Senses, Token
from corevent.systems.perceptron.examples import Labels, make_example
from corevent.systems.perceptron.features import Lexicon, Templates
from corevent.systems.perceptron.lattice import Layout
from corevent.systems.perceptron.lexicons import Lexicons

_MARK = re.compile(r"\[(.+?)\|(.*?)\]")


def marked(source, **fields):
    """Read mentions written as [words|chain type realis]. A label may be left out, or be - or null."""
    mentions, dropped = [], 0
    for mark in _MARK.finditer(source):
        chain, type_, realis = [None if label == "-" else label for label in [*mark[2].split(), *"---"][:3]]
        start = mark.start() - dropped
        labels = {"type": None if type_ == "null" else type_, "typed": bool(type_), "realis": realis}
        mentions.append(Mention(start, start + len(mark[1]), chain=chain and int(chain), **labels))
        dropped += len(mark[0]) - len(mark[1])
    return Document(_MARK.sub(r"\1", source), mentions, **fields)


_STORIES = """\
Rebels [attacked|0 Attack Actual] the port. The [attack|0 Attack Actual] [killed|1 Die Actual] ten.
The bomb [blew up|0 Attack Actual] at noon. It may [kill|1 Die Other] more people.
Police [arrested|0 Arrest Actual] a man. They [said|1 null Actual] the [arrest|0 Arrest Actual] was calm.
Soldiers will [attack|0 Attack Other] the town. Officers [arrested|1 Arrest Actual] two guards.
The weather is mild in the south.
"""
CORPUS = [marked(story, id=str(number)) for number, story in enumerate(_STORIES.splitlines())]


def example_of(document, *, longest_trigger=3, longest_link=50):
    """Make an example whose tokens are the text's words, each governed by the one before it."""
    tokens = [
        Token(word.start(), word.end(), word[0], word[0], "NOUN", "NN", max(place - 1, 0), "dep", 0)
        for place, word in enumerate(re.finditer(r"\S+", document.text))
    ]
    lexicon = Lexicon(SimpleNamespace(senses=lambda lemma, pos: Senses()), Lexicons())
    labels = Labels.of([document])
    layout = Layout(2**14, len(labels.types) or 1, len(labels.realis), longest_trigger, longest_link)
    return make_example(document, Templates(Analysis(tuple(tokens)), lexicon), layout, labels, Counter())


def random_weights(layout, seed):
    weights = np.random.default_rng(seed).normal(size=layout.size).astype(np.float32)
    weights[layout.blank :] = 0
    return weights


NOMLEX = """\
(NOM :ORTH "theft" :PLURAL "thefts"
     :VERB-SUBJ ((DET-POSS))
     :VERB "steal"
     :NOM-TYPE ((VERB-NOM))
     :VERB-SUBC ((NOM-NP :OBJECT ((PP-OF)))))
(NOM :ORTH "raider" :VERB "raid"
     :NOM-TYPE ((SUBJECT)))
"""


def write_verbnet(folder):
    with zipfile.ZipFile(folder / "verbnet.zip", "w") as archive:
        archive.writestr("__MACOSX/verbnet/._steal-10.5.xml", b"\0\5")
        archive.writestr(
            "verbnet/steal-10.5.xml",
            '<!DOCTYPE VNCLASS SYSTEM "vn_class-3.dtd"><VNCLASS ID="steal-10.5">'
            '<MEMBERS><MEMBER name="steal"/></MEMBERS><SUBCLASSES><VNSUBCLASS ID="steal-10.5-1">'
            '<MEMBERS><MEMBER name="pinch"/></MEMBERS></VNSUBCLASS></SUBCLASSES></VNCLASS>',
        )
    return str(folder / "verbnet.zip")
