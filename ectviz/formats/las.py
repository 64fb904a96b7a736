"""LAS and LAZ laser scans."""

import struct
from pathlib import Path

import laspy
import numpy as np

from ectviz import limits
from ectviz.errors import EctvizError, damaged
from ectviz.shapes import Shape
from ectviz.shapes.welding import clean


def read(path: Path) -> Shape:
    with damaged("LAS"):
        _check_header(path)
        with laspy.open(path, read_evlrs=False, laz_backend=laspy.LazBackend.Lazrs) as file:
            promised = file.header.point_count
            limits.at_most(promised, limits.MAX_VERTICES, "points")
            # In chunks, so that memory follows what the file holds and not what it promises.
            step = 2**25 // file.header.point_format.size
            chunks = [np.stack([c.x, c.y, c.z], axis=1) for c in file.chunk_iterator(step)]
    held = sum(len(chunk) for chunk in chunks)
    if held != promised:
        raise EctvizError(
            f"its header promises {promised:,} points, but it holds {held:,}; it is cut off"
        )
    return clean(np.concatenate(chunks or [np.empty((0, 3))]))


def _check_header(path: Path) -> None:
    """The library would loop over, or allocate for, whatever counts a damaged file gives."""
    size = path.stat().st_size
    with path.open("rb") as file:
        signature, points_at, records, point_format = struct.unpack("<4s92xIIB", file.read(105))
        if signature != b"LASF" or not 54 * records <= points_at <= size:
            raise ValueError("its header is not valid")
        if point_format & 0x80:  # compressed: the points start with where their chunk table is
            file.seek(points_at)
            (table_at,) = struct.unpack("<q", file.read(8))
            if table_at == -1:
                file.seek(size - 8)
                (table_at,) = struct.unpack("<q", file.read(8))
            file.seek(min(max(table_at, 0), size) + 4)
            if struct.unpack("<I", file.read(4))[0] > size:
                raise ValueError("its chunk table is not valid")
