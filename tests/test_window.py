import threading
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QMenu,
    QMessageBox,
    QPushButton,
    QSlider,
    QSpinBox,
)

import ectviz
from ectviz.gui.worker import Job, Worker
from ectviz.studio.solids import SHOWN_SCALE
from ectviz.studio.state import Probe
from tests.driving import LEFT, PLAIN

Button = QMessageBox.StandardButton


def warm(pixels):
    return np.mean(pixels[..., 0] > pixels[..., 2] + 60)


def cool(pixels):
    return np.mean(pixels[..., 2] > pixels[..., 0] + 50)


def test_it_opens_on_a_sample_with_its_ect(user, qtbot):
    window = user.window
    assert cool(user.pixels()) > 0.1
    assert cool(user.pixels(window.panel.plots)) > 0.1
    for pane, values in zip(
        window.panel.plots.panes, ectviz.transform(ectviz.sample("pretzel")).values, strict=True
    ):
        np.testing.assert_array_equal(pane.image.image, values)
    assert "χ -4" in window.status.facts.text()
    qtbot.waitUntil(
        lambda: window.status.device.text().startswith(("CPU", "CUDA", "MPS")), timeout=60_000
    )


def test_hovering_lights_what_is_below_the_plane(user):
    plots = user.window.panel.plots
    user.open(Path("torus.ply").resolve())
    user.hover(Probe(0, 90, -0.7))
    assert user.window.panel.reading.text().endswith("χ = 1")  # a cap of the torus is a disc
    top, bottom = np.array_split(user.pixels(), 2)
    assert warm(top) == 0 < 0.002 < warm(bottom)
    user.hover(Probe(0, 90, 0.7))
    assert user.window.panel.reading.text().endswith("χ = -1")
    assert [value for value, _ in groupby(plots.curve.yData)][-4:] == [1, 0, -1, 0]
    assert warm(np.array_split(user.pixels(), 2)[0]) > 0.05


def test_a_sweep_moves_the_probe(user, qtbot):
    user.press("T")
    qtbot.waitUntil(
        lambda: user.state.probe is not None and user.state.probe.height > -0.8, timeout=20_000
    )
    user.press("Esc")
    assert user.settle().reading is not None and user.window.player.motion is None


def test_turning_the_shape_is_one_step_and_updates_the_panes(user):
    before, camera = user.settle().ect.values, user.window.viewport.scene.camera
    user.drag(
        user.window.viewport.plotter,
        (0.5, 0.5),
        (0.55, 0.5),
        (0.6, 0.6),
        modifier=Qt.KeyboardModifier.ShiftModifier,
    )
    turned = user.settle().ect.values
    assert (turned != before).mean() > 0.1 and user.window.viewport.scene.camera == camera
    np.testing.assert_array_equal(turned, ectviz.transform(user.state.item.posed).values)
    user.press("Ctrl+Z")
    np.testing.assert_array_equal(user.settle().ect.values, before)
    user.press("Ctrl+Shift+Z")
    np.testing.assert_array_equal(user.settle().ect.values, turned)


def test_decode_is_refined_at_rest(user):
    captions = []
    user.window.presenter.shown.connect(lambda view: captions.append(view.caption))
    user.press("D")
    user.settle()
    assert "first answer" in captions[0] and "refined" in captions[-1]
    left, right = np.array_split(user.pixels(), 2, axis=1)
    assert cool(left) > 0.05 < cool(right)


def test_open_morph_export_and_open_again(user, cli, tmp_path):
    user.open(tmp_path / "torus.ply")
    user.open(tmp_path / "cube.obj")
    assert [user.state.names[stop] for stop in user.state.route] == ["torus", "cube"]
    user.press("Ctrl+2")
    slider = user.window.morph.slider
    user.drag(slider, (0.5, 0.5), (0, 0.5))
    user.settle()
    start = user.pixels()
    user.drag(slider, (0, 0.5), (0.3, 0.5), (1, 0.5))
    assert user.settle().caption == "torus → cube:  100%"
    assert np.abs(user.pixels() - start).mean() > 5
    for _ in range(5):
        QTest.keyClick(slider, Qt.Key.Key_PageDown)
    user.press("Ctrl+E")
    user.name_file(tmp_path / "middle")
    user.settle()
    cli("morph torus.ply cube.obj --steps 3 -o steps")
    user.open(tmp_path / "middle.ply")
    np.testing.assert_array_equal(
        user.state.item.shape.vertices, ectviz.load("steps/morph_0001.ply").vertices
    )


