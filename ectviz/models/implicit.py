"""The autoencoder of solids: voxels to a grid of latents, and that grid to inside or outside."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

CHANNELS = 8
_FIRST_LOOK = 40  # samples a side, at most, that are all evaluated
_AT_ONCE = 2048  # points whose activations fit the processor's cache


class Implicit(nn.Module):
    """Reads a latent grid. `voxels` a side is the finest detail that it has learned."""

    def __init__(self, voxels: int, width: int = 32) -> None:
        super().__init__()
        self.voxels = voxels
        self.decoder = _mlp(CHANNELS + 3, width, 1)

    def logits(self, latents: Tensor, points: Tensor) -> Tensor:
        """Positive inside. `points` (shape, point, 3) run from 0 to 1 across the latents' grid.

        The eight cells around a point each answer, and the answers are blended trilinearly.
        """
        cells = latents.shape[2]
        at = points * cells - 0.5
        near = at.floor()[..., None] + torch.arange(2, device=at.device)
        weights = _for_corners(1 - (at[..., None] - near).abs()).prod(0)
        near = _for_corners(near.clamp(0, cells - 1))
        shape = torch.arange(len(latents), device=at.device)[:, None, None]
        index = ((near[0] * cells + near[1]) * cells + near[2]).long() + shape * cells**3
        own = latents.movedim(1, -1).reshape(-1, CHANNELS).index_select(0, index.flatten())
        offsets = (at.movedim(-1, 0)[..., None] - near).movedim(0, -1)
        answers: Tensor = self.decoder(torch.cat([own, offsets.flatten(0, 2)], 1))
        return 8 * (answers.float().view_as(weights) * weights).sum(-1)

    def field(self, latents: Tensor, resolution: int) -> np.ndarray:
        """One shape's logits at the centres of `resolution` cubed voxels.

        Each doubling of the samples asks the decoder only where the surface may pass.
        """
        latents = latents.contiguous(memory_format=torch.channels_last_3d)
        doublings = max(0, math.ceil(math.log2(resolution / _FIRST_LOOK)))
        field = latents.new_zeros(1, 1, 1, 1, 1)
        for left in range(doublings, -1, -1):
            size = math.ceil(resolution / 2**left)
            field = F.interpolate(field, (size,) * 3, mode="trilinear")
            doubt = 6 * (self.voxels / size) ** 1.5
            unsure = ((field > -doubt) & (field < doubt))[0, 0].nonzero()
            for part in unsure.split(_AT_ONCE if latents.is_cpu else 2**18):
                x, y, z = part.T
                field[0, 0, x, y, z] = self.logits(latents, ((part + 0.5) / size)[None])[0]
        return field[0, 0].cpu().numpy()


class ImplicitGrid(Implicit):
    def __init__(self, voxels: int = 64, grid: int = 16, width: int = 32) -> None:
        super().__init__(voxels, width)
        self.grid, cell = grid, voxels // grid
        rim = max(1, cell // 4)
        self.look = nn.Conv3d(1, 3 * width, cell + 2 * rim, cell, rim)
        self.encoder = _mlp(3 * width, 3 * width, CHANNELS)

    def encode(self, voxels: Tensor) -> Tensor:
        """(shape, x, y, z) of 0 and 1 -> (shape, CHANNELS, cells, cells, cells), from -1 to 1."""
        seen = F.relu(self.look(2 * voxels[:, None])).movedim(1, -1)
        latents: Tensor = self.encoder(seen.flatten(0, 3)).view(*seen.shape[:4], -1)
        return latents.float().tanh().movedim(-1, 1)


def _mlp(inputs: int, width: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, width),
        nn.ReLU(inplace=True),
        nn.Linear(width, width),
        nn.ReLU(inplace=True),
        nn.Linear(width, outputs),
    )


def _for_corners(pairs: Tensor) -> Tensor:
    """(..., axis, 2) -> (axis, ..., 8): each axis's lower or upper entry, for each corner."""
    x, y, z = pairs.unbind(-2)
    spread = x[..., :, None, None], y[..., None, :, None], z[..., None, None, :]
    return torch.stack(torch.broadcast_tensors(*spread)).flatten(-3)
