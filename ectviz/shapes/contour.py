"""The surface where a field on a grid changes sign."""

import numpy as np

from ectviz.errors import EctvizError
from ectviz.shapes.shape import Shape


def contour(field: np.ndarray, low: float = -1.0, high: float = 1.0) -> Shape:
    """The closed, outward-facing surface of the region where `field[x, y, z]` is negative.

    The grid's first and last samples lie at `low` and `high` on its longest axis.
    """
    # VTK is slow to import, and most commands never come here.
    from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
    from vtkmodules.vtkCommonDataModel import vtkImageData
    from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

    # A rim of outside closes the surface, and no sample may lie exactly on it.
    padded = np.pad(field.astype(np.float32, copy=False), 1, constant_values=np.abs(field).max())
    padded[padded == 0] = np.finfo(np.float32).tiny
    image = vtkImageData()
    image.SetDimensions(*padded.shape[::-1])  # VTK's first axis is the fastest
    image.GetPointData().SetScalars(numpy_to_vtk(padded.ravel()))
    edges = vtkFlyingEdges3D()
    edges.SetInputData(image)
    edges.SetValue(0, 0.0)
    edges.ComputeNormalsOff()
    edges.ComputeScalarsOff()
    edges.Update()
    surface = edges.GetOutput()
    if not surface.GetNumberOfPolys():
        raise EctvizError("the solid is empty")
    steps = vtk_to_numpy(surface.GetPoints().GetData())[:, ::-1] - 1.0
    triangles = vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    return Shape(low + steps * ((high - low) / (max(field.shape) - 1)), triangles=triangles)
