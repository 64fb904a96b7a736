import csv

import numpy as np
import pytest
import pyvista as pv
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import ectviz
from ectviz.formats.text import scan
from ectviz.shapes.frame import triangle_areas
from ectviz.shapes.welding import clean
from tests import specimens
from tests.specimens import CORNERS, TRIANGLES, lines

QUIRKS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "decimal commas": lambda text: text.replace(".", ","),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "tabs and padding": lambda text: text.replace(" ", " \t").replace("\n", " \n"),
    "upper case": str.upper,
    "no last line end": str.rstrip,
}


@pytest.fixture
def read(tmp_path):
    def from_text(suffix, text):
        path = tmp_path / f"Größe 測定 #2.{suffix.upper()}"
        path.write_bytes(text.encode())
        return ectviz.load(path)

    return from_text


def rows(points):
    return sorted(map(tuple, np.asarray(points).tolist()))


@pytest.mark.parametrize("folder", ["public", "typed"])
def test_reference_files(reference_files, folder):
    with open(reference_files / folder / "expected.tsv", encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            shape = ectviz.load(reference_files / folder / row["file"])
            assert (row["file"], shape.kind, shape.euler) == (
                row["file"],
                row["kind"],
                int(row["euler"]),
            )
            np.testing.assert_allclose(
                shape.extent, np.array(row["extent"].split(), float), 1e-5, 1e-7
            )


def test_every_format(tmp_path):
    for path, euler in specimens.write_all(tmp_path).items():
        assert (path.name, ectviz.load(path).euler) == (path.name, euler)
    for name in ("mask.nii.gz", "stack.tif"):
        assert ectviz.load(tmp_path / name).extent.tolist() == [6, 14, 12]


@pytest.mark.parametrize("quirk", QUIRKS)
@pytest.mark.parametrize("suffix", specimens.texts())
def test_text_as_people_save_it(read, suffix, quirk):
    corners = CORNERS + [691_204.125, 5_334_880.5, 0]
    text = specimens.texts(corners)[suffix]
    shape = read(suffix, QUIRKS[quirk](text))
    assert rows(shape.vertices) == rows(corners)
    assert shape.counts == read(suffix, text).counts


@pytest.mark.parametrize("suffix", specimens.texts())
def test_a_point_without_coordinates_is_dropped_and_noted(read, suffix):
    shape = read(suffix, specimens.texts(np.vstack([[np.nan] * 3, CORNERS[1:]]))[suffix])
    assert rows(shape.vertices) == rows(CORNERS[1:])
    assert "without coordinates" in shape.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Survey 2024, hall 2\n\nX [m],Y [m],Z [m]\n" + lines(CORNERS, between=","),
        "id,Z,name,Y,X\n"
        + "".join(f'{i},{z},"a, b",{y},{x}\n' for i, (x, y, z) in enumerate(CORNERS)),
        ",0,1,2\n".replace("0,1,2", "a,b,c")
        + "".join(f"{i},{x},{y},{z}\n" for i, (x, y, z) in enumerate(CORNERS)),
        "//X Y Z R G B\n5\n" + lines(CORNERS).replace("\n", " 255 0 9\n"),
        "Halle 2;;\nX;Y;Z\n;;\n" + lines(CORNERS, between=";").replace(".", ",") + ";;\n",
        "".join(f'"{x}","{y}","{z}"\n'.replace(".", ",") for x, y, z in CORNERS),
        "2\n" + lines(CORNERS[:2]) + "3\n" + lines(CORNERS[2:]),
        "# scanned 2024 03 01\n" + lines(CORNERS, between=", "),
        "nx,ny,nz,x,y,z\n" + lines(CORNERS, "0,0,1,", ","),
    ],
)
def test_tables(read, text):
    np.testing.assert_array_equal(read("csv", text).vertices, CORNERS)


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1),
    st.sampled_from(["{!r}", "{:.6f}", "{:+.12E}"]),
)
def test_numbers_are_read_as_python_reads_them(numbers, form):
    words = [form.format(number) for number in numbers]
    assert scan(" ".join(words).encode()).values.tolist() == [float(word) for word in words]


def test_long_numbers_and_exact_ties_are_rounded_as_python_rounds_them():
    random = np.random.default_rng(0)
    numbers = random.normal(size=5000) * 10.0 ** random.integers(-8, 20, 5000)
    words = [f"{number:.{digits}g}" for number in numbers for digits in (16, 17, 19, 21)]
    words += [f"{whole}.{part}" for whole in random.integers(2**50, 2**55, 999) for part in (0, 5)]
    assert scan(" ".join(words).encode()).values.tolist() == [float(word) for word in words]


