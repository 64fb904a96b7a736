"""The ECT images, their colour bar and the curve, with the probe on them."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from ectviz.gui.store import Store
from ectviz.scene.theme import Theme
from ectviz.studio.state import Probe
from ectviz.studio.view import View
from ectviz.transforms import Ect
from ectviz.transforms.colours import ColourScale

_AXIS_WIDTH = 46
_THRESHOLD_TICKS = [[(-1, "−1"), (0, "0"), (1, "1")]]
_STEPS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


@cache
def _colour_map(name: str) -> Any:
    from matplotlib import colormaps

    return pg.ColorMap(None, colormaps[name](np.linspace(0, 1, 33), bytes=True))


def _plot() -> Any:
    plot = pg.PlotItem(enableMenu=False)
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    plot.getAxis("left").setWidth(_AXIS_WIDTH)
    plot.getAxis("bottom").setStyle(hideOverlappingLabels=False)
    return plot


class _Pane:
    def __init__(self) -> None:
        self.plot, self.image = _plot(), pg.ImageItem(axisOrder="row-major")
        self.column = pg.InfiniteLine(angle=90, pen=pg.mkPen(0, 0, 0, 130))
        self.mark = pg.ScatterPlotItem(size=9, brush="w", pen="k")
        for item in (self.image, self.column, self.mark):
            self.plot.addItem(item)
        self.plot.getAxis("bottom").setTicks([[(at, f"{at}°") for at in range(0, 360, 90)]])
        self.plot.getAxis("left").setTicks(_THRESHOLD_TICKS)


class EctPlots(pg.GraphicsLayoutWidget):
    """Hovering probes; a click pins the probe, and the arrow keys move it."""

    def __init__(self, store: Store, theme: Theme) -> None:
        super().__init__()
        self._store, self._theme = store, theme
        self.pinned = False
        self._ect: Ect | None = None
        self._scale: ColourScale | None = None
        self.panes = [_Pane() for _ in range(3)]
        self._channels: list[str] = []
        self.bar = pg.ColorBarItem(interactive=False, colorMapMenu=False, width=11)
        self.bar.axis.setWidth(40)
        self.bar.getAxis("left").setWidth(2)
        self.curve_plot = _plot()
        self.curve_plot.getAxis("bottom").setTicks(_THRESHOLD_TICKS)
        self.curve = self.curve_plot.plot()
        self.dot = pg.ScatterPlotItem(size=8, pen=None)
        self.curve_plot.addItem(self.dot)
        self.ci.setContentsMargins(2, 6, 2, 2)
        self.ci.setSpacing(5)
        self.setAntialiasing(True)
        self.setMinimumSize(260, 300)
        self.setAccessibleName("ECT panes")
        # No tooltip: it would cover the pixels that are being probed.
        self.setAccessibleDescription("Hover to probe, click to pin, and move with the arrow keys")

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.setBackground(theme.panel)
        self.curve.setPen(pg.mkPen(theme.accent, width=2))
        self.dot.setBrush(theme.text)
        plots = [self.curve_plot, *(pane.plot for pane in self.panes)]
        for axis in (
            self.bar.axis,
            *(plot.getAxis(side) for plot in plots for side in ("left", "bottom")),
        ):
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
        self._lay_out(self._channels)

    def show_view(self, view: View | None) -> None:
        if view is None:
            self._ect = None
            self._lay_out([])
            return
        if view.ect.channels != self._channels:
            self._lay_out(view.ect.channels)
        if view.scale != self._scale:
            self._show_scale(view.scale, whole=view.ect.kind == "exact")
        if view.ect is not self._ect:
            self._show_ect(view.ect)
        reading = view.reading
        for channel, pane in enumerate(self.panes):
            here = reading is not None and reading.channel == channel
            pane.column.setVisible(here)
            pane.mark.setVisible(here)
            if reading is not None and here:
                pane.column.setPos(reading.degrees)
                pane.mark.setData([reading.degrees], [reading.height])
        curve = reading.curve if reading else view.ect.values[0, :, 0]
        stepped = "left" if view.ect.kind == "exact" else None
        self.curve.setData(view.ect.thresholds, curve, stepMode=stepped)
        self.dot.setData(*([[reading.height], [reading.value]] if reading else [[], []]))
        low, high = (
            min(view.scale.low, float(curve.min())),
            max(view.scale.high, float(curve.max())),
        )
        self.curve_plot.setRange(xRange=(-1, 1), yRange=(low, high), padding=0.04)

    def position_of(self, probe: Probe) -> QPointF:
        """Where a probe is on this widget."""
        box = self.panes[probe.channel].plot.vb
        return QPointF(self.mapFromScene(box.mapViewToScene(QPointF(probe.degrees, probe.height))))

    def clear_probe(self) -> None:
        self.pinned = False
        self._store.change(probe=None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        held = bool(event.buttons() & Qt.MouseButton.LeftButton)
        probe = self._probe_at(event.position())
        if (held and probe) or not self.pinned:
            self._store.change(probe=probe)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        probe = self._probe_at(event.position())
        self.pinned = probe is not None and event.button() == Qt.MouseButton.LeftButton
        self._store.change(probe=probe)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.pinned:
            self._store.change(probe=None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        probe, size = self._store.state.probe or Probe(), self._store.state.resolution
        if event.key() in _STEPS:
            across, up = _STEPS[Qt.Key(event.key())]
            height = min(max(probe.height + up * 2 / (size - 1), -1), 1)
            probe = replace(
                probe, degrees=(probe.degrees + across * 360 / size) % 360, height=height
            )
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            step = 1 if event.key() == Qt.Key.Key_PageDown else -1
            probe = replace(probe, channel=(probe.channel + step) % max(1, len(self._channels)))
        else:
            event.ignore()
            return
        self.pinned = True
        self._store.change(probe=probe)

    def _probe_at(self, position: QPointF) -> Probe | None:
        at = self.mapToScene(position.toPoint())
        for channel, pane in enumerate(self.panes[: len(self._channels)]):
            if pane.plot.vb.sceneBoundingRect().contains(at):
                point = pane.plot.vb.mapSceneToView(at)
                return Probe(channel, point.x() % 360, min(max(point.y(), -1), 1))
        return None

    def _lay_out(self, channels: list[str]) -> None:
        self._channels = channels
        self.ci.clear()
        for number in range(4):
            self.ci.layout.setRowStretchFactor(number, 10 if number <= len(channels) else 0)
        if not channels:
            return
        for number, (pane, name) in enumerate(zip(self.panes, channels, strict=False)):
            last = number == len(channels) - 1
            pane.plot.setLabel("left", f"<b>{name}</b> threshold", color=self._theme.text)
            pane.plot.setLabel("bottom", "direction" if last else None, color=self._theme.text)
            self.ci.addItem(pane.plot, number, 0)
        self.ci.layout.setRowStretchFactor(len(channels) - 1, 11)
        self.ci.addItem(self.bar, 0, 1, rowspan=len(channels))
        self.bar.getAxis("bottom").setHeight(36)
        self.curve_plot.setLabel("bottom", "threshold", color=self._theme.text)
        self.ci.addItem(self.curve_plot, len(channels), 0)

    def _show_scale(self, scale: ColourScale, whole: bool) -> None:
        self._scale, colours = scale, _colour_map(scale.colour_map)
        self.bar.setColorMap(colours)
        self.bar.setLevels((scale.low, scale.high))
        marks = (scale.low, (scale.low + scale.high) / 2, scale.high)
        ticks = [[(at, f"{at:.0f}" if whole and abs(at) < 1e4 else f"{at:.2g}") for at in marks]]
        self.bar.axis.setTicks(ticks)
        self.curve_plot.getAxis("left").setTicks(ticks)
        for pane in self.panes:
            pane.image.setColorMap(colours)
            pane.image.setLevels((scale.low, scale.high))

    def _show_ect(self, ect: Ect) -> None:
        self._ect = ect
        left, right, bottom, top = ect.extent
        area = QRectF(left, bottom, right - left, top - bottom)
        for pane, values in zip(self.panes, ect.values, strict=False):
            pane.image.setImage(values.astype(np.float32), autoLevels=False, rect=area)
            pane.plot.setRange(area, padding=0)
