"""VTK's legacy and XML files, and pyvista's objects."""

import re
import threading
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from vtkmodules import vtkCommonCore, vtkIOLegacy, vtkIOXML
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData

from ectviz import limits
from ectviz.errors import EctvizError
from ectviz.formats.text import read_text, run_positions
from ectviz.shapes import Shape
from ectviz.shapes.polygons import chain, triangulate, unstrip
from ectviz.shapes.shape import as_indices, pad_to_3d
from ectviz.shapes.welding import clean

_VERTICES, _LINES, _POLYGONS, _STRIPS, _TETRAHEDRA = (0, 1, 2), (3, 4), (5, 7, 9), (6,), (10,)
_LEGACY_COUNT = re.compile(
    rb"\n(?:POINTS|CELLS|POLYGONS|LINES|VERTICES|TRIANGLE_STRIPS|DIMENSIONS) +([\d ]+)"
)
_XML_COUNT = re.compile(rb'NumberOf\w+="\s*(\d+)')
_one_reader_at_a_time = threading.Lock()  # VTK has a single place for its complaints


def read(path: Path) -> Shape:
    data = read_text(path)
    legacy = path.suffix.lower() == ".vtk"
    _check_counts(data, legacy)
    if legacy:
        reader: Any = vtkIOLegacy.vtkDataSetReader()
    elif b"</VTKFile>" not in data[-256:]:
        raise EctvizError("it does not end with </VTKFile>; it is cut off or not a VTK file")
    elif path.suffix.lower() == ".vtp":
        reader = vtkIOXML.vtkXMLPolyDataReader()
    else:
        reader = vtkIOXML.vtkXMLUnstructuredGridReader()
    reader.ReadFromInputStringOn()
    reader.SetInputArray(
        held := numpy_to_vtk(np.frombuffer(data, np.int8), array_type=vtkCommonCore.VTK_CHAR)
    )
    complaint = _run(reader)
    del held
    if complaint or reader.GetOutput() is None:
        raise EctvizError(f"not a whole VTK file; it is damaged or cut off ({complaint})")
    return convert(reader.GetOutput())


def write(shape: Shape, file: BinaryIO) -> None:
    writer = vtkIOXML.vtkXMLPolyDataWriter()
    writer.SetInputData(as_polydata(pad_to_3d(shape.vertices), shape.triangles, shape.edges))
    writer.SetDataModeToBinary()
    writer.WriteToOutputStringOn()  # VTK would not tell of a full disk
    writer.Write()
    file.write(writer.GetOutputString().encode())


def as_polydata(points: np.ndarray, triangles: np.ndarray, edges: np.ndarray) -> vtkPolyData:
    """Without triangles or edges, each point is a cell, so that viewers draw it."""

    def cells(rows: np.ndarray) -> vtkCellArray:
        array = vtkCellArray()
        offsets = np.arange(len(rows) + 1, dtype=np.int64) * rows.shape[1]
        array.SetData(
            *(
                numpy_to_vtk(v.astype(np.int64).ravel(), True, vtkCommonCore.VTK_ID_TYPE)
                for v in (offsets, rows)
            )
        )
        return array

    data, held = vtkPolyData(), vtkCommonCore.vtkPoints()
    held.SetData(numpy_to_vtk(np.ascontiguousarray(points), deep=True))
    data.SetPoints(held)
    data.SetPolys(cells(triangles))
    data.SetLines(cells(edges))
    if not len(triangles) + len(edges):
        data.SetVerts(cells(np.arange(len(points))[:, None]))
    return data


