import io
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import ectviz
from tests import specimens
from tests.specimens import pcd_header, ply_header


def refusal(path):
    with pytest.raises(ectviz.EctvizError) as caught:
        ectviz.load(path)
    message = str(caught.value)
    assert path.name in message and "\n" not in message
    return message


def as_npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", "", "empty"),
        ("a.doc", "words", "cannot read .doc"),
        ("a.stl", "<!DOCTYPE html><html>", "web page"),
        ("a.ply", "version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n", "line 3 .* out of range"),
        ("a.obj", "v 0 0 0\nv 1 0", "line 2 .* cut off"),
        ("a.obj", "v 0 0 0\nv 1 O 0\n", "line 2 .* not a number"),
        ("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 -1\n", "index -1"),
        ("a.off", "OFF\n9000000000 1 0\n0 0 0\n", "promises 9,000,000,000"),
        ("a.ply", ply_header("binary_little_endian", 4 * 10**9), "promises 4,000,000,000"),
        ("a.pcd", pcd_header("binary", 4 * 10**9), "past the limit"),
        ("a.stl", b"x" * 80 + b"\xff" * 4 + b"\0" * 50, "promises 4,294,967,295"),
        (
            "a.vtk",
            "# vtk DataFile Version 3.0\nx\nASCII\nDATASET POLYDATA\nPOINTS 2000000000 float\n",
            "promises",
        ),
        ("a.xyz", "nan nan nan\ninf 0 0\n", "no point has finite"),
        ("a.pts", "5\n0 0 0\n1 1 1\n", "2 points follow"),
        ("a.csv", "x,y,z\n1,5,2,5,3,5\n", "both columns and decimals"),
        ("a.csv", 'x,y,z\n"1,234",5,6\n', "decimals or thousands"),
        ("a.csv", "1,5;2.5;3\n", "others have points"),
        ("a.csv", "".join(f"{n},5,6,7\n" for n in range(9)), "could be x or the point's number"),
        ("a.xyz", "0 0 0\n".encode("utf-16"), "UTF-16"),
        ("a.npy", as_npy(np.array([{}, {}])), "NPY"),
        ("a.npy", as_npy(np.random.default_rng(0).random((9, 9, 9))), "threshold it first"),
    ],
)
def test_the_cause_is_named(tmp_path, name, content, cause):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(ectviz.EctvizError, match=f"{name}: .*{cause}"):
        ectviz.load(path)


def test_missing_files_and_folders(tmp_path):
    assert "No such file" in refusal(tmp_path / "gone.obj")
    assert "folder" in refusal(tmp_path)


def test_an_archive_that_grows_without_bound(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("3D/3dmodel.model", b" " * 2**26)
    assert "unpack to 64 MB" in refusal(tmp_path / "bomb.3mf")


def test_cut_off_files_are_refused(tmp_path):
    """Formats that give no counts cannot tell a cut at a line's end, and are left out."""
    for path in specimens.write_all(tmp_path):
        if path.name not in ("text.obj", "text.xyz", "text.csv"):
            whole, facts = path.read_bytes(), ectviz.load(path).describe()
            for share in (0.3, 0.6, 0.85):
                path.write_bytes(whole[: int(share * len(whole))])
                with suppress(ectviz.EctvizError):  # a picture may have lost only its trailer
                    assert ectviz.load(path).describe() == facts
                    assert path.suffix in (".tif", ".png")


def test_damaged_files_give_a_shape_or_a_refusal(tmp_path):
    random, outcomes = np.random.default_rng(0), set()
    for path in specimens.write_all(tmp_path):
        whole = path.read_bytes()
        for _ in range(60):
            data = bytearray(whole)
            for at in random.integers(len(data), size=random.integers(1, 4)):
                data[at : at + random.integers(3)] = random.choice(
                    [random.bytes(1), b"-", b"9999", b"\n", b" ", b""]
                )
            path.write_bytes(data)
            try:
                shape = ectviz.load(path)
            except ectviz.EctvizError as error:
                assert path.name in str(error)
                outcomes.add("refused")
            else:
                assert (ectviz.transform(shape, resolution=4).values[:, -1] == shape.euler).all()
                outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_a_file_that_crashes_vtk_is_only_refused(tmp_path):
    assert "damaged" in refusal(Path(__file__).with_name("saved") / "crashes-vtk.vtk")
    ectviz.save(ectviz.sample("torus"), tmp_path / "next.vtp")
    assert ectviz.load(tmp_path / "next.vtp").euler == 0
