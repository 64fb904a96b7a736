"""A small shaded picture of a cloud, drawn without a graphics card."""

import numpy as np

from ectviz.shapes.poses import turn_matrix
from ectviz.shapes.shape import pad_to_3d

_FAR, _NEAR = np.array([34, 72, 128]), np.array([126, 206, 238])
_VIEW = turn_matrix((20, 0, 0)) @ turn_matrix((0, -32, 0))


def thumbnail(points: np.ndarray, side: int, dot: int = 2) -> np.ndarray:
    """(side, side, 4) bytes of points in the unit ball, with a transparent background."""
    x, y, depth = (points @ _VIEW.T if points.shape[1] == 3 else pad_to_3d(points)).T
    order = np.argsort(depth)
    zoom = 0.98 * (side - dot) / max(np.ptp(x), np.ptp(y), 1e-9)
    column, row = (
        ((along - (along.min() + along.max()) / 2) * zoom + (side - dot) / 2)
        .round()
        .astype(int)[order]
        for along in (x, -y)
    )
    nearness = ((depth - depth.min()) / np.ptp(depth) if np.ptp(depth) else depth * 0 + 0.5)[
        order, None
    ]
    colours = np.column_stack([_FAR + nearness * (_NEAR - _FAR), np.full(len(order), 255)])
    picture = np.zeros((side, side, 4), np.uint8)
    down, across = np.divmod(np.arange(dot * dot), dot)
    picture[row[:, None] + down, column[:, None] + across] = colours[:, None]
    return picture
