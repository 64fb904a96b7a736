"""A VTK data set as plain arrays. Run as a program, it reads files for `vtk.py`."""

import io
import os
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules import vtkCommonCore, vtkIOLegacy, vtkIOXML
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

from ectviz import limits
from ectviz.errors import EctvizError, damaged

_TYPES = {"lines": (3, 4), "polygons": (5, 7, 9), "strips": (6,), "tetrahedra": (10,)}
_SIMPLE = (0, 1, 2, *(number for numbers in _TYPES.values() for number in numbers))


def as_arrays(data: Any) -> dict[str, np.ndarray]:
    """`points`, and for each of _TYPES its corners end to end and its cells' `sizes`."""
    if not data.GetNumberOfPoints():
        raise EctvizError("there are no points")
    listed = dict.fromkeys(_TYPES, (np.empty(0, np.int64), np.empty(0, np.int64)))
    if data.IsA("vtkPolyData"):
        cells = {"lines": data.GetLines(), "polygons": data.GetPolys(), "strips": data.GetStrips()}
        listed |= {name: _listed(array) for name, array in cells.items()}
    elif data.GetNumberOfCells():
        if not data.IsA("vtkUnstructuredGrid"):
            return as_arrays(_as_simplices(data))
        (corners, sizes), types = _listed(data.GetCells()), vtk_to_numpy(data.GetCellTypes())
        inside = ((corners >= 0) & (corners < data.GetNumberOfPoints())).all()
        if not inside or len(types) != len(sizes) or (sizes[types == 10] != 4).any():
            raise EctvizError("its cells are damaged, or use a vertex index out of range")
        if not np.isin(types, _SIMPLE).all():
            return as_arrays(_as_simplices(data))
        for name, numbers in _TYPES.items():
            chosen = np.isin(types, numbers)
            listed[name] = corners[np.repeat(chosen, sizes)], sizes[chosen]
    arrays = {"points": vtk_to_numpy(data.GetPoints().GetData())}
    for name, (corners, sizes) in listed.items():
        arrays |= {name: corners, f"{name} sizes": sizes}
    return arrays


def _listed(cells: Any) -> tuple[np.ndarray, np.ndarray]:
    corners = vtk_to_numpy(cells.GetConnectivityArray())
    sizes = np.diff(vtk_to_numpy(cells.GetOffsetsArray()))
    if (sizes < 0).any() or sizes.sum() != len(corners):
        raise EctvizError("its cells are damaged")
    return corners, sizes


def _as_simplices(data: Any) -> Any:
    from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter

    limits.at_most(5 * data.GetNumberOfCells(), limits.MAX_CELLS, "tetrahedra")
    cut = vtkDataSetTriangleFilter()  # cuts neighbouring solids so that their faces match
    cut.SetInputData(data)
    cut.Update()
    return cut.GetOutput()


def _read(path: Path) -> dict[str, np.ndarray]:
    log = vtkCommonCore.vtkStringOutputWindow()  # VTK only prints its complaints, and reads on
    vtkCommonCore.vtkOutputWindow.SetInstance(log)
    reader = {
        ".vtk": vtkIOLegacy.vtkDataSetReader,
        ".vtp": vtkIOXML.vtkXMLPolyDataReader,
        ".vtu": vtkIOXML.vtkXMLUnstructuredGridReader,
    }[path.suffix.lower()]()
    data = np.frombuffer(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), np.int8)
    held = numpy_to_vtk(data, array_type=vtkCommonCore.VTK_CHAR)
    reader.ReadFromInputStringOn()
    reader.SetInputArray(held)
    reader.Update()
    arrays = {} if log.GetOutput() else as_arrays(reader.GetOutput())
    if text := log.GetOutput():
        lines = (text.decode(errors="replace") if isinstance(text, bytes) else text).splitlines()
        raise ValueError(re.sub(r"^\w+ \(0x\w+\): ", "", lines[min(1, len(lines) - 1)]))
    return arrays


def _serve() -> None:
    """A line with a path in hex comes in; an NPZ goes out, after its length."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever VTK prints must not get among the answers
    for line in sys.stdin:
        arrays: dict[str, Any]
        try:
            with damaged("VTK"):
                arrays = _read(Path(os.fsdecode(bytes.fromhex(line))))
        except EctvizError as error:
            arrays = {"refusal": str(error)}
        np.savez(packed := io.BytesIO(), **arrays)
        answers.write(packed.tell().to_bytes(8, "little"))
        answers.write(packed.getbuffer())
        answers.flush()


if __name__ == "__main__":
    _serve()
