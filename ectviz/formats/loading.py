"""One `load` for files, arrays and other libraries' meshes."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ectviz import limits
from ectviz.errors import EctvizError, about
from ectviz.formats.suffixes import READERS, check_suffix, stem_of, suffix_of
from ectviz.shapes import Shape
from ectviz.shapes.cubical import Cubical


def load(source: Any, *, label: int | None = None) -> Shape:
    """A shape from a file, an array of points, a mask, or a pyvista or trimesh object.

    Meshes are welded by the rule in the manual. In a labelled volume, every label but 0 belongs
    to the shape, unless `label` picks one.

    >>> load([[0, 0, 0], [1, 0, 0], [float("nan"), 0, 0]]).notes
    ('dropped 1 point without coordinates',)
    """
    if not isinstance(source, str | os.PathLike):
        return _as_shape(_convert(source), label)
    path = Path(source)
    with about(path):
        _check_file(path)
        shape = _as_shape(function_at(READERS[suffix_of(path)])(path), label)
    shape.name = stem_of(path)
    return shape


def shape_files(folder: Path) -> list[Path]:
    """The files in and below a folder that ectviz reads, hidden ones aside, in order of name."""
    paths = sorted(
        path
        for path in folder.rglob("*")
        if suffix_of(path) in READERS
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    if not paths:
        with about(folder):
            raise EctvizError("it holds no file of a format that ectviz reads")
    return paths


def function_at(address: str) -> Any:
    """Formats are imported when first used, since some of their libraries are slow to load."""
    module, name = address.split(".")
    return getattr(import_module(f"ectviz.formats.{module}"), name)


def _convert(source: Any) -> Any:
    libraries = {cls.__module__.partition(".")[0] for cls in type(source).__mro__}
    if isinstance(source, Shape):
        return source
    if not isinstance(source, np.ndarray):
        if "pyvista" in libraries:
            return function_at("vtk.convert")(source)
        if "trimesh" in libraries:
            return function_at("scenes.convert")(source)
    return function_at("arrays.convert")(source)


def _as_shape(read: Any, label: int | None) -> Shape:
    if not isinstance(read, Shape):
        mask: Cubical = read.shape(label)
        return mask
    if label is not None:
        raise EctvizError("it is not a labelled volume, so no label can be picked")
    return read


def _check_file(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise EctvizError("it is a folder" if path.is_dir() else "it is not a regular file")
    check_suffix(path, tuple(READERS), "read")
    if not size:
        raise EctvizError("the file is empty")
    limits.at_most(size, limits.MAX_FILE_BYTES, "bytes")
    with path.open("rb") as file:
        head = file.read(256).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if head.startswith((b"<!doctype html", b"<html")):
        raise EctvizError("it is a web page, not a shape; download the raw file instead")
    if head.startswith(b"version https://git-lfs"):
        raise EctvizError("it is a Git LFS pointer, not the file itself; run `git lfs pull`")
