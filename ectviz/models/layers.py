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
