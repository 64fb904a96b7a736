"""Small controls that report what the user does, and stay quiet when they are set."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QIcon, QImage, QMouseEvent, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QWidget,
)

from ectviz.gui.store import Store


def label(text: str = "", role: str = "", *, shrinks: bool = False) -> QLabel:
    """Always plain text, since it may show a file's name."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    if shrinks:
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return made


def hint(text: str) -> QLabel:
    return label(text, "hint", shrinks=True)


def button(
    text: str, tip: str, act: Callable[[], object], *, checkable: bool = False
) -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip)
    made.setCheckable(checkable)
    made.clicked.connect(lambda: act())
    return made


def row(*parts: QWidget | str | None) -> QHBoxLayout:
    """Text becomes a label, and None a gap that grows."""
    layout = QHBoxLayout()
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(
                label(part) if isinstance(part, str) else part, isinstance(part, QSlider)
            )
    return layout


def icon(picture: np.ndarray) -> QIcon:
    height, width, _ = picture.shape
    made = QIcon(
        pixmap := QPixmap.fromImage(
            QImage(picture.data, width, height, QImage.Format.Format_RGBA8888).copy()
        )
    )
    made.addPixmap(pixmap, QIcon.Mode.Selected)  # untinted
    return made


class Choice(QComboBox):
    def __init__(
        self, tip: str, chosen: Callable[[Any], object], options: Mapping[Any, str] | None = None
    ) -> None:
        super().__init__()
        self.setToolTip(tip)
        self._options: dict[Any, str] = {}
        self.set_options(options or {})
        self.currentIndexChanged.connect(lambda index: chosen(list(self._options)[index]))

    def set_options(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            with QSignalBlocker(self):
                self.clear()
                self.addItems(list(options.values()))

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(list(self._options).index(value) if value in self._options else -1)

    def narrow(self, letters: int) -> "Choice":
        """So that a long file name does not widen the window."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        return self


class Number(QSpinBox):
    def __init__(
        self, tip: str, low: int, high: int, chosen: Callable[[int], object], step: int = 1
    ) -> None:
        super().__init__(minimum=low, maximum=high, singleStep=step)
        self.setToolTip(tip)
        self.setKeyboardTracking(False)
        self.valueChanged.connect(chosen)

    def show_value(self, value: int) -> None:
        if value != self.value():  # setting it again would wipe what is being typed
            with QSignalBlocker(self):
                self.setValue(value)


class Slider(QSlider):
    """A click anywhere takes the handle there. One drag is one step to undo."""

    def __init__(
        self,
        store: Store,
        tip: str,
        span: tuple[float, float],
        moved: Callable[[float], object],
        steps: int = 1000,
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setToolTip(tip)
        self.setMaximum(steps)
        self.setSingleStep(max(1, steps // 100))
        self.setPageStep(steps // 10)
        self._store, self._span = store, span
        self.valueChanged.connect(
            lambda step: moved(round(span[0] + (span[1] - span[0]) * step / steps, 9))
        )

    def show_value(self, value: float) -> None:
        low, high = self._span
        with QSignalBlocker(self):
            self.setValue(round((value - low) / (high - low) * self.maximum()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._store.begin_drag()
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            handle = 14
            at, track = round(event.position().x()) - handle // 2, self.width() - handle
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), at, track))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            self._store.end_drag()
