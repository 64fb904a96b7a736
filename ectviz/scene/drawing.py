"""One layer of a View as VTK actors."""

from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
import pyvista as pv
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkLookupTable
from vtkmodules.vtkFiltersCore import vtkPolyDataNormals
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper

from ectviz.formats.polydata import as_polydata
from ectviz.scene.theme import ERROR_COLOURS, HEIGHT_COLOURS, LIT_COLOURS, Theme
from ectviz.studio.view import Geometry, Layer, Reading

_SIDE_SCALE, _SIDE_SHIFT = 0.64, 0.68
_prepared: WeakKeyDictionary[Geometry, pv.PolyData] = WeakKeyDictionary()


def prepare(geometry: Geometry) -> pv.PolyData:
    """The slow part of drawing. It touches nothing on screen, so a worker thread may do it."""
    if geometry not in _prepared:
        data = as_polydata(geometry.points.astype(np.float32), geometry.triangles, geometry.edges)
        if len(geometry.triangles):
            normals = vtkPolyDataNormals()
            normals.SetInputData(data)
            normals.SetFeatureAngle(42)
            normals.Update()
            data = normals.GetOutput()
        _prepared[geometry] = pv.PolyData(data)
    return _prepared[geometry]


class Drawing:
    """Its arrays are changed in place, so that VTK keeps its shaders."""

    def __init__(self) -> None:
        self._data = pv.PolyData()
        self._geometry: Geometry | None = None
        self._mapper = vtkPolyDataMapper()
        self._mapper.SetInputData(self._data)
        self._mapper.InterpolateScalarsBeforeMappingOn()
        self.body = vtkActor()
        self.body.SetMapper(self._mapper)
        self.disc, self.rim = _plane_actors()

    @property
    def actors(self) -> tuple[vtkActor, ...]:
        return self.body, self.disc, self.rim

    def show(self, layer: Layer, reading: Reading | None, theme: Theme, height: float) -> None:
        """`height` is that of the picture, in pixels."""
        if layer.geometry is not self._geometry:
            self._geometry = layer.geometry
            self._data.ShallowCopy(prepare(layer.geometry))
        place = np.diag([*[_SIDE_SCALE if layer.side else layer.size] * 3, 1.0])
        place[:3, 3] = layer.centre + np.array([_SIDE_SHIFT * layer.side, 0, 0])
        self._style(layer, theme, height * place[0, 0])
        _move(self.body, place, layer.rotation)

        probed = reading is not None and layer.paint != "error"
        if reading is not None and probed:
            along = (reading.normal @ layer.rotation).astype(np.float32)
            above = np.einsum("pk,k->p", self._data.points, along) - np.float32(reading.height)
            self._colour(0.5 + above / 4, _lit_table(theme.unlit))
            axes = np.linalg.svd(reading.normal[None])[2][::-1].T
            for actor in (self.disc, self.rim):
                _move(actor, place, axes, reading.normal * reading.height)
                actor.GetProperty().SetColor(pv.Color(theme.accent).float_rgb)
        elif layer.values is not None:
            self._colour(
                layer.values, _table(ERROR_COLOURS if layer.paint == "error" else HEIGHT_COLOURS)
            )
        self._mapper.SetScalarVisibility(probed or layer.values is not None)
        self.body.VisibilityOn()
        self.disc.SetVisibility(probed)
        self.rim.SetVisibility(probed)

    def hide(self) -> None:
        for actor in self.actors:
            actor.VisibilityOff()
        self._geometry = None
        self._data.Initialize()

    def _style(self, layer: Layer, theme: Theme, height: float) -> None:
        look, geometry = self.body.GetProperty(), layer.geometry
        colour = (
            theme.unlit if layer.faint else theme.other if layer.paint == "other" else theme.shape
        )
        look.SetColor(pv.Color(colour).float_rgb)
        look.SetSpecularColor(1, 1, 1)
        look.SetOpacity(0.35 if layer.faint else 1.0)
        look.SetInterpolationToPhong()
        look.SetAmbient(0.2)
        look.SetDiffuse(0.85)
        look.SetSpecular(0.3)
        look.SetSpecularPower(35)
        look.SetRenderPointsAsSpheres(geometry.is_cloud)
        look.SetRenderLinesAsTubes(bool(len(geometry.edges)))
        look.SetPointSize(max(2.0, height * min(0.028, 1.2 / len(geometry.points) ** 0.5)))
        look.SetLineWidth(max(1.5, height * min(0.012, 0.2 / (1 + len(geometry.edges)) ** 0.5)))

    def _colour(self, values: np.ndarray, table: vtkLookupTable) -> None:
        self._data.GetPointData().SetScalars(
            numpy_to_vtk(np.asarray(values, np.float32), deep=True)
        )
        self._mapper.SetLookupTable(table)


def _move(
    actor: vtkActor, place: np.ndarray, rotation: np.ndarray, shift: np.ndarray | float = 0.0
) -> None:
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = rotation, shift
    actor.SetUserMatrix(pv.vtkmatrix_from_array(place @ pose))


def _plane_actors() -> tuple[vtkActor, vtkActor]:
    turn = np.linspace(0, 2 * np.pi, 97)
    ring = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    steps, none = np.arange(len(ring) - 1), np.empty((0, 3), int)
    fan, outline = (
        np.column_stack([0 * steps, steps, steps + 1]),
        np.column_stack([steps, steps + 1]),
    )
    disc, rim = vtkActor(), vtkActor()
    for actor, data in (
        (disc, as_polydata(ring, fan, none)),
        (rim, as_polydata(ring, none, outline)),
    ):
        mapper = vtkPolyDataMapper()
        mapper.SetInputData(data)
        actor.SetMapper(mapper)
        actor.GetProperty().LightingOff()
    disc.GetProperty().SetOpacity(0.16)
    rim.GetProperty().SetLineWidth(2)
    return disc, rim


def _gradient(colours: tuple[str, ...], count: int) -> np.ndarray:
    stops = np.array([pv.Color(colour).int_rgba for colour in colours])
    at = np.linspace(0, len(stops) - 1, count)
    return np.column_stack([np.interp(at, range(len(stops)), part) for part in stops.T])


def _as_table(colours: np.ndarray) -> vtkLookupTable:
    table = vtkLookupTable()
    table.SetTable(numpy_to_vtk(colours.round().astype(np.uint8), deep=True))
    return table


@cache
def _table(colours: tuple[str, ...]) -> vtkLookupTable:
    return _as_table(_gradient(colours, 256))


@cache
def _lit_table(unlit: str) -> vtkLookupTable:
    """Lit up to the middle, where the plane is, and plain above it."""
    lit = _gradient((LIT_COLOURS[0],) * 2 + LIT_COLOURS, 1024)
    return _as_table(np.concatenate([lit, _gradient((unlit, unlit), 1024)]))