def test_a_bad_file_gets_one_dialog_and_changes_nothing(user, tmp_path):
    before, path = user.state, tmp_path / "<b>cut.ply"
    path.write_bytes(Path("torus.ply").read_bytes()[:5000])
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    assert user.dialog(QMessageBox).textFormat() == Qt.TextFormat.PlainText
    message = user.answer(Button.Ok)
    assert "<b>cut.ply" in message and "cut off" in message
    assert user.state is before and cool(user.pixels()) > 0.1


def test_a_2d_shape_has_one_pane_and_two_shapes_a_difference(user):
    user.press("X")
    a, b = (ectviz.transform(ectviz.sample(name)).values for name in ("pretzel", "rabbit"))
    np.testing.assert_array_equal(user.settle().ect.values, a - b)
    user.window.documents.open_sample("eight")
    assert user.settle() is None and "cannot be compared" in user.window.viewport.caption.text()
    user.press("D")
    assert user.settle().ect.channels == ["xy"]
    assert [pane.plot.scene() is not None for pane in user.window.panel.plots.panes] == [
        True,
        False,
        False,
    ]


def test_generate_controls(user, tmp_path):
    def cloud():
        user.settle()
        return user.window.studio.shape(user.state).vertices

    tab = user.window.generate
    user.press("Ctrl+3")
    seen = [cloud()]
    np.testing.assert_array_equal(seen[0], ectviz.generate("chair")[0])
    for act in (
        lambda: user.click(
            tab.gallery.viewport(), tab.gallery.visualItemRect(tab.gallery.item(3)).center()
        ),
        lambda: user.drag(tab.pad, (0.1, 0.9), (0.6, 0.4)),
        lambda: user.drag(tab.controls.sliders[2], (0.5, 0.5), (0.9, 0.5)),
        lambda: user.click(tab.more),
        lambda: user.click(tab.vary),
    ):
        act()
        seen.append(cloud())
        assert np.abs(seen[-1] - seen[-2]).mean() > 1e-3
    np.testing.assert_array_equal(
        user.settle().ect.values, ectviz.transform(ectviz.Shape(seen[-1]), kind="smooth").values
    )
    user.press("Ctrl+K")
    user.settle()
    np.testing.assert_array_equal(user.state.items[user.state.route[-1]].shape.vertices, seen[-1])
    user.press("Ctrl+Shift+E")
    options = user.dialog()
    options.findChild(QSpinBox).setValue(2)
    options.accept()
    user.name_file(tmp_path)
    user.settle()
    first = sorted(tmp_path.glob("*_0000.ply"))[0]
    np.testing.assert_allclose(ectviz.load(first).vertices, seen[-1], atol=1e-4)


def test_a_workspace_outlives_its_sources_and_closing_asks(user, tmp_path):
    user.open(tmp_path / "cube.obj")
    user.press("U")
    user.drag(user.window.viewport.plotter, (0.5, 0.5), (0.7, 0.5))
    values, camera = user.settle().ect.values, user.window.viewport.scene.camera
    user.press("Ctrl+S")
    user.name_file(tmp_path / "work")
    user.settle()
    (tmp_path / "cube.obj").unlink()
    user.press("Del")
    user.window.viewport.reset_camera()
    user.press("Ctrl+Q")
    user.answer(Button.Cancel)
    assert user.window.isVisible()
    user.open(tmp_path / "work.ectviz")
    user.answer(Button.Discard)
    np.testing.assert_array_equal(user.settle().ect.values, values)
    assert user.window.viewport.scene.camera.position == pytest.approx(camera.position)
    user.press("Ctrl+Q")
    assert not user.window.isVisible()


