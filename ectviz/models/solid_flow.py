"""The default generator of solids: a VAE over latent grids, with a flow as its prior.

Its grid is laid over the shape's own box, so legs and seats line up across a class and no cell
is spent on empty space. A code's last three numbers are the box's proportions.
It has an implicit MLP of its own: the autoencoder's turns a VAE's doubt into ripples.
"""

import math

import torch
from torch import Tensor, nn

from ectviz.models.flow import FlowPrior
from ectviz.models.implicit import CHANNELS, Implicit, ImplicitGrid
from ectviz.models.layers import normed, residual_stack

_COARSE = 8
THICKENINGS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
_PROPORTION_SCALE = 4.0  # brings the logarithms of the sides to the size of the other latents


def proportions(boxes: Tensor) -> Tensor:
    logs = boxes.log()
    return _PROPORTION_SCALE * (logs - logs.mean(1, keepdim=True))


def thickening(grid: Tensor) -> float:
    """The least to add to a latent grid for its shape to hold together and to fill its box.

    Each channel was taught to be positive where its eighth of the cell is inside.
    """
    from ectviz.shapes.voxels import is_whole  # brings scipy

    eighths = grid.unflatten(0, (2, 2, 2)).permute(3, 0, 4, 1, 5, 2).cpu().numpy()
    eighths = eighths.reshape((2 * grid.shape[1],) * 3)
    return next((more for more in THICKENINGS if is_whole(eighths > -more)), THICKENINGS[-1])


class SolidFlow(nn.Module):
    usual_proportions: Tensor

    def __init__(
        self, classes: int, voxels: int = 64, grid: int = 16, code: int = 48, width: int = 256
    ) -> None:
        super().__init__()
        self.latents = code + 3
        self.autoencoder = ImplicitGrid(voxels, grid)
        self.reader = Implicit(voxels)
        step = grid // _COARSE
        self.shrink = nn.Conv3d(CHANNELS, 8, step, step)
        self.encoder = residual_stack(8 * _COARSE**3, width, 1)
        self.to_code = nn.Linear(width, 2 * code)
        self.decoder = residual_stack(code, width, 2)
        self.to_cells = nn.Linear(width, 32 * _COARSE**3)
        self.grow = nn.Sequential(nn.SiLU(), nn.Conv3d(32, 48, 3, padding=1))
        for doubling in range(int(math.log2(step))):
            wider = nn.ConvTranspose3d(24 if doubling else 48, 24, 2, 2)
            self.grow.extend([nn.SiLU(), wider])
        self.grow.extend([nn.SiLU(), nn.Conv3d(24 if step > 1 else 48, CHANNELS, 3, padding=1)])
        self.flow = FlowPrior(classes, self.latents, hints=4)
        self.register_buffer("usual_proportions", torch.zeros(classes, 2, 3))

    def posterior(self, grids: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and the log-variance of the code, without its proportions."""
        seen = self.shrink(grids - grids.mean((2, 3, 4), keepdim=True)).flatten(1)
        mean, log_variance = self.to_code(normed(self.encoder(seen))).float().chunk(2, 1)
        return mean, log_variance - 3

    def latent_grids(self, code: Tensor) -> Tensor:
        cells = self.to_cells(normed(self.decoder(code))).unflatten(1, (*[_COARSE] * 3, -1))
        grids: Tensor = self.grow(cells.movedim(-1, 1))
        return grids.float()

    def codes(self, noise: Tensor, labels: Tensor, boxes: Tensor | None = None) -> Tensor:
        """A box picks shapes of its proportions, or of the nearest that the class has."""
        hints = noise.new_zeros(len(noise), 4)
        if boxes is not None:
            hints[:, :3] = proportions(boxes).clamp(*self.usual_proportions[labels].unbind(1))
            hints[:, 3] = 1
        return self.flow.carry(noise, labels, hints)

    def grids(self, codes: Tensor, boxes: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The latent grids, and the size that each spans along each axis."""
        logs = codes[:, -3:] / _PROPORTION_SCALE
        own = (logs - logs.amax(1, keepdim=True)).exp()
        grids = self.latent_grids(codes[:, :-3])
        for grid in grids:
            grid += thickening(grid)
        return grids, own if boxes is None else boxes
