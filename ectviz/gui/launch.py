"""Opening the window, from the command line or from Python."""

import os
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ectviz.choices import Device
from ectviz.gui.application import start_application

if TYPE_CHECKING:
    from ectviz.gui.window import Window

_EXIT_SECONDS = 0.5


def show(*shapes: Any, device: Device = "auto") -> None:
    """Open the window on shapes, or on anything that `load` takes. Returns when it is closed."""
    from ectviz.formats.loading import load

    window = open_window([load(shape) for shape in shapes], device=device)
    _run_until_closed(window)
    for worker in window.workers:
        worker.join(None)


def run(paths: Sequence[Path], models: Sequence[str], device: Device) -> None:
    """The program's own window. It ends the process when it is closed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = open_window(paths=paths, models=models, device=device)
    _run_until_closed(window)
    if not all(worker.join(_EXIT_SECONDS / 2) for worker in window.workers):
        os._exit(0)  # a kernel or an import cannot be interrupted, and holds nothing of the user's


def open_window(
    shapes: Sequence[Any] = (),
    paths: Sequence[Path] = (),
    models: Sequence[str] = (),
    device: Device = "auto",
) -> "Window":
    start_application()

    from ectviz.gui.window import Window
    from ectviz.studio.samples import starting_state

    window = Window(starting_state(shapes), device, paths)
    for model in models:
        window.documents.use_model(model)
    window.show()
    return window


def _run_until_closed(window: "Window") -> None:
    from PySide6.QtCore import QEventLoop

    loop = QEventLoop()
    window.closed.connect(loop.quit)
    loop.exec()
