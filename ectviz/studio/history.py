"""Undo and redo over States."""

from dataclasses import replace

from ectviz.studio.state import State

_DEPTH = 200


class History:
    def __init__(self, state: State) -> None:
        self.state = self._saved = state
        self._undo: list[State] = []
        self._redo: list[State] = []
        self.dragging = False
        self._drag_recorded = False

    def change(self, state: State) -> None:
        """Moving the probe is no step, and all changes of one drag are a single step."""
        if replace(state, probe=self.state.probe) != self.state and not self._drag_recorded:
            self._undo = [*self._undo[-_DEPTH:], self.state]
            self._redo.clear()
            self._drag_recorded = self.dragging
        self.state = state

    def set_dragging(self, dragging: bool) -> None:
        self.dragging, self._drag_recorded = dragging, False

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> None:
        self._step(self._undo, self._redo)

    def redo(self) -> None:
        self._step(self._redo, self._undo)

    def mark_saved(self, state: State) -> None:
        self._saved = state

    @property
    def unsaved(self) -> bool:
        """Looking around is not work: the mode, the selection and the probe do not count."""
        saved = self._saved
        return saved != replace(
            self.state, mode=saved.mode, selected=saved.selected, probe=saved.probe
        )

    def _step(self, source: list[State], destination: list[State]) -> None:
        if source:
            destination.append(self.state)
            self.state = replace(source.pop(), probe=self.state.probe)
            self._drag_recorded = False
