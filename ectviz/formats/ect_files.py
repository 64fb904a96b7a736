"""Saved transforms. Only NPZ keeps the kind, directions and frame, so only it can be read back."""

import os
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ectviz.choices import Kind, Layout, check_choice
from ectviz.errors import EctvizError, about, damaged
from ectviz.formats.arrays import ECT_MARK, read_archive
from ectviz.formats.loading import load
from ectviz.formats.text import write_rows
from ectviz.shapes import Frame, Shape
from ectviz.transforms import Ect
from ectviz.transforms.directions import axis_pairs

FORMAT_VERSION = 1


def write_npz(ect: Ect, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {
        ECT_MARK: FORMAT_VERSION,
        "values": ect.values,
        "kind": ect.kind,
        "layout": ect.layout,
        "directions": ect.directions,
        "thresholds": ect.thresholds,
        "centre": ect.frame.centre,
        "scale": ect.frame.scale,
    }
    np.savez(file, **arrays)


def write_npy(ect: Ect, file: BinaryIO) -> None:
    np.save(file, ect.values)


def write_csv(ect: Ect, file: BinaryIO) -> None:
    """A row for each channel and threshold, and a column for each direction."""
    directions = (f"direction_{number}" for number in range(ect.values.shape[2]))
    file.write(",".join(["channel", "threshold", *directions]).encode() + b"\n")
    for channel, image in zip(ect.channels, ect.values, strict=True):
        for threshold, row in zip(ect.thresholds.tolist(), image, strict=True):
            write_rows(file, row[None], f"{channel},{threshold!r},", ",")


def write_png(ect: Ect, file: BinaryIO) -> None:
    from ectviz.formats.figures import ect_figure  # matplotlib is slow to import

    ect_figure(ect).savefig(file, format="png", dpi=150)


def load_shape_or_ect(path: Path) -> Shape | Ect:
    suffix = path.suffix.lower()
    with about(path):
        if suffix == ".npz" and zipfile.is_zipfile(path):
            with damaged("NPZ"), zipfile.ZipFile(path) as archive:
                if f"{ECT_MARK}.npy" in archive.namelist():
                    return load_ect(path)
        if suffix == ".npy" and path.is_file() and path.stat().st_size:
            with damaged("NPY"):
                array = np.lib.format.open_memmap(path, "r")
            as_written = array.dtype in (np.int32, np.float32, np.float64)
            if as_written and array.ndim == 3 and len(array) in (1, 3) and array.shape[2] != 3:
                raise EctvizError("a bare ECT has lost its kind and frame; save it as .npz instead")
    return load(path)


def load_ect(path: str | os.PathLike[str]) -> Ect:
    """Read back an ECT that was saved as .npz."""
    with about(path):
        arrays = read_archive(Path(path))
        if ECT_MARK not in arrays:
            raise EctvizError("it is not an ECT that ectviz saved")
        with damaged("ECT"):
            if int(arrays[ECT_MARK]) > FORMAT_VERSION:
                raise EctvizError("it was saved by a newer ectviz; upgrade to open it")
            kind, layout = arrays["kind"].item(), arrays["layout"].item()
            check_choice(kind, Kind, "kind")
            check_choice(layout, Layout, "layout")
            frame = Frame(arrays["centre"], float(arrays["scale"]))
            values, directions = arrays["values"], arrays["directions"].astype(float)
            channels, _, count = values.shape
            expected = (
                directions if layout != "axis-pairs" else axis_pairs(len(frame.centre), count)
            )
            fits = directions.shape == expected.shape == (channels, count, len(frame.centre))
            if not fits or values.dtype.kind not in "if" or not np.isfinite(directions).all():
                raise ValueError("its arrays do not fit together")
        return Ect(values, kind, layout, directions, frame)
