"""What Inspect shows: a shape with its ECT, beside its rebuilt cloud or another shape."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ectviz.choices import Device
from ectviz.errors import EctvizError
from ectviz.models.decoding import decode, polish, polishing_ect, readable_ect
from ectviz.shapes.sampling import sample
from ectviz.shapes.shape import pad_to_3d
from ectviz.studio.memo import Memo
from ectviz.studio.stand_in import geometry_of, is_heavy, stand_in
from ectviz.studio.state import Item, State
from ectviz.studio.view import ERROR_RANGE, Geometry, Layer, View, facts, heading, heights
from ectviz.transforms import Ect, transform
from ectviz.transforms.colours import colour_scale


class Inspector:
    def __init__(self, memo: Memo, device: Device) -> None:
        self._memo, self._device = memo, device

    def view(self, state: State, quick: bool) -> View:
        item = state.item
        other = None if state.compared is None else state.items[state.compared]
        ect, rough = self._item_ect("ECT", item, state, quick)
        view = View(
            (_layer(item),),
            ect,
            colour_scale(ect),
            item.shape.name,
            heading(state.kind),
            facts(item.shape, is_heavy(item.shape)),
        )
        view = replace(view, timings=self._memo.times("ECT"))
        if other is not None:
            view, other_rough = self._compare(view, state, other, quick)
            rough |= other_rough
        elif state.rebuilt != "off":
            polished = not quick or self._memo.has("solver", self._decoding(state))
            view = self._with_rebuilt(view, state, polished)
        return replace(view, heading=view.heading + " (preview)" * rough, rough=rough or view.rough)

    def _item_ect(self, step: str, item: Item, state: State, quick: bool) -> tuple[Ect, bool]:
        rough = (
            quick
            and is_heavy(item.shape)
            and not self._memo.has(step, (item, state.kind, state.resolution, False))
        )

        def make() -> Ect:
            shape = stand_in(item.shape) if rough else item.shape
            frame = item.shape.frame if rough else None
            ect = transform(
                shape,
                kind=state.kind,
                resolution=state.resolution,
                frame=frame,
                rotation=item.rotation,
            )
            if rough and shape.kind == "cloud" and state.kind in ("exact", "sect"):
                return replace(
                    ect, values=ect.values * (len(item.shape.vertices) / len(shape.vertices))
                )
            return ect

        return self._memo.keep(step, (item, state.kind, state.resolution, rough), make), rough

    def _compare(self, view: View, state: State, other: Item, quick: bool) -> tuple[View, bool]:
        if other.shape.dimension != state.item.shape.dimension:
            raise EctvizError("a 2D shape cannot be compared with a 3D one")
        theirs, rough = self._item_ect("other ECT", other, state, quick)
        ect = replace(view.ect, values=view.ect.values - theirs.values)
        distance = np.sqrt(np.mean(np.square(ect.values, dtype=float)))
        return replace(
            view,
            layers=(
                replace(view.layers[0], side=-1),
                replace(_layer(other), paint="other", side=1),
            ),
            ect=ect,
            scale=colour_scale(ect, signed=True),
            caption=f"{view.caption} − {other.shape.name}:  distance {distance:.4g}",
            heading=f"difference of the {state.kind} ECTs",
        ), rough

    @staticmethod
    def _decoding(state: State) -> Hashable:
        return state.item, state.resolution, state.points, state.decoder

    def rebuilt(self, state: State, polished: bool) -> np.ndarray:
        item, key = state.item, self._decoding(state)

        def network() -> np.ndarray:
            ect = readable_ect(item.shape, state.decoder, state.resolution, item.rotation)
            return decode(ect, state.points, model=state.decoder, device=self._device)

        cloud = self._memo.keep("decode", key, network)
        if not polished:
            return cloud
        return self._memo.keep(
            "solver", key, lambda: polish(cloud, polishing_ect(item.shape, item.rotation))
        )

    def _with_rebuilt(self, view: View, state: State, polished: bool) -> View:
        from scipy.spatial import KDTree

        item, frame = state.item, state.item.shape.frame

        def coloured() -> tuple[Geometry, np.ndarray]:
            unit = frame.to_unit(self.rebuilt(state, polished))
            surface = self._memo.keep(
                "surface",
                item.shape,
                lambda: KDTree(frame.to_unit(sample(item.shape, 100_000)), 32, False, False, False),
            )
            return Geometry(pad_to_3d(unit)), surface.query(unit @ item.rotation)[0]

        geometry, errors = self._memo.keep("errors", (self._decoding(state), polished), coloured)
        beside = state.rebuilt == "beside"
        original = replace(view.layers[0], side=-beside, faint=not beside)
        cloud = Layer(geometry, "error", errors / ERROR_RANGE, side=beside)
        stage = "refined by the solver" if polished else "first answer"
        return replace(
            view,
            layers=(original, cloud),
            caption=f"{view.caption}, rebuilt ({stage}):  mean error {errors.mean():.2%} of radius",
            timings=self._memo.times("ECT", "decode", *["solver"] * polished),
            rough=not polished,
        )


def _layer(item: Item) -> Layer:
    rotation = np.eye(3)
    rotation[: item.shape.dimension, : item.shape.dimension] = item.rotation
    geometry = geometry_of(item.shape)
    if geometry.is_cloud:
        return Layer(geometry, "height", heights(geometry.points), rotation)
    return Layer(geometry, rotation=rotation)
