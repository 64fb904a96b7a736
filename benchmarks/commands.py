"""Whole commands, from start to exit."""

from argparse import Namespace

import numpy as np
import trimesh

import ectviz
from benchmarks.measure import command, duration, rough_ball, row, seconds
from benchmarks.transform import as_peer_complex, calculator_for


def timed(name: str, *words: object) -> None:
    took, memory = command(*words)
    row(name, f"{duration(took)}, {memory}")


def run(options: Namespace) -> None:
    folder, out = options.scratch, ("-o", options.scratch / "out.npz", "--force")
    for number in range(500):
        ectviz.save(rough_ball(4000 + 24 * number), folder / "many" / f"{number}.ply")
    small = folder / "many" / "0.ply"
    command("ect", small, *out)
    timed("`--help`", "--help")
    timed("`info`, 4,000 triangles", "info", small)
    for millions in (1, 10):
        cloud = np.random.default_rng(0).normal(size=(millions * 10**6, 3)).astype("f4")
        for what, shape in (("triangles", rough_ball(millions * 10**6)), ("points", cloud)):
            ectviz.save(shape, folder / "large.ply")
            timed(
                f"`ect`, {millions} million {what}, binary PLY", "ect", folder / "large.ply", *out
            )
    timed("`reconstruct`", "reconstruct", small, "-o", folder / "cloud.ply")
    timed("`morph`, 21 steps", "morph", small, folder / "many" / "9.ply", "-o", folder / "steps")
    timed("`generate`, 1,000 clouds", "generate", "chair", "--count", 1000, "-o", folder / "chairs")
    timed("`solid`, 256³", "solid", "sofa", "--resolution", 256, "-o", folder / "sofa.ply")
    timed("`render`", "render", small, "-o", folder / "picture.png")
    timed("`compare`, 500 meshes", "compare", folder / "many", "-o", folder / "compared")

    calculator = calculator_for(ectviz.transform(ectviz.load(small)))

    def with_the_peers() -> None:
        for number in range(25, 500, 50):
            mesh = trimesh.load_mesh(folder / "many" / f"{number}.ply")
            calculator.calculate(as_peer_complex(ectviz.Shape(mesh.vertices, triangles=mesh.faces)))

    took, _ = command("ect", folder / "many", "-o", folder / "ects")
    row(
        "`ect`, a folder of 500 meshes",
        took,
        50 * seconds(with_the_peers, 2),
        "trimesh + ect, from 10",
    )
