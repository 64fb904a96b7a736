"""How each kind of transform is coloured and named, in the window and in pictures alike."""

from dataclasses import dataclass

import numpy as np

from ectviz.transforms.ect import Ect

MEANINGS = {
    "exact": "Euler characteristic",
    "smooth": "share of points",
    "density": "density of points",
    "sect": "integral of χ less its mean",
}


@dataclass(frozen=True)
class ColourScale:
    low: float
    high: float

    @property
    def diverging(self) -> bool:
        return self.low < 0

    @property
    def colour_map(self) -> str:
        return "RdBu_r" if self.diverging else "viridis"


def colour_scale(ect: Ect, signed: bool = False) -> ColourScale:
    """Signed kinds are centred on zero. A few extreme pixels may saturate, so the rest show."""
    if ect.kind == "smooth" and not signed:
        return ColourScale(0.0, 1.0)
    sizes = np.abs(
        ect.values[:, :: 1 + ect.values.shape[1] // 256, :: 1 + ect.values.shape[2] // 256]
    )
    top = float(np.quantile(sizes, 0.999)) or 1.0
    if ect.kind == "density" and not signed:
        return ColourScale(0.0, top)
    top = float(np.ceil(top)) if ect.kind == "exact" else top
    return ColourScale(-top, top)
