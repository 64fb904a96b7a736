"""Training the paper's GAN over latent grids, free or masked by a bounding box."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ectviz.models.solid_gan import SolidGan
from ectviz.shapes.voxels import box_of
from ectviz.training.autoencoder import SolidRecipe
from ectviz.training.options import Options
from ectviz.training.recipe import descend, one_class_name

_PENALTY_WEIGHT, _RATE = 1.0, 1e-3
_NOISE = 0.1  # or real grids would be told apart by their perfectly even empty space


class Gan(SolidRecipe):
    architecture = "solid-gan"
    default_batch = 16
    masked = False
    network: SolidGan

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        start, grid = self.load_with_autoencoder(), self.autoencoder.grid
        self.classes = [one_class_name(self.train)]
        sizes = {"fine": grid, "middle": grid // 2, "coarse": grid // 4}
        patches = [size for name, size in sizes.items() if options.without not in (name, "patches")]
        self.settings |= {"masked": self.masked, "patches": patches}
        if isinstance(start, SolidGan) and self.start_card.settings == self.settings:
            self.network, self.earlier_runs = start, self.start_card.runs
        else:
            self.network = SolidGan(**self.settings)
        gan = self.network.to(self.device)
        gan.autoencoder = self.autoencoder.requires_grad_(False)

        solids = range(len(self.train))
        self.grids = torch.cat([self.encoded([self.train.voxels(i)]) for i in solids])
        gan.typical.copy_(self.grids.mean(0, dtype=torch.float32))
        self.boxes = self.tensor([box_of(self.train.voxels(i)) for i in solids])
        some = self.boxes[self.random.integers(len(self.train), size=len(gan.boxes))]
        gan.boxes.copy_(some[some.prod(1).argsort()])
        making = [*gan.start.parameters(), *gan.blocks.parameters(), *gan.to_latents.parameters()]
        self.optimisers = [
            torch.optim.Adam(weights, _RATE, (0.0, 0.99))
            for weights in (making, gan.discriminators.parameters())
        ]

    def step(self, progress: float) -> dict[str, float]:
        gan, chosen = self.network, self.random.integers(len(self.train), size=self.batch)
        real, boxes = self.grids[chosen].float().requires_grad_(), self.boxes[chosen]
        made, _ = gan.grids(torch.randn(self.batch, gan.latents, device=self.device), boxes)
        real, made = (grids + _NOISE * torch.randn_like(grids) for grids in (real, made))

        gan.discriminators.requires_grad_(True)
        verdicts = gan.judge(real, boxes)
        total = torch.stack([verdict.mean(1).sum() for verdict in verdicts]).sum()
        (slope,) = torch.autograd.grad(total, real, create_graph=True)
        penalty = slope.square().flatten(1).sum(1).mean()
        judging = _cost(verdicts, 1) + _cost(gan.judge(made.detach(), boxes), -1)
        descend(judging + _PENALTY_WEIGHT * penalty, progress, self.optimisers[1])

        gan.discriminators.requires_grad_(False)
        making = _cost(gan.judge(made, boxes), 1)
        descend(making, progress, self.optimisers[0])
        return {"generator": making.item(), "discriminators": judging.item()}

    def scores(self) -> dict[str, float]:
        if not len(self.validation):
            return {}
        real = torch.cat(
            [self.encoded([self.validation.voxels(i)]) for i in range(len(self.validation))[:64]]
        )
        made, _ = self.network.grids(torch.randn(64, self.network.latents, device=self.device))
        x, y = (grids.float().flatten(1).cpu() / np.sqrt(made[0].numel()) for grids in (real, made))
        within = sum(torch.pdist(own).mean() for own in (x, y) if len(own) > 1)
        energy = float(2 * torch.cdist(x, y).mean() - within)
        return {"Energy distance to the validation shapes' latent grids": energy}


class MaskedGan(Gan):
    masked = True


def _cost(verdicts: list[Tensor], side: int) -> Tensor:
    """Low when every discriminator calls every patch real (`side` 1) or made (-1)."""
    return torch.stack([F.softplus(-side * verdict).mean() for verdict in verdicts]).sum()
