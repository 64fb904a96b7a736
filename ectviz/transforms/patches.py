"""What the exact transform needs of a shape's connectivity, worked out once a shape.

Share each edge between two triangles, and a triangle's own count cancels against two of its
edges. Twice the Euler characteristic below a plane is then

    2 (vertices below) - (triangles whose middle corner is below)
    + (n - 2) (edges below that lie in n triangles) - 2 (tetrahedra below),

so a closed surface needs no edges at all. Cells are grouped into patches of near neighbours,
small enough that their heights along every direction stay in the processor's cache.
"""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ectviz.compiling import kernel
from ectviz.shapes import Shape
from ectviz.shapes.cells import order_by

PATCH_CELLS = 1024


class Patches(NamedTuple):
    corners: np.ndarray
    """(cell, corner) places within the patch; patch p has PATCH_CELLS cells from p * PATCH_CELLS"""
    weights: np.ndarray
    """what each cell adds"""
    vertices: np.ndarray
    """the vertex at each place, patch after patch"""
    starts: np.ndarray
    """where each patch's places start"""
    own: np.ndarray
    """what each place adds for its vertex: 2 at the vertex's first place, 0 at any other"""


@dataclass(frozen=True)
class Plan:
    patches: list[Patches]
    lone_points: np.ndarray
    """the coordinates of the vertices that are in no patch"""


_plans: WeakKeyDictionary[Shape, Plan] = WeakKeyDictionary()


def plan_for(shape: Shape) -> Plan:
    if shape.kind == "cloud":
        return Plan([], shape.vertices)
    if shape not in _plans:
        _plans[shape] = _make_plan(shape)
    return _plans[shape]


def _make_plan(shape: Shape) -> Plan:
    cells = shape.cells
    unpaired = np.flatnonzero(cells.triangles_at_edge != 2)
    groups = [
        (cells.triangles, np.full(len(cells.triangles), -1, np.int32)),
        (cells.edges[unpaired], cells.triangles_at_edge[unpaired] - 2),
        (cells.tetrahedra, np.full(len(cells.tetrahedra), -2, np.int32)),
    ]
    bits = min(7, max(1, len(shape.vertices).bit_length() // 2 - 3))
    frame = shape.frame
    region = _morton_codes(shape.vertices, np.array(frame.centre), frame.scale, bits)
    counted = np.zeros(len(shape.vertices), bool)
    patches = [
        Patches(*_cut(rows, weights, order_by(region[rows[:, 0]], 8**bits), counted))
        for rows, weights in groups
        if len(rows)
    ]
    lone_points = shape.vertices[~counted]
    lone_points.flags.writeable = False  # as a cloud's are, so one compiled kernel serves both
    return Plan(patches, lone_points)


@kernel
def _morton_codes(vertices: np.ndarray, centre: np.ndarray, scale: float, bits: int) -> np.ndarray:
    side = 1 << bits
    spread = np.zeros(side + 1, np.int32)
    for step in range(side + 1):
        for bit in range(bits):
            spread[step] |= (min(step, side - 1) >> bit & 1) << (3 * bit)
    codes = np.zeros(len(vertices), np.int32)
    for row in range(len(vertices)):
        for axis in range(min(3, len(centre))):
            step = int(((vertices[row, axis] - centre[axis]) / scale + 1) * (side / 2))
            codes[row] |= spread[min(max(step, 0), side)] << axis
    return codes


@kernel
def _cut(
    rows: np.ndarray, weights: np.ndarray, order: np.ndarray, counted: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    corners = np.empty(rows.shape, np.uint16)
    ordered_weights = np.empty(len(rows), np.int32)
    vertices, own = np.empty(rows.size, np.int32), np.empty(rows.size, np.int16)
    starts = np.zeros((len(rows) + PATCH_CELLS - 1) // PATCH_CELLS + 1, np.int64)
    latest_place = np.full(len(counted), -1, np.int32)
    places = 0
    for patch in range(len(starts) - 1):
        first = places
        for cell in range(patch * PATCH_CELLS, min((patch + 1) * PATCH_CELLS, len(rows))):
            row = np.uint32(order[cell])
            ordered_weights[cell] = weights[row]
            for corner in range(rows.shape[1]):
                vertex = np.uint32(rows[row, corner])
                if latest_place[vertex] < first:
                    latest_place[vertex], vertices[places] = places, vertex
                    own[places] = 0 if counted[vertex] else 2
                    counted[vertex] = True
                    places += 1
                corners[cell, corner] = latest_place[vertex] - first
        starts[patch + 1] = places
    return corners, ordered_weights, vertices[:places], starts, own[:places]
