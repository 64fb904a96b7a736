"""Distances between two clouds."""

import numpy as np

from ectviz.compiling import loose_kernel
from ectviz.errors import EctvizError
from ectviz.evaluation.matching import cheapest_matching
from ectviz.parallel import CORES, in_parts

_TREE_FROM = 2**26  # pairs of points, past which a k-d tree beats comparing them all


def chamfer(a: np.ndarray, b: np.ndarray) -> float:
    """The mean squared distance to the other cloud's nearest point, both ways, added.

    >>> chamfer(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0]]))
    50.0
    """
    if len(a) * len(b) > _TREE_FROM:
        from scipy.spatial import KDTree

        # Asking in the order of the other tree's leaves keeps the search in the cache.
        one, other = (
            KDTree(cloud, 32, compact_nodes=False, balanced_tree=False) for cloud in (a, b)
        )
        found = (
            p.query(q.data[q.indices], workers=CORES)[0] for p, q in ((one, other), (other, one))
        )
        return float(sum(np.mean(distances**2) for distances in found))
    centre = np.mean(a, axis=0, dtype=np.float64)
    return float(chamfer_matrix((a - centre)[None], (b - centre)[None])[0, 0])


def emd(a: np.ndarray, b: np.ndarray) -> float:
    """The exact earth mover's distance: the least mean distance that turns `a` into `b`."""
    from scipy.spatial.distance import cdist

    if len(a) != len(b):
        raise EctvizError(f"the EMD needs clouds of one size, not {len(a)} and {len(b)}")
    cost = cdist(a, b)
    return float(cost[np.arange(len(a)), cheapest_matching(cost)].mean())


def chamfer_matrix(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The Chamfer distance of each (shape, point, dimension) in `first` to each in `second`."""
    rows, columns = as_columns(first), as_columns(second)
    out = np.empty((len(rows), len(columns)))
    cost = len(columns) * rows.shape[2] * columns.shape[2] // 8
    in_parts(lambda a, b: _chamfer_rows(rows[a:b], columns, out[a:b]), len(rows), cost)
    return out


def emd_matrix(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    parts = in_parts(
        lambda a, b: [[emd(p, q) for q in second] for p in first[a:b]], len(first), second.size**2
    )
    return np.array([row for part in parts for row in part])


def nearest_indices(queries: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For batches of clouds: which of `points` is nearest to each of `queries`."""
    asked, known = as_columns(queries), as_columns(points)
    out = np.empty(queries.shape[:2], np.int32)
    cost = asked.shape[2] * known.shape[2] // 8
    in_parts(lambda a, b: _nearest(asked[a:b], known[a:b], out[a:b]), len(out), cost)
    return out


def as_columns(clouds: np.ndarray) -> np.ndarray:
    """(shape, point, 2 or 3) -> (shape, 3, point), the layout that vector instructions want."""
    if clouds.shape[2] not in (2, 3):
        raise EctvizError(f"distances are for 2D and 3D clouds, not {clouds.shape[2]}D")
    columns = np.zeros((len(clouds), 3, clouds.shape[1]), np.float32)
    columns[:, : clouds.shape[2]] = clouds.transpose(0, 2, 1)
    return columns


@loose_kernel
def _nearest(queries: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
    best = np.empty(queries.shape[2], np.float32)
    for cloud in range(len(queries)):
        x, y, z, index = queries[cloud, 0], queries[cloud, 1], queries[cloud, 2], out[cloud]
        best[:], index[:] = 3e38, 0
        for j in range(points.shape[2]):
            u, v, w = points[cloud, 0, j], points[cloud, 1, j], points[cloud, 2, j]
            for i in range(len(best)):
                squared = (x[i] - u) ** 2 + (y[i] - v) ** 2 + (z[i] - w) ** 2
                index[i] = np.int32(j) if squared < best[i] else index[i]
                best[i] = min(squared, best[i])


@loose_kernel
def _chamfer_rows(first: np.ndarray, second: np.ndarray, out: np.ndarray) -> None:
    best = np.empty(first.shape[2], np.float32)
    for row in range(len(first)):
        x, y, z = first[row, 0], first[row, 1], first[row, 2]
        for column in range(len(second)):
            best[:], back = 3e38, 0.0
            for j in range(second.shape[2]):
                u, v, w = second[column, 0, j], second[column, 1, j], second[column, 2, j]
                # Positive floats order as their bits do, and a minimum of integers vectorises.
                least = np.int32(0x7F000000)
                for i in range(len(best)):
                    squared = np.float32((x[i] - u) ** 2 + (y[i] - v) ** 2 + (z[i] - w) ** 2)
                    best[i] = min(squared, best[i])
                    least = min(least, squared.view(np.int32))
                back += float(np.int32(least).view(np.float32))
            out[row, column] = best.astype(np.float64).mean() + back / second.shape[2]
