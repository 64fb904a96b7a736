"""The 3D picture of a View, in any pyvista plotter."""

from typing import Any

from ectviz.scene.drawing import Drawing, prepare
from ectviz.scene.theme import Theme
from ectviz.studio.state import Camera
from ectviz.studio.view import View

_VIEW_ANGLE = 18  # degrees; a long lens shows two shapes side by side from nearly one angle
_HOME = Camera((2.9, 1.9, 5.9))
_HOME_FLAT = Camera((0.0, 0.0, 6.9))
_HOME_PAIR = Camera((2.0, 1.7, 6.3))


def prepared(view: View) -> View:
    for layer in view.layers:
        prepare(layer.geometry)
    return view


def home_camera(view: View | None) -> Camera:
    if view is None:
        return _HOME
    return _HOME_FLAT if view.ect.dimension == 2 else _HOME_PAIR if view.layers[0].side else _HOME


class Scene:
    def __init__(self, plotter: Any, theme: Theme) -> None:
        self._plotter, self.theme = plotter, theme
        self.view: View | None = None
        self.drawings = Drawing(), Drawing()
        for drawing in self.drawings:
            drawing.hide()
            for actor in drawing.actors:
                plotter.renderer.AddActor(actor)
        plotter.renderer.UseOITOff()  # it is slow without a graphics card, and ends anti-aliasing
        plotter.renderer.GetActiveCamera().SetViewAngle(_VIEW_ANGLE)
        self.camera = _HOME

    @property
    def camera(self) -> Camera:
        camera = self._plotter.renderer.GetActiveCamera()
        return Camera(camera.GetPosition(), camera.GetFocalPoint(), camera.GetViewUp())

    @camera.setter
    def camera(self, wanted: Camera) -> None:
        camera = self._plotter.renderer.GetActiveCamera()
        camera.SetPosition(wanted.position)
        camera.SetFocalPoint(wanted.focus)
        camera.SetViewUp(wanted.up)
        self._plotter.camera_set = True
        self._plotter.renderer.ResetCameraClippingRange()

    def show(self, view: View | None) -> None:
        """The camera goes home when the view needs another one, as a flat shape does."""
        if view is not None and home_camera(view) != home_camera(self.view):
            self.camera = home_camera(view)
        self.view = view
        bottom, top = self.theme.backdrop
        self._plotter.set_background(bottom, top=top)
        layers, height = view.layers if view else (), self._plotter.render_window.GetSize()[1]
        for drawing, layer in zip(self.drawings, layers, strict=False):
            drawing.show(layer, view.reading if view else None, self.theme, height)
        for drawing in self.drawings[len(layers) :]:
            drawing.hide()
        self._plotter.renderer.ResetCameraClippingRange()
