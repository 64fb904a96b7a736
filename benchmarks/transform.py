"""The exact transform beside `ect`, at 192 directions and 64 thresholds."""

from argparse import Namespace

import ect as peer
import networkx as nx
import numpy as np
from scipy.spatial import Delaunay

import ectviz
from benchmarks.measure import rough_ball, row, seconds


def as_peer_complex(shape: ectviz.Shape) -> peer.EmbeddedComplex:
    """Filled directly: the peer's own way takes time quadratic in the size."""
    made, numbers = peer.EmbeddedComplex(), range(len(shape.vertices))
    made._coord_matrix = shape.frame.to_unit(shape.vertices)
    made._node_list, made._node_to_index = list(numbers), {number: number for number in numbers}
    nx.Graph.add_nodes_from(made, numbers)
    nx.Graph.add_edges_from(made, shape.cells.edges.tolist())
    for dimension, cells in ((2, shape.cells.triangles), (3, shape.cells.tetrahedra)):
        made.cells[dimension] = list(map(tuple, cells.tolist()))
    return made


def calculator_for(ect: ectviz.Ect) -> peer.ECT:
    directions = peer.Directions.from_vectors(ect.directions.reshape(-1, 3))
    return peer.ECT(directions, thresholds=ect.thresholds)


def compare(name: str, shape: ectviz.Shape, resolution: int = 64, first: bool = False) -> None:
    def ours(shape: ectviz.Shape = shape) -> ectviz.Ect:
        return ectviz.transform(shape, resolution=resolution)

    calculator, complex_, results = calculator_for(ours()), as_peer_complex(shape), []
    theirs = seconds(
        lambda: results.append(calculator.calculate(complex_)),
        1 if len(shape.triangles) > 5e5 else 3,
    )
    assert np.array_equal(results[0], ours().curves()), "the outputs differ"
    row(name, seconds(ours, 15), theirs, "ect")
    if not first:
        return
    fresh = [shape.mapped(np.eye(3)) for _ in range(4)]
    row(
        "… its first transform, with frame and connectivity",
        seconds(lambda: ours(fresh.pop()), 3),
        theirs,
        "ect",
    )


def run(options: Namespace) -> None:
    random = np.random.default_rng(0)
    compare("2,048 points", ectviz.Shape(random.normal(size=(2048, 3))))
    compare("100,000 points", ectviz.Shape(random.normal(size=(100_000, 3))))
    compare("100,000 triangles", rough_ball(100_000), first=True)
    compare("1 million triangles", rough_ball(1_000_000), first=True)
    points = random.normal(size=(7500, 3))
    compare("50,000 tetrahedra", ectviz.Shape(points, tetrahedra=Delaunay(points).simplices))
    corners = random.normal(size=(20_000, 1, 3)) + random.normal(size=(20_000, 3, 1)) * [1, 0.3, 0]
    corners += random.normal(0, 0.01, corners.shape)
    slivers = ectviz.Shape(corners.reshape(-1, 3), triangles=np.arange(60_000).reshape(-1, 3))
    compare("A soup of 20,000 slivers", slivers)
    compare("20,000 triangles, 1,536 directions × 512 thresholds", rough_ball(20_000), 512)
    x, y, z = np.indices((256,) * 3, np.float32, sparse=True)
    mask = np.sin(x / 17) + np.sin(y / 13) + np.sin(z / 11) > 0.7
    row(
        "A 256³ mask, from the array",
        seconds(lambda: ectviz.transform(ectviz.Cubical(mask), resolution=64), 2),
    )
