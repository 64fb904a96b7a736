"""Training the generator: first its VAE, then the prior over the VAE's latents."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from ectviz.errors import EctvizError
from ectviz.models.card import Reads
from ectviz.models.generator import RESOLUTION, PointVae
from ectviz.training import augment, losses
from ectviz.training.muon import muon_and_adam
from ectviz.training.options import Options
from ectviz.training.recipe import Recipe, descend

_VAE_SHARE = 0.85
_POOL, _MOST_COPIES = 64_000, 64
_TARGET_POINTS = 2048


class Generator(Recipe):
    architecture = "point-vae"
    default_batch = 64
    network: PointVae

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.train, self.validation = self.one_dataset()
        self.classes = list(dict.fromkeys(options.classes)) or self.train.class_names
        self.reads = Reads(self.train.dimension, RESOLUTION)
        self.settings = {"classes": len(self.classes), "dimension": self.train.dimension}
        self._fill_pool()
        if start := self.starting_network(self.architecture):
            if (start[0].classes, start[0].reads) != (self.classes, self.reads):
                raise EctvizError(f"{options.start}: it was trained on other classes")
            self.settings, self.network = start[0].settings, start[1].to(self.device)  # type: ignore[assignment]
        else:
            self.network = PointVae(**self.settings).to(self.device)
            self._initialise()
        vae, outputs = self.network, self.network.to_points.parameters()
        inner = torch.nn.ModuleList([vae.encoder, vae.to_latents, vae.decoder, vae.to_stretch])
        self.for_vae = [
            *muon_and_adam(inner, 2.5e-3, 3),
            torch.optim.Adam(outputs, 1.5e-3, fused=True),
        ]
        self.for_prior = muon_and_adam(vae.flow, 3e-3, 3)
        self.optimisers = self.for_vae + self.for_prior

    def step(self, progress: float) -> dict[str, float]:
        if (of_prior := self.prior_progress(progress, _VAE_SHARE)) is not None:
            return self._prior_step(of_prior)
        chosen = self.random.integers(len(self.shapes), size=self.batch)
        target = self.tensor([self._cloud(number)[:_TARGET_POINTS] for number in chosen])
        mean, log_variance = self.network.posterior(self._features[chosen])
        cloud = self.network.clouds(mean + torch.randn_like(mean) * (log_variance / 2).exp())
        kl = losses.kl_from_normal(mean, log_variance)
        chamfer = losses.chamfer(cloud, target)
        loss = (chamfer.sqrt() + 0.7 * losses.sliced_transport(cloud, target, 6) + 3e-5 * kl).mean()
        descend(10 * loss, progress / _VAE_SHARE, *self.for_vae)
        return {"loss": loss.item(), "chamfer": chamfer.mean().item(), "kl": kl.mean().item()}

    def scores(self) -> dict[str, float]:
        if not len(self.validation):
            return {}
        clouds = [augment.in_unit_ball(points) for points in self.validation.points[:256]]
        latents = self.network.posterior(self.network.features(self._ects(clouds)))[0]
        target = self.tensor([cloud[:_TARGET_POINTS] for cloud in clouds])
        chamfer = losses.chamfer(self.network.clouds(latents), target).mean().item()
        return {"Chamfer x 1e4, validation shapes through the VAE": 1e4 * chamfer}

    def _prior_step(self, progress: float) -> dict[str, float]:
        chosen = self.random.integers(len(self.shapes), size=8 * self.batch)
        with self.mixed_precision():
            loss = self.network.flow.loss(self._latents[chosen], self.labels[chosen])
        descend(loss, progress, *self.for_prior)
        return {"prior": loss.item()}

    def _fill_pool(self) -> None:
        """Stretched copies of the shapes. A class named twice gets twice the share."""
        named = self.options.classes or self.classes
        members = {name: np.flatnonzero(self.train.classes == name) for name in self.classes}
        if empty := [name for name, shapes in members.items() if not len(shapes)]:
            raise EctvizError(f"the class {empty[0]!r} has no training shapes")
        each = max(1, min(_POOL, _MOST_COPIES * len(self.train)) // len(named))
        self.shapes = np.concatenate([np.resize(members[name], each) for name in named])
        labels = np.repeat([self.classes.index(name) for name in named], each)
        self.labels = torch.from_numpy(labels).to(self.device)
        ones = np.ones((1, self.train.dimension))
        self.stretches = np.array([augment.stretched(ones, self.random, 0.12) for _ in self.shapes])

    def _cloud(self, number: int) -> np.ndarray:
        points = self.train.points[self.shapes[number]] * self.stretches[number].astype(np.float32)
        return np.asarray(points / np.sqrt(np.einsum("pk,pk->p", points, points).max()))

    def _ects(self, clouds: list[np.ndarray]) -> Tensor:
        return self.tensor([augment.unit_ect(cloud, RESOLUTION) for cloud in clouds])

    @torch.no_grad()
    def _initialise(self) -> None:
        vae = self.network
        clouds = [
            self._cloud(number) for number in self.random.permutation(len(self.shapes))[:4000]
        ]
        pixels = vae.pixels(self._ects(clouds)).cpu()
        vae.typical.copy_(pixels.mean(0))
        wanted = vae.components.shape[1]
        _, spread, basis = torch.svd_lowrank(pixels - pixels.mean(0), min(wanted + 32, len(pixels)))
        spread = (spread[:wanted] / len(pixels) ** 0.5).clamp(min=1e-3)
        scale = (spread * spread[min(10, len(spread) - 1)]).sqrt()
        vae.components[:, : len(spread)] = basis[:, :wanted] / scale
        # It starts as a blur of all shapes, so that every point is near some surface.
        blur = np.concatenate([cloud[:64] for cloud in clouds])
        starts = self.random.choice(blur, vae.to_points.out_features // vae.dimension)
        vae.to_points.bias.copy_(4 * self.tensor(starts).flatten())
        vae.to_points.weight.mul_(0.2)

    @cached_property
    def _features(self) -> Tensor:
        """Made at the first step, when a resumed run has its own components back."""
        blocks = np.array_split(np.arange(len(self.shapes)), 1 + len(self.shapes) // 256)
        ects = (self._ects([self._cloud(number) for number in block]) for block in blocks)
        return torch.cat([self.network.features(block) for block in ects])

    @cached_property
    def _latents(self) -> Tensor:
        with torch.no_grad():
            return self.network.posterior(self._features)[0]
