"""Sets of clouds to train on and to score against."""

import gzip
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ectviz.errors import EctvizError, about, damaged
from ectviz.evaluation.labelled import Labelled, labels_in_folder, labels_in_npz, with_validation
from ectviz.shapes import Frame, Shape
from ectviz.shapes.manifolds import MANIFOLDS, random_rotation
from ectviz.shapes.sampling import sample

FILE_POINTS = 8192
_DIGIT_POINTS = 1024


@dataclass(frozen=True)
class Dataset(Labelled):
    points: np.ndarray
    """(shape, point, dimension), each in its own unit ball, the points in random order"""
    centres: np.ndarray
    scales: np.ndarray

    @property
    def dimension(self) -> int:
        return int(self.points.shape[2])

    def original(self, index: int) -> np.ndarray:
        """One shape's points in the data's own units."""
        return Frame(self.centres[index], self.scales[index]).from_unit(self.points[index])


def load_dataset(source: str | Path) -> Dataset:
    """A folder of shapes, an .npz of clouds, ShapeNetCore15k, MNIST, or the word `manifolds`.

    >>> load_dataset("manifolds").class_names
    ['sphere', 'torus', 'cube', 'moebius']
    """
    if source == "manifolds":
        return _manifolds()
    path = Path(source)
    with about(path):
        if not path.is_dir():
            return _from_npz(path)
        if any(path.glob("*images?idx3-ubyte*")):
            return _from_mnist(path)
        return _from_folder(path)


def _assemble(name: str, clouds: np.ndarray, classes: np.ndarray, splits: np.ndarray) -> Dataset:
    if not np.isfinite(clouds).all():
        raise EctvizError("some points are not finite")
    random = np.random.default_rng(0)
    points, frames = np.empty(clouds.shape, np.float32), []
    for index, cloud in enumerate(clouds):
        frames.append(Shape(cloud).frame)
        points[index] = frames[-1].to_unit(cloud[random.permutation(len(cloud))])
    centres, scales = np.array([f.centre for f in frames]), np.array([f.scale for f in frames])
    return Dataset(name, classes, with_validation(classes, splits), points, centres, scales)


def _from_npz(path: Path) -> Dataset:
    with path.open("rb") as stream, damaged("NPZ"), np.load(stream) as file:
        if "points" not in file or (clouds := file["points"]).ndim != 3 or not clouds.size:
            raise EctvizError("it needs an array `points` of shape (shapes, points, 2 or 3)")
        labels = labels_in_npz(file, len(clouds), path.stem)
    return _assemble(path.name, clouds, *labels)


def _from_folder(folder: Path) -> Dataset:
    from ectviz.formats.loading import load, shape_files

    clouds: list[np.ndarray] = []
    paths, frames = shape_files(folder), []
    for number, path in enumerate(paths):
        shape = load(path)
        if clouds and shape.dimension != clouds[0].shape[1]:
            raise EctvizError(f"{path.name} is {shape.dimension}D, unlike the files before it")
        # Sampled in the unit ball, since float32 cannot hold survey coordinates.
        frames.append(shape.frame)
        points = sample(shape, FILE_POINTS, number, even=False)
        clouds.append(shape.frame.to_unit(points).astype(np.float32))
    data = _assemble(folder.resolve().name, np.array(clouds), *labels_in_folder(folder, paths))
    centres = [frame.from_unit(centre) for frame, centre in zip(frames, data.centres, strict=True)]
    return replace(data, centres=np.array(centres), scales=data.scales * [f.scale for f in frames])


def _from_mnist(folder: Path) -> Dataset:
    """Each digit as a 2D cloud, drawn from its ink."""
    random = np.random.default_rng(0)
    clouds, classes, splits = [], [], []
    for path in sorted(folder.glob("*images?idx3-ubyte*")):
        labels = _read_idx(path.with_name(re.sub("images(.)idx3", r"labels\1idx1", path.name)))
        with damaged("IDX"):
            for image, label in zip(_read_idx(path), labels, strict=True):
                ink = np.cumsum(image, dtype=np.int64)
                pixel = np.searchsorted(ink, np.sort(random.random(_DIGIT_POINTS)) * ink[-1])
                row, column = np.divmod(pixel, image.shape[1])
                within = random.random((_DIGIT_POINTS, 2))
                clouds.append((np.stack([column, -row], 1) + within).astype(np.float32))
                classes.append(str(label))
                splits.append("test" if path.name.startswith("t10k") else "train")
    return _assemble("MNIST", np.array(clouds), np.array(classes), np.array(splits))


def _read_idx(path: Path) -> np.ndarray:
    with about(path):
        data = path.read_bytes()
        with damaged("IDX"):
            data = gzip.decompress(data) if path.suffix == ".gz" else data
            sizes = np.frombuffer(data, ">u4", data[3], 4)
            return np.frombuffer(data, np.uint8, offset=4 + sizes.nbytes).reshape(sizes)


def _manifolds(each: int = 150, for_test: int = 25) -> Dataset:
    """The paper's synthetic set: spheres, tori, cubes and Möbius strips, turned at random."""
    random = np.random.default_rng(0)
    clouds = [
        sample(shape, FILE_POINTS, int(random.integers(2**31)), even=False)
        @ random_rotation(3, random)
        for shape in (make() for make in MANIFOLDS.values())
        for _ in range(each)
    ]
    splits = np.tile(np.where(np.arange(each) < for_test, "test", "train"), len(MANIFOLDS))
    return _assemble("manifolds", np.array(clouds), np.repeat(list(MANIFOLDS), each), splits)
