"""Adversarial training (Miyato et al. 2017), which keeps a network from learning a small corpus by heart."""

from collections.abc import Callable

import torch

# The size of the nudge, as a share of an embedding's.
_STRENGTH = 0.05


def backward(embeddings: torch.nn.Module, loss: Callable[[], torch.Tensor]) -> None:
    """Average the loss's gradient with that of a second pass, whose embeddings are nudged to raise the loss."""
    seen: list[torch.Tensor] = []

    def watch(_module: object, _inputs: object, output: torch.Tensor) -> None:
        output.requires_grad_().retain_grad()
        seen.append(output)

    with embeddings.register_forward_hook(watch):
        (loss() / 2).backward()
    [output] = seen
    assert output.grad is not None
    typical = output.grad.square().sum(-1).mean().sqrt().clip(min=1e-12)
    nudge = _STRENGTH * output.detach().norm(dim=-1).mean() * output.grad / typical
    with embeddings.register_forward_hook(lambda _module, _inputs, output: output + nudge):
        (loss() / 2).backward()
