import torch

from corevent.systems.neural.training import adversary


def test_the_second_pass_has_a_higher_loss_and_the_gradients_are_averaged():
    torch.manual_seed(0)
    embeddings, top = torch.nn.Embedding(9, 8).requires_grad_(False), torch.nn.Linear(8, 1)
    losses, gradients = [], []

    def loss():
        value = top(embeddings(torch.arange(9))).square().sum()
        losses.append(value.item())
        gradients.append(torch.autograd.grad(value, top.weight, retain_graph=True)[0])
        return value

    adversary.backward(embeddings, loss)
    torch.testing.assert_close(top.weight.grad, (gradients[0] + gradients[1]) / 2)
    loss()
    clean, nudged, afterwards = losses
    assert afterwards == clean < nudged < 1.5 * clean
