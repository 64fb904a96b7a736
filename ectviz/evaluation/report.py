"""A trial's results as tables and plots."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from scipy.stats import rankdata, studentized_range

from ectviz.evaluation.trials import Results, Score
from ectviz.formats.atomic import replacing
from ectviz.formats.tables import write_table
from ectviz.formats.thumbnail import thumbnail

FILES = ("summary.csv", "scores.csv", "boxes.png", "critical-difference.png", "shapes.png")


def write_report(results: Results, folder: Path) -> list[list[object]]:
    """Write FILES, and give the summary's rows."""
    summary_path, scores_path, *pictures = (folder / name for name in FILES)
    rows = summary(results.scores)
    write_table(summary_path, rows)
    write_table(scores_path, [Score._fields, *results.scores])
    with rc_context({"text.parse_math": False, "font.size": 8}):
        figures = _boxes(results.scores), _critical_difference(results.scores), _sheet(results)
        for figure, path in zip(figures, pictures, strict=True):
            with replacing(path) as partial:
                figure.savefig(partial, dpi=120)
    return rows


def summary(scores: list[Score]) -> list[list[object]]:
    """`spread` is the standard deviation of the runs' means."""
    groups: dict[tuple[str, str, str], dict[int, list[float]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for score in scores:
        groups[score.class_name, score.metric, score.contender][score.run].append(score.value)
    rows: list[list[object]] = [["class", "metric", "model", "mean", "spread", "IQR mean"]]
    for key, runs in sorted(groups.items(), key=lambda group: group[0][:2]):
        means, values = [np.mean(run) for run in runs.values()], np.concatenate(list(runs.values()))
        spread = float(np.std(means, ddof=len(means) > 1))
        rows.append([*key, float(values.mean()), spread, mean_within_fences(values)])
    return rows


def mean_within_fences(values: np.ndarray) -> float:
    """The mean without what lies more than 1.5 interquartile ranges outside the quartiles."""
    low, high = np.quantile(values, [0.25, 0.75])
    return float(values[np.abs(values - (low + high) / 2) <= 2 * (high - low)].mean())


def critical_difference(contenders: int, blocks: int) -> float:
    """Nemenyi's: mean ranks that differ by less are not told apart at the 5% level."""
    q = studentized_range.ppf(0.95, contenders, np.inf) / np.sqrt(2)
    return float(q * np.sqrt(contenders * (contenders + 1) / (6 * blocks)))


def _distinct(scores: list[Score], column: str) -> list[str]:
    return list(dict.fromkeys(getattr(score, column) for score in scores))


def _boxes(scores: list[Score]) -> Figure:
    metrics, classes, names = (_distinct(scores, c) for c in ("metric", "class_name", "contender"))
    classes = classes[:12]
    figure = Figure(
        (1 + (1.4 + 0.4 * len(names)) * len(classes), 2.4 * len(metrics)), layout="constrained"
    )
    grid = figure.subplots(len(metrics), len(classes), squeeze=False)
    for row, metric in zip(grid, metrics, strict=True):
        row[0].set_ylabel(metric)
        for axes, class_name in zip(row, classes, strict=True):
            here = [score for score in scores if score[:2] == (class_name, metric)]
            axes.boxplot(
                [[s.value for s in here if s.contender == name] for name in names],
                tick_labels=names,
            )
            axes.set_title(class_name)
            axes.tick_params("x", rotation=25)
    return figure


def _critical_difference(scores: list[Score]) -> Figure:
    """Of the first metric. Each shape, or each run of a set, ranks the models once."""
    names, metric = _distinct(scores, "contender"), scores[0].metric
    blocks: dict[object, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for score in (score for score in scores if score.metric == metric):
        value = abs(score.value - 50) if metric.startswith("1-NNA") else score.value
        blocks[score.class_name, score.run if score.shape is None else score.shape][
            score.contender
        ].append(value)
    ranks = np.mean(
        [rankdata([np.mean(block[name]) for name in names]) for block in blocks.values()], axis=0
    )
    order, gap = np.argsort(ranks), critical_difference(max(2, len(names)), len(blocks))

    figure = Figure((7, 1.3 + 0.4 * len(names)), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(ranks[order], range(len(names)), xerr=gap / 2, fmt="o", capsize=4)
    axes.set_yticks(range(len(names)), [names[index] for index in order])
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=f"mean rank by {metric} (1 is best)")
    axes.set_title(
        f"Critical difference {gap:.2f} (Nemenyi, 5%): bars that overlap are not told apart"
    )
    return figure


def _sheet(results: Results) -> Figure:
    columns = min(12, len(results.clouds["real"]))
    figure = Figure((1.5 * columns + 0.5, 1.5 * len(results.clouds)), layout="constrained")
    grid = figure.subplots(len(results.clouds), squeeze=False)[:, 0]
    for axes, (name, clouds) in zip(grid, results.clouds.items(), strict=True):
        axes.imshow(
            np.hstack(
                [np.pad(thumbnail(c, 180, 3), ((6, 6), (6, 6), (0, 0))) for c in clouds[:columns]]
            )
        )
        axes.set(xticks=[], yticks=[], ylabel=name, frame_on=False)
    return figure
