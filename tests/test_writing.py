import csv

import numpy as np
import pytest
import pyvista as pv
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

import ectviz
from ectviz.formats.atomic import replacing
from ectviz.formats.suffixes import CLOUD_SUFFIXES, MESH_SUFFIXES


@pytest.mark.parametrize("suffix", CLOUD_SUFFIXES)
@settings(max_examples=15)
@given(seed=st.integers(0, 2**32 - 1), offset=st.sampled_from([0, 6e6]))
def test_a_cloud_comes_back_exactly(tmp_path, suffix, seed, offset):
    random = np.random.default_rng(seed)
    points = (
        random.normal(size=(random.integers(1, 40), 3)) * 10.0 ** random.integers(-9, 9) + offset
    )
    ectviz.save(points, tmp_path / f"cloud{suffix}")
    np.testing.assert_array_equal(ectviz.load(tmp_path / f"cloud{suffix}").vertices, points)


@pytest.mark.parametrize("suffix", MESH_SUFFIXES)
def test_a_mesh_is_read_by_us_and_by_others(tmp_path, suffix):
    shape, path = ectviz.sample("pretzel"), tmp_path / f"mesh{suffix}"
    ectviz.save(shape, path)
    assert ectviz.load(path).counts == shape.counts
    theirs = pv.to_trimesh(pv.read(path)) if suffix == ".vtp" else trimesh.load_mesh(path)
    assert theirs.euler_number == -4
    assert theirs.volume > 0


def test_a_format_that_would_lose_the_shape_is_refused(tmp_path):
    far = ectviz.sample("cube").mapped(np.eye(3), about=6e6)
    with pytest.raises(ectviz.EctvizError, match="so far from 0"):
        ectviz.save(far, tmp_path / "far.stl")
    assert not list(tmp_path.iterdir())


def test_ect_files(tmp_path):
    ect = ectviz.transform(ectviz.sample("knot"), resolution=(8, 6), directions="sphere")
    for suffix in ("npz", "npy", "csv"):
        ectviz.save(ect, tmp_path / f"ect.{suffix}")
    again = ectviz.load_ect(tmp_path / "ect.npz")
    assert (again.kind, again.layout, again.frame) == (ect.kind, ect.layout, ect.frame)
    np.testing.assert_array_equal(again.directions, ect.directions)
    table = np.array(list(csv.reader((tmp_path / "ect.csv").read_text().splitlines())))[
        None, 1:, 2:
    ]
    for values in (again.values, np.load(tmp_path / "ect.npy"), table.astype(int)):
        np.testing.assert_array_equal(values, ect.values)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "kept.xyz"
    path.write_text("old")
    with pytest.raises(ectviz.EctvizError, match="kept.xyz: No space"), replacing(path) as partial:
        partial.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept.xyz", "old")]