def convert(data: Any) -> Shape:
    if hasattr(data, "combine"):
        data = data.combine()
    if not data.GetNumberOfPoints():
        raise EctvizError("there are no points")
    if data.IsA("vtkPolyData"):
        points = vtk_to_numpy(data.GetPoints().GetData())
        lines, polygons, strips = map(_listed, (data.GetLines(), data.GetPolys(), data.GetStrips()))
        return _assemble(points, lines, polygons, strips, None)
    if not data.GetNumberOfCells():
        return clean(vtk_to_numpy(data.GetPoints().GetData()))
    if data.IsA("vtkUnstructuredGrid"):
        corners, sizes = _listed(data.GetCells())
        as_indices(corners, data.GetNumberOfPoints())
        types = vtk_to_numpy(data.GetCellTypes())
        if len(types) != len(sizes) or (sizes[types == _TETRAHEDRA[0]] != 4).any():
            raise EctvizError("its cells do not match their types; it is damaged or cut off")
        if np.isin(types, _VERTICES + _LINES + _POLYGONS + _STRIPS + _TETRAHEDRA).all():
            first = np.cumsum(sizes) - sizes
            lines, polygons, strips, (solid, _) = (
                (corners[run_positions(first[chosen], sizes[chosen])], sizes[chosen])
                for chosen in (
                    np.isin(types, kinds) for kinds in (_LINES, _POLYGONS, _STRIPS, _TETRAHEDRA)
                )
            )
            points = vtk_to_numpy(data.GetPoints().GetData())
            return _assemble(points, lines, polygons, strips, solid.reshape(-1, 4))
    limits.at_most(5 * data.GetNumberOfCells(), limits.MAX_CELLS, "tetrahedra")
    from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter

    cut = vtkDataSetTriangleFilter()  # cuts neighbouring solids so that their faces match
    cut.SetInputData(data)
    if complaint := _run(cut):
        raise EctvizError(f"its cells cannot be cut into simplices ({complaint})")
    return convert(cut.GetOutput())


Listed = tuple[np.ndarray, np.ndarray]


def _assemble(
    points: np.ndarray,
    lines: Listed,
    polygons: Listed,
    strips: Listed,
    tetrahedra: np.ndarray | None,
) -> Shape:
    triangles = np.concatenate([triangulate(points, *polygons), unstrip(*strips)])
    return clean(points, edges=chain(*lines), triangles=triangles, tetrahedra=tetrahedra)


def _listed(cells: vtkCellArray) -> Listed:
    corners = vtk_to_numpy(cells.GetConnectivityArray())
    sizes = np.diff(vtk_to_numpy(cells.GetOffsetsArray()))
    if (sizes < 0).any() or sizes.sum() != len(corners):
        raise EctvizError("its cells are damaged")
    return corners, sizes


def _check_counts(data: bytes, legacy: bool) -> None:
    """VTK allocates whatever a header promises. zlib packs at most about 1000 to 1."""
    most = len(data) if legacy else min(1000 * len(data), 4 * limits.MAX_CELLS)
    for match in (_LEGACY_COUNT if legacy else _XML_COUNT).finditer(data):
        promised = max((int(number[:20]) for number in match[1].split()), default=0)
        if promised > most:
            raise EctvizError(
                f"its header promises {promised:,} items, more than the file can hold"
            )


def _run(algorithm: Any) -> str:
    """Update it, and give VTK's first complaint, which VTK would only print."""
    with _one_reader_at_a_time:
        log, usual = (
            vtkCommonCore.vtkStringOutputWindow(),
            vtkCommonCore.vtkOutputWindow.GetInstance(),
        )
        vtkCommonCore.vtkLogger.SetStderrVerbosity(vtkCommonCore.vtkLogger.VERBOSITY_OFF)
        vtkCommonCore.vtkOutputWindow.SetInstance(log)
        try:
            algorithm.Update()
        finally:
            vtkCommonCore.vtkOutputWindow.SetInstance(usual)
    text = log.GetOutput()
    lines = (
        (text.decode(errors="replace") if isinstance(text, bytes) else text).strip().splitlines()
    )
    return re.sub(r"^\w+ \(0x\w+\): ", "", lines[min(1, len(lines) - 1)])[:120] if lines else ""
