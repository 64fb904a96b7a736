"""What each mode computes for a State."""

import threading
from collections.abc import Callable
from dataclasses import replace

from ectviz.choices import Device
from ectviz.models.decoding import DEFAULT_DECODER
from ectviz.models.generating import Sampler, sampler_for
from ectviz.models.latent_space import Sample
from ectviz.models.morphing import Morph, MorphOptions
from ectviz.models.preloading import preload_torch
from ectviz.shapes import Shape
from ectviz.shapes.shape import pad_to_3d
from ectviz.shapes.solids import topology_in_words
from ectviz.studio.inspecting import Inspector
from ectviz.studio.memo import Memo
from ectviz.studio.solids import solid_of, solid_view
from ectviz.studio.stand_in import geometry_of
from ectviz.studio.state import State
from ectviz.studio.view import Geometry, Layer, Reading, View, heading, heights
from ectviz.transforms import transform
from ectviz.transforms.colours import colour_scale

Report = Callable[[str, float | None], None]
"""Told what is being done and how far it is. It may raise to abandon the work."""


def unreported(doing: str, share: float | None) -> None:
    pass


class Studio:
    def __init__(self, device: Device = "auto") -> None:
        self.device = device
        self._memo = Memo()
        self._inspector = Inspector(self._memo, device)
        self._lock = threading.RLock()

    def view(self, state: State, quick: bool = False, report: Report = unreported) -> View:
        """With `quick`, slow refinements are left out, and the view says that it is rough."""
        with self._lock:
            match state.mode:
                case "inspect":
                    view = self._inspector.view(state, quick)
                case "morph":
                    view = self._morph(state, report)
                case "generate":
                    view = self._generate(state)
                case "solids":
                    view = solid_view(state, self._memo, self.device, quick)
            return replace(view, reading=Reading.of(view.ect, state.probe)) if state.probe else view

    def shape(self, state: State, report: Report = unreported) -> Shape:
        """What is on screen, in its own units. With Decode on, that is the rebuilt cloud."""
        with self._lock:
            if state.mode == "morph":
                names = " to ".join(state.items[stop].shape.name for stop in state.route)
                cloud = self.morph(state, report).cloud(state.position)
                return Shape(cloud, name=f"{names} at {state.position:.0%}")
            if state.mode == "generate":
                return self._generated(state)
            if state.mode == "solids":
                return solid_of(state, self._memo, self.device)
            if state.rebuilt == "off":
                return state.item.posed
            cloud = self._inspector.rebuilt(state, True)
            return Shape(cloud, name=f"{state.item.shape.name} rebuilt")

    def made_solid(self, state: State, report: Report = unreported) -> Shape:
        """A watertight mesh of what is on screen."""
        from ectviz.shapes.wrapping import make_solid  # brings scipy

        solid = make_solid(self.shape(state, report))
        solid.notes = (topology_in_words(solid),)
        return solid

    def morph(self, state: State, report: Report = unreported) -> Morph:
        items = tuple(state.items[stop] for stop in state.route)
        options = MorphOptions(
            state.blend, state.points, state.resolution, state.decoder, state.generator, self.device
        )
        with self._lock:
            morph = self._memo.keep(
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
        preload_torch()

        from ectviz.models.checkpoint import load_model
        from ectviz.models.device import device_name

        return device_name(load_model(DEFAULT_DECODER, self.device).device)

    def _morph(self, state: State, report: Report) -> View:
        morph, position, kind = self.morph(state, report), state.position, state.cloud_kind
        ect = self._memo.keep("blend", (morph, position, kind), lambda: morph.ect(position, kind))
        geometry = self._memo.keep(
            "glide", (morph, position), lambda: Geometry(pad_to_3d(morph.unit_cloud(position)))
        )
        scale = self._memo.keep("scale", (morph, kind), lambda: colour_scale(morph.ect(0.5, kind)))
        names = " → ".join(shape.name for shape in morph.shapes)
        return View(
            (Layer(geometry, "height", heights(morph.unit_cloud(0))),),
            ect,
            scale,
            f"{names}:  {position:.0%}",
            f"{kind} ECT, {state.blend} blend",
            f"{state.points:,} points",
            self._memo.times("blend", "glide"),
        )

    def _generated(self, state: State) -> Shape:
        def make() -> Shape:
            sampler, wanted = self.sampler(state), state.sample
            cloud = sampler.clouds(sampler.latents([wanted]), state.points)[0]
            return Shape(cloud, name=f"{wanted.class_name} {wanted.seed}")

        return self._memo.keep("generate", (state.sample, state.generator, state.points), make)

    def _generate(self, state: State) -> View:
        shape, kind = self._generated(state), state.cloud_kind
        ect = self._memo.keep(
            "ECT",
            (shape, kind, state.resolution),
            lambda: transform(shape, kind=kind, resolution=state.resolution),
        )
        geometry, varied = geometry_of(shape), state.sample.around is not None
        return View(
            (Layer(geometry, "height", heights(geometry.points)),),
            ect,
            colour_scale(ect),
            f"{state.sample.class_name}, {'variation' if varied else 'seed'} {state.sample.seed}",
            heading(kind),
            f"{state.points:,} points",
            self._memo.times("generate", "ECT"),
        )
