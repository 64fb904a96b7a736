"""Distances between clouds, beside scipy and POT."""

from argparse import Namespace

import numpy as np
import ot
from scipy.spatial import KDTree

import ectviz
from benchmarks.measure import row, seconds
from ectviz.evaluation.distances import chamfer, chamfer_matrix, emd
from ectviz.shapes.sampling import sample


def with_trees(first: np.ndarray, second: np.ndarray) -> list[float]:
    ours, theirs = ([KDTree(cloud) for cloud in clouds] for clouds in (first, second))
    return [
        sum(np.mean(p.query(q.data, workers=-1)[0] ** 2) for p, q in ((a, b), (b, a)))
        for a in ours
        for b in theirs
    ]


def run(options: Namespace) -> None:
    shapes = [ectviz.sample(name) for name in ("rabbit", "knot", "pretzel", "cube")]

    def clouds(points: int, seeds: range) -> np.ndarray:
        return np.array(
            [s.frame.to_unit(sample(s, points, k, even=False)) for s in shapes for k in seeds]
        )

    for points in (2048, 50_000):
        a, b = clouds(points, range(2))[:2]
        theirs = seconds(lambda a=a, b=b: with_trees(a[None], b[None]))
        row(f"Chamfer, {points:,} points", seconds(lambda a=a, b=b: chamfer(a, b)), theirs, "scipy")
    many = clouds(2048, range(3))
    theirs = seconds(lambda: with_trees(many, many), 2)
    row("Chamfer, 12 × 12 clouds", seconds(lambda: chamfer_matrix(many, many)), theirs, "scipy")
    for points in (256, 2048):
        a, b = clouds(points, range(1))[:2]
        theirs = seconds(lambda a=a, b=b: ot.emd2([], [], ot.dist(a, b, "euclidean"), 10**7), 2)
        row(f"Exact EMD, {points:,} points", seconds(lambda a=a, b=b: emd(a, b), 2), theirs, "POT")
