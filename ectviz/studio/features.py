"""Shapes as rows of features, for scikit-learn."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ectviz.choices import Framing, Kind, check_choice
from ectviz.errors import EctvizError
from ectviz.formats.loading import load
from ectviz.studio.folders import Measure


class EctFeatures(TransformerMixin, BaseEstimator):
    """Turns files, shapes or arrays of points into their flattened ECTs.

    With `frame="shared"`, size counts: the radius is `margin` times the largest seen in `fit`.

    >>> import ectviz
    >>> EctFeatures(resolution=16).fit_transform([ectviz.sample("cube")] * 2).shape
    (2, 768)
    """

    def __init__(
        self,
        kind: Kind = "exact",
        resolution: int | tuple[int, int] = 32,
        directions: Any = "axis-pairs",
        frame: Framing = "own",
        align: bool = False,
        margin: float = 1.5,
    ) -> None:
        self.kind, self.resolution, self.directions = kind, resolution, directions
        self.frame, self.align, self.margin = frame, align, margin

    def fit(self, X: Iterable[Any], y: Any = None) -> "EctFeatures":
        check_choice(self.frame, Framing, "frame")
        shared = self.frame == "shared"
        scale = self.margin * max(load(source).frame.scale for source in X) if shared else None
        self.measure_ = Measure(self.kind, self.resolution, self.directions, scale, self.align)
        return self

    def transform(self, X: Iterable[Any]) -> np.ndarray:
        check_is_fitted(self)
        rows = [self.measure_.ect(load(source)).values.ravel() for source in X]
        if len({len(row) for row in rows}) > 1:
            raise EctvizError(
                "the shapes differ in dimension, so their rows would differ in length"
            )
        return np.array(rows, np.float64)
