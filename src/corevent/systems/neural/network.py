"""The encoder and its heads as a PyTorch module, with the training loss."""

import timeit
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from corevent.systems.neural import graph, packing
from corevent.systems.neural.batches import Batch, pad
from corevent.systems.neural.evidence import Floats
from corevent.systems.neural.heads import Heads, weight_shapes
from corevent.systems.neural.layout import REACH, TAGS_LAYER, TWO_TAGS, Layout
from corevent.systems.neural.pretrained import Pretrained
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.windows import Window

# The most numbers in a state of an encoder that counts as small.
SMALL_WIDTH = 512

_STATE_DROPOUT, _LINK_DROPOUT = 0.1, 0.25
_READ_WINDOWS = 8
# Not cuDNN's kernel, which is compiled anew for each shape of batch.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class Beliefs(NamedTuple):
    """The network's output for a batch, in the shapes of its targets."""

    span_logits: torch.Tensor
    label_log_probabilities: torch.Tensor
    link_logits: torch.Tensor


class Network(torch.nn.Module):
    """A pretrained encoder under fresh heads, or under those of the model that it comes from."""

    def __init__(self, start: Pretrained, layout: Layout, notions: int, device: torch.device) -> None:
        super().__init__()
        self.start, self.layout, self.device = start, layout, device
        self.encoder = start.encoder
        shapes = weight_shapes(start.encoder.config.hidden_size, notions, layout)
        weights = {name: _initial(name, shape) for name, shape in shapes.items()}
        start.pass_on(weights, layout)
        self.weights = torch.nn.ParameterDict(weights)
        self.heads = Heads(self.weights, layout, torch)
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

    def forward(self, batch: Batch) -> Beliefs:
        """Score a batch's spans, and the labels and links of its candidates."""
        states = self._encode(batch.ids, batch.attention).flatten(0, 1)[batch.positions]
        states = functional.dropout(states, _STATE_DROPOUT, self.training)
        word = torch.arange(len(states), device=self.device)
        lasts = (word[:, None] + torch.as_tensor(REACH, device=self.device)).clip(max=len(states) - 1)
        spans = self.heads.span_logits(states, lasts)[word, :, batch.notions]
        first = states[batch.places[:, 0]]
        mentions = self.heads.mentions(first, states[batch.places[:, 1]])
        labels = self.heads.label_log_probabilities(mentions)
        if not len(batch.links):
            return Beliefs(spans, labels, batch.links.float())
        mentions = functional.dropout(mentions, _LINK_DROPOUT, self.training)
        links = self.heads.link_logits(mentions, first, self._link_labels(labels, batch), batch.pairs)
        return Beliefs(spans, labels, links)

    def loss(self, batch: Batch) -> torch.Tensor:
        """Add up the cross-entropy of everything that the batch teaches."""
        beliefs = self(batch)
        total = _binary_loss(beliefs.span_logits, batch.spans) + _binary_loss(
            beliefs.link_logits, batch.links
        )
        for columns in self.layout.columns.values():
            believed, targets = beliefs.label_log_probabilities[:, columns], batch.labels[:, columns].float()
            # Where several labels are allowed, the network's own shares among them are the target.
            shares = (believed.detach() + targets.clip(min=1e-30).log()).softmax(1)
            total = (
                total - (torch.where(targets.sum(1, keepdim=True) > 1.5, shares, targets) * believed).sum()
            )
        return total

    def read(self, windows: Sequence[Window]) -> Iterator[tuple[Window, Floats]]:
        """Encode windows as the runtime's encoder does."""
        for start in range(0, len(windows), _READ_WINDOWS):
            some = windows[start : start + _READ_WINDOWS]
            with torch.no_grad():
                ids, attention = pad(some, self.start.padding)
                states = self._encode(ids.to(self.device), attention.to(self.device)).cpu().numpy()
            yield from ((window, own[window.positions]) for window, own in zip(some, states, strict=True))

    def reader(self, window_subwords: int) -> Reader:
        """Take the heads as they are now, above this encoder."""
        return Reader(self.numpy_heads(), self.start.vocabulary, window_subwords, self.read)

    def numpy_heads(self) -> Heads:
        """Copy the heads as the runtime uses them: with the default notion of an event only."""
        weights = {name: weight.detach().cpu().numpy() for name, weight in self.weights.items()}
        for name in ("span_out", "span_direct", "span_bias"):
            weights[name] = weights[name][:, :1]
        return Heads({name: weight.copy() for name, weight in weights.items()}, self.layout, np)

    def _encode(self, ids: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
        with (
            torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16),
            sdpa_kernel(_ATTENTION),
        ):
            if self._packed:
                return packing.encode(self.encoder, ids, attention).float()
            return self.encoder(input_ids=ids, attention_mask=attention.long())[0].float()

    def _link_labels(self, labels: torch.Tensor, batch: Batch) -> torch.Tensor:
        """The labels that linking sees: predicted ones, but a double tag's own, as the decoder tells them apart."""
        predicted = labels.detach().exp()
        if TAGS_LAYER not in self.layout.layers:
            return predicted
        two = self.layout.columns[TAGS_LAYER].start + self.layout.layers[TAGS_LAYER].index(TWO_TAGS)
        return torch.where(batch.labels[:, two, None] > 0.5, batch.labels.float(), predicted)


def _binary_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    taught = (~targets.isnan()).float()
    return functional.binary_cross_entropy_with_logits(
        logits, targets.float().nan_to_num(), taught, reduction="sum"
    )


def _initial(name: str, shape: tuple[int, ...]) -> torch.Tensor:
    """Start from what holds in any corpus: few spans are mentions, and few pairs corefer unless their stems match."""
    weight = torch.zeros(shape)
    if name == "span_bias":
        weight[0], weight[1], weight[2:] = -2, -4, -6
    elif name == "link_bias":
        weight -= 4
    elif name == "link_direct":
        weight[0] = 3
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
