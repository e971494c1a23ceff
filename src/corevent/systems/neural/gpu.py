"""An encoder's graph for a GPU. onnxruntime would leave its int8 products, nearly all the work, on the CPU."""

import numpy as np

from corevent.errors import CoreventError, require

_INT8_PRODUCT = "DynamicQuantizeMatMul"


def without_int8(graph: bytes) -> bytes:
    """Turn each int8 product into a float32 one of the same weights."""
    if b"DynamicQuantizeLinear" in graph:
        raise CoreventError(
            "this model's int8 encoder would run on the CPU, since onnxruntime has no GPU kernel for it. "
            "Leave the device at cpu, or train the model with --precision float32."
        )
    if _INT8_PRODUCT.encode() not in graph:
        return graph
    onnx = require("onnx", extra="gpu")
    model = onnx.load_from_string(graph)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        if node.op_type != _INT8_PRODUCT:
            nodes.append(node)
            continue
        states, weight, scale, _, bias = node.input
        rounded, step = (onnx.numpy_helper.to_array(tensors[name]) for name in (weight, scale))
        tensors[weight].CopyFrom(onnx.numpy_helper.from_array(rounded.astype(np.float32) * step, weight))
        product = f"{node.output[0]}.product"
        nodes.append(onnx.helper.make_node("MatMul", [states, weight], [product]))
        nodes.append(onnx.helper.make_node("Add", [product, bias], node.output))
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    return model.SerializeToString()
