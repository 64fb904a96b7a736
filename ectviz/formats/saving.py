"""One `save` for shapes, clouds and transforms."""

import os
from pathlib import Path

from numpy.typing import ArrayLike

from ectviz.errors import EctvizError, about
from ectviz.formats.atomic import replacing
from ectviz.formats.loading import function_at
from ectviz.formats.suffixes import CLOUD_SUFFIXES, ECT_SUFFIXES, WRITERS, check_suffix
from ectviz.shapes import Shape
from ectviz.transforms import Ect

_SUFFIXES = {"cloud": CLOUD_SUFFIXES, "graph": (".ply", ".obj", ".vtp"), "mesh": tuple(WRITERS)}


def save(what: Shape | Ect | ArrayLike, path: str | os.PathLike[str]) -> None:
    """Write a shape, an array of points or an ECT, in the format that the file's ending names.

    The file appears whole or not at all. XYZ, CSV and NPY hold a mesh's vertices only, and a
    volume is written as its surface.
    """
    path = Path(path)
    with about(path):
        if isinstance(what, Ect):
            suffix = check_suffix(path, ECT_SUFFIXES, "write an ECT to")
            write = function_at(f"ect_files.write_{suffix[1:]}")
        else:
            what = _drawable(what if isinstance(what, Shape) else Shape(what))
            suffix = check_suffix(path, _SUFFIXES[what.kind], f"write a {what.kind} to")
            if what.dimension > 3 and suffix != ".npy":
                raise EctvizError(f"only .npy can hold a {what.dimension}D shape")
            write = function_at(WRITERS[suffix])
        with replacing(path) as partial, partial.open("wb") as file:
            write(what, file)


def _drawable(shape: Shape) -> Shape:
    return Shape(shape.vertices, triangles=shape.surface) if shape.kind == "volume" else shape
