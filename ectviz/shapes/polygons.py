"""Polygons, concave ones too, cut into triangles that stay within their outline.

Every corner is kept, even one on a straight side: a neighbouring face may use it, and dropping
it would open a seam and change the Euler characteristic.
"""

import numpy as np

from ectviz import limits
from ectviz.compiling import kernel
from ectviz.errors import EctvizError
from ectviz.shapes.shape import as_indices, pad_to_3d

MAX_CORNERS = 20_000


def triangulate(vertices: np.ndarray, corners: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`corners` lists the vertex numbers of all polygons, and `sizes` how many each one has."""
    if (sizes == 3).all():
        return corners.reshape(-1, 3)
    if sizes.max() > MAX_CORNERS:
        raise EctvizError(f"a face has {sizes.max():,.0f} corners; the limit is {MAX_CORNERS:,}")
    count = int(np.maximum(sizes.astype(np.int64) - 2, 0).sum())
    limits.at_most(count, limits.MAX_CELLS, "triangles")
    points = np.array(pad_to_3d(vertices), np.float64, order="C")
    return _clip_ears(points, as_indices(corners, len(vertices)), sizes.astype(np.int64), count)


def chain(corners: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The edges of polylines that are listed as polygons are."""
    line = np.repeat(np.arange(len(sizes)), sizes)
    return np.stack([corners[:-1], corners[1:]], axis=1)[line[:-1] == line[1:]]


def unstrip(corners: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The triangles of strips that are listed as polygons are; -1 also starts a new strip."""
    strip = np.repeat(np.arange(len(sizes)), sizes)
    triangles = np.stack([corners[:-2], corners[1:-1], corners[2:]], axis=1)
    return np.asarray(triangles[(strip[:-2] == strip[2:]) & (triangles != -1).all(axis=1)])


@kernel
def _flatten(vertices: np.ndarray, ring: np.ndarray, flat: np.ndarray) -> float:
    """Write the polygon's largest axis shadow, anticlockwise, to `flat`. Returns twice its area."""
    best, u, v = 0.0, 0, 1
    for i in range(3):
        j, area = (i + 1) % 3, 0.0
        x, y = vertices[ring[0], i], vertices[ring[0], j]
        for k in range(1, len(ring) - 1):
            p, q = ring[k], ring[k + 1]
            area += (vertices[p, i] - x) * (vertices[q, j] - y)
            area -= (vertices[q, i] - x) * (vertices[p, j] - y)
        if abs(area) > best:
            best = abs(area)
            u, v = (i, j) if area > 0 else (j, i)
    for k in range(len(ring)):
        flat[k, 0] = vertices[ring[k], u] - vertices[ring[0], u]
        flat[k, 1] = vertices[ring[k], v] - vertices[ring[0], v]
    return best


@kernel
def _turn(flat: np.ndarray, a: int, b: int, c: int) -> float:
    across = (flat[b, 0] - flat[a, 0]) * (flat[c, 1] - flat[a, 1])
    return float(across - (flat[b, 1] - flat[a, 1]) * (flat[c, 0] - flat[a, 0]))


@kernel
def _is_ear(flat: np.ndarray, after: np.ndarray, a: int, slack: float) -> bool:
    """Whether the corner after `a` is convex, with no other corner in or on its triangle."""
    b = after[a]
    c = after[b]
    if _turn(flat, a, b, c) <= slack:
        return False
    p = after[c]
    while p != a:
        if min(_turn(flat, a, b, p), _turn(flat, b, c, p), _turn(flat, c, a, p)) >= -slack:
            # The cut that joins a hole to the outline passes its two ends twice.
            revisited = False
            for q in (np.int64(a), b, c):
                revisited |= flat[p, 0] == flat[q, 0] and flat[p, 1] == flat[q, 1]
            if not revisited:
                return False
        p = after[p]
    return True


@kernel
def _clip_ears(
    vertices: np.ndarray, corners: np.ndarray, sizes: np.ndarray, count: int
) -> np.ndarray:
    triangles = np.empty((count, 3), np.int32)
    flat, after = np.empty((MAX_CORNERS, 2)), np.empty(MAX_CORNERS, np.int64)
    start = made = 0
    for size in sizes:
        ring = corners[start : start + size]
        start += size
        if size < 3:
            continue
        slack = 1e-12 * _flatten(vertices, ring, flat)
        for k in range(size):
            after[k] = k + 1
        after[size - 1] = 0
        a, tangled = 0, False
        for left in range(size, 2, -1):
            tries = 0
            while left > 3 and not tangled and not _is_ear(flat, after, a, slack):
                a, tries = after[a], tries + 1
                tangled = tries == left  # it crosses itself or has no area: any cut will do
            b = after[a]
            triangles[made, 0], triangles[made, 1] = ring[a], ring[b]
            triangles[made, 2] = ring[after[b]]
            after[a] = after[b]
            made += 1
    return triangles
