"""The centre and scale that put a shape in the unit ball."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ectviz.compiling import kernel, loose_kernel
from ectviz.errors import EctvizError


@dataclass(frozen=True, init=False)
class Frame:
    """A point p of the shape lies at `(p - centre) / scale` in the unit ball.

    >>> Frame((1, 0, 0), 2).to_unit([[3, 0, 0]])
    array([[1., 0., 0.]])
    """

    centre: tuple[float, ...]
    scale: float

    def __init__(self, centre: ArrayLike, scale: float) -> None:
        position = np.asarray(centre, np.float64).ravel()
        if not (np.isfinite(position).all() and 0 < scale < np.inf):
            raise EctvizError("a frame needs a finite centre and a positive, finite scale")
        object.__setattr__(self, "centre", tuple(position.tolist()))
        object.__setattr__(self, "scale", float(scale))

    def to_unit(self, points: ArrayLike) -> np.ndarray:
        return (np.asarray(points, np.float64) - self.centre) / self.scale

    def from_unit(self, points: ArrayLike) -> np.ndarray:
        return np.asarray(points, np.float64) * self.scale + self.centre

    def blend(self, other: "Frame", amount: float) -> "Frame":
        centre = (1 - amount) * np.array(self.centre) + amount * np.array(other.centre)
        return Frame(centre, (1 - amount) * self.scale + amount * other.scale)


def fit_frame(vertices: np.ndarray, triangles: np.ndarray) -> Frame:
    """Centred on the triangles' area or, if they have none, on the mean of the vertices."""
    areas = triangle_areas(vertices, triangles)
    if areas.sum() > 0:
        centre = _weighted_mean(vertices, _vertex_areas(triangles, areas, len(vertices)))
    else:
        centre = _weighted_mean(vertices, np.ones(len(vertices)))
    return Frame(centre, reach(vertices, centre) or 1.0)


@kernel
def triangle_areas(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """In any dimension: the squared area is the sum of those of the shadows on the axis pairs."""
    areas = np.empty(len(triangles))
    for row in range(len(triangles)):
        a, b, c = triangles[row, 0], triangles[row, 1], triangles[row, 2]
        squared = 0.0
        for i in range(1, vertices.shape[1]):
            u, v = vertices[b, i] - vertices[a, i], vertices[c, i] - vertices[a, i]
            for j in range(i):
                shadow = u * (vertices[c, j] - vertices[a, j]) - v * (
                    vertices[b, j] - vertices[a, j]
                )
                squared += shadow * shadow
        areas[row] = np.sqrt(squared) / 2
    return areas


@kernel
def _vertex_areas(triangles: np.ndarray, areas: np.ndarray, vertex_count: int) -> np.ndarray:
    shares = np.zeros(vertex_count)
    for row in range(len(triangles)):
        for corner in range(3):
            shares[triangles[row, corner]] += areas[row]
    return shares


@kernel
def _weighted_mean(vertices: np.ndarray, weights: np.ndarray) -> np.ndarray:
    mean = np.empty(vertices.shape[1])
    for axis in range(len(mean)):
        # Summing offsets keeps the digits of coordinates in the millions.
        origin, moment, total = vertices[0, axis], 0.0, 0.0
        for row in range(len(vertices)):
            moment += weights[row] * (vertices[row, axis] - origin)
            total += weights[row]
        mean[axis] = origin + moment / total
    return mean


@kernel
def reach(vertices: np.ndarray, centre: np.ndarray) -> float:
    """The largest distance of a vertex from `centre`."""
    farthest = 0.0
    for row in range(len(vertices)):
        squared = 0.0
        for axis in range(len(centre)):
            squared += (vertices[row, axis] - centre[axis]) ** 2
        farthest = max(farthest, squared)
    return float(np.sqrt(farthest))


@loose_kernel
def bounds(vertices: np.ndarray) -> np.ndarray:
    """The lowest and the highest corner of the bounding box, as two rows."""
    box = np.empty((2, vertices.shape[1]))
    for axis in range(vertices.shape[1]):
        low = high = vertices[0, axis]
        for row in range(len(vertices)):
            low, high = min(low, vertices[row, axis]), max(high, vertices[row, axis])
        box[0, axis], box[1, axis] = low, high
    return box
