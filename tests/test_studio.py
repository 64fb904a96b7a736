"""States, and what users saved."""

from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
import pyvista as pv

import ectviz
from ectviz.studio.history import History
from ectviz.studio.samples import starting_state
from ectviz.studio.state import Camera, Probe
from ectviz.studio.studio import Studio
from ectviz.studio.workspace import load_workspace, save_workspace

SAVED = Path(__file__).with_name("saved")


def busy_state():
    shapes = [ectviz.sample(name) for name in ("buckyball", "eight")]
    state = (
        starting_state(shapes)
        .turned((10.0, 20.0, 30.0))
        .with_sample(seed=3, walk=(0.25, 0.5), around=(1.0, 2.0))
    )
    return replace(
        state,
        mode="morph",
        kind="sect",
        route=(1, 0, 1),
        position=0.25,
        blend="linear",
        compared=1,
        probe=Probe(1, 45, 0.5),
        camera=Camera((1, 2, 3)),
    )


@pytest.mark.parametrize("version", ["current", "1"])
def test_workspaces_open_whole(tmp_path, version):
    state, path = busy_state(), SAVED / f"version-{version}.ectviz"
    if version == "current":
        save_workspace(state, path := tmp_path / "now.ectviz")
    again, warnings = load_workspace(path)
    assert not warnings
    for field in fields(state)[1:]:
        assert getattr(again, field.name) == getattr(state, field.name)
    for before, after in zip(state.items, again.items, strict=True):
        assert (after.angles, after.shape.name, after.shape.describe()) == (
            before.angles,
            before.shape.name,
            before.shape.describe(),
        )
        np.testing.assert_array_equal(after.shape.vertices, before.shape.vertices)


def test_a_version_1_ect_opens_whole():
    saved, now = (
        ectviz.load_ect(SAVED / "version-1.npz"),
        ectviz.transform(ectviz.sample("eight"), resolution=8),
    )
    assert (saved.kind, saved.layout, saved.frame.scale) == (
        "exact",
        "axis-pairs",
        pytest.approx(now.frame.scale),
    )
    np.testing.assert_array_equal(saved.values, now.values)


def test_a_cut_off_workspace_is_refused(tmp_path):
    (tmp_path / "cut.ectviz").write_bytes((SAVED / "version-1.ectviz").read_bytes()[:3000])
    with pytest.raises(ectviz.EctvizError, match="cut.ectviz: .*cut off"):
        load_workspace(tmp_path / "cut.ectviz")


def test_removing_a_shape_keeps_the_others_in_their_roles():
    state = replace(starting_state(), selected=4, compared=5, route=(1, 2, 6)).without_item(2)
    assert [state.names[i] for i in (state.selected, state.compared, *state.route)] == [
        "klein",
        "sphere",
        "rabbit",
        "torus",
    ]


def test_probing_is_neither_a_step_nor_unsaved_work():
    history = History(starting_state())
    history.change(replace(history.state, probe=Probe()))
    assert not history.can_undo and not history.unsaved
    history.change(replace(history.state, points=300))
    assert history.can_undo and history.unsaved


def test_a_large_shape_is_drawn_light_and_measured_whole():
    shape = ectviz.load(pv.Sphere(theta_resolution=350, phi_resolution=350))
    studio, state = Studio(), starting_state([shape])
    quick, final = studio.view(state, quick=True), studio.view(state)
    assert quick.rough and not final.rough
    assert len(final.layers[0].geometry.triangles) < len(shape.triangles) / 2
    np.testing.assert_array_equal(final.ect.values, ectviz.transform(shape).values)
    assert not studio.view(state, quick=True).rough
