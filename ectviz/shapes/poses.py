"""Standard ways to turn a shape."""

import numpy as np

from ectviz.shapes.frame import triangle_areas
from ectviz.shapes.sampling import sample
from ectviz.shapes.shape import Shape

STAND_UP = (-90.0, 0.0, 0.0)
"""The angles that stand a Z-up shape on the y axis."""


def principal_axes(shape: Shape) -> np.ndarray:
    """The rotation that puts the shape's longest spread on x, the next on y, and so on.

    Each axis points toward its longer tail. The most symmetric one gives way if that would
    mirror the shape.
    """
    points, weights = _mass(shape)
    points = points - np.average(points, axis=0, weights=weights)
    axes = np.linalg.eigh((points.T * weights) @ points)[1].T[::-1]
    skew = weights @ (points @ axes.T) ** 3
    axes = axes * np.where(skew < 0, -1, 1)[:, None]
    axes[np.abs(skew).argmin()] *= np.sign(np.linalg.det(axes))
    return np.asarray(axes)


def _mass(shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    """Weighted points with the shape's moments up to the third, whatever the order of its cells."""
    if shape.kind == "cloud":
        return shape.frame.to_unit(shape.vertices), np.ones(len(shape.vertices))
    areas = triangle_areas(shape.vertices, shape.surface)
    if not areas.sum() > 0 or len(areas) > 2_000_000:
        return shape.frame.to_unit(sample(shape, 2**18)), np.ones(2**18)
    corners = shape.frame.to_unit(shape.vertices)[shape.surface]
    rule = np.vstack([np.full(3, 1 / 3), 0.2 + 0.4 * np.eye(3)])  # exact for cubics on a triangle
    weights = np.outer(areas / areas.sum(), [-27 / 48, 25 / 48, 25 / 48, 25 / 48])
    return (rule @ corners).reshape(-1, shape.dimension), weights.ravel()


def turn_matrix(angles: tuple[float, float, float]) -> np.ndarray:
    """The rotation by these degrees about x, then y, then z."""
    # Rounded, so that a quarter turn moves no grid point off its threshold.
    (cx, cy, cz), (sx, sy, sz) = (f(np.radians(angles)).round(15) for f in (np.cos, np.sin))
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return np.asarray(about_z @ about_y @ about_x)


def turned_further(
    angles: tuple[float, float, float], axis: np.ndarray
) -> tuple[float, float, float]:
    """The angles after a further turn about `axis`, by as many degrees as the axis is long."""
    from scipy.spatial.transform import Rotation

    turn = Rotation.from_rotvec(axis, degrees=True) * Rotation.from_euler("xyz", angles, True)
    x, y, z = turn.as_euler("xyz", degrees=True, suppress_warnings=True).tolist()
    return x, y, z
