"""Lighter copies of large shapes, to draw and to turn."""

from weakref import WeakKeyDictionary

import numpy as np

from ectviz.shapes import Shape
from ectviz.shapes.cells import proper_and_distinct
from ectviz.shapes.shape import pad_to_3d
from ectviz.studio.view import Geometry

MOST_CELLS, MOST_POINTS = 200_000, 60_000
_geometries: WeakKeyDictionary[Shape, Geometry] = WeakKeyDictionary()
_stand_ins: WeakKeyDictionary[Shape, Shape] = WeakKeyDictionary()


def is_heavy(shape: Shape) -> bool:
    if shape.kind == "cloud":
        return len(shape.vertices) > 4 * MOST_POINTS
    return len(shape.edges) + len(shape.triangles) + len(shape.tetrahedra) > MOST_CELLS


def stand_in(shape: Shape) -> Shape:
    """The shape itself if it is light; otherwise fewer points, or a coarser surface."""
    if not is_heavy(shape):
        return shape
    if shape not in _stand_ins:
        _stand_ins[shape] = _thinned(shape) if shape.kind == "cloud" else _clustered(shape)
    return _stand_ins[shape]


def geometry_of(shape: Shape) -> Geometry:
    if shape not in _geometries:
        light = stand_in(shape)
        points = pad_to_3d(shape.frame.to_unit(light.vertices)).astype(np.float32)
        # A mesh's own triangles keep their winding, which shading needs.
        triangles = light.surface if len(light.tetrahedra) else light.triangles
        _geometries[shape] = Geometry(points, triangles, light.edges)
    return _geometries[shape]


def _thinned(cloud: Shape) -> Shape:
    chosen = np.random.default_rng(0).choice(len(cloud.vertices), MOST_POINTS, replace=False)
    return Shape(cloud.vertices[chosen])


def _clustered(shape: Shape) -> Shape:
    """Vertices in one cell of a grid become their mean; the grid coarsens until few are left."""
    vertices, edges = shape.vertices, shape.edges
    triangles = shape.surface if len(shape.tetrahedra) else shape.triangles
    side = 160 if shape.dimension == 3 else 1024
    while len(triangles) + len(edges) > MOST_CELLS // 2:
        cell = np.zeros(len(vertices), np.int32)
        for along, centre in zip(vertices.T, shape.frame.centre, strict=True):
            step = ((along - centre) * (side / 2 / shape.frame.scale) + side / 2).astype(np.int32)
            cell = cell * side + step.clip(0, side - 1)
        cluster = (np.cumsum(np.bincount(cell) > 0, dtype=np.int32) - 1)[cell]
        sizes = np.bincount(cluster)
        vertices = np.stack([np.bincount(cluster, along) / sizes for along in vertices.T], axis=1)
        triangles, edges = (
            proper_and_distinct(cluster[rows], len(sizes)) for rows in (triangles, edges)
        )
        side = int(side * 0.7)
    return Shape(vertices, triangles=triangles, edges=edges)
