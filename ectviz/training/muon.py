"""Muon for a network's matrices and convolutions, Adam for the rest."""

from typing import Any

import torch
from torch import nn


def muon_and_adam(network: nn.Module, rate: float, rounds: int = 5) -> list[torch.optim.Optimizer]:
    """`rounds` is how closely each update is made orthogonal; wide layers can afford fewer."""

    def is_matrix(weight: torch.Tensor) -> bool:
        return weight.ndim > 1 and min(len(weight), weight[0].numel()) >= 12

    weights = list(network.parameters())
    return [
        _FlatMuon([weight for weight in weights if is_matrix(weight)], rate, rounds),
        torch.optim.Adam([w for w in weights if not is_matrix(w)], rate / 2, (0.9, 0.98)),
    ]


class _FlatMuon(torch.optim.Muon):
    """torch's Muon takes only matrices, so it is shown each convolution as a flat view."""

    def __init__(self, weights: list[nn.Parameter], rate: float, rounds: int) -> None:
        self._views = [(weight, weight.detach().view(len(weight), -1)) for weight in weights]
        super().__init__(
            [view for _, view in self._views],
            lr=rate,
            weight_decay=0.02,
            momentum=0.93,
            ns_steps=rounds,
            adjust_lr_fn="match_rms_adamw",
        )

    def step(self, closure: Any = None) -> Any:
        for weight, view in self._views:
            view.grad = None if weight.grad is None else weight.grad.reshape(view.shape)
            weight.grad = None
        super().step()
