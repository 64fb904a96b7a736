"""A square in which a dot walks between four seeds."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ectviz.gui.store import Store

_MARGIN = 7
_STEPS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Pad(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(toolTip="Drag to walk between this seed and the next three")
        self._store = store
        self.setFixedSize(100, 100)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        store.changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        sample, area, palette = self._store.state.sample, self._area(), self.palette()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen((palette.accent() if self.hasFocus() else palette.mid()).color())
            painter.setBrush(palette.base())
            painter.drawRoundedRect(area, 5, 5)
            painter.setPen(palette.placeholderText().color())
            flag = Qt.AlignmentFlag
            corners = [
                up | side
                for up in (flag.AlignBottom, flag.AlignTop)
                for side in (flag.AlignLeft, flag.AlignRight)
            ]
            for step, corner in enumerate(corners):
                painter.drawText(area.adjusted(9, 4, -9, -4), corner, str(sample.seed + step)[-3:])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.accent())
            across, up = sample.walk
            painter.drawEllipse(
                area.bottomLeft() + QPointF(across * area.width(), -up * area.height()), 7, 7
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._store.begin_drag()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        area = self._area()
        at = event.position() - area.bottomLeft()
        self._walk_to(at.x() / area.width(), -at.y() / area.height())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._store.end_drag()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _STEPS:
            event.ignore()
            return
        (across, up), (right, higher) = self._store.state.sample.walk, _STEPS[Qt.Key(event.key())]
        self._walk_to(across + right / 20, up + higher / 20)

    def _area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)

    def _walk_to(self, across: float, up: float) -> None:
        walk = min(max(across, 0.0), 1.0), min(max(up, 0.0), 1.0)
        self._store.put(self._store.state.with_sample(walk=walk))
