"""The main window: it lays out the parts and connects them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from PySide6.QtCore import QSignalBlocker, QSize, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QVBoxLayout, QWidget

from ectviz.choices import Device
from ectviz.gui import dialogs
from ectviz.gui.documents import Documents
from ectviz.gui.ect_panel import EctPanel
from ectviz.gui.exporter import Exporter
from ectviz.gui.generate_tab import GenerateTab
from ectviz.gui.inspect_tab import InspectTab
from ectviz.gui.menus import add_menus
from ectviz.gui.morph_tab import MorphTab
from ectviz.gui.player import Player
from ectviz.gui.presenter import Presenter
from ectviz.gui.shape_list import ShapeList
from ectviz.gui.solids_tab import SolidsTab
from ectviz.gui.status import Status
from ectviz.gui.store import Store
from ectviz.gui.style import apply_theme, system_theme
from ectviz.gui.viewport import Viewport
from ectviz.gui.worker import Job, Worker
from ectviz.scene.theme import DARK, LIGHT, Theme
from ectviz.shapes import Shape
from ectviz.studio.state import Camera, Mode, State
from ectviz.studio.studio import Report, Studio
from ectviz.studio.view import View


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, state: State, device: Device = "auto", paths: Sequence[Path] = ()) -> None:
        """The files at `paths` replace `state`, which is shown only if they cannot be opened."""
        super().__init__()
        self.setAcceptDrops(True)
        self.theme = system_theme()
        self.store, self.studio = Store(state), Studio(device)
        self.presenter = Presenter(self.store, self.studio)
        self.player = Player(self.store, self.presenter)
        self.documents, self.exporter = Documents(self), Exporter(self)
        self.tasks, self._warmer = Worker(newest_only=False), Worker(newest_only=False)
        self._wanted_camera: Camera | None = None
        self._may_close = self._warming = False

        self.shapes = ShapeList(self.store, self.documents.choose_and_open, self.make_solid)
        self.viewport, self.panel = (
            Viewport(self.store, self.theme),
            EctPanel(self.store, self.theme),
        )
        self.inspect = InspectTab(self.store, self.player, self.viewport)
        self.morph = MorphTab(self.store, self.player, self.keep)
        self.generate = GenerateTab(self.store, self.studio, self.keep, self.in_background)
        self.solids = SolidsTab(self.store, self.presenter, self.keep)
        self.status = Status([self.tasks, self.presenter.worker], self.cancel)
        self._lay_out()
        add_menus(self)
        self.set_theme(self.theme)

        self.store.changed.connect(self._sync)
        self.player.changed.connect(self._pin_during_sweep)
        self.presenter.shown.connect(self._show_view)
        self.presenter.failed.connect(self._show_failure)
        self.presenter.rested.connect(self._use_the_rest)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._sync()
        if paths:
            self.documents.open(paths, at_start=True)
            self.in_background("Opening", lambda report: None, lambda _: self.presenter.refresh())
        else:
            self.presenter.refresh()

    @property
    def workers(self) -> list[Worker]:
        return [
            self.presenter.worker,
            self.tasks,
            self._warmer,
            self.shapes.worker,
            self.generate.gallery.worker,
        ]

    def in_background(
        self, doing: str, work: Callable[[Report], Any], done: Callable[[Any], None]
    ) -> None:
        """Such jobs run in order. One that fails is told of in a dialog, and changes nothing."""
        self.tasks.submit(Job(work, done, lambda message: dialogs.complain(self, message), doing))

    def framed_state(self) -> State:
        return replace(self.store.state, camera=self.viewport.scene.camera)

    def start_over(self, state: State) -> None:
        self._wanted_camera = state.camera
        self.panel.plots.pinned = state.probe is not None
        self.store.start_over(replace(state, camera=None))

    def keep(self) -> None:
        state = self.store.state
        if state.mode != "inspect" or state.rebuilt != "off":
            self.in_background(
                "Keeping",
                lambda report: self.studio.shape(state, report),
                lambda shape: self.store.put(self.store.state.with_kept(shape)),
            )

    def make_solid(self) -> None:
        state = self.store.state

        def show(solid: Shape) -> None:
            added = self.store.state.with_shape(solid)
            self.store.put(replace(added, mode="inspect", rebuilt="off", compared=None))

        self.in_background(
            "Making a solid", lambda report: self.studio.made_solid(state, report), show
        )

    def cancel(self) -> None:
        if self.tasks.current is not None:
            self.tasks.cancel()
            self.presenter.refresh()
        elif self.presenter.worker.current is not None:
            self.presenter.cancel()

    def escape(self) -> None:
        if self.status.cancel.isVisible() or self.tasks.current is not None:
            self.cancel()
        elif self.player.motion is not None:
            self.player.stop()
        else:
            self.panel.plots.clear_probe()

    def set_theme(self, theme: Theme) -> None:
        self.theme = self.viewport.scene.theme = theme
        apply_theme(self, theme)
        self.panel.plots.set_theme(theme)
        self.viewport.handles.set_theme(theme)
        self.viewport.smooth()

    def switch_theme(self) -> None:
        self.set_theme(LIGHT if self.theme is DARK else DARK)

    def show_title(self) -> None:
        name = f"{self.documents.path.stem} – " if self.documents.path else ""
        self.setWindowTitle(f"{name}ectviz[*]")
        self.setWindowModified(self.store.history.unsaved)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.stop()
        if self.store.history.unsaved and not self._may_close:
            event.ignore()
            self.documents.after_saving(self.close_without_asking)
            return
        saved = dialogs.settings()
        saved.setValue("geometry", self.saveGeometry())
        saved.setValue("columns", self._columns.saveState())
        saved.sync()
        self.presenter.stop()
        for worker in self.workers:
            worker.stop()
        self.viewport.shut_down()
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def _lay_out(self) -> None:
        self.tabs = QTabWidget()
        for mode, tab in zip(
            get_args(Mode), (self.inspect, self.morph, self.generate, self.solids), strict=True
        ):
            self.tabs.addTab(tab, mode.title())
        self.tabs.currentChanged.connect(
            lambda index: self.store.change(mode=get_args(Mode)[index])
        )
        middle = QWidget()
        column = QVBoxLayout(middle)
        column.setSpacing(0)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.viewport, 1)
        column.addWidget(self.tabs)
        self._columns = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in (self.shapes, middle, self.panel):
            self._columns.addWidget(part)
        self._columns.setStretchFactor(1, 3)
        self._columns.setStretchFactor(2, 1)
        self._columns.setSizes([180, 730, 370])
        self.setCentralWidget(self._columns)
        self.setStatusBar(self.status)
        room = self.screen().availableSize() - QSize(8, 40)  # less the window's frame
        self.resize(QSize(1280, 780).boundedTo(room))
        saved: Any = dialogs.settings()
        if saved.contains("geometry") and saved.contains("columns"):
            self.restoreGeometry(saved.value("geometry"))
            self._columns.restoreState(saved.value("columns"))

    def _sync(self) -> None:
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(get_args(Mode).index(self.store.state.mode))
        # As tall as the present tab needs, not as the tallest.
        wanted = (
            self.tabs.currentWidget().sizeHint().height() + self.tabs.tabBar().sizeHint().height()
        )
        self.tabs.setFixedHeight(wanted + 6)
        self.show_title()

    def _show_view(self, view: View | None, failure: str = "") -> None:
        self.viewport.show_view(view, failure)
        if (
            view is not None
            and self._wanted_camera
            and self.presenter.shown_state == self.store.state
        ):
            self.viewport.scene.camera, self._wanted_camera = self._wanted_camera, None
        self.panel.show_view(view)
        self.status.show_view(view)

    def _show_failure(self, message: str) -> None:
        self._show_view(None, message)

    def _use_the_rest(self) -> None:
        self.shapes.draw_icons()
        self.generate.gallery.refresh()
        if not self._warming:
            self._warming = True
            show = self.status.device.setText
            self._warmer.submit(Job(lambda report: self.studio.warm_up(), show, show))

    def _pin_during_sweep(self) -> None:
        self.panel.plots.pinned |= self.player.motion in ("threshold", "direction")

    def _follow_system_theme(self) -> None:
        self.set_theme(system_theme())
