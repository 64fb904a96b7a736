"""Keeps a View of the newest State coming."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from ectviz.gui.store import Store
from ectviz.gui.worker import Job, Worker
from ectviz.scene.scene import prepared
from ectviz.studio.state import State
from ectviz.studio.studio import Studio
from ectviz.studio.view import View

REST_MS = 180


class Presenter(QObject):
    """A quick view comes at once. When the user rests, the refined one follows."""

    shown = Signal(object)
    failed = Signal(str)
    rested = Signal()

    def __init__(self, store: Store, studio: Studio) -> None:
        super().__init__()
        self._store, self._studio = store, studio
        self.worker = Worker(newest_only=True)
        self.view: View | None = None
        self.shown_state: State | None = None
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._on_rest)
        store.changed.connect(self.refresh)
        store.dragging_changed.connect(self._rest.start)

    @property
    def settled(self) -> bool:
        """Whether the final view of the newest State is on screen."""
        idle = self.worker.current is None and not self._rest.isActive()
        return idle and self.shown_state == self._store.state

    def refresh(self) -> None:
        self._rest.stop()
        self._request(quick=True)

    def cancel(self) -> None:
        self.worker.cancel()
        self._fail(self._store.state, "Cancelled. Change anything to go on.")

    def stop(self) -> None:
        self._rest.stop()
        self.worker.stop()

    def _request(self, quick: bool) -> None:
        state = self._store.state
        self.worker.submit(
            Job(
                lambda report: prepared(self._studio.view(state, quick, report)),
                lambda view: self._show(state, view, quick),
                lambda message: self._fail(state, message),
                "Computing",
            )
        )

    def _show(self, state: State, view: View, quick: bool) -> None:
        same_kind = self.view is not None and self.view.ect.kind == view.ect.kind
        if self._store.dragging and self.view is not None and same_kind:
            view = replace(view, scale=self.view.scale)  # the colours hold still during a drag
        self.view, self.shown_state = view, state
        self.shown.emit(view)
        if quick:
            self._rest.start()
        else:
            self.rested.emit()

    def _fail(self, state: State, message: str) -> None:
        self.view, self.shown_state = None, state
        self.failed.emit(message)

    def _on_rest(self) -> None:
        if (
            self.view is not None
            and self.worker.current is None
            and self.shown_state == self._store.state
        ):
            self._request(quick=False)
