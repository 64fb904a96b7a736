"""How near the decoders come to meshes, and how smoothly morphs between them move."""

from argparse import Namespace

import numpy as np

import ectviz
from benchmarks.measure import cells
from ectviz.evaluation.distances import chamfer
from ectviz.formats.loading import shape_files
from ectviz.shapes.sampling import sample
from ectviz.studio.samples import SAMPLES


def over_floor(cloud: np.ndarray, shape: ectviz.Shape) -> float:
    draws = [sample(shape, len(cloud), seed, even=False) for seed in range(1, 7)]
    floor = sum(chamfer(a, b) for a, b in zip(draws, draws[1:] + draws[:1], strict=True))
    return sum(chamfer(cloud, draw) for draw in draws) / floor


def meshes(options: Namespace) -> list[ectviz.Shape]:
    if options.meshes:
        found = [ectviz.load(path) for path in shape_files(options.meshes)]
    else:
        found = [ectviz.sample(name) for name in SAMPLES]
    return [shape for shape in found if shape.kind == "mesh" and shape.dimension == 3]


def run(options: Namespace) -> None:
    shapes = meshes(options)
    ways = {
        "Axis pairs, the network": lambda s: ectviz.decode(ectviz.transform(s, kind="smooth")),
        "Sphere directions, the solver alone": lambda s: ectviz.decode(
            ectviz.transform(s, kind="smooth", directions="sphere")
        ),
        "The network, then the solver": ectviz.reconstruct,
    }
    for name, rebuild in ways.items():
        ratios = [over_floor(rebuild(shape), shape) for shape in shapes]
        cells(
            f"{name}: Chamfer / floor, {len(shapes)} meshes",
            f"{np.mean(ratios):.2f}",
            f"{max(ratios):.2f}",
        )
    moves = []
    for pair in list(zip(shapes, shapes[1:], strict=False))[:12]:
        morph = ectviz.Morph(pair)
        path = np.array([morph.unit_cloud(position) for position in np.linspace(0, 1, 101)])
        moves.append(np.linalg.norm(np.diff(path, axis=0), axis=2).mean())
    cells(
        f"A point's move for 1% of a morph, {len(moves)} pairs",
        f"{np.mean(moves):.4f}",
        f"{max(moves):.4f}",
    )
