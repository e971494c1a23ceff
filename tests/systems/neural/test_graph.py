import numpy as np
import pytest
import torch
import transformers

from corevent.systems.neural import graph
from corevent.systems.neural.runtime import Encoder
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
