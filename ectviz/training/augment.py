"""Small changes that turn one training cloud into many."""

import numpy as np

from ectviz.shapes import Frame, Shape
from ectviz.shapes.manifolds import random_rotation
from ectviz.transforms import transform


def in_unit_ball(points: np.ndarray) -> np.ndarray:
    return Shape(points).frame.to_unit(points)


def unit_ect(points: np.ndarray, resolution: int) -> np.ndarray:
    """The smooth ECT of points that are in the unit ball already."""
    frame = Frame(np.zeros(points.shape[1]), 1)
    return transform(Shape(points), kind="smooth", resolution=resolution, frame=frame).values


def stretched(points: np.ndarray, random: np.random.Generator, most: float = 0.1) -> np.ndarray:
    """A little longer or shorter along each axis; a 3D shape is mirrored half of the time."""
    factors = np.exp(random.uniform(-most, most, points.shape[1]))
    factors[0] *= random.choice([-1, 1]) if points.shape[1] == 3 else 1
    return np.asarray(points * factors)


def bent(points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    waves = np.sin((points @ random.normal(0, 1.6, (3, 3)) + random.uniform(0, 7, 3)).astype("f4"))
    return np.asarray(points + waves @ random.normal(0, random.uniform(0, 0.08), (3, 3)))


def turned(points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return np.asarray(points @ random_rotation(points.shape[1], random))


def axes_swapped(points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return np.asarray(points[:, random.permutation(3)] * random.choice([-1, 1], 3))
