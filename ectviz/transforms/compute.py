"""From a shape to its transform."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ectviz import limits
from ectviz.choices import Kind, check_choice
from ectviz.errors import EctvizError
from ectviz.shapes import Frame, Shape
from ectviz.shapes.frame import reach
from ectviz.transforms.directions import resolve
from ectviz.transforms.ect import Ect, from_curves
from ectviz.transforms.exact import exact_curves
from ectviz.transforms.smooth import smooth_curves, unit_points

Resolution = int | tuple[int, int]


def transform(
    shape: Shape,
    *,
    kind: Kind = "exact",
    resolution: Resolution = 128,
    directions: str | ArrayLike = "axis-pairs",
    frame: Frame | None = None,
    rotation: ArrayLike | None = None,
) -> Ect:
    """The shape's Euler Characteristic Transform.

    `resolution` is the number of thresholds and of directions, or a pair of them. `directions`
    is "axis-pairs", "sphere", or an array of vectors. `frame` replaces the shape's own centre
    and scale. `rotation` turns the shape about that centre first, at no cost.

    >>> triangle = Shape([[0, 0], [1, 0], [0, 1]], triangles=[[0, 1, 2]])
    >>> transform(triangle, resolution=4).values[0, -1]
    array([1, 1, 1, 1], dtype=int32)
    """
    if not isinstance(shape, Shape):
        raise EctvizError(f"expected a Shape, not {type(shape).__name__}; `load` makes one")
    check_choice(kind, Kind, "kind")
    thresholds, count = check_resolution(resolution)
    layout, vectors = resolve(directions, shape.dimension, count)
    channels, count, _ = vectors.shape
    limits.at_most(channels * count * thresholds, limits.MAX_ECT_VALUES, "values in one ECT")
    frame = shape.frame if frame is None else _holding(shape, frame)

    mirrored = layout == "axis-pairs" and count % 2 == 0
    looked_along = (vectors[:, : count // 2] if mirrored else vectors).reshape(-1, shape.dimension)
    if rotation is not None:  # turning the directions back is cheaper than turning the shape
        looked_along = looked_along @ _orthogonal(rotation, shape.dimension)
    if kind in ("exact", "sect"):
        curves, opposite = exact_curves(shape, frame, looked_along, thresholds)
    else:
        points = unit_points(shape, frame)
        curves, opposite = smooth_curves(
            points, looked_along, thresholds, density=kind == "density"
        )
    values = from_curves(curves, channels)
    if mirrored:
        values = np.concatenate([values, from_curves(opposite, channels)], axis=2)
    if kind == "sect":
        values = (values - values.mean(1, keepdims=True)).cumsum(1) * (2 / (thresholds - 1))
    return Ect(values, kind, layout, vectors, frame)


def check_resolution(resolution: Resolution) -> tuple[int, int]:
    sizes = tuple(resolution) if isinstance(resolution, tuple | list) else (resolution, resolution)
    if len(sizes) != 2 or not all(
        isinstance(size, Integral) and least <= size <= limits.MAX_RESOLUTION
        for size, least in zip(sizes, (2, 1), strict=True)
    ):
        raise EctvizError(
            f"the resolution must be a whole number from 2 to {limits.MAX_RESOLUTION}, "
            f"not {resolution}"
        )
    return int(sizes[0]), int(sizes[1])


def _holding(shape: Shape, frame: Frame) -> Frame:
    if len(frame.centre) != shape.dimension:
        raise EctvizError(f"the frame is {len(frame.centre)}D, but the shape is {shape.dimension}D")
    needed = reach(shape.vertices, np.array(frame.centre))
    if needed > frame.scale * (1 + 1e-6):
        raise EctvizError(
            f"the shape reaches {needed:.7g} from the frame's centre, "
            f"past its scale of {frame.scale:.7g}"
        )
    return frame


def _orthogonal(rotation: ArrayLike, dimension: int) -> np.ndarray:
    matrix = np.asarray(rotation, np.float64)
    identity = np.eye(dimension)
    if matrix.shape != identity.shape or not np.abs(matrix @ matrix.T - identity).max() < 1e-6:
        raise EctvizError(f"the rotation must be an orthogonal {dimension} x {dimension} matrix")
    return matrix
