"""The two networks of "Generative Topology for Shape Synthesis"."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from ectviz.errors import EctvizError
from ectviz.models.xray import resample

RESOLUTION = 64


class EctMlp(nn.Module):
    """Four dense layers from the flattened ECT to a fixed number of points."""

    typical: Tensor

    def __init__(self, dimension: int = 3, width: int = 2048, points: int = 2048) -> None:
        super().__init__()
        self.dimension, self.points = dimension, points
        self.channels = dimension * (dimension - 1) // 2
        # The training set's mean ECT. Taking it off changes only the first bias, but learns faster.
        self.register_buffer("typical", torch.zeros(self.channels, RESOLUTION, RESOLUTION))
        self.layers = nn.Sequential(
            nn.Linear(self.channels * RESOLUTION**2, width),
            nn.ReLU(),
            nn.Linear(width, width),
            nn.ReLU(),
            nn.Linear(width, width),
            nn.ReLU(),
            nn.Linear(width, points * dimension),
        )

    def forward(self, ects: Tensor) -> Tensor:
        flat: Tensor = self.layers(2 * (ects - self.typical).flatten(1))
        return flat.float().view(len(ects), self.points, self.dimension)

    def decode(self, values: np.ndarray, count: int) -> Tensor:
        return first_points(self(_as_batch(values, self.typical))[0], count)


class EctVae(nn.Module):
    """A convolutional VAE of ECT images, with the MLP that turns its ECTs into points."""

    def __init__(
        self, dimension: int = 3, width: int = 2048, points: int = 2048, latents: int = 256
    ) -> None:
        super().__init__()
        self.latents = latents
        self.mlp = EctMlp(dimension, width, points)
        widths = [self.mlp.channels, 32, 64, 128, 256, 512]
        side = RESOLUTION // 2**5
        self.encoder = nn.Sequential()
        for narrow, wide in pairwise(widths):
            self.encoder.extend([nn.Conv2d(narrow, wide, 3, 2, 1), *_after_convolution(wide)])
        self.encoder.extend([nn.Flatten(), nn.Linear(512 * side**2, 2 * latents)])
        self.decoder = nn.Sequential(
            nn.Linear(latents, 512 * side**2), nn.Unflatten(1, (512, side, side))
        )
        for wide, narrow in pairwise([*widths[:0:-1], 32]):
            grow = nn.ConvTranspose2d(wide, narrow, 3, 2, 1, output_padding=1)
            self.decoder.extend([grow, *_after_convolution(narrow)])
        self.decoder.append(last := nn.Conv2d(32, self.mlp.channels, 3, padding=1))
        for weights in last.parameters():
            nn.init.zeros_(weights)  # it starts at the typical ECT, which the MLP can read

    def posterior(self, ects: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and the log-variance of the latents."""
        mean, log_variance = self.encoder(8 * (ects - self.mlp.typical)).float().chunk(2, 1)
        return mean, log_variance

    def ects(self, latents: Tensor) -> Tensor:
        image: Tensor = self.decoder(latents)
        return self.mlp.typical + image.float() / 8

    def encode(self, values: np.ndarray) -> Tensor:
        return self.posterior(_as_batch(values, self.mlp.typical))[0]

    def clouds(self, latents: Tensor) -> Tensor:
        points: Tensor = self.mlp(self.ects(latents))
        return points

    def prior(self, noise: Tensor, labels: Tensor) -> Tensor:
        """The standard normal itself; this model knows no classes."""
        return noise

    def decode(self, values: np.ndarray, count: int) -> Tensor:
        return first_points(self.clouds(self.encode(values))[0], count)


def first_points(cloud: Tensor, count: int) -> Tensor:
    if count > len(cloud):
        raise EctvizError(f"this model gives at most {len(cloud):,} points, not {count:,}")
    return cloud[:count]


def _as_batch(values: np.ndarray, like: Tensor) -> Tensor:
    return torch.tensor(resample(values, RESOLUTION)[None], device=like.device)


def _after_convolution(width: int) -> list[nn.Module]:
    return [nn.GroupNorm(8, width), nn.LeakyReLU()]
