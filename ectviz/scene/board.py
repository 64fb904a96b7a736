"""The ECT panes and the curve as a picture, laid out as in the window."""

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ectviz.scene.theme import Theme
from ectviz.studio.view import View


class Board:
    """The axes are drawn once; each frame then redraws only the images and the probe."""

    def __init__(self, first: View, theme: Theme, size: tuple[int, int]) -> None:
        colours = dict.fromkeys(
            ("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), theme.text
        )
        style = {"axes.edgecolor": theme.line, "axes.facecolor": theme.panel, "font.size": 9}
        with rc_context(colours | style):  # type: ignore[arg-type]
            dpi = size[1] / 7.2
            figure = Figure(
                (size[0] / dpi, size[1] / dpi), dpi, facecolor=theme.panel, layout="constrained"
            )
            self._canvas, self._size = FigureCanvasAgg(figure), size
            self._lay_out(figure, first, theme)
            self._canvas.draw()
        self._backdrop = self._canvas.copy_from_bbox(figure.bbox)

    def picture(self, view: View) -> np.ndarray:
        self._canvas.restore_region(self._backdrop)
        for image, values in zip(self._images, view.ect.values, strict=True):
            image.set_data(values)
            self._canvas.figure.draw_artist(image)
        if reading := view.reading:
            self._marks[reading.channel].set_data([reading.degrees], [reading.height])
            self._curve.set_data(view.ect.thresholds, reading.curve)
            self._dot.set_data([reading.height], [reading.value])
            self._words.set_text(reading.text(view.ect))
            for artist in (self._marks[reading.channel], self._curve, self._dot, self._words):
                self._canvas.figure.draw_artist(artist)
        pixels = np.array(self._canvas.buffer_rgba())[..., :3]
        missing = [
            (0, max(0, want - have))
            for want, have in zip(self._size[::-1], pixels.shape, strict=False)
        ]
        return np.pad(pixels, [*missing, (0, 0)], "edge")[: self._size[1], : self._size[0]]

    def _lay_out(self, figure: Figure, first: View, theme: Theme) -> None:
        ect, scale = first.ect, first.scale
        grid = figure.subplots(len(ect.values) + bool(first.reading), squeeze=False)[:, 0]
        self._images, self._marks = [], []
        for axes, name, values in zip(grid, ect.channels, ect.values, strict=False):
            image = axes.imshow(
                values, scale.colour_map, aspect="auto", interpolation="nearest", vmin=scale.low,
                vmax=scale.high, origin="lower", extent=ect.extent, animated=True,
            )  # fmt: skip
            axes.set(xticks=[0, 90, 180, 270], yticks=[-1, 0, 1], ylabel=f"{name}: threshold")
            self._images.append(image)
            self._marks += axes.plot([], [], "o", mfc="white", mec="black", animated=True)
        axes.set(xlabel="direction (degrees)")
        ticks = MaxNLocator(6, integer=ect.kind == "exact")
        figure.colorbar(image, ax=grid[: len(ect.values)], ticks=ticks, aspect=35)
        figure.suptitle(first.heading, fontsize=10)
        if first.reading:
            low, high = float(ect.values.min()), float(ect.values.max())
            room = 0.15 * (high - low) or 1
            axes = grid[-1]
            axes.set(
                xlim=(-1, 1),
                ylim=(low - room, high + 2 * room),
                xlabel="threshold",
                xticks=[-1, 0, 1],
            )
            stepped = "steps-post" if ect.kind == "exact" else "default"
            (self._curve,) = axes.plot([], [], color=theme.accent, drawstyle=stepped, animated=True)
            (self._dot,) = axes.plot([], [], "o", color=theme.text, animated=True)
            self._words = axes.text(
                0.03, 0.95, "", transform=axes.transAxes, va="top", animated=True
            )
