"""NPY and NPZ files, and arrays in memory: points, meshes and masks."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ectviz import limits
from ectviz.errors import EctvizError, damaged
from ectviz.formats.archives import check_archive
from ectviz.formats.labels import Labels
from ectviz.shapes import Shape
from ectviz.shapes.polygons import triangulate
from ectviz.shapes.shape import as_coordinates
from ectviz.shapes.welding import clean

ECT_MARK = "ectviz_format"
"""The array that makes an NPZ a saved ECT."""
_POINTS = ("vertices", "points", "verts", "xyz", "v")
_FACES = ("triangles", "faces", "f")
_MASKS = ("mask", "labels", "volume", "voxels")


def read_npy(path: Path) -> Shape | Labels:
    with damaged("NPY"):
        # Mapped, so that a header that promises more than the file holds costs nothing.
        array = np.lib.format.open_memmap(path, "r")
    return convert(np.asarray(array))


def read_npz(path: Path) -> Shape | Labels:
    arrays = {name.lower(): array for name, array in read_archive(path).items()}
    if ECT_MARK in arrays:
        raise EctvizError(
            "it is a saved ECT, not a shape; `ectviz reconstruct` makes a cloud of it"
        )
    points, faces, mask = (
        next((arrays[name] for name in names if name in arrays), None)
        for names in (_POINTS, _FACES, _MASKS)
    )
    if points is not None:
        points = as_coordinates(points)
        if faces is not None and faces.ndim == 2 and faces.shape[1] > 3:
            faces = triangulate(points, faces.ravel(), np.full(len(faces), faces.shape[1]))
        return clean(
            points, edges=arrays.get("edges"), triangles=faces, tetrahedra=arrays.get("tetrahedra")
        )
    if mask is not None:
        return Labels(mask, arrays.get("spacing", 1.0))
    if len(arrays) == 1:
        return convert(*arrays.values())
    raise EctvizError(f"name its array `points`, `vertices` or `mask`; it has {list(arrays)[:8]}")


def read_archive(path: Path, what: str = "NPZ") -> dict[str, np.ndarray]:
    with path.open("rb") as stream, damaged(what):
        check_archive(path, small=limits.MAX_VOXELS + 2**20, most_growth=20)
        with np.load(stream, allow_pickle=False) as archive:
            return {name: array for name, array in archive.items() if isinstance(array, np.ndarray)}


def write_npy(shape: Shape, file: BinaryIO) -> None:
    np.save(file, shape.vertices)


def convert(source: Any) -> Shape | Labels:
    if not isinstance(source, np.ndarray):
        return clean(source)
    array = source
    if array.dtype.names and {"x", "y"} <= set(array.dtype.names):
        array = np.stack([array[axis].ravel() for axis in "xyz" if axis in array.dtype.names], 1)
    if array.ndim in (2, 3) and array.dtype.kind in "biuf":
        limits.at_most(array.size, limits.MAX_VOXELS, "values")
        if _is_mask(array):
            return Labels(array)
        if array.ndim == 3:  # a depth camera's rows of points
            if len(array) > 1 and not np.isnan(array).any():
                raise EctvizError(f"its shape, {array.shape}, is that of several clouds; save one")
            array = array.reshape(-1, 3)
        elif len(array) in (2, 3) and array.shape[1] > limits.MAX_DIMENSION:
            array = array.T
    return clean(array)


def _is_mask(array: np.ndarray) -> bool:
    if array.ndim == 3:
        return array.dtype.kind != "f" or array.shape[2] != 3
    if array.dtype == bool or min(array.shape) > limits.MAX_DIMENSION:
        return True
    return (
        array.dtype.kind != "f" and min(array.shape) > 3 and bool(np.isin(array, (0, 1, 255)).all())
    )
