"""Using the real window with mouse and keys."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QDialog, QFileDialog, QLineEdit, QMessageBox

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot

    @property
    def state(self):
        return self.window.store.state

    def settle(self):
        window = self.window
        workers = (window.tasks, window.generate.gallery.worker)
        self.qtbot.waitUntil(
            lambda: window.presenter.settled and not any(worker.current for worker in workers),
            timeout=120_000,
        )
        return window.presenter.view

    def press(self, keys):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(self.window, keys)

    def click(self, widget, at=None):
        QTest.mouseClick(widget, LEFT, PLAIN, at or widget.rect().center())

    def hover(self, probe):
        """The pointer's move comes back from the X server, some time later."""
        plots, before = self.window.panel.plots, self.state.probe
        QTest.mouseMove(plots.viewport(), plots.position_of(probe).toPoint())
        self.qtbot.waitUntil(lambda: self.state.probe not in (None, before))
        self.settle()

    def drag(self, widget, *shares, modifier=PLAIN):
        """Through these (across, down) shares of the widget's size."""
        points = [
            QPoint(round(x * (widget.width() - 1)), round(y * widget.height())) for x, y in shares
        ]
        QTest.mousePress(widget, LEFT, modifier, points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            self.qtbot.wait(15)
        QTest.mouseRelease(widget, LEFT, modifier, points[-1])

    def dialog(self, kind=QDialog):
        def shown():
            return [each for each in self.window.findChildren(kind) if each.isVisible()]

        self.qtbot.waitUntil(lambda: bool(shown()), timeout=60_000)
        return shown()[0]

    def name_file(self, path):
        dialog = self.dialog(QFileDialog)
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        self.qtbot.wait(200)  # the folder is listed meanwhile, which may fill in a name
        for listing in dialog.findChildren(QAbstractItemView):
            listing.clearSelection()
        name.setFocus()
        name.setText(str(path))
        dialog.accept()

    def open(self, path):
        self.press("Ctrl+O")
        self.name_file(path)
        return self.settle()

    def answer(self, button):
        box = self.dialog(QMessageBox)
        text = box.text()
        self.click(box.button(button))
        return text

    def pixels(self, widget=None):
        image = (
            widget.grab().toImage() if widget else self.window.viewport.plotter.grabFramebuffer()
        )
        image = image.convertToFormat(QImage.Format.Format_RGBA8888)
        return (
            np.array(image.constBits())
            .reshape(image.height(), image.width(), 4)[..., :3]
            .astype(int)
        )
