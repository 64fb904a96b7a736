"""A mask of pixels or voxels, as the union of closed squares or cubes."""

from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ectviz import limits
from ectviz.errors import EctvizError
from ectviz.shapes.frame import Frame, reach
from ectviz.shapes.shape import Shape, ShapeKind


class Cubical(Shape):
    """Voxels that touch at a face, an edge or a corner are connected.

    `spacing` is the voxel's size, or a matrix whose rows are its edges; `origin` is the centre
    of voxel 0. `vertices` and `triangles` hold only what is seen from outside; the counts and
    the exact transform are those of the whole cubical complex.

    >>> ring = np.ones((3, 3), bool)
    >>> ring[1, 1] = False
    >>> Cubical(ring).euler
    0
    """

    def __init__(
        self,
        mask: ArrayLike,
        spacing: ArrayLike = 1.0,
        origin: ArrayLike = 0.0,
        *,
        name: str = "mask",
        notes: tuple[str, ...] = (),
    ) -> None:
        full = np.asarray(mask, bool)
        if full.ndim not in (2, 3):
            raise EctvizError(f"a mask needs 2 or 3 axes, not {full.ndim}")
        limits.at_most(full.size, limits.MAX_VOXELS, "voxels")
        if not full.any():
            raise EctvizError("the mask is empty")
        self.axes = _as_axes(spacing, full.ndim)
        used = [np.flatnonzero(full.any(_others(axis, full.ndim))) for axis in range(full.ndim)]
        self.mask = full[tuple(slice(span[0], span[-1] + 1) for span in used)].copy()
        self.mask.flags.writeable = False
        self.origin = np.asarray(origin, float) + np.array([span[0] for span in used]) @ self.axes
        self._surroundings = _surroundings(self.mask)
        corners, triangles = _outside(self.mask) if full.ndim == 3 else _strips(self.mask)
        super().__init__(self._place(corners), triangles=triangles, name=name, notes=notes)

    @property
    def kind(self) -> ShapeKind:
        return "volume" if self.mask.ndim == 3 else "mesh"

    @cached_property
    def counts(self) -> tuple[int, int, int, int]:
        """The numbers of corners, edges, squares and cubes."""
        _, patterns = self._rim
        often = np.bincount(patterns, minlength=256)
        full = 2 ** (2**self.mask.ndim) - 1
        often[full] = np.count_nonzero(self._surroundings == full)
        cells = often[: full + 1] @ _cells_ending_here(self.mask.ndim)[:, 0]
        corners, edges, squares, cubes = np.pad(cells, (0, 3 - self.mask.ndim)).tolist()
        return corners, edges, squares, cubes

    @cached_property
    def frame(self) -> Frame:
        # By area for pixels, as for any surface; by the mean of the corners for voxels.
        cells, shift = (self.mask, 0.5) if self.mask.ndim == 2 else (self._surroundings > 0, 0.0)
        profiles = [
            np.count_nonzero(cells, _others(axis, cells.ndim)) for axis in range(cells.ndim)
        ]
        mean = np.array([np.average(np.arange(len(each)), weights=each) for each in profiles])
        centre = self._place(mean + shift)
        return Frame(centre, reach(self.vertices, centre))

    @cached_property
    def surface(self) -> np.ndarray:
        return self.triangles.copy()

    @cached_property
    def critical_corners(self) -> list[list[tuple[int, Shape]]]:
        """For each orthant of directions, the corners that add one, and those that take one off."""
        corners, patterns = self._rim
        points = self._place(np.stack(np.unravel_index(corners, self._surroundings.shape), 1))
        changes = _cells_ending_here(self.mask.ndim) @ (-1) ** np.arange(self.mask.ndim + 1)
        return [
            [
                (sign, Shape(np.repeat(points, times, axis=0)))
                for sign in (1, -1)
                if (times := (sign * change).clip(min=0)[patterns]).any()
            ]
            for change in changes.T
        ]

    def mapped(self, matrix: np.ndarray, about: ArrayLike = 0.0) -> "Cubical":
        origin = matrix @ (self.origin - np.asarray(about))
        return Cubical(self.mask, self.axes @ matrix.T, origin, name=self.name, notes=self.notes)

    def describe(self) -> dict[str, Any]:
        *_, squares, cubes = self.counts
        cells = {"triangles": 0, "tetrahedra": 0, "squares": squares, "cubes": cubes}
        return super().describe() | cells

    @cached_property
    def _rim(self) -> tuple[np.ndarray, np.ndarray]:
        """The corners with both full and empty voxels around them, and their patterns."""
        flat = self._surroundings.ravel()
        corners = np.flatnonzero((flat > 0) & (flat < 2 ** (2**self.mask.ndim) - 1))
        return corners, flat[corners]

    def _place(self, corners: np.ndarray) -> np.ndarray:
        return np.asarray(self.origin + (corners - 0.5) @ self.axes)


