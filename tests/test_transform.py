from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import ect as peer
import numpy as np
import pytest
import pyvista as pv
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import Delaunay
from skimage.measure import euler_number

import ectviz
from ectviz import Cubical, EctvizError, Frame, Shape, interpolate, transform
from ectviz.resources import ASSETS
from ectviz.shapes.manifolds import random_rotation
from tests.definitions import exact_values, sigmoids

seeds = st.integers(0, 2**32 - 1)
EULER = {"sphere": 2, "torus": 0, "cube": 2, "moebius": 0, "klein": 0, "knot": 0, "pretzel": -4}
EULER |= {"rabbit": 2, "buckyball": -30, "eight": -1, "two": 1}


@given(
    seeds,
    st.integers(2, 5),
    st.booleans(),
    st.sampled_from([2, 5, 16, 300]),
    st.integers(1, 9),
    st.sampled_from(["axis-pairs", "sphere"]),
)
def test_exact_matches_the_definition(seed, dimension, on_grid, thresholds, count, directions):
    """Random cells overlap, repeat and collapse; grid points lie exactly on thresholds."""
    random = np.random.default_rng(seed)
    size = (random.integers(1, 14), dimension)
    vertices = random.integers(-2, 3, size) if on_grid else random.normal(size=size)
    cells = [random.integers(size[0], size=(random.integers(9), corners)) for corners in (2, 3, 4)]
    shape = Shape(vertices, edges=cells[0], triangles=cells[1], tetrahedra=cells[2])
    frame = Frame(np.zeros(dimension), 8) if on_grid else None
    ect = transform(shape, resolution=(thresholds, count), directions=directions, frame=frame)
    np.testing.assert_array_equal(
        ect.values, exact_values(vertices, [row for rows in cells for row in rows], ect)
    )
    assert (ect.values[:, -1] == shape.euler).all()


@pytest.mark.parametrize("name", EULER)
def test_known_euler_characteristics(name):
    shape = ectviz.sample(name)
    assert (transform(shape).values[:, -1] == EULER[name]).all()


def test_shipped_samples_need_no_welding():
    for path in (ASSETS / "samples").glob("*.ply"):
        assert ectviz.load(path).counts == ectviz.sample(path.stem).counts


@pytest.mark.parametrize("kind", ["volume", "fan"])
def test_complexes_of_many_patches(kind):
    points = np.random.default_rng(0).normal(size=(400 if kind == "volume" else 3000, 3))
    if kind == "volume":
        cells = Delaunay(points).simplices
        shape = Shape(points, tetrahedra=cells)
    else:  # one vertex of degree 2999
        cells = np.column_stack([np.zeros(2998, int), np.arange(1, 2999), np.arange(2, 3000)])
        shape = Shape(points, triangles=cells)
    ect = transform(shape, resolution=(12, 140))
    np.testing.assert_array_equal(ect.values, exact_values(points, cells, ect))


def test_counts_past_sixteen_bits():
    points = np.random.default_rng(0).normal(size=(70_000, 3))
    ect = transform(Shape(points), resolution=(9, 4))
    below = ect.frame.to_unit(points)[:, :1] <= ect.thresholds + 1e-14
    np.testing.assert_array_equal(ect.values[0, :, 0], below.sum(0))


def test_agrees_with_the_ect_package():
    mesh = ectviz.load(pv.ParametricTorus(u_res=14, v_res=9))
    random = np.random.default_rng(1)
    shape = Shape(
        mesh.vertices + random.normal(0, 0.05, mesh.vertices.shape), triangles=mesh.triangles[5:]
    )
    ours = transform(shape, resolution=32, frame=Frame((0, 0, 0), 2))
    theirs = peer.EmbeddedComplex()
    theirs.add_nodes_from(list(enumerate(shape.vertices / 2)))
    theirs.add_edges_from(shape.cells.edges.tolist())
    theirs.add_faces_from(shape.triangles.tolist())
    directions = peer.Directions.from_vectors(ours.directions.reshape(-1, 3))
    curves = peer.ECT(directions, thresholds=ours.thresholds).calculate(theirs)
    np.testing.assert_array_equal(ours.curves(), np.asarray(curves))


@given(seeds, st.integers(2, 4), st.sampled_from([2, 17, 64]), st.sampled_from([1, 300]))
def test_smooth_and_density_match_the_sigmoid(seed, dimension, resolution, count):
    shape = Shape(np.random.default_rng(seed).normal(size=(count, dimension)))
    smooth, density = (
        transform(shape, kind=k, resolution=(resolution, 6 + seed % 2))
        for k in ("smooth", "density")
    )
    each = sigmoids(shape.vertices, smooth)
    np.testing.assert_allclose(
        smooth.values, each.mean(2), atol=2.5e-3 if resolution == 2 else 8e-4
    )
    np.testing.assert_allclose(
        density.values / (2 * resolution), (each * (1 - each)).mean(2), atol=3e-3
    )


