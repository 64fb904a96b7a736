"""Endless training shapes that need no data: creatures, machine parts, tangles and scans."""

from collections.abc import Callable

import numpy as np

from ectviz.errors import EctvizError
from ectviz.shapes import Shape
from ectviz.shapes.contour import contour
from ectviz.shapes.manifolds import MANIFOLDS, random_rotation

_SIDE, _SPAN = 88, 1.3
_AXIS = np.linspace(-_SPAN, _SPAN, _SIDE, dtype=np.float32)
Distance = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def random_shape(random: np.random.Generator) -> Shape:
    if random.random() < 0.06:
        return list(MANIFOLDS.values())[random.integers(len(MANIFOLDS))]()
    style = (_creature, _machine_part, _tangle)[random.choice(3, p=[0.62, 0.28, 0.1])]
    try:
        shape = style(random).surface()
    except EctvizError:  # the cuts left nothing
        return random_shape(random)
    return _opened(shape, random) if random.random() < 0.15 else shape


class Clay:
    """A signed distance field that parts are added to and cut from."""

    def __init__(self, softness: float) -> None:
        self.field = np.full((_SIDE,) * 3, 0.5, np.float32)
        self.softness = softness
        self.mirrored = False

    def add(
        self, part: Distance, centre: np.ndarray, axes: np.ndarray, reach: float, cut: bool = False
    ) -> None:
        """`part` is measured along the rows of `axes`, and lies within `reach` of `centre`."""
        margin = reach + self.softness + 0.06
        box = tuple(slice(*np.searchsorted(_AXIS, [at - margin, at + margin])) for at in centre)
        x, y, z = np.ix_(*(_AXIS[span] - float(at) for span, at in zip(box, centre, strict=True)))
        new, old = part(*(a * x + b * y + c * z for a, b, c in axes.tolist())), self.field[box]
        if cut:
            self.field[box] = np.maximum(old, -new)
        else:
            overlap = np.maximum(self.softness - np.abs(old - new), 0)
            self.field[box] = np.minimum(old, new) - overlap**2 / (4 * self.softness)

    def add_limb(self, start: np.ndarray, end: np.ndarray, radii: np.ndarray, flat: float) -> None:
        half = float(np.linalg.norm(end - start)) / 2 + 1e-6
        axes = np.linalg.qr(np.column_stack([end - start, np.eye(3)]))[0].T
        axes[0] = (end - start) / (2 * half)
        first, last = radii.tolist()

        def limb(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
            along = x.clip(-half, half)
            radius = (first + last) / 2 + (last - first) / (2 * half) * along
            return np.asarray(np.sqrt((x - along) ** 2 + (y / flat) ** 2 + z * z) - radius)

        self.add(limb, (start + end) / 2, axes, half + max(first, last) * max(1, flat))

    def surface(self) -> Shape:
        if self.mirrored:
            self.field = np.minimum(self.field, self.field[::-1])
        return contour(self.field, -_SPAN, _SPAN)


def _primitive(kind: str, sizes: np.ndarray) -> Distance:
    a, b, c = sizes.tolist()

    def distance(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        if kind == "ellipsoid":
            value = (np.sqrt((x / a) ** 2 + (y / b) ** 2 + (z / c) ** 2) - 1) * min(a, b, c)
        elif kind == "box":
            value = np.maximum(np.maximum(abs(x) - a, abs(y) - b), abs(z) - c)
        elif kind == "ring":
            value = np.sqrt((np.sqrt(x * x + y * y) - a) ** 2 + z * z) - max(0.03, min(a, b) / 2.5)
        else:
            taper = 0.45 * a / c * (kind == "cone")
            value = np.maximum(np.sqrt(x * x + y * y) - a + taper * (z + c), abs(z) - c)
        return np.asarray(value)

    return distance


def _creature(random: np.random.Generator) -> Clay:
    clay = Clay(random.uniform(0.03, 0.22))
    clay.mirrored = random.random() < 0.65
    plump = random.uniform(0.45, 1.15)
    joints = [np.zeros(3)]
    for _ in range(random.integers(1, 5)):  # the trunk and the head
        sizes = plump * random.uniform(0.16, 0.5, 3) * [1, 1, 1 + 0.6 * (len(joints) == 1)]
        kind = "ring" if random.random() < 0.13 else "ellipsoid"
        clay.add(_primitive(kind, sizes), joints[-1], random_rotation(3, random), 1.4 * sizes.max())
        stride = random.normal(size=3) * [not clay.mirrored, 1, 1]
        joints.append(
            (joints[-1] + stride * (0.9 * sizes.max() / np.linalg.norm(stride))).clip(-0.6, 0.6)
        )
    joints.pop()
    for _ in range(random.integers(0, 5 if clay.mirrored else 8)):  # legs, ears, fins and handles
        start = joints[random.integers(len(joints))] + random.normal(0, 0.12 * plump, 3)
        heading = random.normal(size=3) + [0, -1.5 * (random.random() < 0.4), 0]
        radius, flat = random.uniform(0.05, 0.17), 1 + 2 * (random.random() < 0.2) * random.random()
        for _ in range(random.integers(1, 4)):
            heading = heading / np.linalg.norm(heading)
            end = (start + heading * random.uniform(0.2, 0.5)).clip(-1.1, 1.1)
            radii = np.array([radius, max(0.03, radius * random.uniform(0.5, 1.1))]) / flat**0.5
            clay.add_limb(start, end, radii.clip(min=0.028), flat)
            start, radius, heading = end, radii[1] * flat**0.5, heading + random.normal(0, 0.45, 3)
    return clay


def _machine_part(random: np.random.Generator) -> Clay:
    clay = Clay(random.uniform(0.002, 0.05))
    clay.mirrored = random.random() < 0.5
    centre, free = np.zeros(3), random.random(3) < 0.7
    for number in range(random.integers(1, 9)):
        kind = str(
            random.choice(["box", "box", "cylinder", "cylinder", "cone", "ring", "ellipsoid"])
        )
        sizes = np.exp(random.uniform(np.log(0.06 if number else 0.12), np.log(0.75), 3))
        tilted = random.random() < 0.15
        axes = random_rotation(3, random) if tilted else np.eye(3)[random.permutation(3)]
        cut = number > 0 and random.random() < 0.3
        reach = 1.75 * sizes.max() if tilted else 1.4 * sizes.max()
        clay.add(_primitive(kind, sizes), centre, axes, reach, cut)
        centre = (centre + free * (random.uniform(-1, 1, 3) * sizes @ axes)).clip(-0.55, 0.55)
    return clay


def _tangle(random: np.random.Generator) -> Clay:
    clay = Clay(0.004)
    turn = np.linspace(0, 2 * np.pi * min(1, random.uniform(0.5, 1.6)), 40)[:, None]
    waves = range(1, random.integers(3, 6))
    path = sum(random.normal(size=3) * np.sin(k * turn + random.uniform(0, 7, 3)) for k in waves)
    path, radii = path / np.abs(path).max(), np.full(2, random.uniform(0.04, 0.22))
    for start, end in zip(path[:-1], path[1:], strict=True):
        clay.add_limb(start, end, radii, 1.0)
    return clay


def _opened(shape: Shape, random: np.random.Generator) -> Shape:
    """Only one side of the surface, as a scanner sees it."""
    a, b, c = (shape.vertices[corner] for corner in shape.triangles.T)
    facing = (np.cross(b - a, c - a) if random.random() < 0.5 else a) @ random.normal(size=3)
    kept = facing >= np.quantile(facing, random.uniform(0.15, 0.55))
    return Shape(shape.vertices, triangles=shape.triangles[kept])
