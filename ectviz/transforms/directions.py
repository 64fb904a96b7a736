"""The sets of directions that a transform looks along."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from ectviz.choices import Layout
from ectviz.errors import EctvizError

GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def axis_pairs(dimension: int, count: int) -> np.ndarray:
    """(channel, direction, dimension): a full turn in the plane of each pair of axes."""
    angles = np.arange(count) * (2 * np.pi / count)
    pairs = list(combinations(range(dimension), 2))
    vectors = np.zeros((len(pairs), count, dimension))
    for channel, (a, b) in enumerate(pairs):
        vectors[channel, :, a], vectors[channel, :, b] = np.cos(angles), np.sin(angles)
    return vectors


def axis_pair_names(dimension: int) -> list[str]:
    axes = "xyz" if dimension <= 3 else [f"x{axis + 1}" for axis in range(dimension)]
    return [a + b for a, b in combinations(axes[:dimension], 2)]


def sphere(dimension: int, count: int) -> np.ndarray:
    """(direction, dimension), spread evenly: a circle in 2D, a Fibonacci spiral in 3D."""
    if dimension == 2:
        return np.asarray(axis_pairs(2, count)[0])
    if dimension > 3:
        from scipy.stats import norm, qmc  # slow to import, and seldom needed

        return _unit(norm.ppf(qmc.Halton(dimension, seed=0).random(count)))
    steps = np.arange(count)
    z = 1 - (2 * steps + 1) / count
    ring = np.sqrt(1 - z * z)
    return np.stack(
        [ring * np.cos(steps * GOLDEN_ANGLE), ring * np.sin(steps * GOLDEN_ANGLE), z], 1
    )


def hemisphere(dimension: int, count: int) -> np.ndarray:
    """Half of `sphere`. For a cloud, the opposite directions would add nothing."""
    return sphere(dimension, 2 * count)[:count]


def resolve(choice: str | ArrayLike, dimension: int, count: int) -> tuple[Layout, np.ndarray]:
    """The layout's name and its (channel, direction, dimension) unit vectors."""
    if isinstance(choice, str):
        if choice == "axis-pairs":
            return "axis-pairs", axis_pairs(dimension, count)
        if choice == "sphere":
            return "sphere", sphere(dimension, count)[None]
        raise EctvizError(f"unknown directions {choice!r}; use axis-pairs, sphere or unit vectors")
    try:
        vectors = np.array(choice, np.float64, ndmin=3)
    except (TypeError, ValueError) as error:
        raise EctvizError("directions must be an array of numbers") from error
    if vectors.ndim != 3 or vectors.shape[2] != dimension or not vectors.size:
        raise EctvizError(
            f"directions need {dimension} numbers a row, but have the shape {np.shape(choice)}"
        )
    lengths = np.linalg.norm(vectors, axis=2)
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise EctvizError("a direction is zero or not finite")
    return "custom", _unit(vectors)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
