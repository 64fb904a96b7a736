"""Training the tomographic decoder, on procedural shapes and on any data given."""

import numpy as np
import torch

from ectviz.errors import EctvizError
from ectviz.evaluation.distances import chamfer
from ectviz.models.card import Reads
from ectviz.models.tomographic import TomographicDecoder, evidence
from ectviz.models.xray import SIZES
from ectviz.shapes.sampling import sample
from ectviz.training import augment, losses
from ectviz.training.augment import unit_ect
from ectviz.training.muon import muon_and_adam
from ectviz.training.options import Options
from ectviz.training.recipe import Recipe, descend, describe
from ectviz.training.synthetic import random_shape
from ectviz.transforms import transform
from ectviz.transforms.smooth import SURFACE_POINTS

_PROCEDURAL_SHARE = 0.7
_TARGET_POINTS = 2048
_POOL = 3000


class Tomographic(Recipe):
    architecture = "tomographic"
    default_batch = 10
    network: TomographicDecoder

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.data = [self.splits_of(source)[0] for source in options.data]
        if any(data.dimension != 3 for data in self.data):
            raise EctvizError("this decoder is for 3D shapes; 2D ones need no training")
        share = f"{_PROCEDURAL_SHARE:.0%} " if self.data else ""
        self.data_description = "; ".join([f"{share}procedural shapes", *map(describe, self.data)])
        self.reads = Reads()
        self.network = TomographicDecoder()
        if start := self.starting_network(self.architecture):
            self.settings, self.network = start[0].settings, start[1]  # type: ignore[assignment]
        self.optimisers = muon_and_adam(self.network.to(self.device), 1.5e-3)
        self.pool: list[np.ndarray] = []

    def step(self, progress: float) -> dict[str, float]:
        if len(self.pool) < 4 * self.batch or self.random.random() < 0.4:
            # Making a shape costs more than using one, so each is used again in other poses.
            fresh = sample(
                random_shape(self.random), SURFACE_POINTS, int(self.random.integers(2**31))
            )
            self.pool = [*self.pool[-_POOL:], augment.in_unit_ball(fresh).astype(np.float16)]
        xrays, wanted, targets = zip(*(self._example() for _ in range(self.batch)), strict=True)
        target = self.tensor(list(targets))
        twists = torch.rand(self.batch, len(self.network.seeds), 2, device=self.device)
        with self.mixed_precision():
            stages = self.network(self.tensor(list(xrays)), np.array(wanted), twists)

        there, back = losses.squared_gaps(stages[-1], target)
        final = there.mean(1) + back.mean(1)
        loss = final.sqrt() + 0.5 * ((there + 1e-6).sqrt().mean(1) + (back + 1e-6).sqrt().mean(1))
        for stage in (stages[1], stages[-4]):
            loss = loss + 0.1 * losses.chamfer(stage, target).sqrt()
        # Evenly spread anchors give evenly spread points.
        loss = loss + 0.2 * losses.matched_distance(stages[-4], target[:, ::4])
        descend(10 * loss.mean(), progress, *self.optimisers)
        return {"loss": loss.mean().item(), "chamfer": final.mean().item()}

    def scores(self) -> dict[str, float]:
        random, ratios = np.random.default_rng([self.options.seed, 1]), []
        for _ in range(min(48, self.options.steps or 48)):
            shape = random_shape(random)
            ect = transform(shape, kind="smooth")
            cloud = ect.frame.from_unit(self.network.decode(ect.values, 2048).cpu().numpy())
            one, other = (sample(shape, 2048, seed, even=False) for seed in (1, 2))
            ratios.append(chamfer(cloud, one) / chamfer(other, one))
        return {"Chamfer / floor, new procedural shapes": float(np.mean(ratios))}

    def _example(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        random = self.random
        if procedural := not self.data or random.random() < _PROCEDURAL_SHARE:
            points = self.pool[random.integers(len(self.pool))]
        else:
            data = self.data[random.integers(len(self.data))]
            points = data.points[random.integers(len(data))]
        points = augment.stretched(points.astype(np.float64), random, 0.15)
        if procedural or random.random() < 0.35:
            points = augment.bent(points, random) if random.random() < 0.4 else points
            points = (augment.turned if random.random() < 0.45 else augment.axes_swapped)(
                points, random
            )
        if random.random() < 0.015:
            points[:, random.integers(3)] = 0
        points = augment.in_unit_ball(points)
        if random.random() < 0.1:  # blends and shared frames do not fill the ball
            size = random.uniform(0.6, 1)
            points = size * points + (1 - size) * random.uniform(-0.5, 0.5, 3)

        # Procedural points come in order along the surface, so a stride keeps them even.
        strides = (np.arange(_TARGET_POINTS) + random.random()) * (len(points) / _TARGET_POINTS)
        target = points[strides.astype(int)]
        if random.random() < 0.15:  # sparse clouds too
            points = points[random.permutation(len(points))[: 2 ** random.integers(10, 13)]]
        size = int(random.choice(SIZES, p=[0.05, 0.2, 0.67, 0.08]))
        return *evidence(unit_ect(points, size)), target
