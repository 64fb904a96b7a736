"""Plays a motion in the window."""

import time
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QObject, QTimer, Signal

from ectviz.choices import Motion
from ectviz.gui.presenter import Presenter
from ectviz.gui.store import Store
from ectviz.studio.animation import SECONDS, advanced, there_and_back
from ectviz.studio.state import Probe

Repeat = Literal["once", "loop", "ping-pong"]


class Player(QObject):
    """A whole playback is one drag, so one undo takes it back. Any other change stops it."""

    changed = Signal()

    def __init__(self, store: Store, presenter: Presenter) -> None:
        super().__init__()
        self._store, self._presenter = store, presenter
        self.motion: Motion | None = None
        self.repeat: Repeat = "ping-pong"
        self._start = self._latest = store.state
        self._phase = self._ticked = 0.0
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._tick)
        store.changed.connect(self._stop_if_overruled)
        store.dragging_changed.connect(self.stop)

    def toggle(self, motion: Motion) -> None:
        playing = self.motion
        self.stop()
        if motion == playing:
            return
        state = self._start = self._latest = self._store.state
        resumed = {
            "morph": state.position,
            "threshold": ((state.probe or Probe(height=-1)).height + 1) / 2,
        }
        self._phase, self._ticked = resumed.get(motion, 0.0) % 1, time.monotonic()
        self._store.begin_drag()
        self.motion = motion
        self._timer.start()
        self.changed.emit()

    def stop(self) -> None:
        if self.motion is not None:
            self.motion = None
            self._timer.stop()
            self._store.history.set_dragging(False)
            self._presenter.refresh()
            self.changed.emit()

    def _tick(self) -> None:
        motion = self.motion
        if motion is None or self._presenter.worker.current is not None:
            return
        now = time.monotonic()
        legs = len(self._start.route) - 1 if motion == "morph" else 1
        self._phase += min(now - self._ticked, 0.2) / (SECONDS[motion] * legs)
        self._ticked = now
        repeat = self.repeat if motion == "morph" else "loop"
        phase = {
            "once": min(self._phase, 1),
            "loop": self._phase % 1,
            "ping-pong": there_and_back(self._phase / 2),
        }
        self._latest = advanced(self._start, motion, phase[repeat])
        if motion in ("morph", "spin"):
            self._latest = replace(self._latest, probe=self._store.state.probe)
        self._store.put(self._latest)
        if repeat == "once" and self._phase >= 1:
            self.stop()

    def _stop_if_overruled(self) -> None:
        if replace(self._store.state, probe=self._latest.probe) != self._latest:
            self.stop()
