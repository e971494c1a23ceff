"""Turning a trained encoder into the ONNX graph that the runtime reads."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from corevent.errors import CoreventError
from corevent.systems.neural.encoder import Encoder
from corevent.systems.neural.training import graph
from corevent.systems.neural.windows import Window


def check(encoder: Any, window_subwords: int) -> None:
    """Refuse, before it is trained, an encoder that cannot be saved, or whose graph fits only some lengths."""
    if graph.is_supported(encoder.config):
        return
    try:
        saved = Encoder(next(_traced_versions(encoder, "float32"))[1])
        lengths = (3, window_subwords)
        list(saved.read([Window(0, n, np.full(n, 3, np.int64), np.arange(n)) for n in lengths], threads=1))
    except Exception as error:  # PyTorch's exporter and onnxruntime have no error class in common.
        raise _refusal(encoder) from error


def _refusal(encoder: Any) -> CoreventError:
    return CoreventError(
        f"{encoder.config.model_type} encoders cannot be saved as ONNX: choose another, such as a RoBERTa"
    )


def versions(encoder: Any, precision: str) -> Iterator[tuple[str, bytes]]:
    """Yield the encoder in each arithmetic that `precision` allows, the fastest first."""
    if not graph.is_supported(encoder.config):
        yield from _traced_versions(encoder, precision)
        return
    weights = {name: tensor.cpu().numpy() for name, tensor in encoder.state_dict().items()}
    if precision != "float32":
        yield "int8", graph.write(weights, encoder.config, int8=True)
    if precision == "auto":
        yield "int8 and float32", graph.write(weights, encoder.config, int8=True, exact_outputs=True)
    if precision != "int8":
        yield "float32", graph.write(weights, encoder.config, int8=False)


class _OneWindow(torch.nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.encoder(input_ids=ids)[0]


def _traced_versions(encoder: Any, precision: str) -> Iterator[tuple[str, bytes]]:
    """Export any other architecture through PyTorch's exporter, which leaves attention unfused."""
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, rounded = Path(folder, "float32.onnx"), Path(folder, "int8.onnx")
        silenced = logging.root.manager.disable
        logging.disable(logging.WARNING)
        try:
            program = torch.onnx.export(
                _OneWindow(encoder).cpu().eval(),
                (torch.arange(3, 19)[None],),
                input_names=["ids"],
                dynamic_shapes=({1: torch.export.Dim.AUTO},),
                dynamo=True,
                verbose=False,
            )
            model = program.model_proto
            # The exporter's notes on shapes contradict the quantiser's transposed weights.
            del model.graph.value_info[:]
            exact.write_bytes(model.SerializeToString())
            quantize_dynamic(exact, rounded, ["MatMul"], per_channel=True, reduce_range=True)
        except torch.onnx.OnnxExporterError as error:
            raise _refusal(encoder) from error
        finally:
            logging.disable(silenced)
        for name, path in (("int8", rounded), ("float32", exact)):
            if precision in ("auto", name):
                yield name, path.read_bytes()
