"""Make solid beside the implicit model and VTK's reconstruction, from 4,096 points of each mesh."""

from argparse import Namespace

import numpy as np
import pyvista as pv
import torch

import ectviz
from benchmarks.measure import cells
from benchmarks.quality import meshes, over_floor
from ectviz.models.solids import solid_sampler
from ectviz.shapes.sampling import sample
from ectviz.shapes.solids import fitted, main_piece, solid_surface
from ectviz.shapes.voxels import sealed, voxelise


def implicit(cloud: np.ndarray, filled_by: ectviz.Shape | None = None) -> ectviz.Shape:
    autoencoder = solid_sampler(device="cpu").model.network.autoencoder
    voxels = sealed(voxelise(filled_by or ectviz.Shape(cloud), 64))
    field = autoencoder.field(autoencoder.encode(torch.tensor(voxels[None]).float()), 128)
    solid = fitted(main_piece(solid_surface(field / 5), 1e-6), np.ptp(cloud, axis=0), "")
    return solid.mapped(np.eye(3), -(cloud.min(0) + cloud.max(0)) / 2)


def run(options: Namespace) -> None:
    shapes = meshes(options)
    for name, make in {
        "The rolling ball (Make solid)": ectviz.make_solid,
        "The implicit model, from the points' voxels": implicit,
        "The implicit model, from the rolling ball's voxels": lambda c: implicit(
            c, ectviz.make_solid(c)
        ),
        "VTK's `reconstruct_surface`": lambda c: ectviz.load(pv.PolyData(c).reconstruct_surface()),
    }.items():
        made = [make(sample(shape, 4096, even=False)) for shape in shapes]
        ratios = [
            over_floor(sample(m, 4096, even=False), s) for m, s in zip(made, shapes, strict=True)
        ]
        closed = sum((solid.cells.triangles_at_edge == 2).all() for solid in made)
        cells(name, f"{np.median(ratios):.2f}", f"{max(ratios):.3g}", f"{closed} of {len(made)}")
