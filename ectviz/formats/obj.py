"""Wavefront OBJ. Corners are identified by position alone, so texture seams do not split."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from ectviz.errors import EctvizError
from ectviz.formats.text import Rows, read_text, scan, write_rows
from ectviz.shapes import Shape
from ectviz.shapes.polygons import chain, triangulate
from ectviz.shapes.shape import pad_to_3d
from ectviz.shapes.welding import clean

_VERTEX, _FACE, _LINE = range(3)


def read(path: Path) -> Shape:
    rows = scan(read_text(path), keywords=("v", "f", "l"))
    vertex_rows = np.flatnonzero(rows.keywords == _VERTEX)
    if not len(vertex_rows):
        raise EctvizError("it has no vertices (lines that start with `v`)")
    vertices = rows.columns(vertex_rows, [0, 1, 2])
    triangles = triangulate(vertices, *_corners(rows, _FACE, 3, vertex_rows))
    return clean(vertices, triangles=triangles, edges=chain(*_corners(rows, _LINE, 2, vertex_rows)))


def write(shape: Shape, file: BinaryIO) -> None:
    write_rows(file, pad_to_3d(shape.vertices), "v ")
    write_rows(file, shape.triangles + 1, "f ")
    write_rows(file, shape.edges + 1, "l ")


def _corners(
    rows: Rows, keyword: int, fewest: int, vertex_rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    chosen = np.flatnonzero(rows.keywords == keyword)
    sizes = rows.sizes[chosen]
    if (sizes < fewest).any():
        rows.refuse(chosen[(sizes < fewest).argmax()], "has too few corners; is the file cut off?")
    numbers = rows.runs(rows.starts[chosen], sizes)
    if (numbers < 0).any():  # these count back from the latest vertex
        so_far = np.repeat(np.searchsorted(vertex_rows, chosen), sizes)
        numbers = np.where(numbers < 0, numbers + so_far + 1, numbers)
    absent = ~((numbers >= 1) & (numbers <= len(vertex_rows)))
    if absent.any():
        row = np.repeat(chosen, sizes)[absent.argmax()]
        rows.refuse(row, f"uses a vertex index out of range; there are {len(vertex_rows):,}")
    return numbers - 1, sizes
