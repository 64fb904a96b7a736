"""Seeded random use of the real window. ECTVIZ_ACTIONS=5000 makes it a long run."""

import gc
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QFileDialog, QSlider

import ectviz
from ectviz.errors import EctvizError
from ectviz.studio.state import Probe
from ectviz.studio.studio import Studio

ACTIONS = int(os.environ.get("ECTVIZ_ACTIONS", 120))
KEYS = [
    "Ctrl+1",
    "Ctrl+2",
    "Ctrl+3",
    "Ctrl+4",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
    "Del",
    "Del",
    "Esc",
    "Ctrl+K",
    "Ctrl+D",
    "Ctrl++",
    "Ctrl+-",
    "K",
    "T",
    "Shift+T",
    "S",
    "U",
    "R",
    "D",
    "X",
    "P",
    "B",
    "N",
    "Shift+N",
    "M",
    "V",
    "Shift+M",
    "Shift+B",
    "C",
]


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256


def dismiss(window):
    for dialog in window.findChildren(QDialog):
        if dialog.isVisible():
            dialog.reject()


def act(user, choose, files):
    window, roll = user.window, choose.random()

    def one_of(kind):
        shown = [w for w in window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return choose.choice(shown)

    def somewhere():
        return choose.random(), choose.random()

    def ready_for_keys():
        dismiss(window)  # a job's complaint may come at any moment
        window.activateWindow()
        return window.isActiveWindow()

    user.qtbot.waitUntil(ready_for_keys, timeout=60_000)
    if len(user.state.items) > 12:
        window.shapes.remove_selected()
    elif roll < 0.5:
        user.press(choose.choice(KEYS))
    elif roll < 0.64:
        user.drag(one_of(QSlider), somewhere(), somewhere())
    elif roll < 0.7:
        user.drag(window.viewport.plotter, somewhere(), somewhere())
    elif roll < 0.78:
        QTest.keyClick(one_of(QComboBox), choose.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
    elif roll < 0.84:
        place = window.panel.plots.position_of(Probe(0, 360 * choose.random(), 0.3))
        QTest.mouseMove(window.panel.plots.viewport(), place.toPoint())
    elif roll < 0.9:
        listed = window.shapes.list
        entry = listed.item(choose.randrange(listed.count()))
        user.click(listed.viewport(), listed.visualItemRect(entry).center())
    elif roll < 0.97:
        window.documents.open([choose.choice(files)])
    elif roll < 0.975:
        user.press("Ctrl+M")
    else:
        choose.choice([window.exporter.cloud, window.exporter.ect])()
        user.dialog(QFileDialog)
        user.name_file(Path(f"export-{choose.getrandbits(48)}").resolve())


def check_nothing_is_stale(user):
    user.window.player.stop()
    if user.window.presenter.view is None:  # it may have been cancelled
        user.window.presenter.refresh()
    view = user.settle()
    try:
        fresh = Studio().view(user.state)
    except EctvizError as error:
        assert view is None and user.window.viewport.caption.text() == str(error)
        return
    assert user.window.viewport.scene.view is view and view.caption == fresh.caption
    np.testing.assert_allclose(view.ect.values, fresh.ect.values, atol=1e-5)
    np.testing.assert_allclose(view.layers[-1].geometry.points, fresh.layers[-1].geometry.points)
    drawn = user.window.panel.plots.panes[0].image.image
    np.testing.assert_array_equal(drawn, view.ect.values[0].astype(drawn.dtype))


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_random_use_leaves_no_fault_no_stale_frame_and_level_memory(user):
    ectviz.save(ectviz.sample("two"), "two.npy")
    ectviz.save(np.random.default_rng(0).normal(size=(5000, 3)), "cloud.xyz")
    Path("cut.ply").write_bytes(Path("torus.ply").read_bytes()[:900])
    files = [Path(name) for name in ("two.npy", "cloud.xyz", "cut.ply", "torus.ply", "cube.obj")]
    choose, memory = random.Random(0), []
    for done in range(1, ACTIONS + 1):
        act(user, choose, files)
        QApplication.processEvents()
        time.sleep(choose.choice([0, 0.002, 0.03]))
        if done % min(ACTIONS // 4, 100) == 0:
            check_nothing_is_stale(user)
            memory.append(round(megabytes()))
    print("megabytes:", memory)
    half = len(memory) // 2
    assert np.median(memory[half:]) < max(memory[:half]) + 150


CLOSE_IN_MID_JOB = """
import sys, time
from ectviz.gui import launch
def run(window):
    window.store.change(mode="morph", points=100_000)
    from PySide6.QtCore import QTimer
    def close():
        assert window.presenter.worker.current
        window.close_without_asking()
    QTimer.singleShot(1500, close)
    usual(window)
usual, launch._run_until_closed = launch._run_until_closed, run
launch.run([], [], "cpu")
"""


def test_closing_in_mid_job_exits_cleanly(tmp_path):
    settings = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    ended = subprocess.run(
        [sys.executable, "-c", CLOSE_IN_MID_JOB], env=settings, capture_output=True, timeout=90
    )
    assert ended.returncode == 0 and b"Traceback" not in ended.stderr, ended.stderr
