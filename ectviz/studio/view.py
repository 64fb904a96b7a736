"""What one State looks like: things to draw, an ECT, and words."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ectviz.choices import Kind
from ectviz.shapes import Shape
from ectviz.studio.state import Probe
from ectviz.transforms import Ect
from ectviz.transforms.colours import MEANINGS, ColourScale

Paint = Literal["shape", "other", "height", "error"]
ERROR_RANGE = 0.05
"""The distance from the true surface, in radii of the shape, that gets the hottest colour."""


@dataclass(frozen=True, eq=False)
class Geometry:
    """In the unit ball, in 3D."""

    points: np.ndarray
    triangles: np.ndarray = field(default_factory=lambda: np.empty((0, 3), np.int32))
    edges: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))

    @property
    def is_cloud(self) -> bool:
        return not (len(self.triangles) or len(self.edges))


@dataclass(frozen=True, eq=False)
class Layer:
    geometry: Geometry
    paint: Paint = "shape"
    values: np.ndarray | None = None
    """For the paints `height` and `error`: from 0 to 1 for each point."""
    rotation: np.ndarray = field(default_factory=lambda: np.eye(3))
    side: int = 0
    """-1 and 1 stand left and right of the middle."""
    faint: bool = False
    size: float = 1.0
    centre: np.ndarray = field(default_factory=lambda: np.zeros(3))
    """With `size`, where the unit ball is drawn."""


@dataclass(frozen=True, eq=False)
class Reading:
    """What the probe points at."""

    channel: int
    degrees: float
    height: float
    normal: np.ndarray
    curve: np.ndarray
    value: float

    @classmethod
    def of(cls, ect: Ect, probe: Probe) -> "Reading":
        channels, thresholds, count = ect.values.shape
        channel, column = (
            min(probe.channel, channels - 1),
            round(probe.degrees / 360 * count) % count,
        )
        row = min(max(round((probe.height + 1) / 2 * (thresholds - 1)), 0), thresholds - 1)
        normal = np.pad(ect.directions[channel, column], (0, 3 - ect.dimension))
        curve = ect.values[channel, :, column]
        return cls(
            channel,
            360 * column / count,
            float(ect.thresholds[row]),
            normal,
            curve,
            curve[row].item(),
        )

    def text(self, ect: Ect) -> str:
        value = f"χ = {self.value:,}" if isinstance(self.value, int) else f"{self.value:.3f}"
        return f"{ect.channels[self.channel]} {self.degrees:.0f}°, t = {self.height:+.2f}:  {value}"


@dataclass(frozen=True, eq=False)
class View:
    layers: tuple[Layer, ...]
    ect: Ect
    scale: ColourScale
    caption: str
    """Above the 3D pane."""
    heading: str
    """Above the ECT panes."""
    facts: str
    """In the status bar."""
    timings: dict[str, float] = field(default_factory=dict)
    """Seconds, by the name of the work."""
    rough: bool = False
    """A better view of the same State is to be had."""
    reading: Reading | None = None


def heights(points: np.ndarray) -> np.ndarray:
    slope = points[:, 1] + 0.25 * points[:, 0]
    return np.asarray((slope - slope.min()) / (np.ptp(slope) or 1))


def facts(shape: Shape, lightened: bool = False) -> str:
    names = ("V", "E", "F", "C" if hasattr(shape, "mask") else "T")
    counts = [f"{name} {count:,}" for name, count in zip(names, shape.counts, strict=True) if count]
    notes = [*shape.notes, *["drawn with fewer cells"] * lightened]
    return "   ".join([*counts, f"χ {shape.euler:,}", "; ".join(notes)]).strip()


def heading(kind: Kind) -> str:
    return f"{kind} ECT: {MEANINGS[kind]}"
