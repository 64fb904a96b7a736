from pathlib import Path

import hypothesis
import pytest

import ectviz
from ectviz.cli.main import run

hypothesis.settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)  # fmt: skip
hypothesis.settings.load_profile("quick")


@pytest.fixture
def reference_files():
    """Public files with known answers. They are not the project's to ship."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "files"
    if not folder.is_dir():
        pytest.skip("the reference files are not here")
    return folder


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in a folder that holds torus.ply and cube.obj. Gives what it printed."""
    monkeypatch.chdir(tmp_path)
    ectviz.save(ectviz.sample("torus"), "torus.ply")
    cube = ectviz.sample("cube")
    ectviz.save(ectviz.Shape(30 * cube.vertices + 500, triangles=cube.triangles), "cube.obj")

    def command(line, status=0):
        actual = run(line.split() if isinstance(line, str) else [str(word) for word in line])
        printed = capsys.readouterr()
        assert actual == status, printed.err
        return printed.err if status else printed.out

    return command
