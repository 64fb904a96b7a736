"""The exact transform: integer Euler curves along many directions at once.

A height is first turned into a 16-bit level: 2k on threshold k, and 2k + 1 between thresholds
k and k + 1. Levels mirror exactly, so one pass serves a direction and its opposite.
"""

import numpy as np

from ectviz.compiling import kernel
from ectviz.parallel import in_parts
from ectviz.shapes import Frame, Shape
from ectviz.shapes.cubical import Cubical
from ectviz.transforms.patches import PATCH_CELLS, Patches, Plan, plan_for

ON_THRESHOLD = 2e-14
"""A height this close to a threshold is on it, so that rounding cannot move a grid point."""
_LANES = 192  # directions a pass; a patch's levels for so many fit in the second-level cache
_TILE = 1024  # points a pass; their coordinates fit in the first-level cache
# A tally has three layers: counts for both senses, for the direction only, for its opposite only.
_BOTH, _FORWARD, _BACKWARD = 0, 1, 2


def exact_curves(
    shape: Shape, frame: Frame, directions: np.ndarray, thresholds: int
) -> tuple[np.ndarray, np.ndarray]:
    """The (direction, threshold) Euler curves along `directions`, and along their opposites."""
    if isinstance(shape, Cubical):
        both = _cubical_curves(shape, frame, np.concatenate([directions, -directions]), thresholds)
        return both[: len(directions)], both[len(directions) :]
    plan = plan_for(shape)
    forward, backward = np.empty((2, len(directions), thresholds), np.int32)
    for start in range(0, len(directions), _LANES):
        lanes = slice(start, start + _LANES)
        tally = _tally(shape, plan, frame, directions[lanes], thresholds)
        forward[lanes] = (tally[_BOTH] + tally[_FORWARD]).cumsum(1)[:, ::2] >> 1
        backward[lanes] = (tally[_BOTH] + tally[_BACKWARD])[:, ::-1].cumsum(1)[:, ::2] >> 1
    return forward, backward


def _cubical_curves(
    shape: Cubical, frame: Frame, directions: np.ndarray, thresholds: int
) -> np.ndarray:
    """Within one orthant of directions, a mask counts as a few corners, some of them negative."""
    curves = np.zeros((len(directions), thresholds), np.int32)
    orthants = (directions @ shape.axes.T > 0) @ (1 << np.arange(len(shape.axes)))
    for orthant in np.unique(orthants):
        chosen = orthants == orthant
        for sign, corners in shape.critical_corners[orthant]:
            curves[chosen] += sign * exact_curves(corners, frame, directions[chosen], thresholds)[0]
    return curves


