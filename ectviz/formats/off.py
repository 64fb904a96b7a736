"""Geomview's OFF, with or without colours and normals."""

import re
from pathlib import Path

import numpy as np

from ectviz.errors import EctvizError
from ectviz.formats.text import read_text, scan
from ectviz.shapes import Shape
from ectviz.shapes.polygons import chain, triangulate
from ectviz.shapes.welding import clean

# The counts may follow the word on its line, even without a space, as ModelNet's do.
_HEADER = re.compile(rb"(?:^|(?<=\r))[ \t]*(?:ST)?C?N?OFF(?=[\s\d#])", re.IGNORECASE | re.MULTILINE)


def read(path: Path) -> Shape:
    text = read_text(path)
    header = _HEADER.search(text, 0, 65_536)
    rows = scan(text, header.end()) if header else None
    if not rows:
        raise EctvizError("it does not start with OFF and the numbers of vertices and faces")
    vertex_count, face_count = rows.columns(np.array([0]), [0, 1])[0]
    if not (vertex_count >= 0 and face_count >= 0):
        rows.refuse(0, "should give the numbers of vertices and faces")
    if (
        not vertex_count + face_count
        <= len(rows) - 1
        <= vertex_count + face_count + rows.values[2:3].sum()
    ):
        raise EctvizError(
            f"its header promises {vertex_count:,.0f} vertices and {face_count:,.0f} faces, "
            f"but {len(rows) - 1:,} lines follow; is the file cut off?"
        )
    vertices = rows.columns(np.arange(int(vertex_count)) + 1, [0, 1, 2])
    faces = np.arange(int(face_count)) + 1 + len(vertices)
    corners, sizes = rows.counted_runs(faces, rows.starts[faces])
    edges = (
        chain(corners, sizes)[np.repeat(sizes == 2, (sizes - 1).clip(0))] if 2 in sizes else None
    )
    return clean(vertices, triangles=triangulate(vertices, corners, sizes), edges=edges)
