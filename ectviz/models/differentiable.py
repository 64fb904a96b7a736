"""The smooth ECT as a torch layer, and the topological loss built on it."""

from typing import Any, Literal

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from ectviz.choices import check_choice
from ectviz.errors import EctvizError
from ectviz.transforms.directions import resolve
from ectviz.transforms.smooth import BINS_A_STEP

SoftKind = Literal["smooth", "density"]
_MARGIN = 4  # threshold steps past either end, after which the sigmoid is flat
_HEIGHTS_AT_ONCE = {"cpu": 2**18}  # so many stay in the cache; other devices take far more


class EctLayer(nn.Module):
    """(batch, point, dimension) -> (batch, channel, threshold, direction), with gradients.

    Points are taken as they are, so put them in the unit ball first. With `learn_directions`
    the directions are a parameter. Memory grows with the points, not with points x thresholds.

    >>> points = torch.rand(4, 100, 3, requires_grad=True)
    >>> EctLayer(resolution=32)(points - 0.5).shape
    torch.Size([4, 3, 32, 32])
    """

    directions: Tensor
    table: Tensor
    slopes: Tensor

    def __init__(
        self,
        resolution: int = 64,
        directions: str | ArrayLike = "axis-pairs",
        *,
        dimension: int = 3,
        kind: SoftKind = "smooth",
        learn_directions: bool = False,
    ) -> None:
        super().__init__()
        check_choice(kind, SoftKind, "kind")
        if not 2 <= resolution <= 1024:
            raise EctvizError(f"the layer's resolution must be from 2 to 1024, not {resolution}")
        vectors = torch.tensor(resolve(directions, dimension, resolution)[1], dtype=torch.float32)
        if learn_directions:
            self.directions = nn.Parameter(vectors)
        else:
            self.register_buffer("directions", vectors)

        sharpness, step = 2 * resolution, 2 / (resolution - 1)
        self.reach = 1 + _MARGIN * step
        bins = (resolution - 1 + 2 * _MARGIN) * BINS_A_STEP + 1
        heights = torch.linspace(-self.reach, self.reach, bins, dtype=torch.float64)
        gap = sharpness * (
            torch.linspace(-1, 1, resolution, dtype=torch.float64) - heights[:, None]
        )
        sigmoid, rest = gap.sigmoid(), (-gap).sigmoid()
        bell = sharpness * sigmoid * rest
        table, slopes = (
            (sigmoid, -bell) if kind == "smooth" else (bell, sharpness * bell * (sigmoid - rest))
        )
        for name, values in (("table", table), ("slopes", slopes)):
            # Tails too small to matter would be denormal numbers, which are very slow.
            self.register_buffer(name, (values * (values.abs() > 1e-12)).float(), persistent=False)

    def forward(self, points: Tensor) -> Tensor:
        channels, count, dimension = self.directions.shape
        if points.ndim != 3 or points.shape[2] != dimension:
            raise EctvizError(f"expected (batch, point, {dimension}), got {tuple(points.shape)}")
        unit = nn.functional.normalize(self.directions.flatten(0, 1), dim=1)
        with torch.autocast(points.device.type, enabled=False):
            curves: Tensor = _FilteredHeights.apply(points.to(unit.dtype), unit, self)
        return curves.unflatten(1, (channels, count)).mT


class TopologicalLoss(nn.Module):
    """The KL divergence from the target's density ECT to the prediction's, over the directions.

    It is averaged, not summed, over directions and batch, so its size does not follow theirs.

    >>> cloud = torch.rand(2, 100, 3) - 0.5
    >>> float(TopologicalLoss()(cloud, cloud))
    0.0
    """

    def __init__(
        self, resolution: int = 32, directions: str | ArrayLike = "sphere", *, dimension: int = 3
    ) -> None:
        super().__init__()
        self.density = EctLayer(resolution, directions, dimension=dimension, kind="density")

    def forward(self, predicted: Tensor, target: Tensor) -> Tensor:
        q, p = (self.density(cloud) + 1e-4 for cloud in (predicted, target))
        q, p = q / q.sum(2, keepdim=True), p / p.sum(2, keepdim=True)
        divergence: Tensor = (p * (p.log() - q.log())).sum(2).mean()
        return divergence


class _FilteredHeights(torch.autograd.Function):
    """A fine histogram of heights times a table. The gradient is a look-up in another table."""

    @staticmethod
    def forward(ctx: Any, points: Tensor, directions: Tensor, layer: EctLayer) -> Tensor:
        ctx.save_for_backward(points, directions)
        ctx.layer = layer
        curves = []
        for clouds in points.split(_clouds_at_once(points, directions)):
            low, part = _bins(clouds, directions, layer)
            spilled = part.new_zeros(*low.shape[:2], len(layer.table)).scatter_add_(2, low, part)
            mass = (-spilled).scatter_add_(2, low, part.new_ones(()).expand_as(part))
            mass[..., 1:] += spilled[..., :-1]
            curves.append(mass @ layer.table)
        return torch.cat(curves) / points.shape[1]

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        points, directions = ctx.saved_tensors
        size = _clouds_at_once(points, directions)
        for_points, for_directions = [], torch.zeros_like(directions)
        for clouds, given in zip(points.split(size), gradient.split(size), strict=True):
            low, part = _bins(clouds, directions, ctx.layer)
            slope = (given / points.shape[1]) @ ctx.layer.slopes.T
            for_heights = slope.gather(2, low).lerp_(slope[..., 1:].gather(2, low), part)
            for_points.append((directions.T @ for_heights).mT)
            if ctx.needs_input_grad[1]:
                for_directions += (for_heights @ clouds).sum(0)
        return torch.cat(for_points), for_directions, None


def _clouds_at_once(points: Tensor, directions: Tensor) -> int:
    heights = _HEIGHTS_AT_ONCE.get(points.device.type, 2**25)
    return max(1, heights // (points.shape[1] * len(directions)))


def _bins(clouds: Tensor, directions: Tensor, layer: EctLayer) -> tuple[Tensor, Tensor]:
    """(batch, direction, point): the bin below each height, and how far above it the height is."""
    half = (len(layer.table) - 1) / 2
    at = ((directions * (half / layer.reach)) @ clouds.mT).add_(half).clamp_(0, 2 * half - 0.5)
    return at.long(), at.frac_()
