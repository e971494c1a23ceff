"""A corpus with every layer, and an encoder small enough to learn it in seconds."""

import re
from unittest.mock import patch

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

import corevent
from corevent import Document, Mention
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.settings import Settings
from corevent.systems.neural.training import loop, pretrained
from corevent.systems.neural.training.network import Network

A, G, O = "Actual", "Generic", "Other"  # noqa: E741


def marked(text, *labels, id):
    """Build a document from [bracketed] triggers. `~` parts the pieces of one; a list of labels is a double tag."""
    plain, *rest = re.split(r"\[(.*?)\]", text)
    mentions = []
    for words, after, own in zip(rest[::2], rest[1::2], labels, strict=True):
        pieces = [(len(plain) + m.start(), len(plain) + m.end()) for m in re.finditer("[^~]+", words)][::2]
        for kind, realis, chain in own if isinstance(own, list) else [own]:
            start, end = pieces[0][0], pieces[-1][1]
            mentions.append(
                Mention(start, end, pieces=pieces, type=kind, typed=True, realis=realis, chain=chain)
            )
        plain += words.replace("~", " ") + after
    return Document(plain, mentions, id=id)


CORPUS = [
    marked(
        "Crews [dug] a well. The [digging] [ended].", ("Work", A, 0), ("Work", A, 0), (None, A, 1), id="a"
    ),
    marked("She [sold] the barn.", [("Money", A, 0), ("Goods", A, 1)], id="b"),
    marked("They will [tear~it~down] soon.", ("Work", O, 0), id="c"),
    marked("Farmers [take part] in [auctions].", (None, G, 0), ("Money", G, 1), id="d"),
    marked("A wall [fell] and [it] [hurt] him.", ("Fall", A, 0), ("Fall", A, 0), ("Harm", A, 1), id="e"),
    marked("The well is deep and it is cold.", id="f"),
]
QUICK = {"epochs": 160, "learning_rate": 3e-3, "device": "cpu"}


def overfit(corpus, **options):
    """Learn a tiny corpus by heart in a third of the steps, by letting the heads learn faster than users' do."""
    with patch.object(loop, "_HEAD_LEARNING_RATE", 6e-3):
        return corevent.train(corpus, **QUICK | {"epochs": 50, "learning_rate": 6e-3} | options)


def events(document):
    chains = [{(m.spans, m.type, m.realis) for m in chain} for chain in document.chains]
    return sorted(chains, key=lambda chain: sorted(map(str, chain)))


def planned(corpus, **settings):
    return Heads.planned(corpus, Settings(**settings))


def network_for(heads, encoder):
    return Network(pretrained.open_encoder(encoder), heads, torch.device("cpu")).eval()


def make_encoder(folder, kind="bert"):
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = sorted({word for document in CORPUS for word in re.findall(r"\w+|\S", document.text.lower())})
    tokenizer = Tokenizer(
        models.WordPiece({word: n for n, word in enumerate(special + words)}, unk_token="[UNK]")
    )
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, mask_token="[MASK]").save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 130,
    }
    wide = {"hidden_dim" if kind == "distilbert" else "intermediate_size": 64}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(special + words), pad_token_id=0, **sizes, **wide
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
