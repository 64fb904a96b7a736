"""Training the autoencoder of solids, and what the generators of solids share with it."""

from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ectviz.evaluation.solids import autoencoder_iou
from ectviz.evaluation.voxel_sets import load_voxels
from ectviz.models.card import find_checkpoint
from ectviz.models.checkpoint import read_network
from ectviz.models.implicit import ImplicitGrid
from ectviz.models.solids import DEFAULT_SOLIDS, autoencoder_of
from ectviz.shapes.voxels import spanning
from ectviz.training.muon import muon_and_adam
from ectviz.training.options import Options
from ectviz.training.recipe import Recipe, descend, describe, train_and_validation

_POINTS, _CROP = 6000, 48
_LATENT_NOISE = 0.05  # so that a generator's small errors do little harm


class SolidRecipe(Recipe):
    reads = None

    def load(self, autoencoder: ImplicitGrid) -> None:
        self.autoencoder = autoencoder.to(self.device)
        self.settings = {"voxels": autoencoder.voxels, "grid": autoencoder.grid}
        source = self.one_source()
        data = load_voxels(source, autoencoder.voxels).only(self.options.classes)
        self.train, self.validation = train_and_validation(data, source)
        self.data_description = describe(self.train)

    def load_with_autoencoder(self) -> Any:
        """Take the autoencoder of --start, or of the shipped model. Gives that whole network."""
        start = self.options.start or DEFAULT_SOLIDS
        self.start_card, network = read_network(find_checkpoint(start))
        self.load(autoencoder_of(network, start))
        self.earlier_runs = [r for r in self.start_card.runs if r.recipe == "solid-autoencoder"]
        return network

    @torch.no_grad()
    def encoded(self, solids: list[np.ndarray]) -> Tensor:
        return self.autoencoder.encode(self.tensor(solids)).half()

    def probes(self, solids: list[np.ndarray], near: int, anywhere: int) -> tuple[Tensor, Tensor]:
        """Points near each solid's surface and anywhere in its cube, and whether each is inside."""
        places = self.random.random((len(solids), near + anywhere, 3))
        for own, voxels in zip(places, solids, strict=True):
            if len(rim := surface_voxels(voxels)):
                centres = np.column_stack(
                    np.unravel_index(self.random.choice(rim, near), voxels.shape)
                )
                own[:near] = (centres + self.random.normal(0.5, 0.9, (near, 3))) / len(voxels)
        points = self.tensor(places.clip(0, 1))
        at = 2 * points.flip(2)[:, None, None] - 1
        truth = F.grid_sample(self.tensor(solids)[:, None], at, "bilinear", "border", False)
        # Labels that fade over half a voxel give smooth surfaces, and are exact at voxel centres.
        return points, (2 * truth.flatten(1) - 0.5).clamp(0, 1)


def surface_voxels(voxels: np.ndarray) -> np.ndarray:
    """The flat indices of the voxels on either side of the surface."""
    rim = np.zeros(voxels.shape, bool)
    for axis in range(3):
        along, marks = voxels.swapaxes(0, axis), rim.swapaxes(0, axis)
        changes = along[1:] != along[:-1]
        marks[1:] |= changes
        marks[:-1] |= changes
    return np.flatnonzero(rim)


class Autoencoder(SolidRecipe):
    architecture = "solid-autoencoder"
    default_batch = 4

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        if options.start:
            self.load_with_autoencoder()
        else:
            self.load(ImplicitGrid(options.voxels or 64, options.grid or 16))
        self.network = self.autoencoder
        self.optimisers = muon_and_adam(self.network, 6e-3)

    def step(self, progress: float) -> dict[str, float]:
        solids = [self._example() for _ in range(self.batch)]
        latents = self.autoencoder.encode(self.tensor(solids))
        shaken = latents + _LATENT_NOISE * torch.randn_like(latents)
        points, inside = self.probes(solids, _POINTS * 7 // 8, _POINTS // 8)
        loss = F.binary_cross_entropy_with_logits(self.autoencoder.logits(shaken, points), inside)
        descend(loss, progress, *self.optimisers)
        return {"loss": loss.item()}

    def scores(self) -> dict[str, float]:
        chosen = self.random.permutation(len(self.validation))[:100]
        found = [autoencoder_iou(self.autoencoder, self.validation.voxels(i)) for i in chosen]
        return {"IoU, validation shapes": float(np.mean(found))} if found else {}

    def _example(self) -> np.ndarray:
        voxels = self.train.voxels(int(self.random.integers(len(self.train))))
        if self.random.random() < 0.3:
            voxels = spanning(voxels)
        voxels = np.rot90(voxels, int(self.random.integers(4)), (0, 2))
        if len(voxels) <= 64:
            return np.ascontiguousarray(voxels)
        rim = surface_voxels(voxels)
        centre = np.unravel_index(self.random.choice(rim) if len(rim) else 0, voxels.shape)
        x, y, z = (centre - self.random.integers(_CROP, size=3)).clip(0, len(voxels) - _CROP)
        return voxels[x : x + _CROP, y : y + _CROP, z : z + _CROP]
