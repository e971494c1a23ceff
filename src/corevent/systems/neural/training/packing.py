"""Encoding windows end to end, in one row. Padding them would take a quarter of a CPU's time."""

from functools import cache, partial
from typing import Any

import torch
import transformers

from corevent.systems.neural.training import graph

_NAME = "corevent_packed"
_MASK_SIZE = 2**22


def prepare(encoder: Any) -> None:
    """Make a BERT or RoBERTa encoder ready for `encode`."""
    transformers.AttentionInterface.register(_NAME, _attend)
    encoder.set_attn_implementation(_NAME)
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.forward = partial(_drop, module)


def encode(encoder: Any, ids: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
    """Give padded windows their states, which are zero at the padding."""
    positions = attention.nonzero()[:, 1] + graph.first_position(encoder.config)
    packed = encoder(
        input_ids=ids[attention][None], position_ids=positions[None], lengths=attention.sum(1).tolist()
    )[0][0]
    return packed.new_zeros(*ids.shape, packed.shape[1]).index_put((attention,), packed)


def _drop(module: Any, states: torch.Tensor) -> torch.Tensor:
    """Dropout by a random stretch of one stored mask. Drawing each mask anew takes a tenth of a step."""
    if not module.training or states.numel() > _MASK_SIZE // 2:
        return torch.nn.functional.dropout(states, module.p, module.training)
    start = int(torch.randint(_MASK_SIZE // 2, ()))
    return states * _mask(module.p, states.dtype)[start : start + states.numel()].view(states.shape)


@cache
def _mask(share: float, precision: torch.dtype) -> torch.Tensor:
    kept = torch.rand(_MASK_SIZE, generator=torch.Generator().manual_seed(0)) >= share
    return (kept / (1 - share)).to(precision)


def _attend(
    _module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _unused_mask: None,
    *,
    scaling: float,
    lengths: list[int],
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Attend within each window. On a CPU, the fused kernel is slower to train through, and dropout here is dear."""
    windows = zip(*(each[0].split(lengths, 1) for each in (query * scaling, key, value)), strict=True)
    return torch.cat([((q @ k.mT).softmax(2) @ v).transpose(0, 1) for q, k, v in windows])[None], None
