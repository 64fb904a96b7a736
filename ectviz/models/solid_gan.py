"""The paper's GAN over latent grids: free, or driven by the mask of a bounding box."""

import math
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.parametrizations import spectral_norm

from ectviz.models.implicit import CHANNELS, ImplicitGrid

_FIRST = 4  # cells a side where the generator starts


def box_masks(boxes: Tensor, cells: int) -> Tensor:
    """(shape, 1, cells, cells, cells): the share of each cell that the centred box covers."""
    from_centre = (torch.arange(cells, device=boxes.device) - (cells - 1) / 2).abs()
    x, y, z = (boxes[..., None] * (cells / 2) + 0.5 - from_centre).clamp(0, 1).unbind(1)
    return (x[:, :, None, None] * y[:, None, :, None] * z[:, None, None, :])[:, None]


class Block(nn.Module):
    """A residual block. With `masked` it is SPADE's: the mask sets each cell's scale and bias."""

    def __init__(self, inputs: int, width: int, masked: bool) -> None:
        super().__init__()
        self.convolve, self.skip = nn.Conv3d(inputs, width, 3, 1, 1), nn.Conv3d(inputs, width, 1)
        self.from_mask = (
            nn.Sequential(nn.Conv3d(1, 16, 3, 1, 1), nn.ReLU(), nn.Conv3d(16, 2 * inputs, 1))
            if masked
            else None
        )

    def forward(self, cells: Tensor, boxes: Tensor) -> Tensor:
        normal = F.group_norm(cells, 4)
        if self.from_mask is not None:
            scale, bias = self.from_mask(box_masks(boxes, cells.shape[2])).chunk(2, 1)
            normal = normal * (1 + scale) + bias
        changed: Tensor = self.skip(cells) + self.convolve(F.leaky_relu(normal, 0.2))
        return changed


class Discriminator(nn.Module):
    """It scores each patch of a grid seen at `cells` a side, or with `whole` all of it at once."""

    def __init__(self, inputs: int, cells: int, width: int, whole: bool) -> None:
        super().__init__()
        self.cells = cells
        layers: list[nn.Module] = [nn.Conv3d(inputs, width, 4, 2, 1)]
        if whole:
            layers += [nn.Conv3d(width, width, 4, 2, 1) for _ in range(int(math.log2(cells)) - 1)]
        else:
            layers.append(nn.Conv3d(width, width, 3, 1, 1))
        self.layers = nn.ModuleList(map(spectral_norm, [*layers, nn.Conv3d(width, 1, 1)]))

    def forward(self, grids: Tensor) -> Tensor:
        seen: Tensor = self.layers[0](F.avg_pool3d(grids, grids.shape[2] // self.cells))
        for layer in self.layers[1:]:
            seen = layer(F.leaky_relu(seen, 0.2))
        return seen.flatten(1)


class SolidGan(nn.Module):
    """`patches` lists the grid sizes that patch discriminators see; with none, one sees all."""

    def __init__(
        self,
        voxels: int = 64,
        grid: int = 16,
        masked: bool = False,
        patches: Sequence[int] = (16, 8, 4),
        width: int = 32,
        latents: int = 64,
    ) -> None:
        super().__init__()
        self.latents, self.masked = latents, masked
        self.autoencoder = ImplicitGrid(voxels, grid)
        widths = [2 * width] + [width] * int(math.log2(grid // _FIRST) - 1) + [width // 2]
        self.start = nn.Linear(latents, widths[0] * _FIRST**3)
        self.blocks = nn.ModuleList(
            Block(inputs, own, masked)
            for inputs, own in zip([widths[0], *widths], widths, strict=False)
        )
        self.to_latents = nn.ModuleList(nn.Conv3d(own, CHANNELS, 1) for own in widths)
        for weights in self.to_latents.parameters():
            nn.init.zeros_(weights)
        # The mean real grid, which the generator starts from and adds to.
        self.typical = nn.Buffer(torch.zeros(CHANNELS, grid, grid, grid))
        self.discriminators = nn.ModuleList(
            Discriminator(CHANNELS + masked, cells, width, not patches)
            for cells in patches or [grid]
        )
        # Real shapes' boxes, for a masked generator that is given none.
        self.boxes = nn.Buffer(torch.ones(256, 3))

    @property
    def reader(self) -> ImplicitGrid:
        return self.autoencoder

    def codes(self, noise: Tensor, labels: Tensor, boxes: Tensor | None = None) -> Tensor:
        return noise

    def grids(self, codes: Tensor, boxes: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The latent grids, and the size that each spans along each axis, which is always 1."""
        if boxes is None:
            boxes = self.boxes[(torch.special.ndtr(codes[:, 0]) * 255).round().long()]
        cells = self.start(codes).unflatten(1, (*[_FIRST] * 3, -1)).movedim(-1, 1)
        summed = codes.new_zeros(1, 1, 1, 1, 1)
        for level, (block, to_latents) in enumerate(zip(self.blocks, self.to_latents, strict=True)):
            cells = block(F.interpolate(cells, scale_factor=2) if level else cells, boxes)
            # Skip connections: every scale adds to the result.
            summed = F.interpolate(summed, cells.shape[2:]) + to_latents(F.group_norm(cells, 1))
        # No tanh: it saturates within a hundred steps, and the generator then learns nothing.
        return self.typical + summed.float(), torch.ones_like(boxes)

    def judge(self, grids: Tensor, boxes: Tensor) -> list[Tensor]:
        if self.masked:
            grids = torch.cat([grids, box_masks(boxes, grids.shape[2])], 1)
        return [discriminator(grids) for discriminator in self.discriminators]
