"""A flow-matching prior, which carries Gaussian noise to one class's latents."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ectviz.models.layers import normed, residual_stack, zeroed

_STEPS = 6


class FlowPrior(nn.Module):
    def __init__(
        self, classes: int, latents: int, hints: int = 0, width: int = 256, depth: int = 4
    ) -> None:
        """`hints` is how many further numbers it is told about the shape wanted."""
        super().__init__()
        self.classes = classes
        self.body = residual_stack(latents + 16 + classes + hints, width, depth)
        self.velocity = zeroed(nn.Linear(width, latents))

    def forward(self, latents: Tensor, time: Tensor, labels: Tensor, *hints: Tensor) -> Tensor:
        """The velocity, as time goes from 0 at the noise to 1 at the latents."""
        phase = time * torch.arange(1.5, 13, 1.5, device=latents.device)
        named = 3 * F.one_hot(labels, self.classes)
        state = self.body(torch.cat([latents, phase.sin(), phase.cos(), named, *hints], 1))
        velocity: Tensor = self.velocity(normed(state))
        return velocity.float()

    def loss(self, latents: Tensor, labels: Tensor, *hints: Tensor) -> Tensor:
        noise, time = torch.randn_like(latents), torch.rand_like(latents[:, :1])
        return F.mse_loss(self(noise.lerp(latents, time), time, labels, *hints), latents - noise)

    def carry(self, noise: Tensor, labels: Tensor, *hints: Tensor) -> Tensor:
        latents = noise
        for step in range(_STEPS):  # the midpoint rule
            time = noise.new_full((len(noise), 1), step / _STEPS)
            halfway = latents + self(latents, time, labels, *hints) / (2 * _STEPS)
            latents = latents + self(halfway, time + 0.5 / _STEPS, labels, *hints) / _STEPS
        return latents
