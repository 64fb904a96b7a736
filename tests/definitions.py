"""Slow, plain definitions that the product's fast code is checked against."""

from itertools import combinations

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit

from ectviz.shapes.sampling import sample


def heights(points, ect):
    return ((np.asarray(points) - ect.frame.centre) / ect.frame.scale) @ ect.directions.transpose(
        0, 2, 1
    )


def exact_values(vertices, simplices, ect):
    """Count every face of every simplex at every threshold."""
    faces = {(vertex,) for vertex in range(len(vertices))}
    for simplex in simplices:
        corners = sorted(set(map(int, simplex)))
        faces |= {face for size in range(2, 5) for face in combinations(corners, size)}
    height, values = heights(vertices, ect), np.zeros(ect.values.shape, int)
    for face in faces:
        below = height[:, list(face)].max(1)[:, None] <= ect.thresholds[:, None] + 1e-14
        values -= (-1) ** len(face) * below
    return values


def sigmoids(points, ect):
    """(channel, threshold, point, direction)"""
    return expit(
        2 * len(ect.thresholds) * (ect.thresholds[:, None, None] - heights(points, ect)[:, None])
    )


def chamfer(a, b):
    return sum(np.mean(KDTree(p).query(q)[0] ** 2) for p, q in ((a, b), (b, a)))


def over_floor(cloud, shape):
    """Chamfer to the surface, over that between two samplings of it."""
    one, other = (sample(shape, len(cloud), seed, even=False) for seed in (11, 12))
    return chamfer(cloud, one) / chamfer(other, one)
