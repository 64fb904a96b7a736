"""Solids as cubes of voxels, centred, with the longest side spanning the cube."""

import numpy as np
from scipy import ndimage

from ectviz.shapes.frame import bounds, triangle_areas
from ectviz.shapes.sampling import sample
from ectviz.shapes.shape import Shape


def voxelise(mesh: Shape, side: int) -> np.ndarray:
    """The voxels that the surface touches, and those that it encloses."""
    (low, high), size = bounds(mesh.vertices), mesh.extent.max() or 1.0
    area = triangle_areas(mesh.vertices, mesh.surface).sum() * (side / size) ** 2
    points = sample(mesh, int(np.clip(16 * area, 4 * side**2, side**3)))
    cells = (((points - (low + high) / 2) / size + 0.5) * side).astype(int).clip(0, side - 1)
    touched = np.zeros((side,) * 3, bool)
    touched[tuple(cells.T)] = True
    return ~outside(~touched)


def outside(free: np.ndarray) -> np.ndarray:
    """The free voxels that can be reached from beyond the grid."""
    regions, _ = ndimage.label(np.pad(free, 1, constant_values=True))
    return np.asarray(regions[1:-1, 1:-1, 1:-1] == regions[0, 0, 0])


def sealed(voxels: np.ndarray) -> np.ndarray:
    """Filled where a gap of a voxel or two had left it hollow."""
    free = ~ndimage.maximum_filter(voxels, 3, mode="constant")
    return np.asarray(voxels | ndimage.maximum_filter(free & ~outside(free), 3))


def is_whole(voxels: np.ndarray) -> bool:
    """Whether one piece holds all but crumbs, and comes near every wall of the cube."""
    pieces, count = ndimage.label(voxels)
    if not count:
        return False
    sizes = np.bincount(pieces[voxels])
    return bool(sizes.max() > 0.995 * sizes.sum() and box_of(pieces == sizes.argmax()).min() > 0.9)


def box_of(voxels: np.ndarray) -> np.ndarray:
    """The size along each axis, as a share of the cube's side."""
    return np.array(_cropped(voxels).shape) / len(voxels)


def spanning(voxels: np.ndarray) -> np.ndarray:
    """Stretched to fill the cube along every axis."""
    values, side = _cropped(voxels).astype(np.float32), len(voxels)
    for _ in range(3):
        at = ((np.arange(side) + 0.5) * len(values) / side - 0.5).clip(0, len(values) - 1)
        weights = (1 - np.abs(at[:, None] - np.arange(len(values)))).clip(min=0).astype(np.float32)
        values = np.tensordot(values, weights, (0, 1))
    return np.asarray(values >= 0.5)


def _cropped(voxels: np.ndarray) -> np.ndarray:
    return np.asarray(voxels[ndimage.find_objects(voxels.view(np.uint8))[0]])
