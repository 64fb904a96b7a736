"""STL, binary and text."""

import re
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ectviz import limits
from ectviz.errors import EctvizError
from ectviz.formats.text import read_text, scan
from ectviz.shapes import Shape
from ectviz.shapes.shape import pad_to_3d, single_precision
from ectviz.shapes.welding import clean_soup

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read(path: Path) -> Shape:
    with path.open("rb") as file:
        head = file.read(1024)
    promised = int.from_bytes(head[80:_HEADER_BYTES], "little")
    held = (path.stat().st_size - _HEADER_BYTES) // _FACET.itemsize
    # Binary files may start with "solid" too, but text never has a zero byte.
    if promised == held or b"\0" in head[80:] or not re.search(rb"(?i)solid|facet", head):
        if promised != held and not 0 < promised < held < promised + 2:
            raise EctvizError(
                f"its header promises {promised:,} triangles, but it holds {max(held, 0):,}; "
                "it is cut off, or is neither binary STL nor UTF-8 text"
            )
        limits.at_most(promised, limits.MAX_CELLS, "triangles")
        corners = np.fromfile(path, _FACET, promised, offset=_HEADER_BYTES)["corners"]
    else:
        corners = _text_corners(read_text(path))
    if not len(corners):
        raise EctvizError("it has no triangles")
    return clean_soup(corners)


def write(shape: Shape, file: BinaryIO) -> None:
    corners = pad_to_3d(single_precision(shape, "STL"))[shape.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), _FACET)
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-30)
    facets["corners"] = corners
    file.write(b"ectviz".ljust(80) + len(facets).to_bytes(4, "little"))
    file.write(facets.data)


def _text_corners(text: bytes) -> np.ndarray:
    rows = scan(text, keywords=("vertex",))
    corners = rows.columns(np.arange(len(rows)), [0, 1, 2])
    ending = text[rows.offsets[-1] if len(rows) else 0 :][:65_536]
    if len(rows) % 3 or not re.search(rb"(?i)end\s*solid", ending):
        raise EctvizError("it ends before `endsolid`, so it is cut off")
    return corners.reshape(-1, 3, 3)
