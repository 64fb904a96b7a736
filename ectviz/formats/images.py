"""Masks and labelled volumes: NIfTI, TIFF stacks and PNG."""

import logging
import logging.handlers
import math
import warnings
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ectviz import limits
from ectviz.errors import EctvizError, damaged
from ectviz.formats.labels import Labels

_MOST_BYTES = 2**30
_MOST_PIXELS = 2**27


def read_nifti(path: Path) -> Labels:
    """In the scanner's own coordinates, by the file's affine."""
    import nibabel

    logging.getLogger("nibabel.global").disabled = True  # it would print besides raising
    with damaged("NIfTI"):
        image: Any = nibabel.load(path, mmap=False)
        _check_size(image.shape, image.get_data_dtype(), path)
        values = np.asarray(image.dataobj)
    if values.ndim > 3 and math.prod(values.shape[3:]) > 1:
        raise EctvizError(f"it holds a series of volumes, of shape {values.shape}; save one")
    values = values.reshape((*values.shape, 1, 1)[:3])
    return Labels(values, image.affine[:3, :3].T, image.affine[:3, 3])


def read_tiff(path: Path) -> Labels:
    """Pages go along z, with the spacing that ImageJ or OME recorded."""
    import tifffile

    complaints = logging.handlers.BufferingHandler(100)
    logger = logging.getLogger("tifffile")
    logger.addHandler(complaints)  # it logs a cut-off stack, and reads on
    try:
        with damaged("TIFF"), tifffile.TiffFile(path) as file:
            series = file.series[0]
            apart = len(file.series) > 1  # pages that were appended one by one
            _check_size((len(file.series), *series.shape), series.dtype, path)
            values = np.stack([s.asarray() for s in file.series]) if apart else series.asarray()
            if complaints.buffer:
                raise ValueError(complaints.buffer[0].getMessage())
            spacing = _tiff_spacing(file)
    finally:
        logger.removeHandler(complaints)
    if series.axes.endswith("S") and (values == values[..., :1]).all():
        values = values[..., 0]
    elif series.axes.endswith("S") and values.ndim > 3:
        values = values[..., :3].any(axis=-1)
    if values.ndim == 2:
        return _picture(values, spacing[:2])
    return Labels(values.T, spacing)


def read_png(path: Path) -> Labels:
    """The shape is what is opaque or, in a picture without transparency, what is bright."""
    from PIL import Image

    with damaged("PNG"), warnings.catch_warnings():
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)
        with Image.open(path) as image:
            limits.at_most(image.width * image.height, _MOST_PIXELS, "pixels")
            if image.has_transparency_data:
                alpha = np.asarray(image.convert("RGBA").getchannel("A"))
                if alpha.min() < 128:
                    return _picture(alpha >= 128)
            colours = np.asarray(
                image.convert("RGB") if image.mode in ("P", "RGBA", "LA") else image
            )
            values = colours.max(axis=2) if colours.ndim == 3 else colours
            if image.mode == "P" and not values[np.asarray(image) == 0].any():
                return _picture(np.asarray(image))  # a palette of labels, with 0 for black
    levels = np.unique(values)
    if len(levels) > 16 and levels[-1] >= 200:  # soft edges, not labels
        values = values > levels[-1] // 2
    return _picture(values)


def _picture(values: np.ndarray, spacing: tuple[float, ...] = (1.0, 1.0)) -> Labels:
    return Labels(values[::-1].T, spacing)  # x to the right and y up, as the picture is seen


def _check_size(shape: tuple[int, ...], dtype: np.dtype, path: Path) -> None:
    voxels = math.prod(int(size) for size in shape)
    limits.at_most(voxels, limits.MAX_VOXELS, "voxels")
    limits.at_most(voxels * dtype.itemsize, max(_MOST_BYTES, path.stat().st_size), "unpacked bytes")


def _tiff_spacing(file: Any) -> tuple[float, ...]:
    if file.is_ome:
        pixels = ElementTree.fromstring(file.ome_metadata).find(".//{*}Pixels")
        sizes = {} if pixels is None else pixels.attrib
        return tuple(float(sizes.get(f"PhysicalSize{axis}", 1)) for axis in "XYZ")
    if not file.is_imagej:  # a plain TIFF's resolution is for printing, and says nothing of z
        return 1.0, 1.0, 1.0
    across, down = file.pages[0].resolution
    return 1 / across, 1 / down, float(file.imagej_metadata.get("spacing", 1))
