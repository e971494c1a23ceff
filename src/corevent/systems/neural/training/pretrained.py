"""Where training starts: the embedded model, another corevent model, or a Hugging Face encoder."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
import transformers

from corevent import store
from corevent.errors import CoreventError
from corevent.hub import Repository
from corevent.model import Model
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.runtime import ENCODER, ENCODER_CONFIG, TOKENIZER
from corevent.systems.neural.training import graph
from corevent.systems.neural.windows import Vocabulary


@dataclass(frozen=True)
class Pretrained:
    """An encoder with its vocabulary, and the heads that it was last trained under, if any."""

    name: str
    encoder: Any
    tokenizer_json: str
    mask: int | None
    heads: Heads | None = None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The encoder's subwords."""
        return Vocabulary(self.tokenizer_json)

    @property
    def padding(self) -> int:
        """The subword that fills a short window."""
        return self.encoder.config.pad_token_id or 0

    def window(self, wanted: int) -> int:
        """Shorten a window to what the encoder can read. RoBERTa spends two positions on padding."""
        return min(wanted, getattr(self.encoder.config, "max_position_embeddings", wanted + 2) - 2)


def open_encoder(name: str | None) -> Pretrained:
    """Load an encoder by name or folder; None is the embedded model."""
    if name is None:
        return _from_model("the embedded model", store.open_model())
    folder, shown = Path(name), shown_name(name)
    if (folder / store.MANIFEST).is_file():
        return _from_model(shown, store.open_model(folder))
    try:
        # Otherwise transformers has a bot open a pull request on a repository that has only .bin weights.
        with _hushed(), patch.dict(os.environ, DISABLE_SAFETENSORS_CONVERSION="1"):
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            encoder = transformers.AutoModel.from_pretrained(name, use_safetensors=True).float()
    except (OSError, ValueError) as error:
        if not folder.is_dir() and Repository(name, None).has(store.MANIFEST):
            return _from_model(name, store.open_model(name, revision="main"))
        raise CoreventError(
            f"cannot load the encoder {name!r}. Name a folder or a Hugging Face model that has safetensors "
            f"weights, such as FacebookAI/roberta-base. ({str(error).splitlines()[0]})"
        ) from error
    if encoder.config.is_encoder_decoder or not tokenizer.is_fast:
        raise CoreventError(f"{name!r} is not a plain encoder with a fast tokenizer, as BERT and RoBERTa are")
    return Pretrained(shown, encoder, tokenizer.backend_tokenizer.to_str(), tokenizer.mask_token_id)


def shown_name(name: str) -> str:
    """Name an encoder or model without the path to its folder, which a shared model must not give away."""
    return Path(name).resolve().name if Path(name).is_dir() else name


def describe(start: Pretrained) -> bytes:
    """Write what is needed, beside the saved graph, to start from this encoder again."""
    config = json.loads(start.encoder.config.to_json_string(use_diff=False))
    config.pop("_name_or_path", None)
    return json.dumps({"config": config, "mask": start.mask}, indent=1).encode()


def _from_model(name: str, model: Model) -> Pretrained:
    if ENCODER_CONFIG not in model.files:
        raise CoreventError(
            f"training cannot continue from {name}: it must be a neural model on BERT or RoBERTa"
        )
    described = json.loads(model.files[ENCODER_CONFIG])
    config = transformers.AutoConfig.for_model(**described["config"])
    encoder = transformers.AutoModel.from_config(config, add_pooling_layer=False)
    weights = graph.read(model.files[ENCODER])
    encoder.load_state_dict({key: torch.from_numpy(weight) for key, weight in weights.items()})
    return Pretrained(name, encoder, model.files[TOKENIZER].decode(), described["mask"], Heads.stored(model))


@contextmanager
def _hushed() -> Iterator[None]:
    """Keep transformers from reporting the pretraining heads that go unused."""
    logging = transformers.utils.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()
