"""BERT and RoBERTa encoders as ONNX graphs of onnxruntime's fused operators, and back again.

Writing the graph directly keeps attention fused and keeps each weight under its own name, which
lets training start from a saved model without a second copy of its weights.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]

_FUSED = "com.microsoft"
_SCALE = ".scale"
_PROJECTIONS = ("query", "key", "value")
# Seven bits: with eight, x86 processors that lack VNNI overflow their 16-bit sums.
_MATRIX_RANGES = (63, 60, 57)


def is_supported(config: Any) -> bool:
    """Say whether an encoder has the architecture that `write` knows."""
    return (
        config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
    )


def first_position(config: Any) -> int:
    """RoBERTa counts positions from past its padding index."""
    return 0 if config.model_type == "bert" else config.pad_token_id + 1


def write(weights: Weights, config: Any, *, int8: bool, exact_outputs: bool = False) -> bytes:
    """Build the graph from one window's `ids` to its `states`.

    `exact_outputs` keeps each layer's last product in float32: its input has the outliers that int8 rounds worst.
    """
    graph = _Builder(weights, config, int8, exact_outputs)
    states = graph.embeddings("ids")
    for layer in range(config.num_hidden_layers):
        states = graph.layer(states, f"encoder.layer.{layer}")
    graph.nodes[-1].output[0] = "states"
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "subwords"])
    output = helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, "subwords", config.hidden_size])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [ids], [output], graph.tensors),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return model.SerializeToString()


def read(graph: bytes) -> dict[str, NDArray[np.float32]]:
    """Recover the weights of a graph that `write` made, under their PyTorch names."""
    stored = {
        tensor.name: numpy_helper.to_array(tensor)
        for tensor in onnx.load_from_string(graph).graph.initializer
    }
    weights = {}
    for name, values in stored.items():
        if name.endswith((".weight", ".bias")):
            restored = values.astype(np.float32) * stored.get(name + _SCALE, np.float32(1))
            weights[name] = restored.T if name.startswith("encoder.") else restored
    for name in [name for name in weights if ".self.qkv." in name]:
        for projection, part in zip(_PROJECTIONS, np.split(weights.pop(name), 3), strict=True):
            weights[name.replace("qkv", projection)] = part
    return weights


class _Builder:
    def __init__(self, weights: Weights, config: Any, int8: bool, exact_outputs: bool) -> None:
        self.nodes: list[Any] = []
        self.tensors: list[Any] = []
        self._weights, self._config, self._int8, self._exact_outputs = weights, config, int8, exact_outputs

    def embeddings(self, ids: str) -> str:
        name = "embeddings.word_embeddings.weight"
        if self._int8:
            table, scale = _quantise(self._weights[name], axis=1, limit=127)
            rows = self._node(
                "Cast", self._node("Gather", self._tensor(name, table), ids), to=TensorProto.FLOAT
            )
            words = self._node("Mul", rows, self._node("Gather", self._tensor(name + _SCALE, scale), ids))
        else:
            words = self._node("Gather", self._weight(name), ids)
        start = self._tensor("first_position", np.array([first_position(self._config)]))
        stop = self._node("Add", start, self._node("Shape", ids, start=1))
        positions = self._node("Slice", self._weight("embeddings.position_embeddings.weight"), start, stop)
        kinds = self._weight("embeddings.token_type_embeddings.weight")
        kind = self._node("Gather", kinds, self._tensor("first_kind", np.array(0)))
        total = self._node("Add", words, self._node("Add", positions, kind))
        norm = self._weight("embeddings.LayerNorm.weight"), self._weight("embeddings.LayerNorm.bias")
        return self._node("LayerNormalization", total, *norm, epsilon=self._config.layer_norm_eps)

    def layer(self, states: str, name: str) -> str:
        projected = self._linear(states, f"{name}.attention.self.qkv", _PROJECTIONS)
        parts = [f"{projected}.{projection}" for projection in _PROJECTIONS]
        self.nodes.append(helper.make_node("Split", [projected], parts, axis=-1))
        attended = self._node(
            "MultiHeadAttention", *parts, domain=_FUSED, num_heads=self._config.num_attention_heads
        )
        states = self._residual(attended, states, f"{name}.attention.output")
        wide = self._node("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=_FUSED)
        return self._residual(wide, states, f"{name}.output")

    def _residual(self, update: str, states: str, name: str) -> str:
        norm = self._weight(f"{name}.LayerNorm.weight"), self._weight(f"{name}.LayerNorm.bias")
        total = self._node("Add", self._linear(update, f"{name}.dense"), states)
        return self._node("LayerNormalization", total, *norm, epsilon=self._config.layer_norm_eps)

    def _linear(self, states: str, name: str, parts: Sequence[str] = ()) -> str:
        sources = [name.replace("qkv", part) for part in parts] or [name]
        matrix = np.concatenate([self._weights[f"{source}.weight"] for source in sources]).T
        bias = self._tensor(
            f"{name}.bias", np.concatenate([self._weights[f"{source}.bias"] for source in sources])
        )
        if not self._int8 or (
            self._exact_outputs and name.endswith(".output.dense") and ".attention." not in name
        ):
            return self._node(
                "Add", self._node("MatMul", states, self._tensor(f"{name}.weight", matrix)), bias
            )
        rounded, scale = _quantise(matrix, axis=0, limit=_unbiased_range(matrix))
        stored = self._tensor(f"{name}.weight", rounded), self._tensor(f"{name}.weight{_SCALE}", scale[0])
        return self._node("DynamicQuantizeMatMul", states, *stored, "", bias, domain=_FUSED)

    def _weight(self, name: str) -> str:
        return self._tensor(name, self._weights[name])

    def _tensor(self, name: str, values: NDArray[Any]) -> str:
        self.tensors.append(numpy_helper.from_array(values, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output


def _unbiased_range(matrix: NDArray[np.float32]) -> int:
    """Choose the grid that the weights lie on least.

    Weights that were int8 before fine-tuning lie near their old grid, and rounding to it would undo what they learnt.
    """
    shares = matrix / np.abs(matrix).max(0).clip(min=1e-8)
    return min(_MATRIX_RANGES, key=lambda limit: np.cos(2 * np.pi * limit * shares).mean())


def _quantise(
    values: NDArray[np.float32], axis: int, limit: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = (np.abs(values).max(axis, keepdims=True).clip(min=1e-8) / limit).astype(np.float32)
    return np.rint(values / scale).astype(np.int8), scale
