"""How well one set of shapes stands for another, from the distances among all of them.

In each matrix the first `made` rows and columns are the generated shapes, the rest the real ones.
"""

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree


def one_nna(distances: np.ndarray, made: int) -> float:
    """The percentage whose nearest neighbour is from their own set. 50 is perfect."""
    nearest = (distances + np.diag(np.full(len(distances), np.inf))).argmin(axis=1)
    return float(100 * np.mean((nearest < made) == (np.arange(len(distances)) < made)))


def coverage(distances: np.ndarray, made: int) -> float:
    """The percentage of real shapes that are the nearest to some generated one."""
    return 100 * len(np.unique(distances[:made, made:].argmin(axis=1))) / (len(distances) - made)


def minimum_matching_distance(distances: np.ndarray, made: int) -> float:
    """The mean distance from a real shape to the nearest generated one."""
    return float(distances[:made, made:].min(axis=0).mean())


def spanning_edges(distances: np.ndarray, trees: int) -> np.ndarray:
    """The edges of `trees` minimum spanning trees, each without the edges of those before."""
    # Ranks, because scipy takes a distance of zero for no edge at all.
    left = np.triu(1.0 + np.unique(distances, return_inverse=True)[1].reshape(distances.shape), 1)
    edges = []
    for _ in range(trees):
        rows, columns = minimum_spanning_tree(left).nonzero()
        left[rows, columns] = left[columns, rows] = 0
        edges.append(np.column_stack([rows, columns]))
    return np.concatenate(edges)


def edge_count_moments(edges: np.ndarray, n: int, m: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean and covariance of the two within-set edge counts, were the labels shuffled."""
    total, size = n + m, len(edges)
    sharing = float(np.sum(np.bincount(edges.ravel()) ** 2) - 2 * size)  # ordered pairs that meet
    apart = size * (size - 1) - sharing

    def falling(count: int, terms: int) -> float:
        return float(np.prod(count - np.arange(terms, dtype=float)))

    def chance(count: int, terms: int) -> float:
        return falling(count, terms) / falling(total, terms)

    mean = size * np.array([chance(n, 2), chance(m, 2)])
    squares = mean + [sharing * chance(k, 3) + apart * chance(k, 4) for k in (n, m)]
    product = apart * falling(n, 2) * falling(m, 2) / falling(total, 4)
    return mean, np.array([[squares[0], product], [product, squares[1]]]) - np.outer(mean, mean)


def edge_count_difference(distances: np.ndarray, made: int, trees: int = 10) -> float:
    """ECD: how far the within-set edge counts are from chance. About 2 for one distribution."""
    edges = spanning_edges(distances, min(trees, max(1, len(distances) // 4)))
    mean, covariance = edge_count_moments(edges, made, len(distances) - made)
    surplus = np.array([(edges < made).all(1).sum(), (edges >= made).all(1).sum()]) - mean
    return float(surplus @ np.linalg.pinv(covariance) @ surplus)
