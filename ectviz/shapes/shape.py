"""A cloud, graph, mesh or tetrahedral volume."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ectviz import limits
from ectviz.errors import EctvizError
from ectviz.shapes.cells import Cells, close_under_faces
from ectviz.shapes.frame import Frame, bounds, fit_frame

ShapeKind = Literal["cloud", "graph", "mesh", "volume"]
# Squared areas of larger coordinates overflow.
_LARGEST_COORDINATE = 1e60


class Shape:
    """An immutable simplicial complex with coordinates in two or more dimensions.

    The indices are taken as given: nothing is welded, and unused vertices count. The faces of
    the given cells belong to the complex, and a cell given twice counts once.

    >>> Shape([[0, 0], [1, 0], [0, 1]], edges=[[0, 1], [1, 2], [2, 0]]).euler
    0
    """

    def __init__(
        self,
        vertices: ArrayLike,
        *,
        edges: ArrayLike | None = None,
        triangles: ArrayLike | None = None,
        tetrahedra: ArrayLike | None = None,
        name: str = "shape",
        notes: tuple[str, ...] = (),
    ) -> None:
        self.vertices = _frozen(as_coordinates(vertices).copy())
        if not np.abs(self.vertices).max() < _LARGEST_COORDINATE:
            raise EctvizError(f"coordinates must be finite and below {_LARGEST_COORDINATE:g}")
        self.edges = _frozen(as_cells(edges, 2, len(self.vertices)))
        self.triangles = _frozen(as_cells(triangles, 3, len(self.vertices)))
        self.tetrahedra = _frozen(as_cells(tetrahedra, 4, len(self.vertices)))
        self.name = name
        self.notes = notes
        """What loading welded or dropped."""

    @property
    def dimension(self) -> int:
        return int(self.vertices.shape[1])

    @property
    def kind(self) -> ShapeKind:
        if len(self.tetrahedra):
            return "volume"
        return "mesh" if len(self.triangles) else "graph" if len(self.edges) else "cloud"

    @cached_property
    def cells(self) -> Cells:
        return close_under_faces(self.edges, self.triangles, self.tetrahedra, len(self.vertices))

    @property
    def counts(self) -> tuple[int, int, int, int]:
        """The numbers of vertices, edges, triangles and tetrahedra."""
        if self.kind == "cloud":
            return len(self.vertices), 0, 0, 0
        cells = self.cells
        return len(self.vertices), len(cells.edges), len(cells.triangles), len(cells.tetrahedra)

    @property
    def euler(self) -> int:
        vertices, edges, triangles, tetrahedra = self.counts
        return vertices - edges + triangles - tetrahedra

    @cached_property
    def extent(self) -> np.ndarray:
        """The bounding box's size along each axis."""
        low, high = bounds(self.vertices)
        return _frozen(high - low)

    @cached_property
    def frame(self) -> Frame:
        by_area = self.cells.triangles if self.kind == "mesh" else np.empty((0, 3), np.int32)
        return fit_frame(self.vertices, by_area)

    @cached_property
    def surface(self) -> np.ndarray:
        """The triangles that can be seen from outside."""
        if self.kind == "volume":
            return self.cells.triangles[self.cells.tetrahedra_at_triangle < 2]
        return self.cells.triangles

    def mapped(self, matrix: np.ndarray, about: ArrayLike = 0.0) -> "Shape":
        """The same cells, with each point p at `matrix @ (p - about)`."""
        return Shape(
            (self.vertices - np.asarray(about)) @ matrix.T,
            edges=self.edges,
            triangles=self.triangles,
            tetrahedra=self.tetrahedra,
            name=self.name,
            notes=self.notes,
        )

    def in_3d(self) -> "Shape":
        """A 2D shape laid in the plane z = 0; any other shape as it is."""
        return self.mapped(np.eye(3, 2)) if self.dimension == 2 else self

    def describe(self) -> dict[str, Any]:
        """The facts that `ectviz info` prints."""
        return {
            "kind": self.kind,
            "dimension": self.dimension,
            **dict(zip(("vertices", "edges", "triangles", "tetrahedra"), self.counts, strict=True)),
            "euler": self.euler,
            "extent": self.extent.tolist(),
            "notes": list(self.notes),
        }

    def _repr_png_(self) -> bytes | None:
        from ectviz.formats.notebook import picture

        return picture(self)

    def __repr__(self) -> str:
        return f"<Shape {self.name!r}: {self.kind}, {len(self.vertices):,} vertices>"


def pad_to_3d(points: np.ndarray) -> np.ndarray:
    return np.pad(points, ((0, 0), (0, 1))) if points.shape[1] == 2 else points


def single_precision(shape: Shape, format_name: str) -> np.ndarray:
    """The vertices for a format that has only 32-bit numbers, if those can hold the shape."""
    rounded = shape.vertices.astype(np.float32)
    if not np.abs(rounded - shape.vertices).max() <= 1e-5 * shape.extent.max():
        raise EctvizError(f"{format_name} cannot hold coordinates so far from 0; use PLY or OBJ")
    return rounded


def as_coordinates(points: ArrayLike) -> np.ndarray:
    array = _as_numbers(points, "coordinates")
    if array.ndim != 2 or not 2 <= array.shape[1] <= limits.MAX_DIMENSION:
        raise EctvizError(
            f"points need one row each and 2 to {limits.MAX_DIMENSION} columns, "
            f"but the array's shape is {array.shape}"
        )
    if not len(array):
        raise EctvizError("there are no points")
    limits.at_most(len(array), limits.MAX_VERTICES, "points")
    with np.errstate(invalid="ignore"):  # a signalling NaN in a file warns when it is widened
        return np.ascontiguousarray(array, np.float64)


def as_cells(cells: ArrayLike | None, corners: int, vertex_count: int) -> np.ndarray:
    array = _as_numbers(() if cells is None else cells, "vertex numbers")
    if not array.size:
        return np.empty((0, corners), np.int32)
    if array.ndim != 2 or array.shape[1] != corners:
        raise EctvizError(f"expected rows of {corners} vertex numbers, got the shape {array.shape}")
    limits.at_most(len(array), limits.MAX_CELLS, "cells")
    return as_indices(array, vertex_count)


def as_indices(numbers: np.ndarray, vertex_count: int) -> np.ndarray:
    """A checked copy that kernels may index with."""
    if numbers.dtype.kind == "f" and not (numbers == np.floor(numbers)).all():
        raise EctvizError("vertex numbers must be whole numbers")
    for extreme in (numbers.min(), numbers.max()) if numbers.size else ():
        if not 0 <= extreme < vertex_count:
            raise EctvizError(
                f"a cell uses vertex index {extreme:.0f}, but there are {vertex_count:,} vertices"
            )
    return numbers.astype(np.int32, order="C")


def _as_numbers(values: ArrayLike, what: str) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise EctvizError(f"the rows of {what} differ in length") from error
    if array.dtype.kind not in "fiu":
        raise EctvizError(f"{what} must be real numbers, not {array.dtype}")
    return array


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array
