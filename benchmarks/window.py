"""The real window: launch, updates, and how long its thread is kept from answering."""

import os
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer

import ectviz
from benchmarks.measure import rough_ball, row, seconds
from ectviz.cli.main import prepare_process
from ectviz.gui.launch import open_window
from ectviz.gui.window import Window
from ectviz.models.solids import Design
from ectviz.studio.state import Probe, State

LAUNCH = """
import os, sys
from ectviz.gui import launch
def drawn(window):
    window.presenter.shown.connect(lambda view: (window.repaint(), os._exit(0)))
    usual(window)
usual, launch._run_until_closed = launch._run_until_closed, drawn
from ectviz.cli.main import main
main()
"""


class Heartbeat(QObject):
    """The gaps between timer ticks, less the time spent drawing in each."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.window, self.last, self.drawing = window, time.perf_counter(), 0.0
        self.blocks: list[float] = []
        self.frames: list[float] = []
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        self.frames.append(seconds(lambda: watched.event(event), 1))
        self.drawing += self.frames[-1]
        return True

    def until(self, done: Callable[[], bool]) -> float:
        """Run the window until then. Gives the longest block."""
        loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)

        def tick() -> None:
            now = time.perf_counter()
            self.blocks.append(now - self.last - self.drawing)
            self.last, self.drawing = now, 0.0
            if done():
                loop.quit()

        self.blocks, self.frames, self.last, self.drawing = [], [], time.perf_counter(), 0.0
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        return max(self.blocks)

    def drag(self, name: str, change: Callable[[State, float], State]) -> None:
        window, shares = self.window, [step / 60 for step in range(60)]
        window.store.put(change(window.store.state, 1.0))
        self.until(lambda: window.presenter.settled)
        states = [change(window.store.state, share) for share in shares]
        row(
            f"{name}: one update", seconds(lambda: window.studio.view(states.pop(), quick=True), 59)
        )

        def step() -> bool:
            if shares and window.presenter.worker.current is None:
                window.store.put(change(window.store.state, shares.pop()))
            return not shares

        row("… longest block, drawing aside", self.until(step))
        row("… drawing a frame, software OpenGL", statistics.median(self.frames))


def run(options: Namespace) -> None:
    os.environ["XDG_CONFIG_HOME"] = str(options.scratch)
    bunny, large = options.bunny or options.scratch / "bunny.obj", options.scratch / "large.ply"
    if not options.bunny:
        ectviz.save(rough_ball(70_000), bunny)
    ectviz.save(rough_ball(1_000_000), large)
    launch = [sys.executable, "-c", LAUNCH, bunny]
    row("Launch to the bunny drawn", seconds(lambda: subprocess.run(launch, check=True), 3))

    prepare_process()
    window = open_window(paths=[bunny])
    heart = Heartbeat(window)
    heart.until(lambda: window.presenter.settled)
    row("Longest block while torch loads", heart.until(lambda: bool(window.status.device.text())))
    heart.drag("Turning the bunny", lambda state, share: state.turned((90 * share, 40.0, 0.0)))
    heart.drag("Morph slider", lambda state, share: replace(state, mode="morph", position=share))
    heart.drag(
        "Generate's pad",
        lambda state, share: replace(state.with_sample(walk=(share, 0.3)), mode="generate"),
    )
    heart.drag(
        "Solids' blend",
        lambda state, share: replace(state, mode="solids", design=Design(blend=share)),
    )
    window.documents.open([large])
    loaded = heart.until(lambda: window.tasks.current is None and window.presenter.settled)
    row("Longest block while opening 1 million triangles", loaded)
    heart.drag("Turning it", lambda state, share: state.turned((90 * share, 40.0, 0.0)))
    heart.drag("Probing it", lambda state, share: replace(state, probe=Probe(0, 300 * share, 0)))
    window.close_without_asking()
