"""Rebuild the shapes in samples/. All are procedural, and hold no one else's data."""

from itertools import product
from pathlib import Path

import numpy as np
import pyvista as pv
from scipy.spatial import KDTree

import ectviz
from ectviz.shapes.contour import contour
from ectviz.shapes.manifolds import MANIFOLDS, Coordinates, sheet

FOLDER = Path(__file__).with_name("samples")
X, Y, Z = np.meshgrid(*[np.linspace(-1, 1, 150)] * 3, indexing="ij", sparse=True)


def surface(field: np.ndarray, triangles: int) -> ectviz.Shape:
    fine = contour(field)
    mesh = pv.PolyData.from_regular_faces(np.array(fine.vertices), fine.triangles).smooth_taubin(
        n_iter=20
    )
    shape = ectviz.load(mesh.decimate(1 - triangles / mesh.n_cells, volume_preservation=True))
    assert shape.euler == fine.euler, "decimation changed the topology"
    return shape


def melt(parts: list[np.ndarray], softness: float) -> np.ndarray:
    return -softness * np.log(sum(np.exp(-part / softness) for part in parts))


def blob(centre: tuple[float, ...], radii: tuple[float, ...], lean: float = 0.0) -> np.ndarray:
    """An ellipsoid that leans back, and its mirror image in x."""
    x, y, z = np.abs(X) - centre[0], Y - centre[1], Z - centre[2]
    y, z = y * np.cos(lean) - z * np.sin(lean), y * np.sin(lean) + z * np.cos(lean)
    a, b, c = radii
    return (np.sqrt((x / a) ** 2 + (y / b) ** 2 + (z / c) ** 2) - 1) * min(radii)


def pretzel() -> ectviz.Shape:
    rings = []
    for turn in np.radians([90, 210, 330]):
        out, across = (
            X * np.cos(turn) + Y * np.sin(turn) - 0.44,
            Y * np.cos(turn) - X * np.sin(turn),
        )
        across, up = across * np.cos(0.4) + Z * np.sin(0.4), Z * np.cos(0.4) - across * np.sin(0.4)
        rings.append(np.hypot(np.hypot(out, across) - 0.35, up) - 0.125)
    return surface(melt(rings, 0.035), 12_000)


def rabbit() -> ectviz.Shape:
    parts = [
        blob((0, -0.33, -0.15), (0.36, 0.38, 0.5)),
        blob((0, -0.15, 0.17), (0.26, 0.34, 0.26)),
        blob((0, 0.24, 0.36), (0.2, 0.19, 0.26), -0.3),
        blob((0.13, 0.62, 0.17), (0.06, 0.3, 0.09), 0.4),
        blob((0.27, -0.47, -0.2), (0.17, 0.25, 0.29)),
        blob((0.33, -0.7, 0.02), (0.08, 0.06, 0.24)),
        blob((0.13, -0.5, 0.33), (0.07, 0.25, 0.08)),
        blob((0.13, -0.71, 0.4), (0.07, 0.05, 0.12)),
        blob((0, -0.45, -0.7), (0.13, 0.13, 0.13)),
    ]
    return surface(melt(parts, 0.022), 10_000)


def gyroid() -> ectviz.Shape:
    x, y, z = 6.2 * X, 6.2 * Y, 6.2 * Z
    wave = np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)
    ball = np.sqrt(X * X + Y * Y + Z * Z) - 0.97
    return surface(-melt([-(wave + 0.55) / 7, -ball], 0.03), 16_000)


def knot() -> ectviz.Shape:
    def path(t: np.ndarray) -> np.ndarray:
        return np.stack(
            [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -1.1 * np.sin(3 * t)]
        )

    def place(u: np.ndarray, v: np.ndarray) -> Coordinates:
        t = 2 * np.pi * (u % 1)
        ahead = path(t + 1e-4) - path(t - 1e-4)
        side = np.stack([ahead[1], -ahead[0], 0 * t])
        side, up = (w / np.linalg.norm(w, axis=0) for w in (side, np.cross(ahead, side, axis=0)))
        x, y, z = path(t) + 0.52 * (side * np.cos(2 * np.pi * v) + up * np.sin(2 * np.pi * v))
        return x, y, z

    return sheet(place, 220, 24)


def klein() -> ectviz.Shape:
    """The bottle: a tube that narrows, bends, passes through its own wall and turns inside out."""

    def place(u: np.ndarray, v: np.ndarray) -> Coordinates:
        t, turn = 2 * np.pi * u, 2 * np.pi * v
        radius, bulb = 4 - 2 * np.cos(t), t < np.pi
        x = 6 * np.cos(t) * (1 + np.sin(t)) + radius * np.cos(turn) * np.where(bulb, np.cos(t), -1)
        y = 16 * np.sin(t) + radius * np.cos(turn) * np.sin(t) * bulb
        return x, -y, radius * np.sin(turn)

    return sheet(place, 140, 40)


def buckyball() -> ectviz.Shape:
    g = (1 + 5**0.5) / 2
    seeds = [(0, 1, 3 * g), (1, 2 + g, 2 * g), (g, 2, g**3)]
    turned = [
        np.roll(np.multiply(s, signs), k)
        for s in seeds
        for signs in product((1, -1), repeat=3)
        for k in range(3)
    ]
    points = np.unique(np.round(turned, 9) + 0.0, axis=0)
    return ectviz.Shape(points, edges=KDTree(points).query_pairs(2.01, output_type="ndarray"))


def stroke(x: np.ndarray, y: np.ndarray) -> ectviz.Shape:
    """A 2D mask of a thick pen's path."""
    grid = np.stack(np.meshgrid(*[np.linspace(-1.3, 1.3, 200)] * 2, indexing="ij"), 2)
    return ectviz.load(KDTree(np.column_stack([x, y])).query(grid)[0] < 0.14)


def main() -> None:
    t = np.linspace(0, 1, 400)
    meshes = MANIFOLDS | {f.__name__: f for f in (pretzel, rabbit, gyroid, knot, klein, buckyball)}
    for name, make in meshes.items():
        shape = make()
        single = shape.frame.to_unit(shape.vertices).astype(np.float32)
        ectviz.save(
            ectviz.Shape(single, edges=shape.edges, triangles=shape.triangles),
            FOLDER / f"{name}.ply",
        )
    arc = np.radians(160 - 200 * t)
    hook = 0.52 * np.cos(arc), 0.48 + 0.52 * np.sin(arc)
    two = (
        np.concatenate([hook[0], hook[0][-1] + t * (-0.55 - hook[0][-1]), 1.15 * t - 0.55]),
        np.concatenate([hook[1], hook[1][-1] + t * (-0.95 - hook[1][-1]), 0 * t - 0.95]),
    )
    eight = 0.5 * np.sin(4 * np.pi * t) * (1 - 0.15 * np.cos(2 * np.pi * t)), np.cos(2 * np.pi * t)
    for name, path in (("two", two), ("eight", eight)):
        np.savez_compressed(FOLDER / f"{name}.npz", mask=stroke(*path).mask)


if __name__ == "__main__":
    main()
