"""What Solids shows: a coarse mesh at once, and a fine one at rest."""

from ectviz.choices import Device
from ectviz.models.solids import solid_sampler
from ectviz.shapes import Shape
from ectviz.shapes.solids import topology_in_words
from ectviz.studio.memo import Memo
from ectviz.studio.state import State
from ectviz.studio.view import Geometry, Layer, View, facts, heading
from ectviz.transforms import transform
from ectviz.transforms.colours import colour_scale

COARSE, FINE = 48, 128
SHOWN_SCALE = 1.25
"""How large a unit of the box is drawn. It never changes, so that a dragged handle stays put."""


def solid_of(state: State, memo: Memo, device: Device, resolution: int = FINE) -> Shape:
    def make() -> Shape:
        solid = solid_sampler(state.solids, device).solid(state.design, resolution)
        solid.notes = (topology_in_words(solid),)
        return solid

    return memo.keep("solid", (state.design, state.solids, resolution), make)


def solid_view(state: State, memo: Memo, device: Device, quick: bool) -> View:
    rough = quick and not memo.has("solid", (state.design, state.solids, FINE))
    solid = solid_of(state, memo, device, COARSE if rough else FINE)
    ect = memo.keep(
        "ECT",
        (solid, state.kind, state.resolution),
        lambda: transform(solid, kind=state.kind, resolution=state.resolution),
    )
    frame = solid.frame
    geometry = memo.keep(
        "mesh", solid, lambda: Geometry(frame.to_unit(solid.vertices), solid.triangles)
    )
    size, centre = SHOWN_SCALE * frame.scale, SHOWN_SCALE * frame.from_unit([0, 0, 0])
    return View(
        (Layer(geometry, size=size, centre=centre),),
        ect,
        colour_scale(ect),
        f"{solid.name}:  {' × '.join(f'{side:.2f}' for side in solid.extent)}",
        heading(state.kind) + " (preview)" * rough,
        facts(solid),
        memo.times("solid", "ECT"),
        rough,
    )
