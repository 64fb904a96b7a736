"""The Point Cloud Library's PCD: ascii, binary and binary_compressed."""

import re
from pathlib import Path

import lzf
import numpy as np

from ectviz import limits
from ectviz.errors import EctvizError, damaged
from ectviz.formats.text import read_text, scan
from ectviz.shapes import Shape
from ectviz.shapes.welding import clean

_DATA = re.compile(rb"(?im)(?:^|\r)[ \t]*DATA[ \t]+(\w+)[ \t]*(?:\r?\n|\r)")
_LZF_MOST_GROWTH = 88


def read(path: Path) -> Shape:
    data = read_text(path)
    mark = _DATA.search(data, 0, 65_536)
    if mark is None:
        raise EctvizError("its header has no DATA line; it is cut off or not a PCD file")
    lines = (
        line.split() for line in data[: mark.start()].decode(errors="replace").lower().splitlines()
    )
    header = {words[0]: words[1:] for words in lines if words}
    with damaged("PCD"):
        fields = header.get("fields") or header["columns"]
        widths = [int(width) for width in header.get("count", "1" * len(fields))]
        count = (
            int(header["points"][0])
            if "points" in header
            else int(header["width"][0]) * int(header["height"][0])
        )
        if (
            not {"x", "y", "z"} <= set(fields)
            or len(widths) != len(fields)
            or min(count, *widths) < 0
        ):
            raise EctvizError("its header does not describe points with x, y and z")
        limits.at_most(count, limits.MAX_VERTICES, "points")
        axes, encoding = [fields.index(axis) for axis in "xyz"], mark[1].lower()
        if encoding == b"ascii":
            rows = scan(data, mark.end())
            _check_count(count, len(rows))
            return clean(rows.columns(np.arange(count), [sum(widths[:axis]) for axis in axes]))
        types = [
            np.dtype(f"<{kind}{size}")
            for kind, size in zip(header["type"], header["size"], strict=True)
        ]
        offsets = np.cumsum(
            [0, *(t.itemsize * width for t, width in zip(types, widths, strict=True))]
        ).tolist()
        body: bytes | memoryview = memoryview(data)[mark.end() :]
        if encoding == b"binary":
            _check_count(count, min(count, len(body) // offsets[-1]))
            columns = [np.ndarray(count, types[a], body, offsets[a], offsets[-1]) for a in axes]
        elif encoding == b"binary_compressed":  # field after field, not point after point
            body = _decompress(body, count * offsets[-1])
            columns = [np.frombuffer(body, types[a], count, count * offsets[a]) for a in axes]
        else:
            raise EctvizError(f"its encoding, {encoding.decode()}, is not one of PCD's")
    return clean(np.stack(columns, axis=1))


def _check_count(promised: int, held: int) -> None:
    if promised != held:
        raise EctvizError(
            f"its header promises {promised:,} points, but it holds {held:,}; is it cut off?"
        )


def _decompress(body: bytes | memoryview, size: int) -> bytes:
    packed, unpacked = np.frombuffer(body, "<u4", 2).tolist()
    whole = unpacked == size and packed <= len(body) - 8 and size <= _LZF_MOST_GROWTH * packed
    data: bytes | None = lzf.decompress(bytes(body[8 : 8 + packed]), size) if whole else None
    if data is None or len(data) != size:
        raise EctvizError("its compressed points are damaged or cut off")
    return data
