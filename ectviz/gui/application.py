"""Starting Qt, and saying what to do when it cannot start."""

import os
import sys
from typing import Any

from ectviz.errors import EctvizError
from ectviz.resources import ICON

_PACKAGES = "libegl1 libgl1 libgl1-mesa-dri libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 "
_PACKAGES += "libxcb-shape0 libxkbcommon-x11-0 libdbus-1-3 libfontconfig1"
_ADVICE = f"on Debian or Ubuntu, run `sudo apt install {_PACKAGES}`"
_NO_WINDOW = "`ectviz render` draws without one"


def start_application() -> None:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise EctvizError(f"there is no display for a window; {_NO_WINDOW}")
    os.environ.setdefault("QT_API", "pyside6")
    try:
        from PySide6.QtCore import qInstallMessageHandler
        from PySide6.QtGui import QIcon, QOpenGLContext
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise EctvizError(f"Qt cannot start ({error}); {_ADVICE}") from error
    if QApplication.instance() is not None:
        return
    warnings: list[str] = []
    usual = qInstallMessageHandler(lambda kind, _, text: _hear(kind, text, warnings))
    try:
        application = QApplication(["ectviz"])
        if not QOpenGLContext().create():
            raise EctvizError(f"the window needs OpenGL, and there is none; {_ADVICE}")
    finally:
        qInstallMessageHandler(usual)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(ICON)))
    application.setDesktopFileName("ectviz")


def _hear(kind: Any, text: str, warnings: list[str]) -> None:
    """Qt aborts the process after a fatal message, so this is the last chance to explain."""
    warnings.append(text)
    if kind == kind.QtFatalMsg:
        if any("could not connect" in warning for warning in warnings):
            cause = f"the display {os.environ.get('DISPLAY', '')} does not answer; {_NO_WINDOW}"
        else:
            cause = f"Qt cannot open a window, for want of a display or a library; {_ADVICE}"
        print(f"ectviz: {cause}", file=sys.stderr, flush=True)
        os._exit(1)
