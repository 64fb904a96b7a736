"""Closed surfaces: making them from a field, and counting their pieces and handles."""

import numpy as np

from ectviz.shapes.contour import contour
from ectviz.shapes.frame import bounds
from ectviz.shapes.shape import Shape


def solid_surface(inside: np.ndarray) -> Shape:
    """Where `inside` is positive, with the grid's longest side running from -0.5 to 0.5.

    Values count from -1 to 1; past that they are all alike, which keeps the grid's walls flat.
    """
    # No vertex comes so near a sample that a format's rounding could merge it with another.
    field = np.abs(inside, dtype=np.float32)
    np.copysign(field.clip(0.01, 1, out=field), inside, out=field)
    reach = 0.5 - 0.5 / max(inside.shape)
    return contour(np.negative(field, out=field), -reach, reach)


def components_and_genus(solid: Shape) -> tuple[int, int]:
    """A hollow's wall is no component, but its handles count.

    >>> import ectviz
    >>> components_and_genus(ectviz.sample("pretzel"))
    (1, 3)
    """
    _, volumes = _shells(solid)
    euler = len(solid.vertices) - len(solid.triangles) // 2  # two triangles meet at every edge
    return int(np.count_nonzero(volumes > 0)), len(volumes) - euler // 2


def topology_in_words(solid: Shape) -> str:
    components, genus = components_and_genus(solid)
    return f"{components} component{'s' * (components != 1)}, genus {genus}"


def main_piece(solid: Shape, least_share: float = 1.0) -> Shape:
    """Without hollows, and without pieces under this share of the largest one's volume."""
    shell, volumes = _shells(solid)
    kept = (volumes >= least_share * volumes.max())[shell]
    if kept.all():
        return solid
    triangles = (np.cumsum(kept, dtype=np.int32) - 1)[solid.triangles[kept[solid.triangles[:, 0]]]]
    return Shape(solid.vertices[kept], triangles=triangles)


def fitted(solid: Shape, box: np.ndarray, name: str) -> Shape:
    """Centred on the origin, with exactly this size along each axis."""
    low, high = bounds(solid.vertices)
    vertices = (solid.vertices - (low + high) / 2) * (box / (high - low))
    return Shape(vertices, triangles=solid.triangles, name=name)


def _shells(solid: Shape) -> tuple[np.ndarray, np.ndarray]:
    """Each vertex's connected surface, and the volume in each: negative for a hollow."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    corners, count = solid.triangles, len(solid.vertices)
    sides = corners[:, :2].ravel(), corners[:, 1:].ravel()
    links = coo_array((np.ones(len(sides[0]), bool), sides), (count, count))
    shells, shell = connected_components(links, directed=False)
    x, y, z = (along[corners.T] for along in (solid.vertices - solid.vertices[0]).T)
    shadows = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    return shell, np.bincount(shell[corners[:, 0]], shadows * z.sum(0) / 6, shells)
