"""Finding equal and nearly equal points, by hashing."""

import numpy as np

from ectviz.compiling import kernel

_CELL = 32.0  # the side of a search cell, in tolerances


@kernel
def _root(parent: np.ndarray, vertex: int) -> int:
    while parent[vertex] != vertex:
        parent[vertex] = parent[parent[vertex]]
        vertex = parent[vertex]
    return vertex


@kernel
def _slot(x: int, y: int, z: int, slots: int) -> int:
    return ((x * 6364136223846793005 + y * 2862933555777941757 + z * 3202034522624059733) >> 33) & (
        slots - 1
    )


@kernel
def join_equal(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct points, and each given point's number among them."""
    slots = 1024
    while slots < len(points) // 2:
        slots *= 2
    newest, older = np.full(slots, -1, np.int32), np.empty(len(points), np.int32)
    distinct, numbers = np.empty(points.shape, points.dtype), np.empty(len(points), np.int32)
    count = 0
    for row in range(len(points)):
        x, y, z = points[row, 0], points[row, 1], points[row, 2]
        slot = _slot(_bits(x), _bits(y), _bits(z), slots)
        at = newest[slot] if np.isfinite(x + y + z) else -1
        while at >= 0 and (distinct[at, 0] != x or distinct[at, 1] != y or distinct[at, 2] != z):
            at = older[at]
        if at < 0:
            distinct[count, 0], distinct[count, 1], distinct[count, 2] = x, y, z
            older[count], newest[slot] = newest[slot], count
            at, count = count, count + 1
        numbers[row] = at
    return distinct[:count], numbers


@kernel
def _bits(value: float) -> int:
    bits = np.float64(value).view(np.int64)
    return int(bits ^ (bits >> 29) ^ (bits >> 47))


@kernel
def _cell(position: float) -> int:
    # The offset keeps round coordinates away from the cell walls, where the search is slower.
    return int(np.floor(position / _CELL + 0.381966))


@kernel
def join_near(points: np.ndarray, scale: float, slots: int) -> np.ndarray:
    """Union-find over a spatial hash. Scaled, the tolerance is 1."""
    newest = np.full(slots, -1, np.int32)
    older = np.empty(len(points), np.int32)
    parent = np.empty(len(points), np.int32)
    for vertex in range(len(points)):
        parent[vertex] = vertex
        x, y, z = points[vertex, 0] * scale, points[vertex, 1] * scale, points[vertex, 2] * scale
        has_twin = False
        for i in range(_cell(x - 1), _cell(x + 1) + 1):
            for j in range(_cell(y - 1), _cell(y + 1) + 1):
                for k in range(_cell(z - 1), _cell(z + 1) + 1):
                    other = newest[_slot(i, j, k, slots)]
                    while other >= 0:
                        squared = 0.0
                        for axis in range(points.shape[1]):
                            squared += ((points[other, axis] - points[vertex, axis]) * scale) ** 2
                        if squared < 1:
                            a, b = _root(parent, vertex), _root(parent, other)
                            parent[max(a, b)] = min(a, b)
                            has_twin |= squared < 1e-3
                        other = older[other]
        if not has_twin:  # a twin stands in for it, which keeps piles of equal points linear
            slot = _slot(_cell(x), _cell(y), _cell(z), slots)
            older[vertex], newest[slot] = newest[slot], vertex
    for vertex in range(len(points)):
        parent[vertex] = _root(parent, vertex)
    return parent
