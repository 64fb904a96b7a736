"""The recipes of "Generative Topology for Shape Synthesis"."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from ectviz.errors import EctvizError
from ectviz.evaluation.datasets import Dataset
from ectviz.models.card import Reads
from ectviz.models.differentiable import TopologicalLoss
from ectviz.models.paper import RESOLUTION, EctMlp, EctVae
from ectviz.shapes import Frame
from ectviz.training import augment, losses
from ectviz.training.options import Options
from ectviz.training.recipe import Recipe, descend, one_class_name

# The paper gives no weights for its loss terms; these make each a fraction of the main one.
_TOPOLOGICAL_WEIGHT, _TRANSPORT_WEIGHT, _KL_WEIGHT = 0.05, 0.05, 0.01


class NormalisedMlp(Recipe):
    """ECT-MLP-N: each shape is put in the unit ball, and decoding puts it back."""

    architecture = "ect-mlp"
    default_batch = 32
    default_data: str | None = None

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.train, self.validation = self.one_dataset(self.default_data)
        self.classes = self.train.class_names
        dimension = self.train.dimension
        self.reads = self.reading(dimension)
        size, self.rate = (2048, 5e-4) if dimension == 3 else (512, 1e-3)
        self.settings: dict[str, Any] = {"dimension": dimension, "width": size, "points": size}
        if start := self.starting_network("ect-mlp"):
            if (start[0].reads, start[0].settings) != (self.reads, self.settings):
                raise EctvizError(f"{options.start}: it reads other ECTs than this run makes")
            assert isinstance(start[1], EctMlp)
            self.mlp = start[1].to(self.device)
        else:
            self.mlp = EctMlp(**self.settings).to(self.device)
            self.mlp.typical.copy_(self.draw(128)[0].mean(0))
        self.network = self.mlp
        self.optimisers = [torch.optim.Adam(self.mlp.parameters(), self.rate, fused=True)]
        self.topological = TopologicalLoss(dimension=dimension).to(self.device)

    def reading(self, dimension: int) -> Reads:
        return Reads(dimension, RESOLUTION)

    def placed(self, data: Dataset, index: int) -> np.ndarray:
        """A shape as the network sees it."""
        return augment.in_unit_ball(data.points[index])

    def varied(self, index: int) -> np.ndarray:
        return augment.in_unit_ball(augment.stretched(self.train.points[index], self.random))

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        return self.examples(
            [self.varied(i) for i in self.random.integers(len(self.train), size=count)]
        )

    def examples(self, clouds: list[np.ndarray]) -> tuple[Tensor, Tensor]:
        ects = [augment.unit_ect(cloud, RESOLUTION) for cloud in clouds]
        return self.tensor(ects), self.tensor(
            [cloud[: self.settings["points"]] for cloud in clouds]
        )

    def step(self, progress: float) -> dict[str, float]:
        ects, target = self.draw(self.batch)
        with self.mixed_precision():
            cloud = self.mlp(ects)
        loss = chamfer = losses.chamfer(cloud, target).mean()
        if self.options.loss == "topological":
            loss = loss + _TOPOLOGICAL_WEIGHT * self.topological(cloud, target)
        elif self.options.loss == "transport":
            loss = loss + _TRANSPORT_WEIGHT * losses.sliced_transport(cloud, target).mean()
        descend(loss, progress, self.optimisers[0])
        return {"loss": loss.item(), "chamfer": chamfer.item()}

    def rebuilt(self, ects: Tensor) -> Tensor:
        cloud: Tensor = self.mlp(ects)
        return cloud

    def scores(self) -> dict[str, float]:
        chosen = self.random.permutation(len(self.validation))[:128]
        if not len(chosen):
            return {}
        ects, target = self.examples([self.placed(self.validation, index) for index in chosen])
        chamfer = losses.chamfer(self.rebuilt(ects), target).mean().item()
        return {"Chamfer x 1e4, validation shapes": 1e4 * chamfer}


class Mlp(NormalisedMlp):
    """ECT-MLP: one frame holds all shapes, so the network must learn position and size too."""

    def reading(self, dimension: int) -> Reads:
        centre = self.train.centres.mean(0)
        reach = np.linalg.norm(self.train.centres - centre, axis=1) + self.train.scales
        self.frame = Frame(centre, 1.15 * reach.max())  # room for stretching, and for new shapes
        return Reads(dimension, RESOLUTION, list(self.frame.centre), self.frame.scale)

    def placed(self, data: Dataset, index: int) -> np.ndarray:
        points = self.frame.to_unit(data.original(index))
        return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True).clip(min=1))

    def varied(self, index: int) -> np.ndarray:
        return augment.stretched(self.placed(self.train, index), self.random)


class RotatedMlp(NormalisedMlp):
    """Equivariance by augmentation. With no data, it learns the paper's four manifolds."""

    default_data = "manifolds"

    def varied(self, index: int) -> np.ndarray:
        return augment.in_unit_ball(augment.turned(self.train.points[index], self.random))


class Vae(NormalisedMlp):
    """ECT-VAE. Its MLP comes from --start, or else is trained in the first half of the run."""

    architecture = "ect-vae"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.network = self.vae = EctVae(**self.settings).to(self.device)
        self.vae.mlp = self.mlp
        weights = [*self.vae.encoder.parameters(), *self.vae.decoder.parameters()]
        self.optimisers.append(torch.optim.Adam(weights, self.rate, fused=True))
        self.classes = [one_class_name(self.train)]
        self.mlp_share = 0.0 if options.start else 0.5

    def step(self, progress: float) -> dict[str, float]:
        if progress < self.mlp_share:
            return super().step(progress / self.mlp_share)
        ects, _ = self.draw(self.batch)
        with self.mixed_precision():
            mean, log_variance = self.vae.posterior(ects)
            again = self.vae.ects(mean + torch.randn_like(mean) * (log_variance / 2).exp())
        error = (again - ects).square().flatten(1).sum(1).mean()
        kl = losses.kl_from_normal(mean, log_variance).mean()
        loss = error + _KL_WEIGHT * kl
        descend(loss, (progress - self.mlp_share) / (1 - self.mlp_share), self.optimisers[1])
        return {"loss": loss.item(), "squared error": error.item(), "kl": kl.item()}

    def rebuilt(self, ects: Tensor) -> Tensor:
        return super().rebuilt(self.vae.ects(self.vae.posterior(ects)[0]))