def test_exports_of_the_ect_a_picture_and_a_cancelled_video(user, qtbot, tmp_path):
    user.press("Ctrl+T")
    user.name_file(tmp_path / "shown")
    np.testing.assert_array_equal(user.settle().ect.values, ectviz.load_ect("shown.npz").values)
    user.press("Ctrl+P")
    user.dialog().accept()
    user.name_file(tmp_path / "shown")
    user.settle()
    assert cool(np.array(Image.open("shown.png"), int)) > 0.1
    user.press("Ctrl+Shift+P")
    user.dialog().accept()
    (tmp_path / "film").mkdir()
    user.name_file(tmp_path / "film" / "a.gif")
    qtbot.waitUntil(lambda: bool(user.window.tasks.current.share), timeout=60_000)
    user.click(user.window.status.cancel)
    qtbot.waitUntil(lambda: not list((tmp_path / "film").iterdir()), timeout=10_000)


def test_shortcuts_are_there_and_distinct(user):
    menus = [action.menu() for action in user.window.menuBar().actions()]
    actions = [
        a for menu in menus for a in menu.actions() if a.text() and not isinstance(a.menu(), QMenu)
    ]
    keys = [a.shortcut().toString() for a in actions if not a.text().startswith("Use ")]
    assert all(keys) and len(set(keys)) == len(keys) > 30


def test_the_worker_skips_to_the_newest_request(qtbot):
    worker, started, gate, done = Worker(newest_only=True), threading.Event(), threading.Event(), []
    worker.submit(Job(lambda report: started.set() or gate.wait(), done.append, print))
    started.wait()
    for number in (2, 3, 4):
        worker.submit(Job(lambda report, number=number: number, done.append, print))
    gate.set()
    qtbot.waitUntil(lambda: worker.current is None)
    worker.stop()
    assert done == [True, 4]


def test_a_solid_follows_the_box_handle_and_joins_the_list(user, tmp_path):
    window = user.window
    user.press("Ctrl+4")
    user.settle()
    assert "1 component, genus" in window.status.facts.text() and cool(user.pixels()) > 0.03
    user.press("Shift+B")
    user.settle()
    before, plotter = user.state.design.box, window.viewport.plotter

    def on_screen(x):
        plotter.renderer.SetWorldPoint(x * SHOWN_SCALE / 2, 0, 0, 1)
        plotter.renderer.WorldToDisplay()
        across, up, _ = plotter.renderer.GetDisplayPoint()
        return across / plotter.window_size[0], 1 - up / plotter.window_size[1]

    user.drag(plotter, *(on_screen(before[0] + more) for more in (0, 0.2, 0.4)))
    view = user.settle()
    np.testing.assert_allclose(user.state.design.box, np.add(before, [0.4, 0, 0]), atol=0.02)
    solid = ectviz.solid("chair", box=user.state.design.box)
    np.testing.assert_array_equal(view.ect.values, ectviz.transform(solid).values)
    user.press("Ctrl+E")
    user.name_file(tmp_path / "chair.stl")
    user.press("Ctrl+K")
    user.settle()
    assert ectviz.load(tmp_path / "chair.stl").euler == user.state.item.shape.euler == solid.euler
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert user.state.design.box == before


def test_make_solid_wraps_the_decoded_cloud(user):
    user.press("D")
    user.click(user.window.shapes.solid)
    user.settle()
    assert user.state.item.shape.name == "pretzel rebuilt solid"
    assert user.window.status.facts.text().endswith("1 component, genus 3")


def test_every_control_has_a_tooltip_and_takes_the_keyboard(user):
    window = user.window
    kinds = QPushButton, QSlider, QComboBox, QAbstractSpinBox
    controls = [control for kind in kinds for control in window.findChildren(kind)]
    controls += [window.generate.pad, window.generate.gallery, window.shapes.list]
    controls += [window.viewport.plotter, window.panel.plots]
    assert len(controls) > 50
    for control in controls:
        assert control.toolTip() or control.accessibleDescription(), control
        assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, control
