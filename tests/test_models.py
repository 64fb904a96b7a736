import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

import ectviz
from ectviz import EctLayer, EctvizError, Morph, MorphOptions, Shape, decode, transform
from ectviz.models.card import find_checkpoint, read_card, shipped_checkpoints
from ectviz.models.checkpoint import load_model
from ectviz.models.generating import sampler_for
from ectviz.models.latent_space import SLIDERS, Sample
from tests.definitions import chamfer, over_floor


def smooth(name, **options):
    return transform(ectviz.sample(name), kind="smooth", **options)


@pytest.mark.parametrize("resolution", [64, 100, 128, 512])
def test_the_network_rebuilds_a_shape_in_its_own_units(resolution):
    shape = ectviz.sample("rabbit").mapped(40 * np.eye(3), about=1e5)
    cloud = decode(transform(shape, kind="smooth", resolution=resolution))
    assert cloud.shape == (2048, 3)
    assert over_floor(cloud, shape) < 1.6


@pytest.mark.parametrize("points", [256, 1000, 9000])
def test_any_number_of_distinct_points(points):
    cloud = decode(smooth("torus"), points)
    assert len(np.unique(cloud, axis=0)) == points
    assert over_floor(cloud, ectviz.sample("torus")) < 2


@pytest.mark.parametrize("name", ["pretzel", "knot", "eight"])
def test_the_solver_reaches_the_sampling_floor(name):
    shape = ectviz.sample(name)
    assert over_floor(ectviz.reconstruct(shape), shape) < 1.05
    assert over_floor(decode(smooth(name, directions="sphere")), shape) < 1.05


def test_decoding_is_repeatable_and_refuses_other_kinds():
    np.testing.assert_array_equal(decode(smooth("knot")), decode(smooth("knot")))
    with pytest.raises(EctvizError, match="smooth kind"):
        decode(transform(ectviz.sample("knot")))
    with pytest.raises(EctvizError, match="not a decoder"):
        decode(smooth("knot"), model="generator")


@pytest.mark.parametrize(
    "points", [[[1, 2, 3]], [[0, 0, 0], [1, 0, 0]], [[0, 0, 0], [1, 0, 0], [0, 1, 0]]]
)
def test_degenerate_shapes_decode_near_themselves(points):
    assert chamfer(ectviz.reconstruct(Shape(points), 256), np.array(points)) < 0.02


def test_a_morph_glides_between_exact_ends():
    a, b = ectviz.sample("rabbit"), ectviz.sample("torus").mapped(5 * np.eye(3), about=2)
    morph = Morph([a, b])
    for position, shape in ((0, a), (1, b)):
        assert chamfer(morph.cloud(position), ectviz.reconstruct(shape)) < 1e-12
    path = np.array([morph.unit_cloud(position) for position in np.linspace(0, 1, 101)])
    assert np.linalg.norm(np.diff(path, axis=0), axis=2).mean() < 0.008
    np.testing.assert_array_equal(Morph([a, b]).unit_cloud(0.5), path[50])


@pytest.mark.parametrize("blend", ["linear", "latent"])
def test_a_morph_passes_through_each_shape(blend):
    shapes = [ectviz.sample(name) for name in ("cube", "knot", "two")]
    morph = Morph(shapes, MorphOptions(blend, 512))
    assert over_floor(morph.cloud(0.5), shapes[1]) < 1.2
    assert np.abs(morph.cloud(1)[:, 2]).max() < 0.05 * shapes[2].frame.scale


def test_generated_clouds_follow_seed_and_class():
    chairs = ectviz.generate("chair", 3, seed=4)
    np.testing.assert_allclose(ectviz.generate("Chair", seed=6)[0], chairs[2], atol=1e-4)
    assert chamfer(chairs[0], chairs[1]) > 1e-3
    height = {
        name: np.ptp(ectviz.generate(name, 8)[..., 1], axis=1).mean()
        for name in ("airplane", "bottle")
    }
    assert height["bottle"] > 2 * height["airplane"]
    assert ectviz.generate("car", points=5000).shape == (1, 5000, 3)
    with pytest.raises(EctvizError, match="choose from .*chair"):
        ectviz.generate("dragon")


