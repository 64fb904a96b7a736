"""The generator: a VAE from an ECT to points, with a prior over its latents for each class."""

import numpy as np
import torch
from torch import Tensor, nn

from ectviz.models.flow import FlowPrior
from ectviz.models.layers import normed, residual_stack, zeroed
from ectviz.models.xray import resample

RESOLUTION = 64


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
        self.encoder, self.to_latents = (
            residual_stack(features, width, 2),
            nn.Linear(width, 2 * latents),
        )
        self.decoder, self.to_points = (
            residual_stack(latents, width, 4),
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
        return self.flow.carry(noise, labels)
