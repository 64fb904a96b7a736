"""Inverting a smooth ECT with no network: points slide until every direction's curve matches."""

import numpy as np

from ectviz.models.sharpening import GUIDES, sharpened
from ectviz.models.sliding import summed_pull, wanted_heights
from ectviz.parallel import in_parts
from ectviz.shapes.shape import pad_to_3d
from ectviz.transforms import Ect

_POLISHING_ROUNDS, _ROUNDS_A_STAGE = 40, 56
_STEP, _MOMENTUM = 1.2, 0.93
_THINNINGS = 5


def solve(ect: Ect, count: int, start: np.ndarray | None = None) -> np.ndarray:
    """`count` points in the unit ball whose ECT is `ect`, found from `start` or from nothing."""
    curves, directions = ect.curves(), ect.directions.reshape(-1, ect.dimension)
    if ect.layout == "axis-pairs" and ect.dimension == 2 and len(curves) % 2 == 0:
        curves, directions = curves[: len(curves) // 2], directions[: len(curves) // 2]
    wanted = wanted_heights(np.ascontiguousarray(curves, np.float32))
    # Undoing the directions' own bias lets uneven sets converge as fast as even ones.
    directions = pad_to_3d(directions)
    balance = np.linalg.pinv(directions.T @ directions, rcond=1e-3).astype(np.float32)
    axes = np.ascontiguousarray(directions, np.float32)

    def slide(points: np.ndarray, rounds: int) -> np.ndarray:
        columns = np.array(pad_to_3d(points).T, np.float32, order="C")
        speed = np.zeros_like(columns)
        for done in range(rounds):
            speed *= min(_MOMENTUM, done / (done + 3))
            speed += _STEP * np.einsum("ab,bn->an", balance, _pull(columns + speed, axes, wanted))
            columns += speed
        return columns.T[:, : ect.dimension]

    rounds = _ROUNDS_A_STAGE if start is None else _POLISHING_ROUNDS
    if start is None:
        # A few points find the shape's outline cheaply; they then split, four for one.
        random = np.random.default_rng(0)
        start = slide(random.normal(0, 0.2, (min(count, 512), ect.dimension)), 3 * rounds)
        while len(start) < count:
            size = (min(count, 4 * len(start)), ect.dimension)
            start = np.resize(start, size) + random.normal(0, 0.2 / np.sqrt(len(start)), size)
            start = slide(start, rounds)
            if ect.dimension == 3 and GUIDES // 2 <= len(start) <= GUIDES:
                # Many clouds share so few curves. Of those, this leans to one that is a surface.
                for _ in range(_THINNINGS):
                    start = slide(sharpened(start, 1), rounds // 2)
    return slide(start, rounds)


def _pull(columns: np.ndarray, axes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    parts = in_parts(
        lambda a, b: summed_pull(columns, axes[a:b], wanted[a:b]), len(axes), 2 * columns.shape[1]
    )
    return sum(parts[1:], parts[0])
