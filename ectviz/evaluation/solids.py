"""Scoring models of solids."""

from contextlib import suppress

import numpy as np
import torch

from ectviz.errors import EctvizError
from ectviz.evaluation.generation import Found, check_enough, set_scores
from ectviz.evaluation.voxel_sets import VoxelSet
from ectviz.models.checkpoint import Model
from ectviz.models.implicit import ImplicitGrid
from ectviz.models.latent_space import Sample
from ectviz.models.solids import MAX_ASPECT, Design, EmptySolid, SolidSampler, autoencoder_of
from ectviz.shapes import Shape
from ectviz.shapes.sampling import sample
from ectviz.shapes.solids import main_piece, solid_surface
from ectviz.shapes.voxels import box_of

_POINTS = 1024


def iou(a: np.ndarray, b: np.ndarray) -> float:
    """The voxels in both, over the voxels in either."""
    return float(np.count_nonzero(a & b) / (np.count_nonzero(a | b) or 1))


@torch.no_grad()
def autoencoder_iou(autoencoder: ImplicitGrid, voxels: np.ndarray) -> float:
    given = torch.from_numpy(voxels[None]).to(autoencoder.look.weight)
    return iou(autoencoder.field(autoencoder.encode(given), len(voxels)) > 0, voxels)


def score_solids(
    model: Model | None, real: VoxelSet, train: VoxelSet, emd_points: int, run: int
) -> tuple[list[np.ndarray], Found]:
    """Sets are compared by points on their outer surfaces. With no model, `train` competes."""
    count, random, shapes = len(real), np.random.default_rng(run), range(len(real))
    found: Found = []
    if model is None:
        check_enough(real.classes[0], count, len(train))
        made = as_clouds(train.where(random.permutation(len(train))[:count]))
    else:
        autoencoder = autoencoder_of(model.network, model.path)
        if autoencoder.voxels != real.bits.shape[1]:
            raise EctvizError(f"{model.path}: it reads {autoencoder.voxels} voxels a side")
        found += [("IoU", i, autoencoder_iou(autoencoder, real.voxels(i))) for i in shapes]
        if autoencoder is model.network:
            return list(as_clouds(real)), found
        check_enough(real.classes[0], count, count)
        made, own = _generate(SolidSampler(model), real, run)
        found += own
    clouds, between = set_scores(made, as_clouds(real), made[:0], emd_points, random)
    return clouds, between + found


def as_clouds(solids: VoxelSet) -> np.ndarray:
    surfaces = (solid_surface(solids.voxels(i) - np.float32(0.5)) for i in range(len(solids)))
    return np.array([_cloud(main_piece(surface, 1e-9)) for surface in surfaces])


def _generate(sampler: SolidSampler, real: VoxelSet, run: int) -> tuple[np.ndarray, Found]:
    """Free solids give the clouds; solids in the real shapes' boxes give the box error."""
    name = sampler.class_for(str(real.classes[0]))
    side, made, whole, errors = real.bits.shape[1], np.zeros((len(real), _POINTS, 3)), 0, []
    for index in range(len(real)):
        box, seeded = box_of(real.voxels(index)), Sample(name, run * len(real) + index)
        x, y, z = (box / box.max()).clip(min=1 / MAX_ASPECT).tolist()
        extent = np.zeros(3)
        with suppress(EmptySolid):
            extent = sampler.unscaled(Design(seeded, box=(x, y, z)), side).extent
        errors.append(np.abs(extent - (x, y, z)).max())
        with suppress(EmptySolid):  # it then counts as a single point
            surface, span = sampler.all_pieces(Design(seeded), side)
            largest = main_piece(surface)
            whole += len(main_piece(surface, 1e-9).vertices) == len(largest.vertices)
            made[index] = _cloud(largest.mapped(np.diag(span)))
    return made, [
        ("box error x 32, median", None, 32 * float(np.median(errors))),
        ("one piece before cleaning (%)", None, 100 * whole / len(real)),
    ]


def _cloud(surface: Shape) -> np.ndarray:
    points = sample(surface, _POINTS, even=False)
    return Shape(points).frame.to_unit(points)