def test_every_slider_changes_every_class():
    sampler = sampler_for()
    for name in sampler.classes:
        moved = [Sample(name, sliders=tuple(2.5 * row)) for row in np.eye(SLIDERS)]
        plain, *others = sampler.clouds(sampler.latents([Sample(name), *moved]))
        assert min(np.linalg.norm(cloud - plain, axis=1).mean() for cloud in others) > 0.01, name


@pytest.mark.parametrize("kind", ["smooth", "density"])
def test_the_layer_and_its_gradients_match_the_dense_sigmoid(kind):
    torch.manual_seed(0)
    points = (0.35 * torch.randn(3, 200, 3)).requires_grad_()  # a few lie outside the ball
    layer = EctLayer(16, kind=kind, learn_directions=True)
    heights = torch.einsum(
        "bnk,cdk->bcnd", points, torch.nn.functional.normalize(layer.directions, dim=2)
    )
    each = torch.sigmoid(32 * (torch.linspace(-1, 1, 16)[:, None, None] - heights[:, :, None]))
    dense, ours = (each if kind == "smooth" else 32 * each * (1 - each)).mean(3), layer(points)
    weights = torch.randn_like(dense)
    theirs, mine = (
        [v, *torch.autograd.grad((weights * v).sum(), [points, layer.directions])]
        for v in (dense, ours)
    )
    for expected, actual in zip(theirs, mine, strict=True):
        assert (actual - expected).norm() < 0.01 * expected.norm()


def test_the_topological_loss_pulls_a_cloud_onto_its_target():
    torch.manual_seed(0)
    target = 0.2 * torch.randn(1, 200, 2) + 0.2
    points, loss = (
        (0.3 * torch.randn(1, 200, 2)).requires_grad_(),
        ectviz.TopologicalLoss(dimension=2),
    )
    optimiser = torch.optim.Adam([points], 0.02)
    before = loss(points, target).item()
    for _ in range(80):
        optimiser.zero_grad()
        loss(points, target).backward()
        optimiser.step()
    assert loss(points, target) < before / 4
    assert (points.mean(1) - target.mean(1)).norm() < 0.14  # half of the 0.28 at first


def test_shipped_cards_say_how_they_were_made():
    sizes = [path.stat().st_size for path in shipped_checkpoints().values()]
    assert max(sizes) < 25e6 and sum(sizes) < 60e6
    for path in shipped_checkpoints().values():
        card = read_card(path)
        assert card.scores and all("academic research only" in run.terms for run in card.runs)


@pytest.mark.parametrize("cause", ["cut off", "checksum", "no ectviz card", "do not fit", "newer"])
def test_bad_checkpoints_are_refused(tmp_path, cause):
    good, path = find_checkpoint("tomographic"), tmp_path / "bad.safetensors"
    card, data = read_card(good), good.read_bytes()
    if cause in ("cut off", "checksum"):
        path.write_bytes(data[:-999] + (b"" if cause == "cut off" else bytes(999)))
    else:
        metadata = {
            "no ectviz card": {"other": json.dumps({})},
            "do not fit": replace(card, settings={"width": 128}).as_metadata(),
            "newer": replace(card, format_version=99).as_metadata(),
        }
        save_file(load_file(good), path, metadata[cause])
    with pytest.raises(EctvizError, match=f"bad.safetensors: .*{cause}"):
        load_model(path)


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA card")
def test_cuda_agrees_with_the_cpu():
    ect = smooth("rabbit")
    assert chamfer(decode(ect, device="cuda"), decode(ect, device="cpu")) < 1e-4
    np.testing.assert_allclose(
        *(ectviz.generate("chair", device=d) for d in ("cuda", "cpu")), atol=0.02
    )
    points = 0.3 * torch.randn(2, 500, 3)
    torch.testing.assert_close(
        EctLayer().cuda()(points.cuda()).cpu(), EctLayer()(points), atol=1e-3, rtol=0
    )
