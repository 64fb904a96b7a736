"""The paper's four surfaces, and the parametric sheets that they are made from."""

from collections.abc import Callable

import numpy as np

from ectviz.shapes.shape import Shape
from ectviz.shapes.welding import clean

Coordinates = tuple[np.ndarray, np.ndarray, np.ndarray]


def sheet(place: Callable[[np.ndarray, np.ndarray], Coordinates], rows: int, columns: int) -> Shape:
    """The image of the unit square under `place(u, v)`, welded where it meets itself."""
    u, v = np.meshgrid(np.linspace(0, 1, rows + 1), np.linspace(0, 1, columns + 1), indexing="ij")
    number = np.arange(u.size).reshape(u.shape)
    quads = np.stack([number[:-1, :-1], number[1:, :-1], number[1:, 1:], number[:-1, 1:]], axis=2)
    triangles = quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return clean(np.stack(place(u, v), axis=2).reshape(-1, 3), triangles=triangles)


def sphere() -> Shape:
    def place(u: np.ndarray, v: np.ndarray) -> Coordinates:
        ring, turn = np.sin(np.pi * u), 2 * np.pi * v
        return ring * np.sin(turn), np.cos(np.pi * u), ring * np.cos(turn)

    return sheet(place, 40, 80)


def torus() -> Shape:
    def place(u: np.ndarray, v: np.ndarray) -> Coordinates:
        ring, turn = 1 + 0.4 * np.cos(2 * np.pi * v), 2 * np.pi * u
        return ring * np.cos(turn), ring * np.sin(turn), 0.4 * np.sin(2 * np.pi * v)

    return sheet(place, 96, 40)


def moebius() -> Shape:
    def place(u: np.ndarray, v: np.ndarray) -> Coordinates:
        across, turn = 0.8 * (v - 0.5), 2 * np.pi * u
        ring = 1 + across * np.cos(turn / 2)
        return ring * np.cos(turn), ring * np.sin(turn), across * np.sin(turn / 2)

    return sheet(place, 144, 16)


def cube() -> Shape:
    side = sheet(lambda u, v: (2 * u - 1, 2 * v - 1, np.ones_like(u)), 16, 16)
    sides = [np.roll(side.vertices * [1, s, s], axis, 1) for axis in range(3) for s in (1, -1)]
    triangles = [side.triangles + number * len(side.vertices) for number in range(6)]
    return clean(np.concatenate(sides), triangles=np.concatenate(triangles))


MANIFOLDS = {"sphere": sphere, "torus": torus, "cube": cube, "moebius": moebius}


def random_rotation(dimension: int, random: np.random.Generator) -> np.ndarray:
    q, r = np.linalg.qr(random.normal(size=(dimension, dimension)))
    rotation = q * np.sign(np.diag(r))
    rotation[0] *= np.linalg.det(rotation)
    return np.asarray(rotation)
