"""The generator: a VAE from an ECT to points, with a prior over its latents for each class."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ectviz.models.layers import normed, zeroed
from ectviz.models.xray import resample

RESOLUTION = 64
_FLOW_STEPS = 6


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(width, width), zeroed(nn.Linear(width, width))

    def forward(self, state: Tensor) -> Tensor:
        change: Tensor = self.second(F.silu(self.first(normed(state))))
        return state + change


def _stack(inputs: int, width: int, depth: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width), *(Residual(width) for _ in range(depth)))


class FlowPrior(nn.Module):
    """The velocity that carries Gaussian noise to one class's latents as time goes from 0 to 1."""

    def __init__(self, classes: int, latents: int, width: int = 256, depth: int = 4) -> None:
        super().__init__()
        self.classes = classes
        self.body = _stack(latents + 16 + classes, width, depth)
        self.velocity = zeroed(nn.Linear(width, latents))

    def forward(self, latents: Tensor, time: Tensor, labels: Tensor) -> Tensor:
        phase = time * torch.arange(1.5, 13, 1.5, device=latents.device)
        named = 3 * F.one_hot(labels, self.classes)
        state = self.body(torch.cat([latents, phase.sin(), phase.cos(), named], 1))
        velocity: Tensor = self.velocity(normed(state))
        return velocity.float()


class PointVae(nn.Module):
    typical: Tensor
    components: Tensor

    def __init__(
        self,
        classes: int,
        dimension: int = 3,
        latents: int = 64,
        features: int = 256,
        width: int = 384,
        points: int = 2048,
    ) -> None:
        super().__init__()
        self.dimension, self.latents = dimension, latents
        pixels = dimension * (dimension - 1) // 2 * RESOLUTION**2 // 2
        # ECT pixels are so alike that a first layer learns slowly from them. It reads their
        # principal components instead, partly whitened.
        self.register_buffer("typical", torch.zeros(pixels))
        self.register_buffer("components", torch.zeros(pixels, features))
        self.encoder, self.to_latents = _stack(features, width, 2), nn.Linear(width, 2 * latents)
        self.decoder, self.to_points = (
            _stack(latents, width, 4),
            nn.Linear(width, points * dimension),
        )
        self.to_stretch = zeroed(nn.Linear(width, dimension))
        self.flow = FlowPrior(classes, latents)

    @staticmethod
    def pixels(ects: Tensor) -> Tensor:
        """The second half of the directions only mirrors the first."""
        return ects[..., : RESOLUTION // 2].flatten(1)

    def features(self, ects: Tensor) -> Tensor:
        return (self.pixels(ects) - self.typical) @ self.components

    def posterior(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and the log-variance of the latents."""
        mean, log_variance = self.to_latents(self.encoder(features)).float().chunk(2, 1)
        return mean, log_variance - 4

    def encode(self, values: np.ndarray) -> Tensor:
        ects = torch.tensor(resample(values, RESOLUTION)[None], device=self.typical.device)
        return self.posterior(self.features(ects))[0]

    def clouds(self, latents: Tensor) -> Tensor:
        state = normed(self.decoder(latents))
        points: Tensor = self.to_points(state).unflatten(1, (-1, self.dimension))
        return points * (0.25 * (0.1 * self.to_stretch(state)).exp()[:, None])

    def prior(self, noise: Tensor, labels: Tensor) -> Tensor:
        latents = noise
        for step in range(_FLOW_STEPS):  # the midpoint rule
            time = noise.new_full((len(noise), 1), step / _FLOW_STEPS)
            halfway = latents + self.flow(latents, time, labels) / (2 * _FLOW_STEPS)
            latents = latents + self.flow(halfway, time + 0.5 / _FLOW_STEPS, labels) / _FLOW_STEPS
        return latents
