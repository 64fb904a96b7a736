"""Training the default generator of solids: first its VAE, then the flow over the VAE's codes."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ectviz.errors import EctvizError
from ectviz.evaluation.solids import iou
from ectviz.models.solid_flow import SolidFlow, proportions, thickening
from ectviz.shapes.voxels import box_of, sealed, spanning
from ectviz.training import losses
from ectviz.training.autoencoder import SolidRecipe
from ectviz.training.muon import muon_and_adam
from ectviz.training.options import Options
from ectviz.training.recipe import descend

_VAE_SHARE, _PROBED, _KL_WEIGHT = 0.88, 4, 4e-4
_INSIDE_WEIGHT = 1.8  # a leg that is in doubt should come out thick, not broken
_HINT_NOISE = 0.3  # a box is only a hint, so that dragging it does not jump from shape to shape


class Flow(SolidRecipe):
    architecture = "solid-flow"
    default_batch = 24
    network: SolidFlow

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        start = self.load_with_autoencoder()
        self.classes = list(dict.fromkeys(options.classes)) or self.train.class_names
        self.settings["classes"] = len(self.classes)
        if (
            options.start
            and isinstance(start, SolidFlow)
            and self.start_card.classes == self.classes
        ):
            self.network, self.earlier_runs = start, self.start_card.runs
        elif options.prior_only:
            raise EctvizError(f"{options.start}: it is no solid-flow model of these classes")
        else:
            self.network = SolidFlow(**self.settings)
        network = self.network.to(self.device)
        network.autoencoder = self.autoencoder.requires_grad_(False)

        solids = range(len(self.train))
        bits = [np.packbits(spanning(sealed(self.train.voxels(i))), axis=-1) for i in solids]
        self.spanned = replace(self.train, bits=np.array(bits))
        self.grids = torch.cat([self.encoded([self.spanned.voxels(i)]) for i in solids])
        self.eighths = torch.stack([self._eighths(i) for i in solids])
        self.proportions = proportions(self.tensor([box_of(self.train.voxels(i)) for i in solids]))
        self.labels = self.tensor(
            np.array(list(map(self.classes.index, self.train.classes)))
        ).long()
        for label in self.labels.unique():
            own = self.proportions[self.labels == label]
            network.usual_proportions[label] = own.quantile(own.new_tensor([0.05, 0.95]), 0)

        wide = [*network.encoder[0].parameters(), *network.to_cells.parameters()]
        inner = [network.shrink, network.encoder[1:], network.to_code, network.decoder]
        self.for_vae = [
            *muon_and_adam(nn.ModuleList([*inner, network.grow, network.reader]), 3e-3, 3),
            torch.optim.Adam(wide, 1e-3, (0.9, 0.98), fused=True),
        ]
        self.for_prior = muon_and_adam(network.flow, 3e-3, 3)
        self.optimisers = self.for_vae + self.for_prior

    def step(self, progress: float) -> dict[str, float]:
        if (of_prior := self.prior_progress(progress, _VAE_SHARE)) is not None:
            return self._prior_step(of_prior)
        chosen = self.random.integers(len(self.train), size=self.batch)
        mean, log_variance = self.network.posterior(self.grids[chosen].float())
        grids = self.network.latent_grids(mean + torch.randn_like(mean) * (log_variance / 2).exp())
        points, labels = self.probes([self.spanned.voxels(i) for i in chosen[:_PROBED]], 192, 832)
        inside = _wrongness(self.network.reader.logits(grids[:_PROBED], points), labels)
        # Each channel is also asked for one eighth of its cell, which teaches every cell each step.
        eighths = _wrongness(4 * grids, self.eighths[chosen].float())
        kl = losses.kl_from_normal(mean, log_variance).mean()
        descend(inside + 6 * eighths + _KL_WEIGHT * kl, progress / _VAE_SHARE, *self.for_vae)
        return {"inside": inside.item(), "eighths": eighths.item(), "kl": kl.item()}

    def scores(self) -> dict[str, float]:
        found = []
        for index in self.random.permutation(len(self.validation))[:100]:
            voxels = spanning(sealed(self.validation.voxels(index)))
            code = self.network.posterior(self.encoded([voxels]).float())[0]
            field = self.network.reader.field(self.network.latent_grids(code), len(voxels))
            found.append(iou(field > 0, voxels))
        return {"IoU, validation shapes through the VAE": float(np.mean(found))} if found else {}

    def _prior_step(self, progress: float) -> dict[str, float]:
        chosen = self.random.choice(self._worth_learning, 16 * self.batch)
        own = self.proportions[chosen]
        hints = torch.cat(
            [own + _HINT_NOISE * torch.randn_like(own), torch.ones_like(own[:, :1])], 1
        )
        hints *= torch.rand_like(own[:, :1]) < 0.5
        codes = torch.cat([self._means[chosen], own], 1)
        with self.mixed_precision():
            loss = self.network.flow.loss(codes, self.labels[chosen], hints)
        descend(loss, progress, *self.for_prior)
        return {"prior": loss.item()}

    def _eighths(self, index: int) -> Tensor:
        """(8, cells, cells, cells): how full each eighth of each cell is."""
        cells = self.autoencoder.grid
        full = F.adaptive_avg_pool3d(
            self.tensor(self.spanned.voxels(index))[None], (2 * cells,) * 3
        )
        return full.view((cells, 2) * 3).permute(1, 3, 5, 0, 2, 4).flatten(0, 2).half()

    @cached_property
    def _means(self) -> Tensor:
        with torch.no_grad():
            return torch.cat([self.network.posterior(g.float())[0] for g in self.grids.split(64)])

    @cached_property
    @torch.no_grad()
    def _worth_learning(self) -> np.ndarray:
        """The shapes that the VAE gives back whole, and among the better 70% of their class."""
        whole, overlap = np.zeros(len(self.train), bool), np.zeros(len(self.train))
        for index, code in enumerate(self._means):
            grid = self.network.latent_grids(code[None])[0]
            whole[index] = thickening(grid) == 0
            overlap[index] = iou(*(x.cpu().numpy() for x in (grid > 0, self.eighths[index] > 0.3)))
        kept = []
        for name in self.train.class_names:
            own = self.train.classes == name
            good = own & whole & (overlap >= np.quantile(overlap[own], 0.3))
            kept.append(np.flatnonzero(good if good.sum() > own.sum() / 4 else own))
        self.data_description += f"; the prior from the {sum(map(len, kept)):,} best rebuilt"
        return np.concatenate(kept)


def _wrongness(logits: Tensor, inside: Tensor) -> Tensor:
    weight = logits.new_tensor(_INSIDE_WEIGHT)
    return F.binary_cross_entropy_with_logits(logits, inside, pos_weight=weight)