def _as_axes(spacing: ArrayLike, count: int) -> np.ndarray:
    axes = np.array(spacing, float)
    if axes.ndim < 2 and axes.size in (1, count):
        axes = np.eye(count) * axes
    usable = axes.ndim == 2 and len(axes) == count and np.isfinite(axes).all()
    if not usable or np.linalg.matrix_rank(axes) < count:
        raise EctvizError(f"the voxel spacing must be {count} finite sizes, none of them zero")
    return axes


def _others(axis: int, count: int) -> tuple[int, ...]:
    return tuple(other for other in range(count) if other != axis)


def _surroundings(mask: np.ndarray) -> np.ndarray:
    """For each corner, one bit for each voxel around it. Bit b is ahead on the axes set in b."""
    bits = np.pad(mask, 1).view(np.uint8)
    for axis in range(mask.ndim):
        along = bits.swapaxes(0, axis)
        shifted = along[1:] * np.uint8(1 << (1 << axis))
        shifted |= along[:-1]
        bits = shifted.swapaxes(0, axis)
    return bits


@cache
def _cells_ending_here(axes: int) -> np.ndarray:
    """(pattern, orthant, dimension): how many cells have this corner as their highest one."""
    patterns, around = np.arange(2**2**axes), range(2**axes)
    table = np.zeros((len(patterns), 2**axes, axes + 1), np.int64)
    for orthant, spanned in product(around, around):
        # The cell reaches back along the spanned axes, and is there if a voxel holding it is.
        holders = sum(1 << voxel for voxel in around if (voxel ^ orthant) & spanned == spanned)
        table[:, orthant, spanned.bit_count()] += patterns & holders > 0
    return table


def _outside(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners and triangles of the squares between full and empty voxels."""
    grid = np.add(mask.shape, 1)
    strides = np.array([grid[1] * grid[2], grid[2], 1])
    quads, count = [], 0
    for axis in range(3):
        changes = np.diff(mask, axis=axis, prepend=False, append=False)
        count += 2 * int(np.count_nonzero(changes))
        limits.at_most(count, limits.MAX_CELLS, "surface triangles")
        first = strides @ np.array(np.unravel_index(np.flatnonzero(changes), changes.shape))
        u, v = strides[list(_others(axis, 3))]
        quads.append((first[:, None] + [0, u, u + v, v]).astype(np.int32))
    corners, renumbered = np.unique(np.concatenate(quads), return_inverse=True)
    return np.stack(np.unravel_index(corners, grid), 1), _halved(renumbered.reshape(-1, 4))


def _strips(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners and triangles of each run of pixels."""
    changes = np.diff(mask, axis=1, prepend=False, append=False)
    limits.at_most(int(np.count_nonzero(changes)), limits.MAX_CELLS, "pixel edges")
    starts, ends = np.argwhere(changes).reshape(-1, 2, 2).swapaxes(0, 1)
    step = np.array([1, 0])
    corners = np.stack([starts, starts + step, ends + step, ends], 1).reshape(-1, 2)
    return corners, _halved(np.arange(len(corners)).reshape(-1, 4))


def _halved(quads: np.ndarray) -> np.ndarray:
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
