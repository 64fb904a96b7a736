"""Sets of solids to train on and to score against."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ectviz.errors import EctvizError, about, damaged
from ectviz.evaluation.labelled import Labelled, labels_in_folder, labels_in_npz, with_validation
from ectviz.formats.loading import load, shape_files
from ectviz.shapes.voxels import voxelise


@dataclass(frozen=True)
class VoxelSet(Labelled):
    bits: np.ndarray
    """(shape, x, y, z / 8), as `np.packbits` gives"""

    def voxels(self, index: int) -> np.ndarray:
        return np.unpackbits(self.bits[index], axis=-1).view(bool)


def load_voxels(source: str | Path, side: int) -> VoxelSet:
    """A folder of meshes, or an .npz with `voxels` (shapes, side, side, side) or their `bits`."""
    path = Path(source)
    with about(path):
        bits, classes, splits = (_from_folder if path.is_dir() else _from_npz)(path, side)
        if not bits.any((1, 2, 3)).all():
            raise EctvizError("some of its solids are empty")
    return VoxelSet(path.resolve().name, classes, with_validation(classes, splits), bits)


def _from_npz(path: Path, side: int) -> tuple[np.ndarray, ...]:
    with path.open("rb") as stream, damaged("NPZ"), np.load(stream) as file:
        if "bits" not in file and "voxels" not in file:
            raise EctvizError("it needs an array `voxels` of shape (shapes, x, y, z)")
        bits = file["bits"] if "bits" in file else np.packbits(file["voxels"] > 0, axis=-1)
        if bits.shape[1:] != (side, side, side // 8) or bits.dtype != np.uint8:
            raise EctvizError(f"this model needs solids of {side} voxels a side")
        return bits, *labels_in_npz(file, len(bits), path.stem)


def _from_folder(folder: Path, side: int) -> tuple[np.ndarray, ...]:
    paths, bits = shape_files(folder), []
    for path in paths:
        mesh = load(path)
        if mesh.dimension != 3 or mesh.kind not in ("mesh", "volume"):
            raise EctvizError(f"{path.name} is no 3D mesh; `ectviz solid` makes one from a cloud")
        bits.append(np.packbits(voxelise(mesh, side), axis=-1))
    return np.array(bits), *labels_in_folder(folder, paths)