def test_a_mesh_is_sampled_by_area():
    """Archimedes: a sphere's area below a plane is linear in the height."""
    ect = transform(ectviz.sample("sphere"), kind="smooth")
    assert np.abs(ect.values - (ect.thresholds[:, None] + 1) / 2).max() < 0.006


def test_sect_of_a_cloud_of_two_points():
    sect = transform(Shape([[-1, 0], [1, 0]]), kind="sect", resolution=(5, 4)).values[0, :, 0]
    np.testing.assert_allclose(sect, [-0.1, -0.2, -0.3, -0.4, 0], atol=1e-12)


def test_the_frame_is_by_area_and_keeps_survey_digits():
    corners = np.array([[0, 0, 0], [3, 0, 0], [0, 3, 0], [9, 0, 0], [0, 0, 0.0]])
    frame = Shape(corners + [5e6, 7e6, 0], triangles=[[0, 1, 2]]).frame
    assert frame.centre == pytest.approx((5e6 + 1, 7e6 + 1, 0), abs=1e-8)
    assert frame.scale == pytest.approx(np.hypot(8, 1))


@pytest.mark.parametrize("kind", ["exact", "smooth"])
def test_rotation_equals_turning_the_shape(kind):
    shape, turn = ectviz.sample("knot"), random_rotation(3, np.random.default_rng(0))
    turned = transform(shape.mapped(turn), kind=kind, resolution=32)
    np.testing.assert_allclose(
        transform(shape, kind=kind, resolution=32, rotation=turn).values, turned.values, atol=1e-4
    )


def test_several_threads_at_once():
    shape = ectviz.sample("gyroid")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: transform(shape).values, range(8)))
    assert all((result == results[0]).all() for result in results)


@given(seeds, st.integers(2, 3))
def test_masks_agree_with_scikit_image(seed, axes):
    random = np.random.default_rng(seed)
    mask = random.random(random.integers(1, 7, axes)) < 0.55
    mask.flat[0] = True
    shape = Cubical(mask, random.uniform(0.5, 2, axes)).mapped(random_rotation(axes, random))
    assert shape.euler == euler_number(mask, connectivity=axes)
    # The same solid as simplices: each cube cut along its paths from corner to corner.
    paths = [
        np.vstack([np.zeros(axes), np.eye(axes)[list(order)].cumsum(0)])
        for order in permutations(range(axes))
    ]
    corners = (np.argwhere(shape.mask)[:, None, None] + paths).reshape(-1, axes)
    distinct, cells = np.unique(corners, axis=0, return_inverse=True)
    ect = transform(shape, resolution=(9, 6))
    vertices = shape.origin + (distinct - 0.5) @ shape.axes
    np.testing.assert_array_equal(
        ect.values, exact_values(vertices, cells.reshape(-1, axes + 1), ect)
    )


def test_transport_moves_and_linear_fades():
    frame, blob = Frame((0, 0), 1), np.random.default_rng(0).normal(0, 0.08, (4000, 2))
    left, middle, right = (
        transform(Shape(blob + [x, 0]), kind="smooth", frame=frame) for x in (-0.5, -0.25, 0.5)
    )
    np.testing.assert_allclose(interpolate(left, right, 0.25).values, middle.values, atol=0.006)
    np.testing.assert_allclose(
        interpolate(left, right, 0.25, "linear").values, 0.75 * left.values + 0.25 * right.values
    )


@pytest.mark.parametrize("kind", ["exact", "smooth", "density"])
def test_a_blend_leaves_its_ends_continuously(kind):
    a, b = (
        transform(ectviz.sample(name), kind=kind, resolution=32) for name in ("pretzel", "cube")
    )
    for amount, end in ((0, a), (1e-7, a), (1 - 1e-7, b), (1, b)):
        np.testing.assert_allclose(interpolate(a, b, amount).values, end.values, atol=1e-3)
    assert interpolate(a, b, 1).frame == b.frame


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: transform(s, resolution=10**6), "resolution"),
        (lambda s: transform(s, kind="soft"), "unknown kind"),
        (lambda s: transform(s, directions=[[0, 0, 0]]), "zero"),
        (lambda s: transform(s, directions=[[1, 0]]), "3 numbers"),
        (lambda s: transform(s, frame=Frame((0, 0, 0), 0.1)), "past its scale"),
        (lambda s: transform(s, rotation=2 * np.eye(3)), "orthogonal"),
        (lambda s: interpolate(transform(s), transform(s, kind="smooth"), 0.5), "different kinds"),
        (lambda s: Shape(s.vertices, triangles=[[0, 1, 10**7]]), "vertex index"),
        (lambda s: Shape([[np.nan, 0]]), "finite"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(EctvizError, match=cause):
        call(ectviz.sample("cube"))
