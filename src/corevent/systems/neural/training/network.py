"""The encoder and its heads as a PyTorch module, with the training loss."""

import timeit
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from corevent.systems.neural.heads import Heads
from corevent.systems.neural.heads.protocol import Array, Arrays
from corevent.systems.neural.reader import Encoded, Reader
from corevent.systems.neural.training import graph, packing
from corevent.systems.neural.training.batches import pad
from corevent.systems.neural.training.pretrained import Pretrained
from corevent.systems.neural.windows import Window

# The most numbers in a state of an encoder that counts as small.
SMALL_WIDTH = 512

_STATE_DROPOUT = 0.1
_READ_WINDOWS = 8
# Not cuDNN's kernel, which is compiled anew for each shape of batch.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class Network(torch.nn.Module):
    """A pretrained encoder under fresh heads, or under those of the model that it comes from."""

    def __init__(self, start: Pretrained, planned: Heads, device: torch.device) -> None:
        super().__init__()
        self.start, self.device, self.encoder = start, device, start.encoder
        weights = {
            name: _initial(name, shape, head.initial.get(name))
            for head in planned
            for name, shape in head.shapes(start.encoder.config.hidden_size).items()
        }
        for head in planned.but(weights={name: own.numpy() for name, own in weights.items()}):
            if earlier := start.heads and start.heads.get(head.name):
                head.inherit(earlier)
        self.weights = torch.nn.ParameterDict(weights)
        self.heads = planned.but(weights=self.weights, xp=torch)
        if start.heads is not None:
            # Half of a small encoder's weights: updating them would take a third of each step.
            self.encoder.get_input_embeddings().requires_grad_(False)
        self._bfloat16 = _bfloat16_pays(device.type)
        self._packed = device.type == "cpu" and graph.is_supported(self.encoder.config)
        if self._packed:
            packing.prepare(self.encoder)
            if self.laborious:
                # A large encoder's lowest third has little to learn, and takes a quarter of each step.
                layers = self.encoder.encoder.layer
                for part in (self.encoder.embeddings, layers[: len(layers) // 3]):
                    part.requires_grad_(False)
        elif device.type == "cpu":
            # On a CPU, the fused kernel is the slower one to train through.
            self.encoder.set_attn_implementation("eager")
        self.to(device)

    @property
    def laborious(self) -> bool:
        """Whether it is a large BERT or RoBERTa on a CPU, which must learn in few steps."""
        return self._packed and self.encoder.config.hidden_size > SMALL_WIDTH

    def loss(self, batch: Arrays) -> Array:
        """Add up every head's loss."""
        states = self._encode(batch["ids"], batch["attention"]).flatten(0, 1)[batch["positions"]]
        arrays = batch | {"states": functional.dropout(states, _STATE_DROPOUT)}
        return sum(head.loss(arrays) for head in self.heads)

    def read(self, windows: Sequence[Window]) -> Encoded:
        """Encode windows as the runtime's encoder does."""
        for start in range(0, len(windows), _READ_WINDOWS):
            some = windows[start : start + _READ_WINDOWS]
            with torch.no_grad():
                ids, attention = pad(some, self.start.padding)
                states = self._encode(ids.to(self.device), attention.to(self.device)).cpu().numpy()
            yield from ((window, own[window.positions]) for window, own in zip(some, states, strict=True))

    def reader(self, window_subwords: int) -> Reader:
        """Take the heads as they are now, above this encoder."""
        weights = {name: weight.detach().cpu().numpy().copy() for name, weight in self.weights.items()}
        heads = self.heads.but(weights=weights, decoding={}, xp=np)
        return Reader(heads, self.start.vocabulary, window_subwords, self.read)

    def _encode(self, ids: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
        with (
            torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16),
            sdpa_kernel(_ATTENTION),
        ):
            if self._packed:
                return packing.encode(self.encoder, ids, attention).float()
            return self.encoder(input_ids=ids, attention_mask=attention.long())[0].float()


def _initial(name: str, shape: tuple[int, ...], given: Array) -> torch.Tensor:
    weight = torch.zeros(shape)
    if given is not None:
        weight += torch.tensor(given)
    elif not name.endswith("bias"):
        weight.normal_(std=(0.1 if name.endswith(("out", "direct")) else 0.7) / shape[0] ** 0.5)
    return weight


@cache
def _bfloat16_pays(device: str) -> bool:
    """Time a product both ways: some processors that have bfloat16 instructions still run float32 twice as fast."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)

    def seconds(precision: torch.dtype) -> float:
        matrix = torch.ones(384, 384, dtype=precision)
        return min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=10))

    return 1.3 * seconds(torch.bfloat16) < seconds(torch.float32)
