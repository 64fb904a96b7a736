"""A watertight surface around any cloud, with no need for normals.

A ball too large to slip between the points rolls over them. What it cannot reach is the solid.
"""

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from ectviz.errors import EctvizError
from ectviz.limits import check_solid_resolution
from ectviz.shapes.frame import bounds
from ectviz.shapes.sampling import sample
from ectviz.shapes.shape import Shape
from ectviz.shapes.solids import main_piece, solid_surface
from ectviz.shapes.voxels import outside

_MOST_POINTS = 400_000
_WIDEST_HOLE = 0.16  # of the shape's longest side; wider openings are taken to be meant
_CRUMB = 0.002  # of the largest piece's volume


def make_solid(source: Shape | np.ndarray, resolution: int = 128) -> Shape:
    """A watertight mesh in the source's units, with `resolution` samples along its longest side.

    >>> import ectviz
    >>> make_solid(ectviz.reconstruct(ectviz.sample("torus")), 48).euler
    0
    """
    shape = source if isinstance(source, Shape) else Shape(source)
    check_solid_resolution(resolution)
    if shape.dimension != 3:
        raise EctvizError(f"a solid is made from a 3D shape, not a {shape.dimension}D one")
    count = min(len(shape.vertices), _MOST_POINTS) if shape.kind == "cloud" else _MOST_POINTS
    given = sample(shape, count)
    low, high = bounds(given)
    voxel = (high - low).max() / resolution
    if not voxel > 0 or len(points := _one_a_voxel((given - low) / voxel)) < 32:
        raise EctvizError("it has too few distinct points to make a solid")

    spacing = _spacing(points, resolution)
    widest = max(2.5 * spacing, _WIDEST_HOLE / 2 * resolution)
    margin = int(widest) + 3
    points += margin
    size = tuple(np.ceil(points.max(0)).astype(int) + margin + 1)
    nearest, distance = _nearest(points, size)
    radius, free = _roll(distance, spacing, widest)

    # Where the ball's centre stops, found to a fraction of a voxel.
    rim = np.nonzero(free & (distance <= radius + 1))
    touched = points[nearest[rim]]
    stops = touched + (np.column_stack(rim) - touched) * (radius / distance[rim])[:, None]
    blur = max(0.9, 0.45 * spacing)
    depth = np.where(free, -distance, _nearest(stops, size)[1] - radius)
    depth = ndimage.gaussian_filter(depth, blur)
    # The ball sinks a little between points, and a single sheet would have no thickness at all.
    thickest = ndimage.maximum_filter(depth, 2 * int(max(1, 0.5 * spacing)) + 1)
    among_points = (3.8 - ndimage.gaussian_filter(distance, blur) / blur).clip(0, 1)
    wanted = ndimage.gaussian_filter((0.8 - thickest).clip(0, 0.8 + blur) * among_points, 1)
    depth += np.maximum(wanted, 0.1 * spacing)

    surface = main_piece(solid_surface(depth / 2), _CRUMB)
    vertices = low + voxel * ((surface.vertices + 0.5) * max(size) - 0.5 - margin)
    return Shape(vertices, triangles=surface.triangles, name=f"{shape.name} solid")


def _one_a_voxel(points: np.ndarray) -> np.ndarray:
    cells = points.round().astype(int).T
    return points[np.unique(np.ravel_multi_index(cells, cells.max(1) + 1), return_index=True)[1]]


def _spacing(points: np.ndarray, resolution: int) -> float:
    """The side of the square that a point has to itself, where they lie thinly."""
    sixth = KDTree(points).query(points[:: 1 + len(points) // 4000], [7])[0]
    return min(float(np.quantile(sixth, 0.7)) * (np.pi / 6) ** 0.5, resolution / 12)


def _nearest(points: np.ndarray, size: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """For each voxel, the number of a point that is as good as nearest, and how far that is."""
    held = np.full(size, -1, np.int32)
    held[tuple(points.round().astype(int).T)] = np.arange(len(points))
    found = ndimage.distance_transform_edt(held < 0, return_distances=False, return_indices=True)
    nearest = held[tuple(found)]
    squared = np.zeros(size, np.float32)
    for own, along in zip(np.indices(size, np.float32, sparse=True), points.T, strict=True):
        squared += (along.astype(np.float32)[nearest] - own) ** 2
    return nearest, np.sqrt(squared)


def _roll(distance: np.ndarray, spacing: float, widest: float) -> tuple[float, np.ndarray]:
    """The ball that is shut out of the most room, and the voxels where its centre can be.

    A smaller one slips inside, and a larger one only blurs the shape.
    """
    smallest, for_sheets = max(1.3 * spacing, 2.0), max(2.2 * spacing, 2.0)
    chosen, most = (for_sheets, outside(distance > for_sheets)), 0.0
    for radius in np.geomspace(smallest, widest, 2 + int(4 * np.log(widest / smallest))):
        free = outside(distance > radius)
        room = int(np.count_nonzero((distance > radius) & ~free))
        if room > most:
            chosen = radius, free
        most = max(
            most, room, float(2 * radius) ** 3
        )  # a pocket smaller than the ball is no inside
    return chosen
