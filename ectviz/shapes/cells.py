"""The distinct cells of a complex, faces included, in time linear in its size."""

from dataclasses import dataclass

import numpy as np

from ectviz.compiling import kernel


@dataclass(frozen=True)
class Cells:
    """Each cell once, as a row of rising vertex numbers."""

    edges: np.ndarray
    triangles: np.ndarray
    tetrahedra: np.ndarray
    triangles_at_edge: np.ndarray
    tetrahedra_at_triangle: np.ndarray


def close_under_faces(
    edges: np.ndarray, triangles: np.ndarray, tetrahedra: np.ndarray, vertex_count: int
) -> Cells:
    """The complex that the given cells span. It is a set, so a cell given twice counts once."""
    found = []
    above = np.empty((0, 5), np.int32)
    collapsed = np.empty((0, 4), np.int32)
    for given in (tetrahedra, triangles, edges):
        proper, collapsed = _sort_corners(np.concatenate([given, collapsed]))
        faces = _faces(above)
        rows = np.concatenate([faces, proper]) if len(proper) else faces
        above, cofaces = _count_distinct(rows, first_equal_row(rows, vertex_count), len(faces))
        found.append((above, cofaces))
    (tetrahedra, _), (triangles, at_triangle), (edges, at_edge) = found
    return Cells(edges, triangles, tetrahedra, at_edge, at_triangle)


def proper_and_distinct(cells: np.ndarray, vertex_count: int) -> np.ndarray:
    """The rows without a repeated vertex, each set of vertices once, in their own winding."""
    proper = cells[~repeats_a_vertex(cells)]
    ordered, _ = _sort_corners(proper.copy())
    return proper[first_equal_row(ordered, vertex_count) == np.arange(len(proper))]


def repeats_a_vertex(cells: np.ndarray) -> np.ndarray:
    repeats = np.zeros(len(cells), bool)
    for corner in range(cells.shape[1]):
        for earlier in range(corner):
            repeats |= cells[:, corner] == cells[:, earlier]
    return repeats


@kernel
def _sort_corners(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort each row in place. One that repeats a vertex is really a lower cell, and goes apart."""
    count, corners = rows.shape
    collapsed = np.empty((count, corners - 1), np.int32)
    kept = fallen = 0
    for row in range(count):
        for last in range(corners - 1, 0, -1):
            for k in range(last):
                a, b = rows[row, k], rows[row, k + 1]
                rows[row, k], rows[row, k + 1] = min(a, b), max(a, b)
        twin = -1
        for k in range(corners - 1):
            if rows[row, k] == rows[row, k + 1]:
                twin = k
        if twin < 0:
            for k in range(corners):
                rows[kept, k] = rows[row, k]
            kept += 1
        else:
            for k in range(corners - 1):
                collapsed[fallen, k] = rows[row, k + (k >= twin)]
            fallen += 1
    return rows[:kept], collapsed[:fallen]


@kernel
def _faces(rows: np.ndarray) -> np.ndarray:
    count, corners = rows.shape
    faces = np.empty((count * corners, corners - 1), np.int32)
    for left_out in range(corners):
        for k in range(corners - 1):
            source = k + (k >= left_out)
            for row in range(count):
                faces[row * corners + left_out, k] = rows[row, source]
    return faces


@kernel
def order_by(keys: np.ndarray, key_count: int) -> np.ndarray:
    """A stable counting sort: the positions of `keys` in rising order of key."""
    start = np.zeros(key_count + 1, np.int32)
    for key in keys:
        start[np.uint32(key + 1)] += 1
    for key in range(key_count):
        start[key + 1] += start[key]
    order = np.empty(len(keys), np.int32)
    for position in range(len(keys)):
        key = np.uint32(keys[position])
        order[np.uint32(start[key])] = position
        start[key] += 1
    return order


@kernel
def first_equal_row(rows: np.ndarray, vertex_count: int) -> np.ndarray:
    """For each row, the number of the first row equal to it.

    Rows that agree so far form a group, and each further column splits the groups.
    """
    group = np.empty(len(rows), np.int32)
    for row in range(len(rows)):
        group[row] = rows[row, 0]
    for column in range(1, rows.shape[1]):
        seen_in = np.full(vertex_count, -1, np.int32)
        seen_at = np.empty(vertex_count, np.int32)
        for position in order_by(group, vertex_count if column == 1 else len(rows)):
            at = np.uint32(position)
            vertex = np.uint32(rows[at, column])
            first = seen_at[vertex] if seen_in[vertex] == group[at] else position
            seen_in[vertex], seen_at[vertex] = group[at], first
            group[at] = first
    return group


@kernel
def _count_distinct(
    rows: np.ndarray, first: np.ndarray, counted: int
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, moved to the front, and how often each is among the first `counted`."""
    times = np.zeros(len(rows), np.int32)
    for row in range(counted):
        times[np.uint32(first[row])] += 1
    kept = 0
    for row in range(len(rows)):
        for k in range(rows.shape[1]):
            rows[kept, k] = rows[row, k]
        times[kept] = times[row]
        kept += first[row] == row
    return rows[:kept], times[:kept]
