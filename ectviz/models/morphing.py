"""A morph through two or more shapes, in which every point glides.

Decoding each slider position afresh would make the points jitter. So the blend is decoded at a
few key positions, each key's points are matched to those of the one before, and the slider moves
along those tracks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ectviz.choices import Device, Kind, MorphBlend, check_choice
from ectviz.errors import EctvizError
from ectviz.models.decoding import check_point_count, decode, readable_ect, reconstruct
from ectviz.models.generating import sampler_for
from ectviz.models.sharpening import sharpened
from ectviz.models.tracks import in_order_of
from ectviz.shapes import Frame, Shape
from ectviz.transforms import Ect, interpolate, transform

KEYS_A_LEG = 8
_SHARPENING = (0, 1, 3, 6, 6)  # rounds, by the number of keys from the nearer end


@dataclass(frozen=True)
class MorphOptions:
    blend: MorphBlend = "transport"
    points: int = 2048
    resolution: int = 128
    decoder: str | Path | None = None
    generator: str | Path | None = None
    device: Device = "auto"


class Morph:
    """Positions run from 0 at the first shape to 1 at the last.

    >>> import ectviz
    >>> Morph([ectviz.sample("cube"), ectviz.sample("torus")]).cloud(0.5).shape
    (2048, 3)
    """

    def __init__(self, shapes: Sequence[Shape], options: MorphOptions | None = None) -> None:
        self.options = options or MorphOptions()
        check_choice(self.options.blend, MorphBlend, "blend")
        check_point_count(self.options.points)
        if len(shapes) < 2:
            raise EctvizError("a morph needs two or more shapes")
        flat = all(shape.dimension == 2 for shape in shapes) and self.options.blend != "latent"
        self.shapes = list(shapes) if flat else [shape.in_3d() for shape in shapes]
        if any(shape.dimension > 3 for shape in shapes):
            raise EctvizError("only 2D and 3D shapes can be morphed")
        self._keys: list[np.ndarray] = []
        self._ects: dict[Kind, list[Ect]] = {}

    def prepare(self, report: Callable[[float], None] = lambda share: None) -> None:
        """Find the tracks. If `report` raises, what is done is kept for the next call."""
        total = KEYS_A_LEG * (len(self.shapes) - 1) + 1
        while len(self._keys) < total:
            report(len(self._keys) / total)
            self._keys.append(self._key(len(self._keys)))

    def cloud(self, position: float) -> np.ndarray:
        """In the blend of the shapes' frames, so the ends lie on the shapes themselves."""
        return self.frame(position).from_unit(self.unit_cloud(position))

    def unit_cloud(self, position: float) -> np.ndarray:
        self.prepare()
        key, part = _locate(position, len(self._keys))
        return np.asarray((1 - part) * self._keys[key] + part * self._keys[key + 1])

    def frame(self, position: float) -> Frame:
        leg, part = _locate(position, len(self.shapes))
        return self.shapes[leg].frame.blend(self.shapes[leg + 1].frame, part)

    def ect(self, position: float, kind: Kind = "smooth") -> Ect:
        """The blended ECT or, for the latent blend, the ECT of the cloud."""
        options = self.options
        if options.blend == "latent":
            return transform(Shape(self.cloud(position)), kind=kind, resolution=options.resolution)
        if kind not in self._ects:
            self._ects[kind] = [
                readable_ect(shape, options.decoder, options.resolution, kind=kind)
                for shape in self.shapes
            ]
        leg, part = _locate(position, len(self.shapes))
        return interpolate(self._ects[kind][leg], self._ects[kind][leg + 1], part, options.blend)

    def _key(self, number: int) -> np.ndarray:
        options = self.options
        leg, step = divmod(number, KEYS_A_LEG)
        if step == 0:
            shape = self.shapes[leg]
            rebuilt = reconstruct(
                shape, options.points, model=options.decoder, device=options.device
            )
            cloud = shape.frame.to_unit(rebuilt)
        else:
            cloud = self._between(leg, step / KEYS_A_LEG)
            if cloud.shape[1] == 3 and options.blend == "transport":
                # A blend is no true shape's ECT, least of all halfway, so it decodes as fog.
                cloud = sharpened(cloud, _SHARPENING[min(step, KEYS_A_LEG - step)], spread=True)
        return in_order_of(self._keys[-1], cloud) if self._keys else cloud

    def _between(self, leg: int, part: float) -> np.ndarray:
        options = self.options
        if options.blend == "latent":
            sampler = sampler_for(options.generator, options.device)
            start, end = (sampler.encode(shape) for shape in self.shapes[leg : leg + 2])
            return np.asarray(
                sampler.clouds(((1 - part) * start + part * end)[None], options.points)[0]
            )
        position = (leg + part) / (len(self.shapes) - 1)
        cloud = decode(
            self.ect(position), options.points, model=options.decoder, device=options.device
        )
        return self.frame(position).to_unit(cloud)


def _locate(position: float, stops: int) -> tuple[int, float]:
    if not 0 <= position <= 1:
        raise EctvizError(f"a morph's position must be from 0 to 1, not {position}")
    before = min(int(position * (stops - 1)), stops - 2)
    return before, position * (stops - 1) - before
