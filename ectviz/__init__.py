"""The Euler Characteristic Transform: compute it, look at it, and turn it back into shapes.

>>> import ectviz
>>> ectviz.transform(ectviz.sample("torus")).values.shape
(3, 128, 128)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name is imported when first used, so a script pays for Qt or torch only if it needs them.
_HOMES = {
    "Cubical": "shapes.cubical",
    "Ect": "transforms",
    "EctFeatures": "studio.features",
    "EctLayer": "models.differentiable",
    "EctvizError": "errors",
    "Frame": "shapes",
    "Morph": "models.morphing",
    "MorphOptions": "models.morphing",
    "Shape": "shapes",
    "TopologicalLoss": "models.differentiable",
    "decode": "models.decoding",
    "generate": "models.generating",
    "interpolate": "transforms",
    "load": "formats.loading",
    "load_dataset": "evaluation.datasets",
    "load_ect": "formats.ect_files",
    "make_solid": "shapes.wrapping",
    "reconstruct": "models.decoding",
    "sample": "studio.samples",
    "save": "formats.saving",
    "show": "gui.launch",
    "solid": "models.solids",
    "transform": "transforms",
}

if TYPE_CHECKING:
    from ectviz.errors import EctvizError as EctvizError
    from ectviz.evaluation.datasets import load_dataset as load_dataset
    from ectviz.formats.ect_files import load_ect as load_ect
    from ectviz.formats.loading import load as load
    from ectviz.formats.saving import save as save
    from ectviz.gui.launch import show as show
    from ectviz.models.decoding import decode as decode
    from ectviz.models.decoding import reconstruct as reconstruct
    from ectviz.models.differentiable import EctLayer as EctLayer
    from ectviz.models.differentiable import TopologicalLoss as TopologicalLoss
    from ectviz.models.generating import generate as generate
    from ectviz.models.morphing import Morph as Morph
    from ectviz.models.morphing import MorphOptions as MorphOptions
    from ectviz.models.solids import solid as solid
    from ectviz.shapes import Frame as Frame
    from ectviz.shapes import Shape as Shape
    from ectviz.shapes.cubical import Cubical as Cubical
    from ectviz.shapes.wrapping import make_solid as make_solid
    from ectviz.studio.features import EctFeatures as EctFeatures
    from ectviz.studio.samples import sample as sample
    from ectviz.transforms import Ect as Ect
    from ectviz.transforms import interpolate as interpolate
    from ectviz.transforms import transform as transform


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ectviz' has no attribute {name!r}")
    return getattr(import_module(f"ectviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
