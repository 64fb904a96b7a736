"""A transform as a labelled figure."""

import math

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ectviz.errors import EctvizError
from ectviz.transforms import Ect
from ectviz.transforms.colours import MEANINGS, colour_scale

MOST_PANELS = 36


def ect_figure(ect: Ect) -> Figure:
    channels = len(ect.values)
    if channels > MOST_PANELS:
        raise EctvizError(f"a picture shows at most {MOST_PANELS} channels, not {channels}")
    columns, rows = min(channels, 3), math.ceil(channels / 3)
    figure = Figure((3.2 * columns + 1.2, 3.1 * rows + 0.3), layout="constrained")
    scale, turning = colour_scale(ect), ect.layout == "axis-pairs"
    for number, (name, values) in enumerate(zip(ect.channels, ect.values, strict=True), 1):
        axes = figure.add_subplot(rows, columns, number, title=name)
        image = axes.imshow(
            values, scale.colour_map, aspect="auto", interpolation="nearest",
            vmin=scale.low, vmax=scale.high, origin="lower", extent=ect.extent,
        )  # fmt: skip
        axes.set(xlabel="direction (degrees)" if turning else "direction (number)")
        axes.set(ylabel="threshold" if number % 3 == 1 else "", yticks=[-1, 0, 1])
        if turning:
            axes.set_xticks([0, 90, 180, 270])
    ticks = MaxNLocator(6, integer=ect.kind == "exact")
    figure.colorbar(image, ax=figure.axes, label=MEANINGS[ect.kind], ticks=ticks)
    figure.suptitle(f"{ect.kind} ECT")
    return figure
