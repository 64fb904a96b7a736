import configparser
import csv
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import ectviz
from ectviz.shapes.manifolds import random_rotation
from tests.definitions import over_floor


def test_info(cli):
    facts = json.loads(cli("info torus.ply --json"))
    assert [
        facts[key] for key in ("kind", "vertices", "edges", "triangles", "tetrahedra", "euler")
    ] == ["mesh", 3840, 11520, 7680, 0, 0]
    assert "34.64" in cli("info cube.obj")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("info gone.obj", "gone.obj: No such file"),
        ("gone.obj", "gone.obj: No such file"),
        ("ect torus.ply -o a.doc", "a.doc: ectviz cannot"),
        ("ect torus.ply -o a.npy --resolution 1", "resolution"),
        ("ect torus.ply cube.obj -o a.npy", "need a folder"),
        ("reconstruct torus.ply -o cube.obj", "already exists"),
        ("reconstruct torus.ply -o a.ply --points 5", "256"),
        ("reconstruct torus.ply -o a.ply --model cube.obj", "cube.obj: not a whole safetensors"),
        ("morph torus.ply -o out", "two or more"),
        ("generate dragon -o out", "unknown class"),
        ("train ect-mlp", "needs one --data"),
    ],
)
def test_errors_are_one_line_and_write_nothing(cli, line, cause):
    message = cli(line, 1)
    assert cause in message and message.count("\n") == 1
    assert sorted(os.listdir()) == ["cube.obj", "torus.ply"]


def test_a_wrong_option_is_one_line(cli):
    assert cli("ect torus.ply -o a.npy --kind soft", 2).count("\n") == 1


