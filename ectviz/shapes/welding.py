"""The rule that decides which vertices of a file are one vertex."""

import numpy as np
from numpy.typing import ArrayLike

from ectviz.errors import EctvizError
from ectviz.shapes.cells import proper_and_distinct, repeats_a_vertex
from ectviz.shapes.near import join_equal, join_near
from ectviz.shapes.shape import Shape, as_cells, as_coordinates, pad_to_3d

TOLERANCE = 1e-7
"""Vertices closer than this share of the bounding box's diagonal are welded."""


def clean(
    vertices: ArrayLike,
    *,
    edges: ArrayLike | None = None,
    triangles: ArrayLike | None = None,
    tetrahedra: ArrayLike | None = None,
    joined: int = 0,
) -> Shape:
    """Make a shape of what a file lists, and note what was welded or dropped.

    A closed surface and a volume keep their indices; anything else is welded. Degenerate and
    duplicate cells and unused vertices are dropped. A cloud keeps every finite point.
    `joined` counts corners already merged; then the indices are not the file's, and never kept.
    """
    points = as_coordinates(vertices)
    given = (edges, triangles, tetrahedra)
    cells = [as_cells(rows, corners, len(points)) for corners, rows in enumerate(given, 2)]
    finite = np.ones(len(points), bool)
    if not np.isfinite(points).all():
        finite = np.isfinite(points).all(axis=1)
        if not finite.any():
            raise EctvizError("no point has finite coordinates")
    notes = _note("dropped", np.count_nonzero(~finite), "point", "points", " without coordinates")
    if not any(len(rows) for rows in cells):
        return Shape(points if finite.all() else points[finite], notes=notes)

    listed = sum(len(rows) for rows in cells)
    if not finite.all():
        cells = [rows[finite[rows].all(axis=1)] for rows in cells]
    shape = _of_used_vertices(points, [rows[~repeats_a_vertex(rows)] for rows in cells])
    unused, welded = np.count_nonzero(finite) - len(shape.vertices), 0
    if shape.kind != "volume" and (joined or not _is_closed(shape)):
        target = _weld_targets(shape)
        welded = int(np.count_nonzero(target != np.arange(len(target))))
        if welded:
            shape = _distinct(shape.vertices, [target[rows] for rows in _given(shape)])
    if not welded and _has_duplicates(shape):
        shape = _distinct(shape.vertices, _given(shape))
    dropped = listed - sum(len(rows) for rows in _given(shape))

    shape.notes = (
        *notes,
        *_note("welded", joined + welded, "vertex", "vertices"),
        *_note("dropped", dropped, "degenerate or duplicate cell", "degenerate or duplicate cells"),
        *_note("dropped", unused, "unused vertex", "unused vertices"),
    )
    return shape


def clean_soup(corners: np.ndarray) -> Shape:
    """`clean` for (triangle, 3, 3) coordinates. Equal corners are joined first, to save memory."""
    vertices, numbers = join_equal(np.ascontiguousarray(corners).reshape(-1, 3))
    return clean(vertices, triangles=numbers.reshape(-1, 3), joined=len(numbers) - len(vertices))


def _note(
    verb: str, count: int | np.integer, one: str, many: str, end: str = ""
) -> tuple[str, ...]:
    return (f"{verb} {count:,} {one if count == 1 else many}{end}",) if count else ()


def _given(shape: Shape) -> list[np.ndarray]:
    return [shape.edges, shape.triangles, shape.tetrahedra]


def _is_closed(shape: Shape) -> bool:
    if shape.kind != "mesh" or len(shape.vertices) > len(shape.triangles):
        return False  # spares a triangle soup the search for its edges
    shared_by = shape.cells.triangles_at_edge
    return bool(((shared_by == 2) | (shared_by == 0)).all())


def _has_duplicates(shape: Shape) -> bool:
    if shape.kind == "mesh" and not len(shape.edges):
        return len(shape.cells.triangles) < len(shape.triangles)
    count = len(shape.vertices)
    return any(len(proper_and_distinct(rows, count)) < len(rows) for rows in _given(shape))


def _distinct(points: np.ndarray, cells: list[np.ndarray]) -> Shape:
    return _of_used_vertices(points, [proper_and_distinct(rows, len(points)) for rows in cells])


def _of_used_vertices(points: np.ndarray, cells: list[np.ndarray]) -> Shape:
    used = np.zeros(len(points), bool)
    for rows in cells:
        used[rows] = True
    if not used.any():
        raise EctvizError("every face is degenerate, so no shape is left")
    if not used.all():
        renumbered = np.cumsum(used, dtype=np.int32) - 1
        points, cells = points[used], [renumbered[rows] for rows in cells]
    return Shape(points, edges=cells[0], triangles=cells[1], tetrahedra=cells[2])


def _weld_targets(shape: Shape) -> np.ndarray:
    """For each vertex, the lowest-numbered one that a chain of near vertices joins it to."""
    tolerance = TOLERANCE * float(np.linalg.norm(shape.extent))
    if tolerance == 0:
        return np.zeros(len(shape.vertices), np.int32)
    points = pad_to_3d(shape.vertices)
    slots = 1 << (2 * len(points)).bit_length()
    return join_near(points - points[0], 1 / tolerance, slots)
