"""The window's one State, and word of its changes."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ectviz.studio.history import History
from ectviz.studio.state import State


class Store(QObject):
    changed = Signal()
    dragging_changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.history = History(state)

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def dragging(self) -> bool:
        return self.history.dragging

    def put(self, state: State) -> None:
        if state != self.state:
            self.history.change(state)
            self.changed.emit()

    def change(self, **fields: Any) -> None:
        self.put(replace(self.state, **fields))

    def start_over(self, state: State) -> None:
        """A State with no past, as from a workspace."""
        self.history = History(state)
        self.changed.emit()

    def begin_drag(self) -> None:
        self.history.set_dragging(True)
        self.dragging_changed.emit()

    def end_drag(self) -> None:
        self.history.set_dragging(False)
        self.dragging_changed.emit()

    def undo(self) -> None:
        self.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.history.redo()
        self.changed.emit()
