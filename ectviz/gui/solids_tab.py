"""Solids' controls: the sample's own, the blend toward a second seed, and the box."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QVBoxLayout, QWidget

from ectviz.gui.box_handles import LARGEST, SMALLEST
from ectviz.gui.presenter import Presenter
from ectviz.gui.sample_controls import SampleControls
from ectviz.gui.store import Store
from ectviz.gui.widgets import Number, Slider, button, hint, row
from ectviz.models.latent_space import MAX_SEED
from ectviz.models.solids import DEFAULT_SOLIDS, Box


class SolidsTab(QWidget):
    def __init__(self, store: Store, presenter: Presenter, keep: Callable[[], None]) -> None:
        super().__init__()
        self._store, self._presenter = store, presenter
        self.controls = SampleControls(store, lambda sample: self._change(sample=sample))
        self.blend = Slider(
            store, "From this seed to the other", (0, 1), lambda at: self._change(blend=at)
        )
        self.other_seed = Number(
            "The seed to blend toward", 0, MAX_SEED, lambda seed: self._change(other_seed=seed)
        )
        self.other_seed.setMaximumWidth(80)
        self.boxed = button(
            "Box", "Hold the solid in a box with handles", self.toggle_box, checkable=True
        )
        self.sides = [self._side_box(axis) for axis in range(3)]
        reset = button("Reset", "Centre the sliders", self.controls.reset)
        keeper = button("Keep", "Add this solid to the shape list", keep)

        self.controls.top.addLayout(row("Blend", self.blend, "to seed", self.other_seed), 2)
        x, y, z = self.sides
        layout = QVBoxLayout(self)
        layout.addLayout(self.controls.top)
        layout.addLayout(self.controls.grid)
        layout.addLayout(row(self.boxed, "x", x, "y", y, "z", z, None, reset, keeper))
        layout.addWidget(hint("Switch the box on, then drag its handles in the picture."))
        store.changed.connect(self._sync)
        self._sync()

    def toggle_box(self) -> None:
        """It starts around the solid that is on screen."""
        view, shown = self._presenter.view, self._presenter.shown_state
        box: Box = (1.0, 1.0, 1.0)
        if view and shown and shown.mode == "solids":
            extent = np.ptp(view.layers[0].geometry.points, axis=0) * view.ect.frame.scale
            x, y, z = extent.clip(SMALLEST, LARGEST).round(2).tolist()
            box = x, y, z
        self._change(box=None if self._store.state.design.box else box)

    def _side_box(self, axis: int) -> QDoubleSpinBox:
        side = QDoubleSpinBox(minimum=SMALLEST, maximum=LARGEST, singleStep=0.05, value=1)
        side.setToolTip(f"The box's size along {'xyz'[axis]}")
        side.setKeyboardTracking(False)
        side.valueChanged.connect(partial(self._resize, axis))
        return side

    def _resize(self, axis: int, size: float) -> None:
        if box := self._store.state.design.box:
            self._change(box=(*box[:axis], size, *box[axis + 1 :]))

    def _change(self, **changes: Any) -> None:
        self._store.change(design=replace(self._store.state.design, **changes), mode="solids")

    def _sync(self) -> None:
        state, design = self._store.state, self._store.state.design
        self.controls.show(design.sample, state.solids or DEFAULT_SOLIDS)
        self.blend.show_value(design.blend)
        self.other_seed.show_value(design.other_seed)
        self.boxed.setChecked(design.box is not None)
        for axis, side in enumerate(self.sides):
            side.setEnabled(design.box is not None)
            if design.box:
                with QSignalBlocker(side):
                    side.setValue(design.box[axis])
