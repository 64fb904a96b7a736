"""Small pieces that several networks share."""

from typing import TypeVar

from torch import Tensor, nn

Layer = TypeVar("Layer", nn.Linear, nn.Conv2d, nn.Conv3d)


def zeroed(layer: Layer) -> Layer:
    """A layer that starts by giving zeros, so the residual block around it starts as identity."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def normed(features: Tensor) -> Tensor:
    return nn.functional.layer_norm(features, features.shape[-1:])


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(width, width), zeroed(nn.Linear(width, width))

    def forward(self, state: Tensor) -> Tensor:
        change: Tensor = self.second(nn.functional.silu(self.first(normed(state))))
        return state + change


def residual_stack(inputs: int, width: int, depth: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width), *(Residual(width) for _ in range(depth)))
