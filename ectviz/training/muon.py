"""Muon for a network's matrices and convolutions, Adam for the rest."""

from typing import Any

import torch
from torch import Tensor, nn

from ectviz.models.device import has_bfloat16

_MOMENTUM, _DECAY = 0.93, 0.02


def muon_and_adam(network: nn.Module, rate: float, rounds: int = 5) -> list[torch.optim.Optimizer]:
    """`rounds` is how closely each update is made orthogonal; wide layers can afford fewer."""

    def is_matrix(weight: Tensor) -> bool:
        return weight.ndim > 1 and min(len(weight), weight[0].numel()) >= 12

    weights = list(network.parameters())
    return [
        Muon([weight for weight in weights if is_matrix(weight)], {"lr": rate, "rounds": rounds}),
        torch.optim.Adam([w for w in weights if not is_matrix(w)], rate / 2, (0.9, 0.98)),
    ]


class Muon(torch.optim.Optimizer):
    """torch's own takes no convolutions, and always works in bfloat16, which is tens of times
    slower on a processor that lacks it."""

    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    self._update(weight, weight.grad, group["lr"], group["rounds"])

    @torch.no_grad()
    def _update(self, weight: Tensor, gradient: Tensor, rate: float, rounds: int) -> None:
        if not (state := self.state[weight]):
            state["momentum"] = torch.zeros_like(weight)
        momentum = state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
        change = _orthogonal(gradient.lerp(momentum, _MOMENTUM).flatten(1), rounds)
        size = 0.2 * max(change.shape) ** 0.5  # that of Adam's steps
        weight.mul_(1 - rate * _DECAY).sub_(change.reshape(weight.shape), alpha=rate * size)


def _orthogonal(matrix: Tensor, rounds: int) -> Tensor:
    """Newton-Schulz rounds, which push every singular value toward 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T, rounds).T
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    matrix = matrix.bfloat16() if has_bfloat16(matrix.device) else matrix
    for _ in range(rounds):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(
            gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
