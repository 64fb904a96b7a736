"""The smooth transform and its density: a fine histogram of heights, filtered by the sigmoid."""

from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from ectviz.compiling import loose_kernel
from ectviz.parallel import in_parts
from ectviz.shapes import Frame, Shape
from ectviz.shapes.sampling import sample

SURFACE_POINTS = 16_384
BINS_A_STEP = 16
_REACH = 4 * BINS_A_STEP  # bins either side of a threshold, past which the sigmoid is flat
_TILE = 4096
# One 64-bit addition records a point: its count in the high bits, its place in the bin below.
_PLACE_BITS, _COUNT_SHIFT = 10, 36

_samples: WeakKeyDictionary[Shape, np.ndarray] = WeakKeyDictionary()


def unit_points(shape: Shape, frame: Frame) -> np.ndarray:
    """The points that stand for the shape, in the unit ball."""
    if shape.kind == "cloud":
        return frame.to_unit(shape.vertices)
    if shape not in _samples:
        _samples[shape] = sample(shape, SURFACE_POINTS)
    return frame.to_unit(_samples[shape])


def smooth_curves(
    points: np.ndarray, directions: np.ndarray, thresholds: int, *, density: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The (direction, threshold) curves of points in the unit ball, and those of the opposites."""
    columns = np.zeros((max(3, points.shape[1]), len(points)), np.float32)
    columns[: points.shape[1]] = points.T
    axes = np.zeros((len(directions), len(columns)), np.float32)
    axes[:, : directions.shape[1]] = directions
    curves = np.empty((len(directions), thresholds), np.float32)
    taps = _taps(thresholds, density)
    in_parts(
        lambda a, b: _filter_heights(columns, axes[a:b], taps, not density, curves[a:b]),
        len(directions),
        len(points) + BINS_A_STEP * thresholds,
    )
    return curves, curves[:, ::-1] if density else 1 - curves[:, ::-1]


@lru_cache(maxsize=16)
def _taps(thresholds: int, density: bool) -> np.ndarray:
    """What a point adds to a threshold's value, from _REACH bins below it to _REACH above."""
    sharpness, width = 2 * thresholds, 2 / ((thresholds - 1) * BINS_A_STEP)
    taps = 1 / (1 + np.exp(sharpness * width * np.arange(-_REACH - 1, _REACH + 2)))
    if density:
        taps = sharpness * taps * (1 - taps)
    # Sharing a point between two bins blurs it a little; this takes the blur back.
    return np.asarray(taps[1:-1] - np.diff(taps, 2) / 12, np.float32)


@loose_kernel
def _filter_heights(
    columns: np.ndarray, axes: np.ndarray, taps: np.ndarray, cumulative: bool, curves: np.ndarray
) -> None:
    count, bins = columns.shape[1], (curves.shape[1] - 1) * BINS_A_STEP
    top = np.float32(bins << _PLACE_BITS)
    half = np.float32(top / 2)
    packed, mass = np.empty(bins + 1, np.uint64), np.zeros(bins + 2 * _REACH + 2, np.float32)
    spilled, share = np.zeros(bins + 2, np.float32), np.float32(1 / (1 << _PLACE_BITS))
    heights, places = np.empty(_TILE, np.float32), np.empty(_TILE, np.uint32)
    one, place_mask = np.uint64(1 << _COUNT_SHIFT), np.uint64((1 << _PLACE_BITS) - 1)
    for d in range(len(axes)):
        packed[:] = 0
        a, b, c = axes[d, 0], axes[d, 1], axes[d, 2]
        for start in range(0, count, _TILE):
            tile = slice(start, min(start + _TILE, count))
            x, y, z = columns[0, tile], columns[1, tile], columns[2, tile]
            for i in range(len(x)):
                heights[i] = a * x[i] + b * y[i] + c * z[i]
            for axis in range(3, len(columns)):
                for i in range(len(x)):
                    heights[i] += axes[d, axis] * columns[axis, start + i]
            for i in range(len(x)):
                place = heights[i] * half + (half + np.float32(0.5))
                places[i] = np.int32(min(max(place, np.float32(0)), top))
            for i in range(len(x)):
                bits = np.uint64(places[i])
                packed[bits >> np.uint64(_PLACE_BITS)] += one + (bits & place_mask)
        for k in range(bins + 1):
            spilled[k + 1] = np.float32(packed[k] & (one - np.uint64(1))) * share
        for k in range(bins + 1):
            landed = np.float32(packed[k] >> np.uint64(_COUNT_SHIFT))
            mass[_REACH + k] = landed - spilled[k + 1] + spilled[k]
        below = 0.0
        for k in range(curves.shape[1]):
            window = mass[k * BINS_A_STEP :]
            near = np.float32(0)
            for i in range(len(taps)):
                near += taps[i] * window[i]
            value = (below + near) / count
            curves[d, k] = min(value, 1.0) if cumulative else value
            if cumulative:
                for i in range(BINS_A_STEP):
                    below += window[i]
