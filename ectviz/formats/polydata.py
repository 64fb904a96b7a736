"""Shapes as VTK's polygonal data, to draw or to write as VTP."""

from typing import BinaryIO

import numpy as np
from vtkmodules import vtkCommonCore, vtkIOXML
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData

from ectviz.shapes import Shape
from ectviz.shapes.shape import pad_to_3d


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
