"""Stanford PLY: text or binary; meshes, edges, clouds and Gaussian splats (as their centres)."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ectviz import limits
from ectviz.compiling import kernel
from ectviz.errors import EctvizError, damaged
from ectviz.formats.text import Rows, read_text, run_positions, scan
from ectviz.shapes import Shape
from ectviz.shapes.polygons import triangulate, unstrip
from ectviz.shapes.shape import pad_to_3d
from ectviz.shapes.welding import clean

_ALIASES = {"char": "int8", "uchar": "uint8", "short": "int16", "ushort": "uint16"}
_ALIASES |= {"int": "int32", "uint": "uint32", "float": "float32", "double": "float64"}
_TYPES = {name: np.dtype(name) for name in (*_ALIASES.values(), "int64", "uint64")}
_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_CORNERS = ("vertex_indices", "vertex_index")
_USED = {"x", "y", "z", "vertex1", "vertex2", *_CORNERS}

Column = tuple[np.ndarray, np.ndarray | None]
"""A property's values and, if it is a list, each row's length."""


@dataclass
class _Element:
    name: str
    count: int
    properties: list[tuple[str, np.dtype, np.dtype | None]] = field(default_factory=list)
    """name, type and, for a list, the type of its length"""

    def cut_off(self) -> EctvizError:
        return EctvizError(
            f"its header promises {self.count:,} of `{self.name}`, but it ends before them; "
            "the file is cut off"
        )


def read(path: Path) -> Shape:
    return clean(**read_as_listed(path))


def read_as_listed(path: Path) -> dict[str, Any]:
    """The vertices, triangles and edges, before welding."""
    data = read_text(path)
    order, elements, start = _header(data)
    reader = _read_text if order == "=" else _read_binary
    found = reader(data, start, elements, order)
    columns = found.get("vertex", {})
    if not {"x", "y"} <= columns.keys():
        raise EctvizError("it has no vertices with x, y and z (compressed splats are not read)")
    vertices = np.stack([columns[axis][0] for axis in "xyz" if axis in columns], axis=1)
    triangles = [np.empty((0, 3), np.int32)]
    for name in found.keys() & {"face", "tristrips"}:
        corners, sizes = next(
            (found[name][key] for key in _CORNERS if key in found[name]), (0, None)
        )
        if sizes is None or not isinstance(corners, np.ndarray):
            raise EctvizError("its faces have no list of vertex_indices")
        triangles.append(
            triangulate(vertices, corners, sizes) if name == "face" else unstrip(corners, sizes)
        )
    ends = [column[0] for key, column in found.get("edge", {}).items() if key.startswith("vertex")]
    edges = np.stack(ends, axis=1) if len(ends) == 2 else None
    return {"vertices": vertices, "triangles": np.concatenate(triangles), "edges": edges}


def write(shape: Shape, file: BinaryIO) -> None:
    vertices = pad_to_3d(shape.vertices)
    with np.errstate(over="ignore"):
        number = "float" if (vertices.astype(np.float32) == vertices).all() else "double"
    lines = ["ply", "format binary_little_endian 1.0", f"element vertex {len(vertices)}"]
    lines += [f"property {number} {axis}" for axis in "xyz"]
    if len(shape.triangles):
        lines += [f"element face {len(shape.triangles)}", "property list uchar int vertex_indices"]
    if len(shape.edges):
        lines += [
            f"element edge {len(shape.edges)}",
            "property int vertex1",
            "property int vertex2",
        ]
    faces = np.empty(len(shape.triangles), [("size", "u1"), ("corners", "<i4", 3)])
    faces["size"], faces["corners"] = 3, shape.triangles
    file.write("\n".join([*lines, "end_header\n"]).encode())
    for table in (
        vertices.astype(_type(number).newbyteorder("<")),
        faces,
        shape.edges.astype("<i4"),
    ):
        file.write(table.tobytes())


def _type(name: str) -> np.dtype:
    return _TYPES[_ALIASES.get(name, name)]


def _header(data: bytes) -> tuple[str, list[_Element], int]:
    head = data[: 2**20]
    first = re.match(rb"(?i)\s*ply[ \t]*(\r?\n|\r)", head)
    if first is None:
        raise EctvizError("it does not start with `ply`")
    # Only in an old Mac file does a lone return end the header; elsewhere it could be data.
    end = re.search(
        rb"(?i)[\r\n]\s*end_header[ \t]*" + (rb"\r" if first[1] == b"\r" else rb"\r?\n"), head
    )
    if end is None:
        raise EctvizError("its header has no end; the file is cut off")
    order, elements = "", []
    with damaged("PLY"):
        for line in head[: end.start()].lower().splitlines():
            match line.decode(errors="replace").split():
                case ["format", name, *_]:
                    order = _ORDERS[name]
                case ["element", name, count]:
                    elements.append(_Element(name, int(count)))
                case ["property", "list", length, item, name]:
                    elements[-1].properties.append((name, _type(item), _type(length)))
                case ["property", item, name]:
                    elements[-1].properties.append((name, _type(item), None))
                case ["element" | "property", *_]:
                    raise ValueError(line.decode(errors="replace"))
        if not order or any(element.count < 0 for element in elements):
            raise ValueError("its header has no format, or a negative count")
    for element in elements:
        if element.count * max(1, len(element.properties)) > len(data):
            raise element.cut_off()
        limits.at_most(element.count, limits.MAX_VERTICES, f"rows of `{element.name}`")
    return (
        order,
        [element for element in elements if element.count and element.properties],
        end.end(),
    )


def _read_text(
    data: bytes, start: int, elements: list[_Element], order: str
) -> dict[str, dict[str, Column]]:
    rows, first, found = scan(data, start), 0, {}
    for element in elements:
        if first + element.count > len(rows):
            raise element.cut_off()
        found[element.name] = _text_columns(rows, np.arange(element.count) + first, element)
        first += element.count
    if first < len(rows) and rows.sizes[first] > 1:
        rows.refuse(first, "comes after all that the header promises; its counts are wrong")
    return found


def _text_columns(rows: Rows, chosen: np.ndarray, element: _Element) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    at, ends = rows.starts[chosen], rows.starts[chosen + 1]
    for name, _, length in element.properties:
        if (at >= ends).any():
            rows.refuse(chosen[(at >= ends).argmax()], "has too few numbers; is the file cut off?")
        if length is not None:
            columns[name] = _, sizes = rows.counted_runs(chosen, at)
            at = at + sizes
        elif name in _USED:
            columns[name] = rows.numbers_at(at), None
        at = at + 1
    return columns


def _read_binary(
    data: bytes, start: int, elements: list[_Element], order: str
) -> dict[str, dict[str, Column]]:
    found = {}
    for element in elements:
        found[element.name], start = _even_rows(data, start, element, order) or _uneven_rows(
            data, start, element, order
        )
    if len(data[start:].strip()) >= 12:
        raise EctvizError("it holds more than its header promises; the header's counts are wrong")
    return found


def _even_rows(
    data: bytes, start: int, element: _Element, order: str
) -> tuple[dict[str, Column], int] | None:
    """The usual case, in which every row's lists are as long as the first row's."""
    places, lengths, at = [], [], start
    for name, item, length in element.properties:
        size = 1
        if length is not None:
            size = int.from_bytes(
                data[at : at + length.itemsize], "big" if order == ">" else "little"
            )
            lengths.append((at, length, size))
            at += length.itemsize
        places.append((name, at, item, size, length is not None))
        at += size * item.itemsize
    stride = at - start
    if start + stride * element.count > len(data):
        return None

    def view(offset: int, item: np.dtype, size: int) -> np.ndarray:
        shape, strides = (element.count, size), (stride, item.itemsize)
        return np.ndarray(shape, np.dtype(order + item.str[1:]), data, offset, strides)

    if any((view(offset, length, 1) != size).any() for offset, length, size in lengths):
        return None
    columns: dict[str, Column] = {
        name: (
            view(offset, item, size).reshape(-1),
            np.full(element.count, size) if listed else None,
        )
        for name, offset, item, size, listed in places
        if name in _USED
    }
    return columns, start + stride * element.count


def _uneven_rows(
    data: bytes, start: int, element: _Element, order: str
) -> tuple[dict[str, Column], int]:
    layout = [
        (item.itemsize, length.itemsize if length is not None else 0)
        for _, item, length in element.properties
    ]
    if all(length == 0 for _, length in layout):
        raise element.cut_off()
    columns: dict[str, Column] = {}
    bytes_, stop = np.frombuffer(data, np.uint8), start
    for number, (name, item, length) in enumerate(element.properties):
        if name not in _USED and number:
            continue
        first, sizes, stop = _walk(
            bytes_, start, element.count, np.array(layout), order == ">", number
        )
        if stop > len(data):
            raise element.cut_off()
        at_each_byte = np.ndarray(
            len(data) - item.itemsize + 1, np.dtype(order + item.str[1:]), data, 0, 1
        )
        values = at_each_byte[run_positions(first, sizes, item.itemsize)]
        columns[name] = values, None if length is None else sizes
    return columns, stop


@kernel
def _walk(
    data: np.ndarray, at: int, count: int, layout: np.ndarray, big_endian: bool, wanted: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """Where one property starts in each row, how many values it has, and where the rows end."""
    first, sizes = np.empty(count, np.int64), np.empty(count, np.int64)
    for row in range(count):
        for number in range(len(layout)):
            item, length = layout[number, 0], layout[number, 1]
            if at + length > len(data):
                return first, sizes, len(data) + 1
            size = 0 if length else 1
            for k in range(length):
                size = min(size << 8 | data[at + (k if big_endian else length - 1 - k)], 2**40)
            if number == wanted:
                first[row], sizes[row] = at + length, size
            at += length + size * item
    return first, sizes, at
