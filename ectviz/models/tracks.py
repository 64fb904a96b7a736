"""Making a run of decoded clouds look like one surface in motion."""

import numpy as np

from ectviz.parallel import in_parts

_BLOCK = 256  # points that are matched exactly at once
_PASSES = 3


def in_order_of(previous: np.ndarray, cloud: np.ndarray) -> np.ndarray:
    """The points of `cloud`, reordered so that each is near the same row of `previous`.

    Both are halved again and again, and each pair of small blocks is matched exactly. Later
    passes cut the pairs elsewhere, which mends the seams between blocks.
    """
    from scipy.optimize import linear_sum_assignment  # slow to import
    from scipy.spatial.distance import cdist

    def match(blocks: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        ordered = np.empty_like(cloud)

        def work(start: int, stop: int) -> None:
            for rows, others in blocks[start:stop]:
                cost = cdist(previous[rows], cloud[others], "sqeuclidean")
                ordered[rows] = cloud[others[linear_sum_assignment(cost)[1]]]

        in_parts(work, len(blocks), _BLOCK**2)
        return ordered

    random, everything = np.random.default_rng(0), np.arange(len(cloud))
    cloud = match(_halve(previous, cloud, everything, everything, random))
    for _ in range(_PASSES - 1):
        middle = (previous + cloud) / 2
        cloud = match(_halve(middle, middle, everything, everything, random))
    return cloud


def _halve(
    a: np.ndarray, b: np.ndarray, rows: np.ndarray, others: np.ndarray, random: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    if len(rows) <= _BLOCK:
        return [(rows, others)]
    across = np.cov(a[rows].T) @ random.normal(size=a.shape[1])  # leans toward the longest side
    rows, others = rows[np.argsort(a[rows] @ across)], others[np.argsort(b[others] @ across)]
    halves = slice(len(rows) // 2), slice(len(rows) // 2, None)
    return [block for half in halves for block in _halve(a, b, rows[half], others[half], random)]
