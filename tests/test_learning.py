"""Training and scoring, through their commands."""

import csv
import gzip
import json
import threading
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import ot
import pytest
import torch
from scipy.spatial.distance import cdist
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import ectviz
from ectviz.evaluation import distances, report, sets
from ectviz.shapes.sampling import sample
from ectviz.training import loop, losses
from ectviz.training.options import Options
from tests.definitions import chamfer, over_floor

random = np.random.default_rng(0)
A, B = random.normal(size=(2, 5, 70, 3))
PLACES = random.normal(size=(24, 2))
MATRIX = cdist(PLACES, PLACES)


@pytest.fixture
def digits(tmp_path):
    """An .npz of 2D clouds, for which the paper's networks are small."""
    clouds = [
        sample(ectviz.sample(name), 1024, seed, even=False) * [1 + seed / 40, 1]
        for name in ("two", "eight")
        for seed in range(20)
    ]
    labels, is_test = np.repeat([0, 1], 20), np.arange(40) % 4 == 0
    np.savez(
        tmp_path / "digits.npz",
        points=clouds,
        labels=labels,
        class_names=["two", "eight"],
        is_test=is_test,
    )
    return tmp_path / "digits.npz"


def test_distances_agree_with_other_implementations():
    expected = [[chamfer(a, b[:50]) for b in B] for a in A]
    np.testing.assert_allclose(distances.chamfer_matrix(A, B[:, :50]), expected, rtol=1e-5)
    np.testing.assert_allclose(
        losses.chamfer(torch.tensor(A), torch.tensor(B[:, :50])), np.diag(expected), rtol=1e-5
    )
    a, b = np.random.default_rng(0).normal(size=(2, 9000, 3))  # enough for the k-d tree
    assert distances.chamfer(a, b) == pytest.approx(
        distances.chamfer_matrix(a[None], b[None])[0, 0], rel=1e-5
    )


@pytest.mark.parametrize("size", [1, 2, 3, 70])
@pytest.mark.parametrize("change", [np.asarray, np.round, np.zeros_like, lambda a: 1e7 + a])
def test_the_emd_is_exact_with_ties_and_far_apart(size, change):
    for a, b in ((change(A[0, :size]), B[0, :size]), (change(A[1, :size]), change(B[1, :size]))):
        assert distances.emd(a, b) == pytest.approx(ot.emd2([], [], cdist(a, b)), rel=1e-10)


def test_set_scores_agree_with_scikit_learn():
    accuracy = cross_val_score(
        KNeighborsClassifier(1), PLACES, np.arange(24) < 10, cv=LeaveOneOut()
    )
    assert sets.one_nna(MATRIX, 10) == pytest.approx(100 * accuracy.mean())
    made, real = (NearestNeighbors(n_neighbors=1).fit(part) for part in (PLACES[:10], PLACES[10:]))
    assert sets.coverage(MATRIX, 10) == pytest.approx(
        100 * len(set(real.kneighbors(PLACES[:10])[1].ravel())) / 14
    )
    assert sets.minimum_matching_distance(MATRIX, 10) == pytest.approx(
        made.kneighbors(PLACES[10:])[0].mean()
    )


def test_ecd_against_every_permutation():
    graph, edges = nx.from_numpy_array(MATRIX[:10, :10]), []
    for _ in range(2):
        edges += nx.minimum_spanning_tree(graph).edges
        graph.remove_edges_from(edges)
    inside = (np.isin(edges, chosen) for chosen in combinations(range(10), 4))
    counts = np.array([(ends.all(1).sum(), (~ends).all(1).sum()) for ends in inside])
    surplus = counts[0] - counts.mean(0)
    expected = surplus @ np.linalg.inv(np.cov(counts.T, ddof=0)) @ surplus
    assert sets.edge_count_difference(MATRIX[:10, :10], 4, trees=2) == pytest.approx(expected)


def test_summary_statistics():
    assert report.mean_within_fences(np.array([1, 2, 3, 4, 100])) == 2.5
    assert report.critical_difference(4, 14) == pytest.approx(2.569 * (20 / 84) ** 0.5, abs=1e-3)


@pytest.mark.parametrize(
    "recipe", ["ect-mlp", "ect-mlp-n --loss transport", "ect-mlp-rotated", "generator"]
)
def test_recipes_learn(cli, digits, recipe):
    cli(f"train {recipe} --data {digits} --steps 30 --batch 8 -o m.safetensors")
    with open("m.log.csv") as log:
        values = [float(row["value"]) for row in csv.DictReader(log) if row["name"] == "chamfer"]
    card = json.loads(cli("models m.safetensors --json"))["m.safetensors"]
    assert card["runs"][0]["steps"] == 30 and "28 training shapes" in card["runs"][0]["data"]
    assert list(card["scores"].values())[0] / 1e4 < 0.8 * values[0]
    assert "already exists" in cli(f"train {recipe} --data {digits} -o m.safetensors", 1)


