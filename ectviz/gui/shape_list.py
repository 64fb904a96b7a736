"""The list of open shapes."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from ectviz.formats.thumbnail import thumbnail
from ectviz.gui.store import Store
from ectviz.gui.widgets import button, icon, label, row
from ectviz.gui.worker import Job, Worker
from ectviz.shapes import Shape
from ectviz.shapes.sampling import sample
from ectviz.studio.stand_in import stand_in

_ICON = 40


class ShapeList(QWidget):
    def __init__(
        self, store: Store, open_files: Callable[[], None], make_solid: Callable[[], None]
    ) -> None:
        super().__init__()
        self._store = store
        self._listed: list[Shape] = []
        self._icons: WeakKeyDictionary[Shape, QIcon] = WeakKeyDictionary()
        self.worker = Worker(newest_only=False)
        self.list = QListWidget()
        self.list.setToolTip("Click a shape to inspect it. Drop files here to open them.")
        self.list.setIconSize(QSize(_ICON, _ICON))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._select)
        self.list.itemClicked.connect(lambda item: self._select(self.list.row(item)))
        self.remove = button("Remove", "Take the selected shape off the list", self.remove_selected)
        layout = QVBoxLayout(self)
        layout.addWidget(label("Shapes", "heading"))
        layout.addWidget(self.list)
        layout.addLayout(
            row(
                button("Open…", "Open meshes, clouds, masks or a workspace", open_files),
                self.remove,
            )
        )
        self.solid = button("Make solid", "A watertight mesh of what is on screen", make_solid)
        layout.addWidget(self.solid)
        store.changed.connect(self._sync)
        self._sync()

    def remove_selected(self) -> None:
        state = self._store.state
        if len(state.items) > 1:
            self._store.put(state.without_item(state.selected))

    def draw_icons(self) -> None:
        """Called when the window has nothing more urgent to do."""
        for shape in self._listed:
            if shape not in self._icons:
                self._icons[shape] = QIcon()
                self.worker.submit(self._icon_job(shape))

    def _icon_job(self, shape: Shape) -> Job:
        def keep(picture: object) -> None:
            self._icons[shape] = icon(picture)  # type: ignore[arg-type]
            self._show_icons()

        return Job(
            lambda report: thumbnail(shape.frame.to_unit(sample(stand_in(shape), 6000)), 2 * _ICON),
            keep,
            lambda message: None,
        )

    def _select(self, index: int) -> None:
        if index >= 0:
            self._store.change(selected=index, mode="inspect")

    def _sync(self) -> None:
        state = self._store.state
        shapes = [item.shape for item in state.items]
        with QSignalBlocker(self.list):
            if shapes != self._listed:
                self._listed = shapes
                self.list.clear()
                for shape in shapes:
                    entry = QListWidgetItem(shape.name, self.list)
                    entry.setSizeHint(QSize(0, _ICON + 6))
                self._show_icons()
            self.list.setCurrentRow(state.selected)
        self.remove.setEnabled(len(shapes) > 1)

    def _show_icons(self) -> None:
        for index, shape in enumerate(self._listed):
            self.list.item(index).setIcon(self._icons.get(shape, QIcon()))
