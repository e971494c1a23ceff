"""Encoding windows end to end, in one row. Padding them would take a quarter of a CPU's time."""

from typing import Any

import torch
import transformers

from corevent.systems.neural.training import graph

_NAME = "corevent_packed"


def prepare(encoder: Any) -> None:
    """Make a BERT or RoBERTa encoder ready for `encode`."""
    transformers.AttentionInterface.register(_NAME, _attend)
    encoder.set_attn_implementation(_NAME)


def encode(encoder: Any, ids: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
    """Give padded windows their states, which are zero at the padding."""
    positions = attention.nonzero()[:, 1] + graph.first_position(encoder.config)
    packed = encoder(
        input_ids=ids[attention][None], position_ids=positions[None], lengths=attention.sum(1).tolist()
    )[0][0]
    return packed.new_zeros(*ids.shape, packed.shape[1]).index_put((attention,), packed)


def _attend(
    _module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: None,
    *,
    scaling: float,
    lengths: list[int],
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Attend within each window. On a CPU, the fused kernel is slower to train through, and dropout here is dear."""
    windows = zip(*(each[0].split(lengths, 1) for each in (query * scaling, key, value)), strict=True)
    return torch.cat([((q @ k.mT).softmax(2) @ v).transpose(0, 1) for q, k, v in windows])[None], None
