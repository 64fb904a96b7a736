"""A grid of labels, before one of them is picked as the shape."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ectviz.errors import EctvizError
from ectviz.shapes.cubical import Cubical

_MOST_LABELS = 200


@dataclass(frozen=True)
class Labels:
    values: np.ndarray
    spacing: ArrayLike = 1.0
    origin: ArrayLike = 0.0

    def shape(self, label: int | None) -> Cubical:
        values = self.values
        if values.dtype.kind not in "biuf":
            raise EctvizError(f"a mask holds numbers, not {values.dtype}")
        if label is not None:
            mask = values == label
            if not mask.any():
                raise EctvizError(f"it has no label {label}")
            return Cubical(mask, self.spacing, self.origin)
        mask = values != 0
        inside = values[mask] if values.dtype != bool else values.ravel()[:0]
        notes: tuple[str, ...] = ()
        if len(inside) and inside.min() != inside.max():
            labels = np.unique(inside)
            if len(labels) > _MOST_LABELS or labels[0] < 0 or (labels != np.floor(labels)).any():
                raise EctvizError("it holds grey values, not a mask or labels; threshold it first")
            notes = (f"joined {len(labels)} labels",)
        return Cubical(mask, self.spacing, self.origin, notes=notes)
