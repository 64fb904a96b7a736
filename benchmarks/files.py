"""Loading, welding included, beside the faster of trimesh and pyvista with their own merging."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyvista as pv
import trimesh

import ectviz
from benchmarks.measure import rough_ball, row, seconds


def compare(name: str, path: Path) -> None:
    peers = {}
    for peer, read in (
        ("trimesh", lambda: with_trimesh(path)),
        ("pyvista", lambda: with_pyvista(path)),
    ):
        with suppress(Exception):  # each reads only some formats
            peers[peer] = seconds(read, 2)
    best = min(peers, key=peers.__getitem__)
    row(name, seconds(lambda: ectviz.load(path), 3), peers[best], best)


def with_trimesh(path: Path) -> None:
    data = trimesh.load(path)
    if path.suffix == ".glb":  # the one format that it does not merge unasked
        for mesh in data.geometry.values():
            mesh.merge_vertices(merge_tex=True, merge_norm=True)


def with_pyvista(path: Path) -> object:
    data = pv.read(path)
    return (data.combine() if isinstance(data, pv.MultiBlock) else data).clean()


def run(options: Namespace) -> None:
    shape = rough_ball(200_000)
    mesh = trimesh.Trimesh(shape.vertices, shape.triangles, process=False)
    kinds = {
        "ply": {},
        "text.ply": {"encoding": "ascii"},
        "stl": {},
        "text.stl": {"file_type": "stl_ascii"},
    }
    for suffix in (*kinds, "obj", "off", "glb", "3mf", "vtp", "vtk"):
        path = options.scratch / f"mesh.{suffix}"
        if suffix.startswith("vt"):
            pv.wrap(mesh).save(path)
        else:
            mesh.export(path, **kinds.get(suffix, {}))
        compare(f"200,000 triangles, {suffix}", path)
    np.savetxt(path := options.scratch / "cloud.xyz", shape.vertices, "%.6f")
    compare("100,000 points, xyz", path)
