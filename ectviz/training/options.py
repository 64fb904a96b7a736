"""What a user chooses for a training run. Nothing here needs torch."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from ectviz.choices import Ablation, Device, Loss, check_choice
from ectviz.errors import EctvizError

if TYPE_CHECKING:
    from ectviz.training.recipe import Recipe

RECIPES = {
    "tomographic": ("tomographic", "Tomographic", "the default decoder, for any shape"),
    "generator": ("generator", "Generator", "the default generator, for the classes of your data"),
    "ect-mlp": ("paper", "Mlp", "the paper's decoder, on shapes where they stand"),
    "ect-mlp-n": ("paper", "NormalisedMlp", "the paper's decoder, on normalised shapes"),
    "ect-mlp-rotated": ("paper", "RotatedMlp", "the paper's decoder, on shapes turned at random"),
    "ect-vae": ("paper", "Vae", "the paper's generator of ECTs, with its decoder"),
    "solid-autoencoder": ("autoencoder", "Autoencoder", "voxels to a latent grid, and back"),
    "solid-flow": ("solid_flow", "Flow", "the default generator of solids"),
    "solid-gan": ("solid_gan", "Gan", "the paper's generator of solids"),
    "solid-gan-box": ("solid_gan", "MaskedGan", "the paper's generator of solids inside a box"),
}
"""Each recipe's module, class and summary."""


@dataclass(frozen=True)
class Options:
    recipe: str
    data: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    start: str | None = None
    """A checkpoint to go on from."""
    loss: Loss = "topological"
    batch: int | None = None
    seed: int = 0
    terms: str = "The terms of the training data apply."
    minutes: float = 10.0
    steps: int | None = None
    """Stop after so many steps, if the time has not run out first."""
    device: Device = "auto"
    voxels: int | None = None
    grid: int | None = None
    """With `voxels`, the sizes of a new autoencoder of solids: 64 and 16 if not given."""
    without: Ablation | None = None
    prior_only: bool = False

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise EctvizError(f"unknown recipe {self.recipe!r}; choose from {', '.join(RECIPES)}")
        check_choice(self.loss, Loss, "loss")
        if self.voxels or self.grid:
            if self.recipe != "solid-autoencoder" or self.start:
                raise EctvizError("--voxels and --grid are for a new solid-autoencoder")
            if self.voxels not in (None, 64, 128, 256) or self.grid not in (None, 16, 32):
                raise EctvizError("--voxels must be 64, 128 or 256, and --grid 16 or 32")
        if self.prior_only and not (self.start and self.recipe in ("generator", "solid-flow")):
            raise EctvizError("--prior-only is for generator and solid-flow, with --start")
        if self.without and not self.recipe.startswith("solid-gan"):
            raise EctvizError("--without is for the recipes solid-gan and solid-gan-box")
        for name in ("minutes", "steps", "batch"):
            value = getattr(self, name)
            if value is not None and not 0 < value < float("inf"):
                raise EctvizError(f"{name} must be a positive number, not {value}")

    def build(self) -> "Recipe":
        module, name, _ = RECIPES[self.recipe]
        recipe: Recipe = getattr(import_module(f"ectviz.training.{module}"), name)(self)
        return recipe