def _tally(
    shape: Shape, plan: Plan, frame: Frame, directions: np.ndarray, thresholds: int
) -> np.ndarray:
    """(layer, direction, level): twice what enters the Euler characteristic at each level."""
    middle = (thresholds - 1) / 2
    # Rows of zeros fill the axes up to three, and columns up to a whole number of registers.
    axes = np.zeros((max(3, shape.dimension), -(-len(directions) // 32) * 32))
    axes[: shape.dimension, : len(directions)] = directions.T * (middle / frame.scale)
    centre, size = np.array(frame.centre), (3, axes.shape[1], 2 * thresholds - 1)

    def count(group: Patches | None, start: int, stop: int) -> np.ndarray:
        part = np.zeros(size, np.int32)
        if group is None:
            _count_points(plan.lone_points[start:stop], centre, axes, middle, part[_BOTH])
        else:
            _count_patches(shape.vertices, *group, start, stop, centre, axes, middle, part)
        return part

    parts = []
    if len(plan.lone_points):
        parts += in_parts(lambda a, b: count(None, a, b), len(plan.lone_points), len(directions))
    for group in plan.patches:
        cost = PATCH_CELLS * len(directions)
        parts += in_parts(lambda a, b, g=group: count(g, a, b), len(group.starts) - 1, cost)  # type: ignore[misc]
    return sum(parts[1:], parts[0])[:, : len(directions)]


@kernel
def _level(height: float, middle: float) -> np.int32:
    """`height` is in threshold steps from the centre, and `middle` the centre's threshold."""
    slack = ON_THRESHOLD * middle
    level = np.int32(height + (middle + slack)) + np.int32(height + (middle + 1 - slack))
    return np.int32(min(max(np.int32(level), np.int32(0)), np.int32(4 * middle)))


@kernel
def _count_points(
    points: np.ndarray, centre: np.ndarray, axes: np.ndarray, middle: float, tally: np.ndarray
) -> None:
    tile, heights = np.zeros((len(axes), _TILE)), np.empty(_TILE)
    levels = np.empty((4, _TILE), np.uint16)
    for start in range(0, len(points), _TILE):
        count = min(_TILE, len(points) - start)
        for axis in range(len(centre)):
            for i in range(count):
                tile[axis, i] = points[start + i, axis] - centre[axis]
        x, y, z = tile[0], tile[1], tile[2]
        # Four directions at a time: in a sorted cloud, one alone would wait on a single counter.
        for first in range(0, axes.shape[1], 4):
            for k in range(4):
                a, b, c, row = axes[0, first + k], axes[1, first + k], axes[2, first + k], levels[k]
                if len(axes) == 3:
                    for i in range(count):
                        row[i] = _level(a * x[i] + b * y[i] + c * z[i], middle)
                    continue
                heights[:] = 0
                for axis in range(len(axes)):
                    for i in range(count):
                        heights[i] += axes[axis, first + k] * tile[axis, i]
                for i in range(count):
                    row[i] = _level(heights[i], middle)
            t0, t1, t2, t3 = tally[first], tally[first + 1], tally[first + 2], tally[first + 3]
            for i in range(count):
                t0[levels[0, i]] += 2
                t1[levels[1, i]] += 2
                t2[levels[2, i]] += 2
                t3[levels[3, i]] += 2


@kernel
def _vertex_levels(
    vertices: np.ndarray,
    chosen: np.ndarray,
    centre: np.ndarray,
    axes: np.ndarray,
    middle: float,
    levels: np.ndarray,
) -> None:
    lanes = axes.shape[1]
    heights = np.empty(lanes)
    for place in range(len(chosen)):
        vertex = chosen[place]
        if len(centre) == 3:
            x, y = vertices[vertex, 0] - centre[0], vertices[vertex, 1] - centre[1]
            z = vertices[vertex, 2] - centre[2]
            for j in range(lanes):
                levels[place, j] = _level(axes[0, j] * x + axes[1, j] * y + axes[2, j] * z, middle)
            continue
        heights[:] = 0
        for axis in range(len(centre)):
            x = vertices[vertex, axis] - centre[axis]
            for j in range(lanes):
                heights[j] += axes[axis, j] * x
        for j in range(lanes):
            levels[place, j] = _level(heights[j], middle)


@kernel
def _charge_middle_corners(corners: np.ndarray, levels: np.ndarray, charge: np.ndarray) -> None:
    for cell in range(len(corners)):
        a, b, c = corners[cell, 0], corners[cell, 1], corners[cell, 2]
        for j in range(levels.shape[1]):
            ab, bc = levels[a, j] <= levels[b, j], levels[b, j] <= levels[c, j]
            ac = levels[a, j] <= levels[c, j]
            charge[a, j] -= np.int16(ab != ac)
            charge[b, j] -= np.int16(ab == bc)
            charge[c, j] -= np.int16(bc != ac)


@kernel
def _count_extreme_corners(
    corners: np.ndarray, weights: np.ndarray, levels: np.ndarray, tally: np.ndarray
) -> None:
    lanes = levels.shape[1]
    highest, lowest = np.empty(lanes, np.uint16), np.empty(lanes, np.uint16)
    for cell in range(len(corners)):
        # An edge's two corners are read twice, so that edges and tetrahedra share the loop.
        a, b, c, d = corners[cell, 0], corners[cell, 1], corners[cell, -2], corners[cell, -1]
        for j in range(lanes):
            highest[j] = max(levels[a, j], levels[b, j], levels[c, j], levels[d, j])
            lowest[j] = min(levels[a, j], levels[b, j], levels[c, j], levels[d, j])
        weight = weights[cell]
        for j in range(lanes):
            tally[_FORWARD, j, highest[j]] += weight
            tally[_BACKWARD, j, lowest[j]] += weight


@kernel
def _count_patches(
    vertices: np.ndarray,
    corners: np.ndarray,
    weights: np.ndarray,
    patch_vertices: np.ndarray,
    starts: np.ndarray,
    own: np.ndarray,
    first_patch: int,
    last_patch: int,
    centre: np.ndarray,
    axes: np.ndarray,
    middle: float,
    tally: np.ndarray,
) -> None:
    lanes, both = axes.shape[1], tally[_BOTH]
    levels = np.empty((PATCH_CELLS * corners.shape[1], lanes), np.uint16)
    charge = np.empty(levels.shape, np.int16)
    for patch in range(first_patch, last_patch):
        start, stop = starts[patch], starts[patch + 1]
        cells = slice(patch * PATCH_CELLS, (patch + 1) * PATCH_CELLS)
        _vertex_levels(vertices, patch_vertices[start:stop], centre, axes, middle, levels)
        for place in range(stop - start):
            weight = own[start + place]
            for j in range(lanes):
                charge[place, j] = weight
        if corners.shape[1] == 3:
            _charge_middle_corners(corners[cells], levels, charge)
        else:
            _count_extreme_corners(corners[cells], weights[cells], levels, tally)
        for place in range(stop - start):
            if corners.shape[1] == 3 or own[start + place]:
                for j in range(lanes):
                    both[j, levels[place, j]] += charge[place, j]
