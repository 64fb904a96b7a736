"""Pictures of States, drawn without a window."""

import ctypes
import sys
from collections.abc import Iterable, Iterator

import numpy as np
import pyvista as pv
from vtkmodules.vtkCommonCore import vtkLogger

from ectviz.errors import EctvizError
from ectviz.scene.board import Board
from ectviz.scene.scene import Scene
from ectviz.scene.theme import Theme
from ectviz.studio.state import State
from ectviz.studio.studio import Studio

_PANES_SHARE = 0.3
_SMALLEST, _LARGEST = 160, 8192


def pictures(
    studio: Studio, states: Iterable[State], theme: Theme, size: tuple[int, int], panes: bool
) -> Iterator[np.ndarray]:
    """(height, width, 3) bytes for each State. The colour scale is the first one's throughout."""
    if not _SMALLEST <= min(size) <= max(size) <= _LARGEST:
        raise EctvizError(f"a picture's sides must be from {_SMALLEST} to {_LARGEST} pixels")
    width, height = size
    side = round(_PANES_SHARE * width) if panes else 0
    # With no display, VTK warns before it goes on to EGL or OSMesa, which is just what is wanted.
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_ERROR)
    plotter = pv.Plotter(off_screen=True, window_size=[width - side, height])
    _check_can_draw(plotter)
    try:
        scene, board = Scene(plotter, theme), None
        plotter.show(auto_close=False)
        for state in states:
            view = studio.view(state)
            scene.show(view)
            if state.camera:
                scene.camera = state.camera
            plotter.render()
            parts = [np.asarray(plotter.screenshot(return_img=True))]
            if panes:
                board = board or Board(view, theme, (side, height))
                parts.append(board.picture(view))
            yield np.concatenate(parts, axis=1)
    finally:
        plotter.close()


def _check_can_draw(plotter: pv.Plotter) -> None:
    """OSMesa is VTK's last resort, and it crashes if that is missing too."""
    if sys.platform == "linux" and plotter.render_window.IsA("vtkOSOpenGLRenderWindow"):
        try:
            ctypes.CDLL("libOSMesa.so.8")
        except OSError as error:
            raise EctvizError(
                "drawing needs OpenGL, and there is none; "
                "on Debian or Ubuntu, run `sudo apt install libosmesa6`"
            ) from error
