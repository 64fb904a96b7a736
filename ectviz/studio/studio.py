"""What each mode computes for a State."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ectviz.choices import Device
from ectviz.errors import EctvizError
from ectviz.models.decoding import DEFAULT_DECODER, decode, polish, polishing_ect, readable_ect
from ectviz.models.generating import Sample, Sampler, sampler_for
from ectviz.models.morphing import Morph, MorphOptions
from ectviz.shapes import Shape
from ectviz.shapes.sampling import sample
from ectviz.shapes.shape import pad_to_3d
from ectviz.studio.stand_in import geometry_of, is_heavy, stand_in
from ectviz.studio.state import Item, State
from ectviz.studio.view import ERROR_RANGE, Geometry, Layer, Reading, View
from ectviz.transforms import Ect, transform
from ectviz.transforms.colours import MEANINGS, colour_scale

Value = TypeVar("Value")
Report = Callable[[str, float | None], None]
"""Told what is being done and how far it is. It may raise to abandon the work."""


def unreported(doing: str, share: float | None) -> None:
    pass


class Studio:
    """Keeps each step's latest result, so a change recomputes only what follows from it."""

    def __init__(self, device: Device = "auto") -> None:
        self.device = device
        self._latest: dict[str, tuple[Hashable, Any]] = {}
        self._timings: dict[str, float] = {}
        self._lock = threading.RLock()

    def view(self, state: State, quick: bool = False, report: Report = unreported) -> View:
        """With `quick`, slow refinements are left out, and the view says that it is rough."""
        with self._lock:
            if state.mode == "inspect":
                view = self._inspect(state, quick)
            else:
                view = (
                    self._morph(state, report) if state.mode == "morph" else self._generate(state)
                )
            return replace(view, reading=Reading.of(view.ect, state.probe)) if state.probe else view

    def shape(self, state: State, report: Report = unreported) -> Shape:
        """The cloud on screen, in its own units; in Inspect without Decode, the shape itself."""
        with self._lock:
            if state.mode == "morph":
                names = " to ".join(state.items[stop].shape.name for stop in state.route)
                cloud = self.morph(state, report).cloud(state.position)
                return Shape(cloud, name=f"{names} at {state.position:.0%}")
            if state.mode == "generate":
                return self._generated(state)
            if state.rebuilt == "off":
                return state.item.posed
            return Shape(self._rebuilt(state, True), name=f"{state.item.shape.name} rebuilt")

    def morph(self, state: State, report: Report = unreported) -> Morph:
        items = tuple(state.items[stop] for stop in state.route)
        options = MorphOptions(
            state.blend, state.points, state.resolution, state.decoder, state.generator, self.device
        )
        with self._lock:
            morph = self._keep(
                "morph", (items, options), lambda: Morph([i.posed for i in items], options)
            )
            morph.prepare(lambda share: report("Decoding the morph", share))
        return morph

    def sampler(self, state: State) -> Sampler:
        return sampler_for(state.generator, self.device)

    def more_like(self, state: State) -> Sample:
        """Variations around the generated shape that is on screen."""
        latents = self.sampler(state).latents([state.sample])[0]
        return Sample(state.sample.class_name, around=tuple(latents.tolist()))

    def variations_of(self, state: State) -> Sample:
        """Variations around the selected shape, within the class that it is most like."""
        sampler = self.sampler(state)
        latents = sampler.encode(state.item.shape, state.item.rotation)
        return Sample(sampler.nearest_class(latents), around=tuple(latents.tolist()))

    def warm_up(self) -> str:
        """Load torch and the decoder before they are needed. Gives the device's name."""
        from ectviz.models.checkpoint import load_model
        from ectviz.models.device import device_name

        return device_name(load_model(DEFAULT_DECODER, self.device).device)

    def _keep(self, step: str, key: Hashable, make: Callable[[], Value]) -> Value:
        if not self._has(step, key):
            started = time.perf_counter()
            self._latest[step] = key, make()
            self._timings[step] = time.perf_counter() - started
        value: Value = self._latest[step][1]
        return value

    def _has(self, step: str, key: Hashable) -> bool:
        return step in self._latest and self._latest[step][0] == key

    def _times(self, *steps: str) -> dict[str, float]:
        return {step: self._timings[step] for step in steps if step in self._timings}

    def _inspect(self, state: State, quick: bool) -> View:
        item = state.item
        other = None if state.compared is None else state.items[state.compared]
        ect, rough = self._item_ect("ECT", item, state, quick)
        heading = f"{state.kind} ECT: {MEANINGS[state.kind]}"
        view = View(
            (_layer(item),), ect, colour_scale(ect), item.shape.name, heading, _facts(item.shape)
        )
        view = replace(view, timings=self._times("ECT"))
        if other is not None:
            view, other_rough = self._compare(view, state, other, quick)
            rough |= other_rough
        elif state.rebuilt != "off":
            polished = not quick or self._has("solver", self._decoding(state))
            view = self._with_rebuilt(view, state, polished)
            return replace(
                view, heading=view.heading + " (preview)" * rough, rough=rough or not polished
            )
        return replace(view, heading=view.heading + " (preview)" * rough, rough=rough)

    def _item_ect(self, step: str, item: Item, state: State, quick: bool) -> tuple[Ect, bool]:
        rough = (
            quick
            and is_heavy(item.shape)
            and not self._has(step, (item, state.kind, state.resolution, False))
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

        return self._keep(step, (item, state.kind, state.resolution, rough), make), rough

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

    def _rebuilt(self, state: State, polished: bool) -> np.ndarray:
        item, key = state.item, self._decoding(state)

        def network() -> np.ndarray:
            ect = readable_ect(item.shape, state.decoder, state.resolution, item.rotation)
            return decode(ect, state.points, model=state.decoder, device=self.device)

        cloud = self._keep("decode", key, network)
        if not polished:
            return cloud
        return self._keep(
            "solver", key, lambda: polish(cloud, polishing_ect(item.shape, item.rotation))
        )

    def _with_rebuilt(self, view: View, state: State, polished: bool) -> View:
        from scipy.spatial import KDTree

        item, frame = state.item, state.item.shape.frame

        def coloured() -> tuple[Geometry, np.ndarray]:
            unit = frame.to_unit(self._rebuilt(state, polished))
            surface = self._keep(
                "surface",
                item.shape,
                lambda: KDTree(frame.to_unit(sample(item.shape, 100_000)), 32, False, False, False),
            )
            return Geometry(pad_to_3d(unit)), surface.query(unit @ item.rotation)[0]

        geometry, errors = self._keep("errors", (self._decoding(state), polished), coloured)
        beside = state.rebuilt == "beside"
        original = replace(view.layers[0], side=-beside, faint=not beside)
        cloud = Layer(geometry, "error", errors / ERROR_RANGE, side=beside)
        stage = "refined by the solver" if polished else "first answer"
        return replace(
            view,
            layers=(original, cloud),
            caption=f"{view.caption}, rebuilt ({stage}):  mean error {errors.mean():.2%} of radius",
            timings=self._times("ECT", "decode", *["solver"] * polished),
        )

    def _morph(self, state: State, report: Report) -> View:
        morph, position, kind = self.morph(state, report), state.position, state.cloud_kind
        ect = self._keep("blend", (morph, position, kind), lambda: morph.ect(position, kind))
        geometry = self._keep(
            "glide", (morph, position), lambda: Geometry(pad_to_3d(morph.unit_cloud(position)))
        )
        scale = self._keep("scale", (morph, kind), lambda: colour_scale(morph.ect(0.5, kind)))
        names = " → ".join(shape.name for shape in morph.shapes)
        return View(
            (Layer(geometry, "height", _heights(morph.unit_cloud(0))),),
            ect,
            scale,
            f"{names}:  {position:.0%}",
            f"{kind} ECT, {state.blend} blend",
            f"{state.points:,} points",
            self._times("blend", "glide"),
        )

    def _generated(self, state: State) -> Shape:
        def make() -> Shape:
            sampler, wanted = self.sampler(state), state.sample
            cloud = sampler.clouds(sampler.latents([wanted]), state.points)[0]
            return Shape(cloud, name=f"{wanted.class_name} {wanted.seed}")

        return self._keep("generate", (state.sample, state.generator, state.points), make)

    def _generate(self, state: State) -> View:
        shape, kind = self._generated(state), state.cloud_kind
        ect = self._keep(
            "ECT",
            (shape, kind, state.resolution),
            lambda: transform(shape, kind=kind, resolution=state.resolution),
        )
        geometry, varied = geometry_of(shape), state.sample.around is not None
        return View(
            (Layer(geometry, "height", _heights(geometry.points)),),
            ect,
            colour_scale(ect),
            f"{state.sample.class_name}, {'variation' if varied else 'seed'} {state.sample.seed}",
            f"{kind} ECT: {MEANINGS[kind]}",
            f"{state.points:,} points",
            self._times("generate", "ECT"),
        )


def _layer(item: Item) -> Layer:
    rotation = np.eye(3)
    rotation[: item.shape.dimension, : item.shape.dimension] = item.rotation
    geometry = geometry_of(item.shape)
    if geometry.is_cloud:
        return Layer(geometry, "height", _heights(geometry.points), rotation)
    return Layer(geometry, rotation=rotation)


def _heights(points: np.ndarray) -> np.ndarray:
    slope = points[:, 1] + 0.25 * points[:, 0]
    return np.asarray((slope - slope.min()) / (np.ptp(slope) or 1))


def _facts(shape: Shape) -> str:
    names = ("V", "E", "F", "C" if hasattr(shape, "mask") else "T")
    counts = [f"{name} {count:,}" for name, count in zip(names, shape.counts, strict=True) if count]
    notes = [*shape.notes, *["drawn with fewer cells"] * is_heavy(shape)]
    return "   ".join([*counts, f"χ {shape.euler:,}", "; ".join(notes)]).strip()
