import numpy as np
import onnx
import pytest
import torch
import transformers

from corevent.systems.neural.encoder import Encoder
from corevent.systems.neural.gpu import without_int8
from corevent.systems.neural.training import graph, packing
from corevent.systems.neural.training.batches import pad
from corevent.systems.neural.windows import Window
from tests.systems.neural.tiny import make_encoder


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-5), (True, 0.05)])
def test_the_graph_computes_what_pytorch_does_and_gives_its_weights_back(tmp_path, kind, int8, tolerance):
    encoder = transformers.AutoModel.from_pretrained(make_encoder(tmp_path, kind), add_pooling_layer=False)
    torch.manual_seed(0)
    for parameter in encoder.parameters():
        parameter.data += 0.05 * torch.randn_like(parameter)
    weights = {name: tensor.numpy() for name, tensor in encoder.state_dict().items()}
    written = graph.write(weights, encoder.config, int8=int8)

    ids = np.arange(2, 22)
    [(_, states)] = Encoder(written).read([Window(0, 20, ids, np.arange(20))], threads=1)
    np.testing.assert_allclose(states, encoder(torch.from_numpy(ids)[None])[0][0].detach(), atol=tolerance)

    restored = graph.read(written)
    assert restored.keys() == weights.keys()
    for name, weight in weights.items():
        np.testing.assert_allclose(restored[name], weight, atol=tolerance / 10)


def test_rounding_again_keeps_a_change_smaller_than_the_old_grids_step(tmp_path):
    encoder = transformers.AutoModel.from_pretrained(make_encoder(tmp_path, "bert"), add_pooling_layer=False)
    weights = {name: tensor.numpy() for name, tensor in encoder.state_dict().items()}
    name, chance = "encoder.layer.0.intermediate.dense.weight", np.random.default_rng(0)
    weights[name] = chance.normal(size=(512, 512)).astype(np.float32)
    for _generation in range(3):
        weights = graph.read(graph.write(weights, encoder.config, int8=True))
        change = chance.uniform(-0.01, 0.01, (512, 512)).astype(np.float32)
        before, weights[name] = weights[name], weights[name] + change
        kept = graph.read(graph.write(weights, encoder.config, int8=True))[name] - before
        assert (kept * change).sum() / (change * change).sum() == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_packed_windows_have_the_states_and_gradients_of_padded_ones(tmp_path, kind):
    encoder = transformers.AutoModel.from_pretrained(make_encoder(tmp_path, kind), add_pooling_layer=False)
    windows = [Window(0, size, np.arange(5, 5 + size), np.arange(size)) for size in (7, 20, 1, 12)]
    ids, attention = pad(windows, encoder.config.pad_token_id)

    def with_gradient(states):
        real = states[attention]
        return real, *torch.autograd.grad(real[:, 0].sum(), encoder.get_input_embeddings().weight)

    padded = with_gradient(encoder(input_ids=ids, attention_mask=attention.long())[0])
    packing.prepare(encoder)
    torch.testing.assert_close(
        with_gradient(packing.encode(encoder, ids, attention)), padded, atol=1e-4, rtol=0
    )


def test_the_graph_for_a_gpu_has_the_same_weights_and_no_int8_product(tmp_path):
    encoder = transformers.AutoModel.from_pretrained(make_encoder(tmp_path), add_pooling_layer=False)
    weights = {name: tensor.numpy() for name, tensor in encoder.state_dict().items()}
    rounded = graph.write(weights, encoder.config, int8=True)
    exact, rewritten = graph.write(graph.read(rounded), encoder.config, int8=False), without_int8(rounded)
    before, after = ({n.op_type for n in onnx.load_from_string(g).graph.node} for g in (rounded, rewritten))
    assert before - after == {"DynamicQuantizeMatMul"}
    windows = [Window(0, 20, np.arange(2, 22), np.arange(20))]
    found, wanted = (next(Encoder(each).read(windows, threads=1))[1] for each in (rewritten, exact))
    np.testing.assert_allclose(found, wanted, atol=1e-5)
