"""The move that brings a cloud's curves to the wanted ones: a sliced Wasserstein step.

Along each direction, a point should stand at the height that its rank asks for. Ranks come from
a histogram, so nothing is sorted and the move is continuous in the points.
"""

import numpy as np

from ectviz.compiling import loose_kernel

LEVELS = 1024
_BINS = 256
_TAIL = 3e-4  # the share of each curve's ends that is the sigmoid's, not the shape's


@loose_kernel
def wanted_heights(curves: np.ndarray) -> np.ndarray:
    """(direction, LEVELS + 1): where each curve, rising from 0 to 1, reaches each level."""
    size = curves.shape[1]
    heights = np.empty((len(curves), LEVELS + 1), np.float32)
    for d in range(len(curves)):
        k = 1
        for level in range(LEVELS + 1):
            share = min(max(level / LEVELS, _TAIL), 1 - _TAIL)
            while k < size - 1 and curves[d, k] < share:
                k += 1
            part = (share - curves[d, k - 1]) / max(curves[d, k] - curves[d, k - 1], 1e-9)
            heights[d, level] = (k - 1 + min(max(part, 0.0), 1.0)) * (2 / (size - 1)) - 1
    return heights


@loose_kernel
def summed_pull(columns: np.ndarray, directions: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For (3, point) coordinates, the (3, point) sum of the moves along each direction."""
    count = columns.shape[1]
    x, y, z = columns[0], columns[1], columns[2]
    move = np.zeros((3, count), np.float32)
    bins, parts = np.empty(count, np.uint32), np.empty(count, np.float32)
    landed, spilled = np.empty(_BINS + 2, np.float32), np.empty(_BINS + 3, np.float32)
    gaps, pulled = np.empty(_BINS + 2, np.float32), np.empty(count, np.float32)
    half, to_level = np.float32(_BINS / 2), np.float32(LEVELS / count)
    for d in range(len(directions)):
        a, b, c = directions[d, 0], directions[d, 1], directions[d, 2]
        for i in range(count):
            at = (a * x[i] + b * y[i] + c * z[i]) * half + half
            at = min(max(at, np.float32(0)), np.float32(_BINS))
            bins[i] = np.int32(at)
            parts[i] = at - np.floor(at)
        landed[:], spilled[:] = 0, 0
        for i in range(count):
            landed[bins[i]] += np.float32(1)
            spilled[bins[i] + np.uint32(1)] += parts[i]
        below, heights = np.float32(0), wanted[d]
        for k in range(_BINS + 2):
            mass = landed[k] - spilled[k + 1] + spilled[k]
            level = (below + mass * np.float32(0.5)) * to_level
            level = min(max(level, np.float32(0)), np.float32(LEVELS - 0.01))
            low = np.uint32(level)
            goal = heights[low] + (level - np.floor(level)) * (heights[low + 1] - heights[low])
            gaps[k] = goal - (np.float32(k) - half) / half
            below += mass
        for i in range(count):
            near = gaps[bins[i]]
            pulled[i] = near + parts[i] * (gaps[bins[i] + np.uint32(1)] - near)
        for axis in range(3):
            along, total = directions[d, axis], move[axis]
            for i in range(count):
                total[i] += along * pulled[i]
    return move