def test_plain_commands_import_neither_torch_nor_qt(cli):
    script = (
        "import sys; from ectviz.cli.main import run; run(['--help']);"
        "assert 'numpy' not in sys.modules;"
        "assert run(['info', 'torus.ply']) == run(['ect', '.', '-o', 'out']) == 0;"
        "assert not {'torch', 'PySide6', 'vtkmodules'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_second_run_imports_no_compiler(cli):
    script = (
        "import sys; from ectviz.cli.main import run;"
        "assert run('reconstruct torus.ply -o cloud.ply --force'.split()) == 0;"
        "print({'numba.np.arraymath', 'torch._dynamo'} & set(sys.modules))"
    )
    cli("reconstruct torus.ply -o first.ply")
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    np.testing.assert_allclose(*(ectviz.load(f"{n}.ply").extent for n in ("cloud", "first")), 0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="it hides Linux's libraries")
def test_render_without_opengl_says_what_to_install(cli, tmp_path):
    for name in ("libOSMesa.so.8", "libOSMesa.so.6", "libOSMesa.so"):
        Path(name).touch()
    hidden = {"DISPLAY": "", "LD_LIBRARY_PATH": str(tmp_path), "__EGL_VENDOR_LIBRARY_DIRS": "none"}
    command = [sys.executable, "-m", "ectviz", "render", "torus.ply", "-o", "torus.png"]
    ended = subprocess.run(command, env=os.environ | hidden, capture_output=True, text=True)
    assert ended.returncode == 1 and "apt install" in ended.stderr
    assert not list(Path().glob("*.png*"))


def test_ect_then_reconstruct(cli):
    np.save("mine.npy", [[0, 0, 2.0]])
    cli("ect torus.ply -o mine.npz --directions mine.npy --resolution 9")
    assert (
        ectviz.load_ect("mine.npz").values.ravel().tolist() == [0] * 9
    )  # an annulus, then a torus
    cli("ect cube.obj -o cube.npz --kind smooth")
    cli("ect cube.obj -o cube.png")
    assert Image.open("cube.png").width > 1000
    for source, most in (("cube.npz", 1.3), ("cube.obj", 1.0)):
        cli(f"reconstruct {source} -o again.xyz --force")
        assert over_floor(np.loadtxt("again.xyz"), ectviz.load("cube.obj")) < most
    cli("ect cube.obj -o bare.npy")
    assert "save it as .npz" in cli("reconstruct bare.npy -o a.ply", 1)


def test_morph_ends_on_its_inputs(cli):
    cli("morph torus.ply cube.obj --steps 12 -o out --format npy")
    assert "already exists" in cli("morph torus.ply cube.obj --steps 3 -o out --format npy", 1)
    cli("morph torus.ply cube.obj --steps 3 -o out --format npy --force")
    first, middle, last = (np.load(path) for path in sorted(Path("out").iterdir()))
    assert (
        over_floor(first, ectviz.load("torus.ply")) < 1 > over_floor(last, ectviz.load("cube.obj"))
    )
    np.testing.assert_allclose(middle.mean(0), 250, atol=0.5)


def test_a_generated_batch_is_made_again_from_its_record(cli):
    cli("generate lamp --count 3 --seed 7 --temperature 0.8 -o one")
    cli("generate one/lamp_0007.ply.json -o two")
    expected = ectviz.generate("lamp", 3, 7, temperature=0.8)[2]
    for folder in ("one", "two"):
        np.testing.assert_array_equal(ectviz.load(f"{folder}/lamp_0009.ply").vertices, expected)


def test_a_folder_carries_on_and_skips_what_is_done(cli):
    ectviz.save(ectviz.sample("sphere"), "torus.stl")
    Path("bad.off").write_text("OFF\n9 9 0\n")
    assert "bad.off" in cli("ect . -o out --resolution 8", 1)
    last = {path.name: ectviz.load_ect(path).values[0, -1, 0] for path in Path("out").glob("*.npz")}
    assert last == {"cube.npz": 2, "torus.ply.npz": 0, "torus.stl.npz": 2}
    Path("bad.off").unlink()
    ectviz.save(ectviz.sample("knot"), "cube.ply")
    assert "1 written, 3 done before" in cli("ect . -o out --resolution 8")
    assert ectviz.load_ect("out/cube.npz").values[0, -1, 0] == 2
    assert "other options" in cli("ect . -o out --resolution 16", 1)


def test_shared_frames_and_alignment(cli):
    rabbit = ectviz.sample("rabbit").mapped(np.array([[1, 0.3, 0], [0, 1, 0], [0, 0, 1]]))
    ectviz.save(rabbit, "in/a.ply")
    ectviz.save(rabbit.mapped(2 * random_rotation(3, np.random.default_rng(0))), "in/=b$x$.ply")

    def distance(flags):
        cli(f"compare in -o d.csv --resolution 16 --force {flags}")
        table = list(csv.reader(Path("d.csv").read_text().splitlines()))
        assert table[0] == ["", "'=b$x$", "a"] and table[1][2] == table[2][1]
        return float(table[1][2])

    assert distance("--align") < 0.01 < 0.3 < distance("--align --frame shared")
    a, b = (
        ectviz.transform(ectviz.load(path), resolution=16).values for path in Path("in").iterdir()
    )
    assert distance("") == pytest.approx(np.sqrt(np.mean((a - b) ** 2)))
    assert Image.open("d.png").width > 500 < Image.open("d-map.png").width


def test_features_in_a_pipeline(cli):
    model = make_pipeline(ectviz.EctFeatures(resolution=8), KNeighborsClassifier(1))
    model.fit(["torus.ply", "cube.obj"], ["ring", "ball"])
    assert model.predict([ectviz.sample("sphere")]).tolist() == ["ball"]


def test_render_needs_no_display(cli):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [
        sys.executable,
        "-m",
        "ectviz",
        "morph",
        "torus.ply",
        "cube.obj",
        "-o",
        "a.gif",
        "--steps",
        "3",
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open("a.gif") as film:
        first = np.array(film.convert("RGB"), int)
        film.seek(2)
        assert np.abs(np.array(film.convert("RGB")) - first)[:, :800].mean() > 5
    window = subprocess.run(command[:3], env=environment, capture_output=True, text=True)
    assert window.returncode == 1 and "no display" in window.stderr


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg")
def test_mp4(cli):
    cli("render torus.ply -o sweep.mp4 --motion threshold --frames 4 --ping-pong --size 641x361")
    count = "ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 sweep.mp4"
    assert subprocess.check_output(count.split(), text=True).strip() == "6"


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's settings")
@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"DISPLAY": ""}, "ectviz render"),
        ({"QT_QPA_PLATFORM": "missing"}, "apt install"),
        ({"QT_XCB_GL_INTEGRATION": "none"}, "needs OpenGL"),
    ],
)
def test_a_window_that_cannot_open_says_what_to_do(settings, advice):
    ended = subprocess.run(
        [sys.executable, "-m", "ectviz"], env=os.environ | settings, capture_output=True, text=True
    )
    assert ended.returncode == 1 and advice in ended.stderr and ended.stderr.count("\n") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_desktop_entry_starts_this_installation(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    cli("--install-desktop-entry")
    file = configparser.ConfigParser(interpolation=None)
    file.read(tmp_path / "applications" / "ectviz.desktop")
    entry = file["Desktop Entry"]
    printed = subprocess.check_output(shlex.split(entry["Exec"].replace("%F", "--help")))
    assert b"Open the window" in printed and Path(entry["Icon"]).is_file()


def test_notebooks_get_pictures():
    torus = ectviz.sample("torus")
    ring = np.array(Image.open(io.BytesIO(torus._repr_png_())))[..., 3] > 0
    assert not ring[160, 160] and ring.mean() > 0.3
    assert Image.open(io.BytesIO(ectviz.transform(torus)._repr_png_())).width > 600
    assert ectviz.Shape(np.eye(5))._repr_png_() is None
