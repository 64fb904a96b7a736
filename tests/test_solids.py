import csv
import json
from pathlib import Path

import numpy as np
import pytest
import torch
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import RegularGridInterpolator

import ectviz
from ectviz.evaluation.solids import autoencoder_iou
from ectviz.models.implicit import ImplicitGrid
from ectviz.models.latent_space import SLIDERS, Sample
from ectviz.models.solids import Design, solid_sampler
from ectviz.shapes import voxels
from ectviz.shapes.sampling import sample
from ectviz.shapes.solids import components_and_genus, main_piece, solid_surface
from ectviz.training.options import Options
from tests.definitions import chamfer

RADIUS = np.linalg.norm(np.indices((40,) * 3) - 19.5, axis=0)


def printable(shape):
    """By trimesh, after it has merged vertices as a slicer would."""
    mesh = trimesh.Trimesh(shape.vertices.astype("f4"), shape.triangles)
    return mesh.is_volume and len(mesh.vertices) == len(shape.vertices)


def blocks(count):
    random, made = np.random.default_rng(0), np.zeros((count, 64, 64, 64), bool)
    for block, (x, y) in zip(made, random.integers(4, 24, (count, 2)), strict=True):
        block[x:-x, y:-y] = True
    return made


@given(st.integers(0, 2**31))
def test_any_field_gives_a_printable_surface(seed):
    field = np.random.default_rng(seed).choice([-3, -0.5, 0, 1e-9, 0.5, 3], (5, 6, 7))
    solid = solid_surface(field)
    assert printable(solid) and printable(main_piece(solid))
    assert components_and_genus(main_piece(solid)) == (1, 1 - main_piece(solid).euler // 2)


def test_a_hollow_is_no_component():
    ball_in_a_shell = solid_surface(np.maximum(5 - RADIUS, 3 - abs(RADIUS - 14)))
    assert components_and_genus(ball_in_a_shell) == (2, 0)
    outer = main_piece(ball_in_a_shell)
    volume = trimesh.Trimesh(outer.vertices, outer.triangles).volume
    assert volume == pytest.approx(4 / 3 * np.pi * (17 / 40) ** 3, rel=0.01)


def test_voxels_fill_a_sphere_and_stretch_to_the_cube():
    filled = voxels.voxelise(ectviz.sample("sphere"), 40)
    assert filled[RADIUS < 19].all() and not filled[RADIUS > 21].any()
    block = blocks(1)[0]
    assert voxels.spanning(block).all()
    assert np.prod(voxels.box_of(block)) == pytest.approx(block.mean())
    leaky = (RADIUS > 15) & (RADIUS < 17)
    leaky[20, 20] = False
    assert voxels.sealed(leaky)[RADIUS < 14].all()


def test_neighbouring_cells_are_blended_trilinearly():
    torch.manual_seed(0)
    network, latents = ImplicitGrid(), torch.rand(1, 8, 4, 4, 4)
    points, cells = 0.125 + 0.75 * torch.rand(20, 3), torch.cartesian_prod(*[torch.arange(4.0)] * 3)
    with torch.no_grad():
        for point, found in zip(points, network.logits(latents, points[None])[0], strict=True):
            at = 4 * point - 0.5
            answers = 8 * network.decoder(torch.cat([latents[0].flatten(1).T, at - cells], 1))
            blend = RegularGridInterpolator([range(4)] * 3, answers.view(4, 4, 4).double().numpy())
            assert found == pytest.approx(blend(at.numpy())[0], abs=1e-4)


def test_the_shipped_autoencoder_keeps_a_shape_and_skips_only_sure_samples():
    autoencoder = solid_sampler(device="cpu").model.network.autoencoder
    filled = voxels.voxelise(ectviz.sample("rabbit"), 64)
    assert autoencoder_iou(autoencoder, filled) > 0.9
    latents = autoencoder.encode(torch.tensor(filled[None]).float())
    centres = (torch.cartesian_prod(*[torch.arange(96.0)] * 3)[::7] + 0.5) / 96
    everywhere = autoencoder.logits(latents, centres[None])[0].numpy() > 0
    assert np.mean((autoencoder.field(latents, 96).ravel()[::7] > 0) != everywhere) < 1e-4


@pytest.mark.parametrize("name", ["chair", "table", "sofa"])
def test_solids_are_printable_and_follow_seed_and_box(name):
    first, second = (ectviz.solid(name, seed, resolution=64) for seed in (0, 1))
    for solid in (first, second):
        assert printable(solid) and components_and_genus(solid)[0] == 1
        assert solid.extent.max() == pytest.approx(1)
    np.testing.assert_array_equal(first.vertices, ectviz.solid(name, resolution=64).vertices)
    assert chamfer(sample(first, 2048), sample(second, 2048)) > 5e-4
    design = Design(Sample(name), box=(0.8, 1, 0.6))
    np.testing.assert_allclose(solid_sampler().unscaled(design, 64).extent, design.box, atol=0.06)


def test_the_blend_ends_on_the_other_seed_and_each_slider_counts():
    def points(design):
        return sample(solid_sampler().solid(design, 40), 4096)

    start = points(Design())
    blended = points(Design(other_seed=7, blend=1))
    assert chamfer(blended, points(Design(Sample("chair", 7)))) < 2e-4 < chamfer(blended, start)
    for sliders in 2 * np.eye(SLIDERS):
        ends = (Design(Sample("chair", sliders=tuple(end))) for end in (sliders, -sliders))
        assert chamfer(*map(points, ends)) > 5e-4


@pytest.mark.parametrize(("name", "genus"), [("sphere", 0), ("torus", 1), ("pretzel", 3)])
def test_make_solid_finds_the_surface_and_its_genus(name, genus):
    mesh = ectviz.sample(name)
    solid = ectviz.make_solid(sample(mesh, 4000, even=False) * 50 + 7e6, 64)
    near = ectviz.Shape((solid.vertices - 7e6) / 50, triangles=solid.triangles)
    assert printable(near) and components_and_genus(solid) == (1, genus)
    found, true = (trimesh.Trimesh(s.vertices, s.triangles).volume for s in (near, mesh))
    assert found == pytest.approx(true, rel=0.12)


def test_make_solid_thickens_a_sheet_and_refuses_a_point():
    sheet = np.column_stack([np.random.default_rng(0).random((3000, 2)), np.zeros(3000)])
    solid = ectviz.make_solid(sheet, 48)
    assert printable(solid) and solid.extent[2] < 0.08 < 0.9 < solid.extent[0]
    with pytest.raises(ectviz.EctvizError, match="too few distinct points"):
        ectviz.make_solid(np.ones((100, 3)))


@pytest.mark.parametrize("ending", ["ply", "stl", "obj", "glb"])
def test_the_command_writes_solids_of_the_size_asked_for(cli, ending):
    line = f"solid sofa --count 2 --seed 3 --box 200 80 90 --resolution 40 --format {ending} -o out"
    cli(line)
    mesh = trimesh.load_mesh(f"out/sofa_0004.{ending}")
    assert mesh.is_volume
    np.testing.assert_allclose(mesh.extents, [200, 80, 90], rtol=1e-5)
    assert "already exists" in cli(line, 1)


def test_the_command_makes_a_file_solid_and_refuses_the_impossible(cli):
    cli("solid cube.obj --resolution 48 -o out")
    np.testing.assert_allclose(
        ectviz.load("out/cube_solid.ply").extent, ectviz.load("cube.obj").extent, rtol=0.03
    )
    for words, cause in (
        ("chair --box 1 0 1", "three sizes"),
        ("chair --box 1 nan 1", "three sizes"),
        ("chair --box 1 1000 1", "too flat"),
        ("chair --resolution 4000", "16 to 256"),
        ("dragon", "unknown class"),
        ("gone.ply", "No such file"),
        ("chair --model generator", "not a generator of solids"),
    ):
        assert cause in cli(f"solid {words} -o none", 1)
    assert not Path("none").exists()


def logged(name, path="m.log.csv"):
    with open(path) as log:
        return [float(row["value"]) for row in csv.DictReader(log) if row["name"] == name]


def test_the_autoencoder_learns_from_a_folder_at_full_size(cli):
    Path("cube.obj").unlink()
    cli(
        "train solid-autoencoder --data . --voxels 256 --grid 32 --steps 12 --batch 1 "
        "-o m.safetensors"
    )
    assert logged("loss")[-1] < 0.8 * logged("loss")[0]


def test_the_flow_learns_and_is_scored(cli):
    np.savez("blocks.npz", voxels=blocks(12), is_test=np.arange(12) < 4)
    cli("train solid-flow --data blocks.npz --steps 24 --batch 2 -o m.safetensors")
    card = json.loads(cli("models m.safetensors --json"))["m.safetensors"]
    assert [run["recipe"] for run in card["runs"]] == ["solid-autoencoder", "solid-flow"]
    made = ectviz.solid("blocks", resolution=32, model="m.safetensors")
    assert trimesh.Trimesh(made.vertices, made.triangles).volume > 0.7 * made.extent.prod()
    scoring = "--data blocks.npz --runs 1 --emd-points 0 -o scores"
    table = cli(f"evaluate m.safetensors training-shapes {scoring}")
    assert all(metric in table for metric in ("IoU", "box error", "COV", "MMD", "ECD"))


@pytest.mark.parametrize(
    ("recipe", "without", "patches"),
    [
        ("solid-gan", None, [16, 8, 4]),
        ("solid-gan", "patches", []),
        ("solid-gan-box", "middle", [16, 4]),
    ],
)
def test_each_side_of_a_gan_learns_while_the_other_rests(cli, recipe, without, patches):
    np.savez("blocks.npz", voxels=blocks(6))
    gan = Options(recipe, ("blocks.npz",), batch=2, without=without).build()
    assert gan.settings["patches"] == patches
    for learner, rates in (("discriminators", (0, 1e-3)), ("generator", (1e-3, 0))):
        for optimiser, rate in zip(gan.optimisers, rates, strict=True):
            optimiser.defaults["lr"] = rate
        losses = [gan.step(0.5)[learner] for _ in range(20)]
        assert np.median(losses[-5:]) < 0.95 * losses[0], learner


def test_a_trained_gan_fills_its_box(cli):
    np.savez("blocks.npz", voxels=blocks(6))
    cli("train solid-gan-box --data blocks.npz --steps 2 --batch 2 -o m.safetensors")
    cli("solid blocks --model m.safetensors --box 1 2 3 --resolution 32 -o made.ply")
    assert printable(made := ectviz.load("made.ply"))
    np.testing.assert_allclose(made.extent, [1, 2, 3], rtol=1e-4)
