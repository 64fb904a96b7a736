"""The right-hand column: which ECT is shown, its panes, and the probe's reading."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ectviz.gui.ect_plots import EctPlots
from ectviz.gui.store import Store
from ectviz.gui.widgets import Choice, label, row
from ectviz.scene.theme import Theme
from ectviz.studio.state import RESOLUTIONS
from ectviz.studio.view import View


class EctPanel(QWidget):
    def __init__(self, store: Store, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("panes")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._store = store
        self.heading, self.reading = (
            label("", "heading", shrinks=True),
            label("", "heading", shrinks=True),
        )
        self.kind = Choice(
            "The kind of transform that the panes show",
            lambda kind: store.put(store.state.with_kind(kind)),
        )
        self.resolution = Choice(
            "The number of thresholds and of directions",
            lambda size: store.change(resolution=size),
            {size: f"{size} × {size}" for size in RESOLUTIONS},
        )
        self.plots = EctPlots(store, theme)
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        layout.addLayout(row("Kind", self.kind.narrow(6), None, "Size", self.resolution))
        for widget in (self.heading, self.plots, self.reading):
            layout.addWidget(widget)
        store.changed.connect(self._sync)
        self._sync()

    def show_view(self, view: View | None) -> None:
        self.plots.show_view(view)
        self.heading.setText(view.heading if view else "")
        if view is None:
            self.reading.clear()
        else:
            self.reading.setText(
                view.reading.text(view.ect) if view.reading else "Curve of xy 0°. Hover to probe."
            )

    def _sync(self) -> None:
        state = self._store.state
        self.kind.set_options({kind: kind for kind in state.kinds})
        self.kind.show_value(state.shown_kind)
        self.resolution.show_value(state.resolution)
