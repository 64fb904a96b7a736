from pathlib import Path

import hypothesis
import pytest
from PySide6.QtCore import QSettings

import ectviz
from ectviz.cli.main import run
from ectviz.gui.launch import open_window
from tests.driving import Driver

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


@pytest.fixture
def user(qtbot, cli, tmp_path, caplog):
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / ".settings")
    )
    window = open_window()
    qtbot.waitExposed(window)
    driver = Driver(window, qtbot)
    driver.settle()
    yield driver
    if window.isVisible():
        window.close_without_asking()
    assert all(worker.join(60) for worker in window.workers)
    window.deleteLater()
    assert not [record for record in caplog.get_records("call") if record.name == "ectviz"]
