"""glTF, GLB and 3MF scenes, through trimesh. Every instance of a mesh is placed."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import trimesh

from ectviz import limits
from ectviz.errors import EctvizError, damaged
from ectviz.formats.archives import check_archive
from ectviz.shapes import Shape
from ectviz.shapes.shape import as_cells, pad_to_3d, single_precision
from ectviz.shapes.welding import clean

_POINTS, _TRIANGLES, _STRIP = 0, 4, 5


def read_gltf(path: Path) -> Shape:
    with damaged("glTF"):
        _check_gltf(path)
        return convert(_load(path))


def read_3mf(path: Path) -> Shape:
    with damaged("3MF"):
        check_archive(path, small=2**25, most_growth=25)
        return convert(_load(path))


def write_glb(shape: Shape, file: BinaryIO) -> None:
    mesh = trimesh.Trimesh(
        pad_to_3d(single_precision(shape, "GLB")), shape.triangles, process=False
    )
    mesh.export(file, "glb")


def convert(source: Any) -> Shape:
    """A trimesh mesh, cloud, path or scene."""
    placed = [(np.eye(4), source)]
    if isinstance(source, trimesh.Scene):
        nodes = (source.graph[node] for node in source.graph.nodes_geometry)
        placed = [(matrix, source.geometry[name]) for matrix, name in nodes]
    if not placed:
        raise EctvizError("its scene is empty")
    limits.at_most(sum(len(part.vertices) for _, part in placed), limits.MAX_VERTICES, "vertices")
    limits.at_most(
        sum(len(getattr(part, "faces", ())) for _, part in placed), limits.MAX_CELLS, "triangles"
    )
    vertices, triangles, edges, first = [], [], [], 0
    for matrix, part in placed:
        count = len(part.vertices)
        vertices.append(pad_to_3d(np.asarray(part.vertices)) @ matrix[:3, :3].T + matrix[:3, 3])
        triangles.append(as_cells(getattr(part, "faces", None), 3, count) + first)
        edges.append(as_cells(getattr(part, "vertex_nodes", None), 2, count) + first)
        first += count
    return clean(
        np.concatenate(vertices), triangles=np.concatenate(triangles), edges=np.concatenate(edges)
    )


def _load(path: Path) -> trimesh.Scene:
    return trimesh.load_scene(path, path.suffix[1:].lower(), process=False, skip_materials=True)


def _check_gltf(path: Path) -> None:
    """Refuse what trimesh would skip or fill with zeros without a word."""
    with path.open("rb") as file:
        head = file.read(20)
        if head.startswith(b"glTF"):
            if int.from_bytes(head[8:12], "little") > path.stat().st_size:
                raise EctvizError("it is shorter than its header says; the file is cut off")
            text = file.read(min(int.from_bytes(head[12:16], "little"), path.stat().st_size))
        else:
            text = head + file.read()
    tree = json.loads(text)
    for mesh in tree.get("meshes", ()):
        for primitive in mesh["primitives"]:
            positions = tree["accessors"][primitive["attributes"]["POSITION"]]
            packed = any("meshopt" in name for name in tree.get("extensionsRequired", ()))
            if packed or "bufferView" not in positions or "sparse" in positions:
                raise EctvizError(
                    "its meshes are compressed or sparse; export it without compression"
                )
            mode = primitive.get("mode", _TRIANGLES)
            if mode not in (_POINTS, _TRIANGLES, _STRIP):
                raise EctvizError(
                    "it has lines or triangle fans, which are not read from glTF; use OBJ"
                )
    for accessor in tree.get("accessors", ()):
        limits.at_most(accessor["count"], 3 * limits.MAX_CELLS, "values in one array")
