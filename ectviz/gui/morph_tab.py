"""Morph's controls: the shapes to pass through, the slider, and playback."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from ectviz.choices import MorphBlend
from ectviz.gui.inspect_tab import points_box
from ectviz.gui.player import Player, Repeat
from ectviz.gui.store import Store
from ectviz.gui.widgets import Choice, Slider, button, hint, row

MOST_STOPS = 6


class MorphTab(QWidget):
    def __init__(self, store: Store, player: Player, keep: Callable[[], None]) -> None:
        super().__init__()
        self._store, self._player = store, player
        self.stops = [
            Choice(f"Shape {number + 1} of the morph", partial(self._set_stop, number)).narrow(6)
            for number in range(MOST_STOPS)
        ]
        self.add = button("+", "Morph on through one more shape", self.add_stop)
        self.drop = button("−", "Drop the last shape from the morph", self.drop_stop)
        self.slider = Slider(
            store, "From the first shape to the last", (0, 1), lambda at: store.change(position=at)
        )
        self.play = button(
            "▶ Play", "Play the morph", partial(player.toggle, "morph"), checkable=True
        )
        self.repeat = Choice(
            "What happens at the end",
            partial(setattr, player, "repeat"),
            {r: r for r in get_args(Repeat)},
        )
        self.repeat.show_value(player.repeat)
        self.blend = Choice(
            "transport moves parts, linear fades them, latent goes through the generator",
            lambda blend: store.change(blend=blend),
            {blend: blend for blend in get_args(MorphBlend)},
        )
        route = QHBoxLayout()
        for widget in (*self.stops, self.add, self.drop):
            route.addWidget(widget, isinstance(widget, Choice))
        layout = QVBoxLayout(self)
        layout.addLayout(route)
        layout.addWidget(self.slider)
        keeper = button("Keep", "Add this cloud to the shape list", keep)
        layout.addLayout(
            row(
                self.play,
                self.repeat,
                None,
                "Blend",
                self.blend,
                "Points",
                points_box(store),
                keeper,
            )
        )
        layout.addWidget(
            hint("Drag the slider: the panes show the blended ECT, and the cloud its decoding.")
        )
        store.changed.connect(self._sync)
        player.changed.connect(self._sync)
        self._sync()

    def add_stop(self) -> None:
        state = self._store.state
        if len(state.route) < MOST_STOPS:
            unused = [index for index in state.names if index not in state.route]
            self._store.change(mode="morph", route=(*state.route, (unused or state.route)[0]))

    def drop_stop(self) -> None:
        route = self._store.state.route
        if len(route) > 2:
            self._store.change(mode="morph", route=route[:-1])

    def _set_stop(self, number: int, index: int) -> None:
        route = self._store.state.route
        self._store.change(route=(*route[:number], index, *route[number + 1 :]))

    def _sync(self) -> None:
        state = self._store.state
        for number, stop in enumerate(self.stops):
            stop.setVisible(number < len(state.route))
            if number < len(state.route):
                stop.set_options(state.names)
                stop.show_value(state.route[number])
        self.add.setEnabled(len(state.route) < MOST_STOPS)
        self.drop.setEnabled(len(state.route) > 2)
        self.slider.show_value(state.position)
        self.blend.show_value(state.blend)
        self.play.setChecked(self._player.motion == "morph")
