"""Inspect's controls: turn the shape, sweep the probe, decode, compare."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from ectviz import limits
from ectviz.choices import Motion
from ectviz.gui.player import Player
from ectviz.gui.store import Store
from ectviz.gui.viewport import Viewport
from ectviz.gui.widgets import Choice, Number, Slider, button, hint, row
from ectviz.shapes.poses import STAND_UP


def points_box(store: Store) -> Number:
    box = Number(
        "How many points a decoded or generated cloud has",
        limits.MIN_POINTS,
        limits.MAX_POINTS,
        lambda points: store.change(points=points),
        step=1024,
    )
    box.show_value(store.state.points)
    store.changed.connect(lambda: box.show_value(store.state.points))
    return box


class InspectTab(QWidget):
    def __init__(self, store: Store, player: Player, viewport: Viewport) -> None:
        super().__init__()
        self._store, self._player, self._viewport = store, player, viewport
        self.angles = [
            Slider(
                store,
                f"Turn the shape about the {name} axis",
                (-180, 180),
                partial(self._turn, axis),
                360,
            )
            for axis, name in enumerate("xyz")
        ]
        self.turning = button(
            "Drag",
            "Dragging turns the shape, not the camera (or hold Shift)",
            self.toggle_turning,
            checkable=True,
        )
        self.upright = button(
            "Z is up", "Stand a Z-up shape upright", self.toggle_upright, checkable=True
        )
        plays: dict[Motion, tuple[str, str]] = {
            "threshold": ("▶ Threshold", "Sweep the plane through the shape"),
            "direction": ("▶ Direction", "Swing the plane round the shape"),
            "spin": ("▶ Spin", "Keep the shape turning"),
        }
        self.plays = {
            m: button(*words, partial(player.toggle, m), checkable=True)
            for m, words in plays.items()
        }
        self.rebuilt = Choice(
            "Rebuild the shape from its ECT. "
            "Blue points lie on the surface; red ones are 5% of the radius off.",
            lambda place: store.change(rebuilt=place, compared=None),
            {"off": "off", "beside": "beside", "over": "over"},
        )
        self.compared = Choice(
            "Show this shape's ECT less another's",
            lambda other: store.change(compared=other, rebuilt="off"),
        ).narrow(9)
        x, y, z = self.angles
        layout = QVBoxLayout(self)
        reset = button("Reset", "Turn the shape back", self.reset_turn)
        layout.addLayout(row("Turn   x", x, "y", y, "z", z, self.turning, self.upright, reset))
        layout.addLayout(row("Sweep", *self.plays.values(), None))
        layout.addLayout(
            row(
                "Decode",
                self.rebuilt,
                "Points",
                points_box(store),
                None,
                "Compare with",
                self.compared,
            )
        )
        layout.addWidget(
            hint("Hover over a pane to see its plane; click to pin it. Shift-drag turns the shape.")
        )
        store.changed.connect(self._sync)
        player.changed.connect(self._sync)
        self._sync()

    def toggle_turning(self) -> None:
        self._viewport.turning = not self._viewport.turning
        self._sync()

    def toggle_upright(self) -> None:
        state = self._store.state
        if state.item.shape.dimension == 3:
            self._store.put(state.turned((0, 0, 0) if state.item.angles == STAND_UP else STAND_UP))

    def reset_turn(self) -> None:
        self._store.put(self._store.state.turned((0, 0, 0)))

    def cycle_rebuilt(self) -> None:
        following = {"off": "beside", "beside": "over", "over": "off"}[self._store.state.rebuilt]
        self._store.change(mode="inspect", rebuilt=following, compared=None)

    def compare_with_next(self) -> None:
        state = self._store.state
        other = (state.selected + 1) % len(state.items) if state.compared is None else None
        self._store.put(replace(state, mode="inspect", compared=other, rebuilt="off"))

    def _turn(self, axis: int, degrees: float) -> None:
        state = self._store.state
        x, y, z = (degrees if k == axis else angle for k, angle in enumerate(state.item.angles))
        self._store.put(state.turned((x, y, z)))

    def _sync(self) -> None:
        state = self._store.state
        solid = state.item.shape.dimension == 3
        for axis, (slider, angle) in enumerate(zip(self.angles, state.item.angles, strict=True)):
            slider.show_value(angle)
            slider.setEnabled(solid or axis == 2)
        self.turning.setChecked(self._viewport.turning)
        self.upright.setChecked(state.item.angles == STAND_UP)
        self.upright.setEnabled(solid)
        for motion, play in self.plays.items():
            play.setChecked(self._player.motion == motion)
        self.rebuilt.show_value(state.rebuilt)
        self.compared.set_options({None: "nothing", **state.names})
        self.compared.show_value(state.compared)