def test_the_papers_vae_decodes_generates_and_is_scored(cli, digits):
    common = f"--data {digits} --class two --batch 4"
    cli(f"train ect-mlp-n --data {digits} --batch 4 --steps 150 -o mlp.safetensors")
    cli(f"train ect-vae {common} --steps 80 --start mlp.safetensors -o vae.safetensors")
    two = ectviz.sample("two")
    cloud = ectviz.decode(ectviz.transform(two, kind="smooth"), 512, model="vae.safetensors")
    assert chamfer(cloud, sample(two, 512)) < 0.05 * two.frame.scale**2
    table = cli(
        f"evaluate vae.safetensors training-shapes --data {digits} --class two "
        "--runs 2 --emd-points 32 -o sets"
    )
    assert all(metric in table for metric in ("1-NNA (EMD)", "COV", "MMD", "ECD", "novelty"))
    cli(f"evaluate solver random-rotation --data {digits} --runs 2 --limit 3 -o rebuilt")
    with open("rebuilt/summary.csv") as summary:
        ratio = {
            row["model"]: float(row["mean"])
            for row in csv.DictReader(summary)
            if "floor" in row["metric"]
        }
    assert ratio["solver"] < 1.3 < 3 < ratio["random-rotation"]
    assert {path.name for path in Path("rebuilt").iterdir()} == set(report.FILES)


def test_a_stopped_run_goes_on_where_it_was(tmp_path):
    options, output = (
        Options("tomographic", start="tomographic", steps=4, batch=1),
        tmp_path / "m.safetensors",
    )
    stop, shares = threading.Event(), []
    assert loop.train(options, output, lambda share, _: share >= 0.5 and stop.set(), stop) is None
    with pytest.raises(ectviz.EctvizError, match="unfinished run has seed = 0"):
        loop.train(Options("tomographic", start="tomographic", batch=1, seed=5), output)
    card = loop.train(options, output, lambda share, _: shares.append(share))
    assert shares == [0.75, 1] and card.runs[-1].steps == 4 and "study" in card.runs[0].recipe
    torus = ectviz.sample("torus")
    assert (
        over_floor(ectviz.decode(ectviz.transform(torus, kind="smooth"), model=output), torus) < 3
    )
    assert not loop.resume_path(output).exists()


def test_folder_layouts(tmp_path):
    for split in ("train", "val", "test"):
        ectviz.save(A[0] + 7e6, tmp_path / "net" / "03001627" / split / "a.npy")
    ectviz.save(ectviz.sample("cube"), tmp_path / "net" / "boxes" / "cube.stl")
    data = ectviz.load_dataset(tmp_path / "net")
    assert list(zip(data.classes, data.splits, strict=True)) == [
        ("chair", "test"),
        ("chair", "train"),
        ("chair", "validation"),
        ("boxes", "train"),
    ]
    assert chamfer(data.original(0), A[0] + 7e6) < 1e-10

    image = np.zeros((1, 28, 28), np.uint8)
    image[0, 4:24, 10:12] = 200
    for name, array in (("images-idx3", image), ("labels-idx1", np.array([1], np.uint8))):
        header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
        (tmp_path / f"t10k-{name}-ubyte.gz").write_bytes(gzip.compress(header + array.tobytes()))
    digit = ectviz.load_dataset(tmp_path)
    assert (digit.class_names, digit.splits[0]) == (["1"], "test")
    np.testing.assert_allclose(np.ptp(digit.original(0), axis=0), [2, 20], atol=0.2)


def test_shapenet_s_layout_trains_a_generator_of_named_classes(cli):
    for synset, name in (("02691156", "rabbit"), ("03001627", "torus")):
        for split, count in (("train", 4), ("val", 1), ("test", 2)):
            (folder := Path("ShapeNetCore.v2.PC15k", synset, split)).mkdir(parents=True)
            for seed in range(count):
                np.save(folder / f"{seed}.npy", sample(ectviz.sample(name), 15_000, seed))
    cli("train generator --data ShapeNetCore.v2.PC15k --steps 8 --batch 2 -o m.safetensors")
    card = json.loads(cli("models m.safetensors --json"))["m.safetensors"]
    assert card["classes"] == ["airplane", "chair"]
    assert card["runs"][0]["data"].startswith("8 training shapes")
    cli("generate chair --model m.safetensors -o made")
    assert len(ectviz.load("made/chair_0000.ply").vertices) == 2048
