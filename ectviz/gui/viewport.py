"""The 3D pane. Dragging orbits the camera; with Shift, or in turning mode, it turns the shape."""

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget
from pyvistaqt import QtInteractor

from ectviz.gui.box_handles import BoxHandles
from ectviz.gui.store import Store
from ectviz.gui.widgets import label
from ectviz.scene.scene import Scene, home_camera
from ectviz.scene.theme import Theme
from ectviz.shapes.poses import turned_further
from ectviz.studio.view import View

_SAMPLES = 4
_DEGREES_A_PIXEL, _PIXELS_A_KEY = 0.45, 20
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Viewport(QWidget):
    def __init__(self, store: Store, theme: Theme) -> None:
        super().__init__()
        self._store = store
        self.turning = False
        self._at_rest = QTimer(self, singleShot=True, interval=300)
        self._held_at: QPointF | None = None
        self.caption = label("", "caption", shrinks=True)
        self.plotter: Any = QtInteractor(self, auto_update=False, multi_samples=0)
        self.plotter.setAcceptDrops(False)  # the window opens what is dropped
        self.plotter.setAccessibleDescription("Drag or use the arrow keys to orbit; Shift turns")
        self.plotter.setMinimumSize(240, 160)
        self.plotter.installEventFilter(self)
        self.plotter.iren.add_observer("StartInteractionEvent", lambda *_: self._set_smooth(False))
        self.plotter.iren.add_observer("EndInteractionEvent", lambda *_: self._at_rest.start())
        self.scene = Scene(self.plotter, theme)
        self.handles = BoxHandles(store, self.plotter)
        self._at_rest.timeout.connect(self.smooth)
        layout = QVBoxLayout(self)
        layout.setSpacing(0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.caption)
        layout.addWidget(self.plotter, 1)
        self.show_view(None)

    def show_view(self, view: View | None, failure: str = "") -> None:
        self.caption.setText(view.caption if view else failure)
        if self.caption.property("failed") != bool(failure):
            self.caption.setProperty("failed", bool(failure))
            self.caption.setWordWrap(bool(failure))
            self.caption.style().polish(self.caption)
        self._set_smooth(False)
        self.scene.show(view)
        self.plotter.update()
        self._at_rest.start()

    def smooth(self) -> None:
        """Anti-aliasing triples a frame's time without a graphics card, so it waits for a rest."""
        self._set_smooth(True)
        self.scene.show(self.scene.view)
        self.plotter.update()

    def reset_camera(self) -> None:
        self.scene.camera = home_camera(self.scene.view)
        self.plotter.update()

    def shut_down(self) -> None:
        self._at_rest.stop()
        self.handles.widget.Off()
        self.plotter.removeEventFilter(self)
        self.plotter.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            return self._on_mouse(event)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _ARROWS:
                self._on_arrow(event)
            # VTK's own keys would close the pane or switch it to wireframe.
            return event.key() not in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
        if event.type() == QEvent.Type.Resize:
            self._at_rest.start()
        return False

    def _set_smooth(self, smooth: bool) -> None:
        self._at_rest.stop()
        self.plotter.render_window.SetMultiSamples(_SAMPLES if smooth else 0)

    def _turns_shape(self, event: QMouseEvent | QKeyEvent) -> bool:
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return self._store.state.mode == "inspect" and (self.turning or shifted)

    def _on_mouse(self, event: QMouseEvent) -> bool:
        pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if pressed and event.button() == Qt.MouseButton.LeftButton and self._turns_shape(event):
            self._held_at = event.position()
            self._store.begin_drag()
        elif self._held_at is None:
            return False
        elif event.type() == QEvent.Type.MouseMove:
            moved, self._held_at = event.position() - self._held_at, event.position()
            self._turn(moved.x(), moved.y())
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._held_at = None
            self._store.end_drag()
        return True

    def _on_arrow(self, event: QKeyEvent) -> None:
        across, down = (_PIXELS_A_KEY * step for step in _ARROWS[Qt.Key(event.key())])
        if self._turns_shape(event):
            self._turn(across, down)
            return
        camera = self.plotter.renderer.GetActiveCamera()
        camera.Azimuth(-_DEGREES_A_PIXEL * across)
        camera.Elevation(_DEGREES_A_PIXEL * down)
        camera.OrthogonalizeViewUp()
        self.scene.show(self.scene.view)
        self.plotter.update()

    def _turn(self, across: float, down: float) -> None:
        state, camera = self._store.state, self.scene.camera
        right = np.cross(camera.up, np.subtract(camera.position, camera.focus))
        right /= np.linalg.norm(right)
        axis = across * np.array(camera.up) + down * right
        if state.item.shape.dimension == 2:
            axis = np.array([0, 0, -across])
        self._store.put(state.turned(turned_further(state.item.angles, _DEGREES_A_PIXEL * axis)))