def test_obj_indices_count_back_and_ignore_textures(read):
    text = (
        "mtllib gone.mtl\n" + 2 * "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
        "f -4/1 -3/2 -2/3\nf -4//1 -1//1 \\\n -3//1\nf -3 -1 -2 # c\nf -2 -1 -4\n"
    )
    assert read("obj", text).counts == (8, 12, 8, 0)  # two closed solids in one place stay two


@given(st.integers(0, 2**32 - 1), st.integers(4, 30))
def test_concave_polygons_keep_their_area(tmp_path, seed, corners):
    random = np.random.default_rng(seed)
    turn = (np.arange(corners) + random.random(corners) / 2) * 2 * np.pi / corners
    x, y = random.uniform(0.1, 1, corners) * [np.cos(turn), np.sin(turn)]
    order = np.roll(np.arange(corners), seed % corners)[:: (-1) ** seed]
    path = tmp_path / "star.obj"
    path.write_text(lines(np.column_stack([x, 0.6 * y, 0.8 * y]), "v ") + lines([order + 1], "f "))
    shape = ectviz.load(path)
    area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
    assert triangle_areas(shape.vertices, shape.surface).sum() == pytest.approx(area)
    assert shape.euler == 1


@pytest.mark.parametrize(("gap", "euler"), [(0, 2), (2e-8, 2), (1e-5, 6)])
def test_the_welding_tolerance(gap, euler):
    soup = CORNERS[TRIANGLES].reshape(-1, 3) + np.random.default_rng(0).uniform(0, 5 * gap, (18, 3))
    assert clean(soup, triangles=np.arange(18).reshape(-1, 3)).euler == euler


def test_what_is_dropped_is_noted():
    shape = clean([*CORNERS, [9, 9, 9]], triangles=[*TRIANGLES, TRIANGLES[0][::-1], [0, 0, 1]])
    assert (shape.euler, shape.extent.tolist()) == (2, [2, 3, 4.5])
    assert shape.notes == ("dropped 2 degenerate or duplicate cells", "dropped 1 unused vertex")


@pytest.mark.parametrize("suffix", ["glb", "3mf"])
def test_instances_are_placed(tmp_path, suffix):
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.box(), geom_name="box", node_name="one")
    scene.graph.update(
        "two", matrix=trimesh.transformations.translation_matrix([1, 1, 1]), geometry="box"
    )
    scene.export(tmp_path / f"touching.{suffix}")
    shape = ectviz.load(tmp_path / f"touching.{suffix}")
    assert (shape.euler, shape.extent.tolist()) == (4, [2, 2, 2])


def test_objects_of_other_libraries():
    assert ectviz.load(pv.Cube()).euler == ectviz.load(trimesh.creation.icosphere()).euler == 2
    assert ectviz.load(pv.Sphere().points).kind == "cloud"
    assert ectviz.load(pv.Line(resolution=4)).counts == (5, 4, 0, 0)


def test_one_label_of_a_volume():
    labels = np.zeros((5, 5, 5), np.uint8)
    labels[0, 0, 0], labels[2:, 2:, 2:] = 1, 2
    assert ectviz.load(labels).euler == 2
    assert ectviz.load(labels, label=2).extent.tolist() == [3, 3, 3]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("name;x;y;z\na;1;2;-3\nb;4;5;6\nTotal;5;7;3\nMean;2.5;3.5;1.5\n", "skipped 2 of the last"),
        ("x,y,z\n1,2,−3\n#DIV/0!,8,9\n7,n/a,9\n4,5,6\n", "dropped 2 points"),
    ],
)
def test_a_spreadsheets_totals_and_errors_are_no_points(tmp_path, text, note):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    shape = ectviz.load(tmp_path / "a.csv")
    assert shape.vertices.tolist() == [[1, 2, -3], [4, 5, 6]] and note in shape.notes[0]


def test_thousands_separators_are_named(tmp_path):
    (tmp_path / "a.csv").write_text("x;y;z\n993,9;2;3\n1.007,07;5;6\n", "utf-8")
    with pytest.raises(ectviz.EctvizError, match="line 3 .* thousands separators"):
        ectviz.load(tmp_path / "a.csv")
