"""A computed transform, with all that is needed to read it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from ectviz.choices import Kind, Layout
from ectviz.shapes import Frame
from ectviz.transforms.directions import axis_pair_names


@dataclass(frozen=True, eq=False, repr=False)
class Ect:
    values: np.ndarray
    """(channel, threshold, direction)"""
    kind: Kind
    layout: Layout
    directions: np.ndarray
    """(channel, direction, dimension) unit vectors"""
    frame: Frame

    @property
    def thresholds(self) -> np.ndarray:
        return np.linspace(-1, 1, self.values.shape[1])

    @property
    def dimension(self) -> int:
        return int(self.directions.shape[2])

    @property
    def channels(self) -> list[str]:
        if self.layout == "axis-pairs":
            return axis_pair_names(self.dimension)
        if len(self.values) == 1:
            return [self.layout]
        return [f"{self.layout} {number + 1}" for number in range(len(self.values))]

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """An image's left, right, bottom and top: in degrees for axis pairs, else by number."""
        _, thresholds, count = self.values.shape
        across, half_step = 360 / count if self.layout == "axis-pairs" else 1, 1 / (thresholds - 1)
        return -across / 2, across * (count - 0.5), -1 - half_step, 1 + half_step

    def curves(self) -> np.ndarray:
        """(channel * direction, threshold): one row for each direction."""
        return self.values.transpose(0, 2, 1).reshape(-1, self.values.shape[1])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype=dtype, copy=copy)

    def _repr_png_(self) -> bytes | None:
        from ectviz.formats.notebook import picture

        return picture(self)

    def __repr__(self) -> str:
        return f"<Ect {self.kind}, {self.layout}, {self.values.shape}>"


def from_curves(curves: np.ndarray, channels: int) -> np.ndarray:
    """The inverse of `Ect.curves`."""
    return np.ascontiguousarray(curves.reshape(channels, -1, curves.shape[-1]).transpose(0, 2, 1))
