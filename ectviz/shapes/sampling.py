"""Points spread over a shape."""

import numpy as np

from ectviz.shapes.frame import triangle_areas
from ectviz.shapes.shape import Shape

_GOLDEN_TURN = (5**0.5 - 1) / 2


def sample(shape: Shape, count: int, seed: int = 0, *, even: bool = True) -> np.ndarray:
    """`count` points on the shape: by area on a surface, by length on a graph.

    `even` spaces them regularly; otherwise each is drawn independently. A cloud gives a random
    choice of its points, repeated only if it has too few.
    """
    random = np.random.default_rng(seed)
    if even:
        along = (np.arange(count) + random.random()) / count
        across = (np.arange(count) * _GOLDEN_TURN + random.random()) % 1
    else:
        along, across = random.random((2, count))
    vertices = shape.vertices
    if shape.kind != "cloud":
        areas = triangle_areas(vertices, shape.surface)
        if areas.sum() > 0:
            chosen, share = _spread(along, areas)
            a, b, c = (vertices[corner] for corner in shape.surface[chosen].T)
            return a + np.sqrt(share)[:, None] * (b - a + across[:, None] * (c - b))
        starts, ends = (vertices[end] for end in shape.cells.edges.T)
        lengths = np.linalg.norm(ends - starts, axis=1)
        if lengths.sum() > 0:
            chosen, share = _spread(along, lengths)
            return starts[chosen] + share[:, None] * (ends[chosen] - starts[chosen])
    chosen = random.choice(len(vertices), min(count, len(vertices)), replace=False)
    return vertices[np.resize(chosen, count)]


def _spread(along: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay the cells end to end on [0, 1): which one each position falls in, and how far in."""
    ends = np.cumsum(sizes)
    position = along * ends[-1]
    chosen = np.searchsorted(ends, position, side="right").clip(max=len(sizes) - 1)
    share = 1 - (ends[chosen] - position) / np.maximum(sizes[chosen], np.finfo(float).tiny)
    return chosen, share.clip(0, 1)
