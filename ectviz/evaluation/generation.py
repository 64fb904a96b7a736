"""Scoring a set of generated clouds against real ones."""

from collections.abc import Iterator

import numpy as np

from ectviz.errors import EctvizError
from ectviz.evaluation import sets
from ectviz.evaluation.distances import chamfer_matrix, emd_matrix
from ectviz.shapes import Shape

POINTS, _NOVELTY_SHAPES = 2048, 16
Found = list[tuple[str, int | None, float]]
"""Metric, shape (None for the whole set) and value."""


def check_enough(class_name: str, real: int, made: int) -> None:
    if real < 4 or made < real:
        raise EctvizError(f"{class_name} has too few shapes to compare sets")


def set_scores(
    made: np.ndarray,
    real: np.ndarray,
    train: np.ndarray,
    emd_points: int,
    random: np.random.Generator,
) -> tuple[list[np.ndarray], Found]:
    """With equal numbers of points, each cloud in its own unit ball. `train` is for novelty."""
    count = len(real)
    size = min(made.shape[1], real.shape[1], POINTS)
    clouds = [Shape(c).frame.to_unit(c) for c in (random.permutation(c)[:size] for c in made)]
    both = np.concatenate([clouds, real[:, :size]])
    found: Found = []
    for distance, unit, matrix in _matrices(both, emd_points):
        found += [
            (f"1-NNA ({distance})", None, sets.one_nna(matrix, count)),
            (f"COV ({distance})", None, sets.coverage(matrix, count)),
            (
                f"MMD ({distance}) x 1e{unit}",
                None,
                10**unit * sets.minimum_matching_distance(matrix, count),
            ),
            (f"ECD ({distance})", None, sets.edge_count_difference(matrix, count)),
        ]
    if len(train):
        some = np.concatenate(
            [random.permutation(count)[:_NOVELTY_SHAPES] + start for start in (0, count)]
        )
        ours, theirs = chamfer_matrix(both[some], train[:, :size]).min(axis=1).reshape(2, -1)
        found.append(("novelty", None, float(np.median(ours) / (np.median(theirs) or np.nan))))
    return clouds, found


def _matrices(clouds: np.ndarray, emd_points: int) -> Iterator[tuple[str, int, np.ndarray]]:
    """Both distances are symmetric, so only one half of each matrix is computed."""
    kinds = [("Chamfer", 4, chamfer_matrix, clouds), ("EMD", 3, emd_matrix, clouds[:, :emd_points])]
    for name, unit, between, points in kinds[: 2 if emd_points else 1]:
        matrix = np.zeros((len(points), len(points)))
        for row in range(len(points) - 1):
            matrix[row + 1 :, row] = between(points[row + 1 :], points[row : row + 1])[:, 0]
        yield name, unit, matrix + matrix.T
