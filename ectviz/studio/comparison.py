"""Distances between the ECTs of many shapes, as a table and as pictures."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import squareform

from ectviz.errors import EctvizError
from ectviz.formats.atomic import replacing
from ectviz.formats.tables import write_table
from ectviz.limits import at_most
from ectviz.studio.folders import Measure, for_each
from ectviz.studio.studio import Report

MAX_SHAPES = 5000
_MOST_LABELS = 60


def compare_files(
    names: dict[Path, str], measure: Measure, output: Path, report: Report
) -> list[str]:
    """Compare the files that can be read. Gives what went wrong with the others."""
    at_most(len(names), MAX_SHAPES, "shapes in one comparison")
    found = dict(
        for_each(list(names), lambda path: measure.of_file(path).values, "Transforming", report)
    )
    values = {names[path]: each for path, each in found.items() if isinstance(each, np.ndarray)}
    failures = [str(each) for each in found.values() if isinstance(each, EctvizError)]
    if len(values) < 2:
        return [*failures, "a comparison needs two or more shapes"]
    write_comparison(list(values), distance_matrix(list(values.values())), output)
    return failures


def distance_matrix(values: list[np.ndarray]) -> np.ndarray:
    """The root mean square of the difference of each two ECTs."""
    if len({each.shape for each in values}) > 1:
        raise EctvizError("the shapes differ in dimension, so their ECTs cannot be compared")
    products = np.zeros((len(values), len(values)))
    flat = [each.ravel() for each in values]
    for start in range(0, values[0].size, 8192):  # in blocks, to keep the float64 copy small
        block = np.array([each[start : start + 8192] for each in flat], np.float64)
        block -= block[0].copy()
        products += block @ block.T
    own = products.diagonal()
    return np.asarray(np.sqrt((own + own[:, None] - 2 * products).clip(min=0) / values[0].size))


def comparison_paths(output: Path) -> list[Path]:
    """The table, the heat map and the map: beside a .csv, or else inside a folder."""
    if output.suffix.lower() == ".csv":
        return [output, output.with_suffix(".png"), output.with_name(f"{output.stem}-map.png")]
    return [output / name for name in ("distances.csv", "heatmap.png", "map.png")]


def write_comparison(names: list[str], distances: np.ndarray, output: Path) -> None:
    table, *pictures = comparison_paths(output)
    write_table(
        table,
        [["", *names], *([n, *row] for n, row in zip(names, distances.tolist(), strict=True))],
    )
    labels = [name[-32:].encode(errors="replace").decode() for name in names]
    with rc_context({"text.parse_math": False}):  # file names stay text
        for path, draw in zip(pictures, (_heat_map, _map), strict=True):
            with replacing(path) as partial:
                draw(labels if len(labels) <= _MOST_LABELS else [], distances).savefig(
                    partial, dpi=130
                )


def plane_positions(distances: np.ndarray) -> np.ndarray:
    """Classical multidimensional scaling: 2D points about as far apart as the shapes are."""
    squared = distances**2
    centred = squared - squared.mean(0) - squared.mean(1)[:, None] + squared.mean()
    sizes, vectors = np.linalg.eigh(-centred / 2)
    return np.asarray(vectors[:, :-3:-1] * np.sqrt(sizes[:-3:-1].clip(min=0)))


def _heat_map(labels: list[str], distances: np.ndarray) -> Figure:
    figure = Figure((9, 9), layout="constrained")
    above, axes = figure.subplots(2, height_ratios=[1, 6])
    tree = linkage(
        squareform(distances, checks=False) + 1e-12, "average"
    )  # equal shapes have height
    order = dendrogram(tree, ax=above, no_labels=True, link_color_func=lambda _: "0.35")["leaves"]
    above.axis("off")
    image = axes.imshow(
        distances[np.ix_(order, order)], "magma", aspect="auto", interpolation="nearest"
    )
    ordered = [labels[index] for index in order] if labels else []
    axes.set_xticks(range(len(ordered)), ordered, rotation=90, fontsize=8)
    axes.set_yticks(range(len(ordered)), ordered, fontsize=8)
    figure.colorbar(image, ax=axes, label="ECT distance (root mean square)")
    return figure


def _map(labels: list[str], distances: np.ndarray) -> Figure:
    figure = Figure((8, 7), layout="constrained")
    axes, positions = figure.subplots(), plane_positions(distances)
    axes.scatter(positions[:, 0], positions[:, 1], s=24)
    axes.set(
        title="Shapes placed by their ECT distances (classical MDS)",
        xlabel="first axis",
        ylabel="second axis",
    )
    axes.set_aspect("equal", "datalim")
    axes.margins(0.12)
    figure.draw_without_rendering()
    taken: list[Bbox] = []
    for label, position in zip(labels, positions, strict=False):
        text = axes.annotate(label, position, xytext=(4, 4), textcoords="offset points", fontsize=8)
        if (box := text.get_window_extent()).count_overlaps(taken):
            text.remove()  # in a crowd, a few names can be read, and all of them cannot
        else:
            taken.append(box)
    return figure
