"""The decoder that turns the axis-pair ECT of any shape back into points.

1. Back-projection turns the three channels into three X-ray pictures.
2. A small convolutional network reads them, each plane hearing the other two.
3. Anchors slide toward the heights that the curves ask for, read the planes, attend to each other.
4. Each anchor spreads a disc of points, which compare their own X-rays with the given ones.
"""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ectviz.models.layers import normed, zeroed
from ectviz.models.sliding import summed_pull, wanted_heights
from ectviz.models.xray import PIXELS, at_nearest_size, back_project
from ectviz.transforms.directions import GOLDEN_ANGLE, axis_pairs

SLICES = 16
"""Directions a channel, over half a turn, that the anchors slide along."""
PER_ANCHOR = 8
_SLICE_AXES = np.ascontiguousarray(axis_pairs(3, 2 * SLICES)[:, :SLICES], np.float32)


def evidence(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What the network reads of one ECT: its X-rays, and the heights that its curves ask for."""
    values = at_nearest_size(values)
    half = values.shape[2] // 2
    curves = values[:, :, : half : half // SLICES].transpose(0, 2, 1).reshape(3 * SLICES, -1)
    return back_project(values), wanted_heights(np.ascontiguousarray(curves)).reshape(3, SLICES, -1)


def _pull(anchors: Tensor, wanted: np.ndarray) -> Tensor:
    """(batch, anchor, channel, 3): the mean move that each channel's curves ask for."""
    batch = np.ascontiguousarray(anchors.detach().mT.cpu().numpy())
    moves = [
        [summed_pull(columns, *channel) for channel in zip(_SLICE_AXES, heights, strict=True)]
        for columns, heights in zip(batch, wanted, strict=True)
    ]
    mean = np.ascontiguousarray(np.array(moves).transpose(0, 3, 1, 2)) / np.float32(SLICES)
    return torch.from_numpy(mean).to(anchors.device)


def _shadows(points: Tensor) -> Tensor:
    """(batch, point, 3) -> (batch * 3, 1, point, 2): the points on the xy, xz and yz planes."""
    return torch.stack([points[..., :2], points[..., ::2], points[..., 1:]], 1).flatten(0, 1)[
        :, None
    ]


def _read(planes: Tensor, shadows: Tensor) -> Tensor:
    """The three planes' features under each point: (batch, point, 3 * channel)."""
    features = F.grid_sample(planes.float(), shadows, align_corners=False)
    return features.reshape(len(planes) // 3, -1, shadows.shape[2]).mT


def _splat(shadows: Tensor) -> Tensor:
    """The X-rays that the points cast, drawn bilinearly: (batch * 3, 1, PIXELS, PIXELS)."""
    at = (shadows[:, 0].mT.contiguous() * (PIXELS / 2) + (PIXELS - 1) / 2).clamp_(0, PIXELS - 1.001)
    low = at.floor()
    u, v = (at - low).unbind(1)
    pixel = (low[:, 1] * PIXELS + low[:, 0]).long()
    weights = torch.stack([(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v], 1)
    corners = weights.new_zeros(len(at), 4, PIXELS**2)
    corners.scatter_add_(2, pixel[:, None].expand_as(weights), weights)
    pictures = corners[:, 0]
    for corner, shift in enumerate((1, PIXELS, PIXELS + 1), 1):
        pictures[:, shift:] += corners[:, corner, :-shift]
    return (pictures * (PIXELS**2 / at.shape[2])).view(-1, 1, PIXELS, PIXELS)


def _compress(xrays: Tensor) -> Tensor:
    """asinh(x / 4), since a plate seen edge-on is very bright. Spelled out, it is vectorised."""
    quarter = xrays / 4
    return torch.log(quarter + torch.sqrt(quarter * quarter + 1))


class PlaneBlock(nn.Module):
    """A residual convolution in which each plane also hears the two that share its axes."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hear_columns, self.hear_rows = nn.Linear(width, width), nn.Linear(width, width)
        self.first = nn.Conv2d(width, width, 3, padding=1)
        self.second = zeroed(nn.Conv2d(width, width, 3, padding=1))

    def forward(self, planes: Tensor) -> Tensor:
        cells = planes.permute(0, 2, 3, 1).unflatten(0, (-1, 3))
        (xy_x, xz_x, yz_y), (xy_y, xz_z, yz_z) = cells.amax(2).unbind(1), cells.amax(3).unbind(1)
        columns = self.hear_columns(torch.stack([xz_x, xy_x, xy_y], 1).flatten(0, 1))
        rows = self.hear_rows(torch.stack([yz_y, yz_z, xz_z], 1).flatten(0, 1))
        heard = (columns[:, None] + rows[:, :, None]).permute(0, 3, 1, 2)
        return planes + self.second(F.silu(self.first(planes) + heard))


class AnchorBlock(nn.Module):
    """Anchors take in what they see, attend to each other by relative position, and move."""

    def __init__(self, seen: int, width: int, head_width: int = 32) -> None:
        super().__init__()
        self.heads = width // head_width
        self.read = nn.Linear(seen, width)
        # Not `normal_`: without storage it imports torch's compiler, which takes a second.
        self.frequency = nn.Parameter(torch.empty(3, width // 2).uniform_(-0.87, 0.87))
        self.query_key_value = nn.Linear(width, 3 * width)
        self.attended = zeroed(nn.Linear(width, width))
        self.widen, self.narrow = nn.Linear(width, 3 * width), zeroed(nn.Linear(3 * width, width))
        self.move = zeroed(nn.Linear(width, 4))

    def forward(self, state: Tensor, seen: Tensor, anchors: Tensor) -> tuple[Tensor, Tensor]:
        state = state + self.read(seen)
        parts = self.query_key_value(normed(state)).float().unflatten(2, (3, self.heads, -1))
        with torch.autocast(anchors.device.type, enabled=False):
            # Turning queries and keys by their position makes their product depend on the offset.
            phase = (anchors @ (8 * self.frequency)).unflatten(2, (1, self.heads, -1))
            pairs = torch.view_as_complex(parts[:, :, :2].unflatten(4, (-1, 2)))
            turned = torch.view_as_real(pairs * torch.complex(phase.cos(), phase.sin())).flatten(4)
            query, key = turned.permute(2, 0, 3, 1, 4)
            heard = F.scaled_dot_product_attention(query, key, parts[:, :, 2].transpose(1, 2))
        state = state + self.attended(heard.transpose(1, 2).flatten(2))
        state = state + self.narrow(F.silu(self.widen(normed(state))))
        return state, self.move(normed(state)).float()


class PointStep(nn.Module):
    """Points compare the X-rays that they cast with the given ones, and move."""

    def __init__(self, seen: int, width: int, compared: int = 8) -> None:
        super().__init__()
        self.compare = nn.Conv2d(2, compared, 5, padding=2)
        self.read = nn.Linear(3 * compared + seen + 3, width)
        self.mix, self.pool = nn.Linear(width, width), nn.Linear(width, width)
        self.move = zeroed(nn.Linear(width, 3))

    def forward(
        self, state: Tensor, planes: Tensor, xrays: Tensor, points: Tensor, offsets: Tensor
    ) -> tuple[Tensor, Tensor]:
        shadows = _shadows(points)
        missing = xrays - _compress(_splat(shadows))
        compared = F.silu(self.compare(torch.cat([xrays, missing], 1)))
        seen = [_read(compared, shadows).mT, _read(planes, shadows).mT, 10 * offsets.mT]
        state = state + self.read(torch.cat(seen, 1).mT)
        discs = F.silu(state).unflatten(1, (-1, PER_ANCHOR))
        state = state + F.silu(self.mix(discs) + self.pool(discs.mean(2, True))).flatten(1, 2)
        return state, 0.02 * self.move(state).float()


class TomographicDecoder(nn.Module):
    seeds: Tensor

    def __init__(
        self,
        fine: int = 24,
        coarse: int = 48,
        width: int = 96,
        depth: int = 4,
        anchors: int = 256,
        point_width: int = 48,
        point_planes: int = 12,
    ) -> None:
        super().__init__()
        self.stem = nn.Conv2d(1, fine, 6, 2, 2)
        self.plane_bias = nn.Parameter(torch.zeros(3, fine, 1, 1))
        self.down = nn.Conv2d(fine, coarse, 4, 2, 1)
        self.plane_blocks = nn.Sequential(PlaneBlock(coarse), PlaneBlock(coarse))
        self.up = nn.Conv2d(coarse, 4 * fine, 1)
        self.merge = nn.Conv2d(fine, fine, 3, padding=1)
        self.for_points = nn.Conv2d(fine, point_planes, 1)
        self.start = nn.Linear(3 * coarse, width)
        self.blocks = nn.ModuleList(AnchorBlock(3 * fine + 12, width) for _ in range(depth))
        self.disc_axes = nn.Linear(width, 6)
        self.inherit, self.place_in_disc = nn.Linear(width, point_width), nn.Linear(2, point_width)
        self.steps = nn.ModuleList(PointStep(3 * point_planes, point_width) for _ in range(2))
        self.register_buffer("seeds", torch.empty(anchors, 3).uniform_(-0.4, 0.4))

    def forward(self, xrays: Tensor, wanted: np.ndarray, twists: Tensor) -> list[Tensor]:
        """The points of every stage, coarse to fine; the last is the answer.

        `twists` (batch, anchor, 2), from 0 to 1, sets the spread and the turn of each disc.
        """
        xrays = _compress(xrays).reshape(-1, 1, PIXELS, PIXELS)
        coarse, planes = self._read_xrays(xrays)
        state, stages = self._place_anchors(coarse, planes, wanted)
        return stages + self._spread_points(state, stages[-1], planes, xrays, twists)

    def decode(self, values: np.ndarray, count: int) -> Tensor:
        """`count` points in the unit ball, for one ECT."""
        pictures, wanted = evidence(values)
        xrays = _compress(torch.from_numpy(pictures).to(self.seeds.device))[:, None]
        coarse, planes = self._read_xrays(xrays)
        state, stages = self._place_anchors(coarse, planes, wanted[None])
        clouds = []
        for done in range(math.ceil(count / (len(self.seeds) * PER_ANCHOR))):
            # Each further pass turns and widens the discs, so that its points fill the gaps.
            twist = xrays.new_tensor([(0.5 + done * 0.754878) % 1, done * 0.569840 % 1])
            twists = twist.expand(1, len(self.seeds), 2)
            cloud = self._spread_points(state, stages[-1], planes, xrays, twists)[-1]
            # One point from each disc in turn, so that any number of them covers the shape.
            clouds.append(cloud.view(-1, PER_ANCHOR, 3).transpose(0, 1).flatten(0, 1))
        return torch.cat(clouds)[:count]

    def _read_xrays(self, xrays: Tensor) -> tuple[Tensor, Tensor]:
        fine = F.silu(self.stem(xrays).unflatten(0, (-1, 3)) + self.plane_bias).flatten(0, 1)
        fine = fine.contiguous(memory_format=torch.channels_last)
        coarse = self.plane_blocks(self.down(fine))
        planes = F.silu(fine + F.pixel_shuffle(self.up(coarse), 2))
        return coarse, (planes + self.merge(planes)).float()

    def _place_anchors(
        self, coarse: Tensor, planes: Tensor, wanted: np.ndarray
    ) -> tuple[Tensor, list[Tensor]]:
        anchors = self.seeds.expand(len(wanted), -1, -1)
        for _ in range(4):
            anchors = anchors + 1.5 * _pull(anchors, wanted).sum(2)
        state, stages = self.start(_read(coarse, _shadows(anchors))).float(), []
        for block in self.blocks:
            here = anchors.detach()
            pull = _pull(here, wanted)
            seen = torch.cat([_read(planes, _shadows(here)), 2 * here, 50 * pull.flatten(2)], 2)
            state, move = block(state, seen, here)
            anchors = anchors + 0.1 * move[..., :3] + (1 + move[..., 3:]) * pull.sum(2)
            stages.append(anchors)
        return normed(state), stages

    def _spread_points(
        self, state: Tensor, anchors: Tensor, planes: Tensor, xrays: Tensor, twists: Tensor
    ) -> list[Tensor]:
        index = torch.arange(PER_ANCHOR, device=anchors.device)
        radius = ((index + twists[..., :1]) / PER_ANCHOR).sqrt()
        angle = index * GOLDEN_ANGLE + twists[..., 1:] * (2 * math.pi)
        disc = torch.stack([radius * angle.cos(), radius * angle.sin()], 3)
        axes = 0.05 * self.disc_axes(state).float().unflatten(2, (1, 2, 3))
        offsets = (disc[..., :1] * axes[:, :, :, 0] + disc[..., 1:] * axes[:, :, :, 1]).flatten(
            1, 2
        )
        centres = anchors.repeat_interleave(PER_ANCHOR, 1)
        state = (self.inherit(state)[:, :, None] + self.place_in_disc(disc)).flatten(1, 2)
        planes, stages = self.for_points(planes), [centres + offsets]
        for step in self.steps:
            state, move = step(state, planes, xrays, stages[-1].detach(), offsets.detach())
            offsets = offsets + move
            stages.append(centres + offsets)
        return stages
