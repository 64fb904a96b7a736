"""The box in the 3D pane, whose handles set the size of a solid."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyvista as pv
from vtkmodules.vtkInteractionWidgets import vtkBoxRepresentation, vtkBoxWidget2

from ectviz.gui.store import Store
from ectviz.scene.theme import Theme
from ectviz.studio.solids import SHOWN_SCALE

SMALLEST, LARGEST = 0.1, 2.0


class BoxHandles:
    def __init__(self, store: Store, plotter: Any) -> None:
        self._store, self._plotter = store, plotter
        self.box = vtkBoxRepresentation()
        self.box.SetPlaceFactor(1)
        self.box.OutlineCursorWiresOff()
        self.box.SetHandleSize(7 * plotter.devicePixelRatioF())
        self.box.GetOutlineProperty().SetLineWidth(1.5 * plotter.devicePixelRatioF())
        self.box.GetSelectedFaceProperty().SetOpacity(0)
        self.widget = vtkBoxWidget2()
        self.widget.SetRepresentation(self.box)
        self.widget.SetInteractor(plotter.iren.interactor)
        # The faces let the mouse through to the camera.
        self.widget.RotationEnabledOff()
        self.widget.TranslationEnabledOff()
        self.widget.ScalingEnabledOff()
        self.widget.AddObserver("StartInteractionEvent", lambda *_: store.begin_drag())
        self.widget.AddObserver("InteractionEvent", lambda *_: self._follow_handle())
        self.widget.AddObserver("EndInteractionEvent", lambda *_: store.end_drag())
        store.changed.connect(self._sync)
        self._sync()

    def set_theme(self, theme: Theme) -> None:
        for look, colour in (
            (self.box.GetOutlineProperty(), theme.muted),
            (self.box.GetSelectedOutlineProperty(), theme.accent),
            (self.box.GetHandleProperty(), theme.other),
            (self.box.GetSelectedHandleProperty(), theme.accent),
        ):
            look.SetColor(pv.Color(colour).float_rgb)

    def _follow_handle(self) -> None:
        """The handle goes to the point of its axis nearest the pointer; VTK's own would lag.

        The box stays centred, so the opposite face moves too.
        """
        design, face = self._store.state.design, self.box.GetInteractionState() - self.box.MoveF0
        if design.box is not None and face in range(6):
            near, far = self._pointer_ray()
            outward = np.eye(3)[face // 2] * (1 if face % 2 else -1)
            reach = np.linalg.lstsq(np.column_stack([outward, near - far]), near)[0][0]
            size = np.clip(2 * reach / SHOWN_SCALE, SMALLEST, LARGEST).round(3)
            x, y, z = np.where(outward, size, design.box).tolist()
            self._store.change(design=replace(design, box=(x, y, z)))
        self._sync()

    def _pointer_ray(self) -> np.ndarray:
        across, up = self.widget.GetInteractor().GetEventPosition()
        ends = np.zeros((2, 4))
        for depth, end in enumerate(ends):
            self.widget.ComputeDisplayToWorld(self._plotter.renderer, across, up, depth, end)
        return ends[:, :3]

    def _sync(self) -> None:
        state = self._store.state
        box = state.design.box if state.mode == "solids" else None
        if box is not None:
            self.box.PlaceWidget(np.outer(box, [-SHOWN_SCALE / 2, SHOWN_SCALE / 2]).ravel())
        if bool(self.widget.GetEnabled()) != (box is not None):
            self.widget.SetEnabled(box is not None)
            self._plotter.update()
