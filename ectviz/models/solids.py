"""New solids from a generator, free or inside a box."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ectviz.choices import Device
from ectviz.errors import EctvizError
from ectviz.limits import check_solid_resolution
from ectviz.models.latent_space import LatentSpace, Sample, batch_of
from ectviz.shapes import Shape
from ectviz.shapes.solids import fitted, main_piece, solid_surface

if TYPE_CHECKING:
    from ectviz.models.checkpoint import Model
    from ectviz.models.implicit import ImplicitGrid

DEFAULT_SOLIDS = "solids"
Box = tuple[float, float, float]
MAX_ASPECT = 32
_SURE = 5.0  # a logit past which a sample counts as wholly inside or outside


class EmptySolid(EctvizError):
    """The generator put nothing inside."""


@dataclass(frozen=True)
class Design:
    """All that decides a generated solid, besides the model and the resolution."""

    sample: Sample = field(default_factory=lambda: Sample("chair"))
    other_seed: int = 1
    blend: float = 0.0
    """How far from the sample's seed toward the other."""
    box: Box | None = None
    """The result's size along each axis. Without one, its longest side is 1."""

    def __post_init__(self) -> None:
        replace(self.sample, seed=self.other_seed)  # checks the seed
        if not 0 <= self.blend <= 1:
            raise EctvizError("the blend must be from 0 to 1")
        if self.box is None:
            return
        if len(self.box) != 3 or not all(1e-9 <= side <= 1e9 for side in self.box):
            raise EctvizError(f"a box needs three sizes from 1e-9 to 1e9, not {self.box}")
        if max(self.box) > MAX_ASPECT * min(self.box):
            raise EctvizError(
                f"the box is too flat: its longest side may be {MAX_ASPECT} times its shortest"
            )

    @property
    def name(self) -> str:
        blended = f" to {self.other_seed} at {self.blend:.0%}" if self.blend else ""
        return f"solid {self.sample.class_name} {self.sample.seed}{blended}"


class SolidSampler(LatentSpace):
    def __init__(self, model: "Model") -> None:
        super().__init__(model, "codes", "a generator of solids")

    def solid(self, design: Design, resolution: int = 128) -> Shape:
        """Watertight, in one piece, and centred on the origin."""
        raw = self.unscaled(design, resolution)
        box = raw.extent / raw.extent.max() if design.box is None else np.array(design.box)
        return fitted(raw, box, design.name)

    def unscaled(self, design: Design, resolution: int) -> Shape:
        """As the network made it, for a box scaled to a longest side of 1."""
        surface, span = self.all_pieces(design, resolution)
        return main_piece(surface).mapped(np.diag(span))

    def all_pieces(self, design: Design, resolution: int) -> tuple[Shape, np.ndarray]:
        """The surface in the unit cube, and the size that this cube stands for."""
        check_solid_resolution(resolution)
        boxes = [np.array([design.box], np.float32) / max(design.box)] if design.box else []
        code = self.latents([design.sample], *boxes)
        if design.blend:
            other = self.latents([replace(design.sample, seed=design.other_seed)], *boxes)
            code += design.blend * (other - code)
        with self._inference():
            grid, span = self._network.grids(*map(self._tensor, (code, *boxes)))
            logits = self._network.reader.field(grid, resolution)
        if not logits.max() > 0:
            raise EmptySolid(f"{design.name} came out empty; try another seed, box or sliders")
        logits /= _SURE
        return solid_surface(logits), span[0].cpu().numpy().astype(float)

    def _looks(self, latents: np.ndarray) -> np.ndarray:
        def coarsely(codes: Any) -> Any:
            return self._network.grids(codes)[0][:, :, ::2, ::2, ::2]

        return np.concatenate([self._run(coarsely, part) for part in np.array_split(latents, 12)])


def solid_sampler(model: str | Path | None = None, device: Device = "auto") -> SolidSampler:
    from ectviz.models.checkpoint import load_model  # brings torch

    return _sampler(load_model(model or DEFAULT_SOLIDS, device))


def autoencoder_of(network: Any, name: object) -> "ImplicitGrid":
    autoencoder: ImplicitGrid = getattr(network, "autoencoder", network)
    if not hasattr(autoencoder, "field"):
        raise EctvizError(f"{name}: it is no model of solids")
    return autoencoder


def designs_of(first: Design, count: int) -> list[Design]:
    return [replace(first, sample=sample) for sample in batch_of(first.sample, count)]


def solid(
    class_name: str,
    seed: int = 0,
    *,
    box: Box | None = None,
    resolution: int = 128,
    temperature: float = 1.0,
    model: str | Path | None = None,
    device: Device = "auto",
) -> Shape:
    """A new watertight mesh. `box` is its size along x, y (up) and z.

    >>> solid("table", box=(120, 75, 80), resolution=64).extent.round(6)
    array([120.,  75.,  80.])
    """
    sides: Any = None if box is None else tuple(map(float, box))
    design = Design(Sample(class_name, seed, temperature), box=sides)
    return solid_sampler(model, device).solid(design, resolution)


_sampler = lru_cache(maxsize=4)(SolidSampler)
