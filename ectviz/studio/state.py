"""Everything that decides what the window shows."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from ectviz.choices import Kind, MorphBlend
from ectviz.errors import EctvizError
from ectviz.models.latent_space import Sample
from ectviz.models.solids import Design
from ectviz.shapes import Shape
from ectviz.shapes.poses import turn_matrix

Mode = Literal["inspect", "morph", "generate", "solids"]
Rebuilt = Literal["off", "beside", "over"]
Triple = tuple[float, float, float]
RESOLUTIONS = (32, 64, 128, 256, 512)


@dataclass(frozen=True)
class Item:
    """A shape in the list, turned about its centre by these degrees about x, then y, then z."""

    shape: Shape
    angles: Triple = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if self.shape.dimension > 3:
            raise EctvizError(
                f"the window shows 2D and 3D shapes, and this one is {self.shape.dimension}D; "
                "`ectviz ect` transforms it"
            )

    @property
    def rotation(self) -> np.ndarray:
        """A 2D shape turns about z alone."""
        if self.shape.dimension == 2:
            return turn_matrix((0, 0, self.angles[2]))[:2, :2]
        return turn_matrix(self.angles)

    @cached_property
    def posed(self) -> Shape:
        if not any(self.angles):
            return self.shape
        centre, rotation = np.array(self.shape.frame.centre), self.rotation
        return self.shape.mapped(rotation, centre - rotation.T @ centre)


@dataclass(frozen=True)
class Probe:
    """A place in the ECT, whatever its resolution."""

    channel: int = 0
    degrees: float = 90.0
    height: float = 0.0


@dataclass(frozen=True)
class Camera:
    position: Triple
    focus: Triple = (0.0, 0.0, 0.0)
    up: Triple = (0.0, 1.0, 0.0)


@dataclass(frozen=True)
class State:
    items: tuple[Item, ...]
    selected: int = 0
    mode: Mode = "inspect"
    kind: Kind = "exact"
    cloud_kind: Kind = "smooth"
    """What the panes show in Morph and Generate."""
    resolution: int = 128
    points: int = 2048
    decoder: str | None = None
    generator: str | None = None
    solids: str | None = None
    rebuilt: Rebuilt = "off"
    compared: int | None = None
    route: tuple[int, ...] = (0, 0)
    """The items that the morph passes through."""
    position: float = 0.5
    blend: MorphBlend = "transport"
    sample: Sample = field(default_factory=lambda: Sample("chair"))
    design: Design = field(default_factory=Design)
    probe: Probe | None = None
    camera: Camera | None = None

    @property
    def item(self) -> Item:
        return self.items[self.selected]

    @property
    def shows_cloud(self) -> bool:
        return self.mode in ("morph", "generate")

    @property
    def shown_kind(self) -> Kind:
        return self.cloud_kind if self.shows_cloud else self.kind

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("smooth", "density") if self.shows_cloud else get_args(Kind)

    @property
    def names(self) -> dict[int, str]:
        return {index: item.shape.name for index, item in enumerate(self.items)}

    def with_kind(self, kind: Kind) -> "State":
        return replace(self, cloud_kind=kind) if self.shows_cloud else replace(self, kind=kind)

    def with_kept(self, shape: Shape) -> "State":
        """Add a shape that is on screen, and leave what is on screen as it is."""
        if self.mode in ("generate", "solids"):
            return self.with_shape(shape)
        return replace(self, items=(*self.items, Item(shape)))

    def with_shape(self, shape: Shape) -> "State":
        """Add it and select it. The morph then ends on it, and starts on the newest before it."""
        new = len(self.items)
        route = self.route if len(self.route) > 2 else (self.route[-1], new)
        return replace(self, items=(*self.items, Item(shape)), selected=new, route=route)

    def without_item(self, gone: int) -> "State":
        if len(self.items) == 1:
            raise EctvizError("the list needs at least one shape")

        def renumbered(index: int) -> int:
            return max(0, index - (index >= gone))

        route = tuple(
            renumbered(stop) for stop in self.route if stop != gone or len(self.route) == 2
        )
        return replace(
            self,
            items=self.items[:gone] + self.items[gone + 1 :],
            selected=renumbered(self.selected),
            compared=None if self.compared in (None, gone) else renumbered(self.compared or 0),
            route=route if len(route) >= 2 else (*route, 0, 0)[:2],
        )

    def turned(self, angles: Triple) -> "State":
        items = list(self.items)
        items[self.selected] = Item(self.item.shape, angles)
        return replace(self, items=tuple(items))

    def with_sample(self, **changes: object) -> "State":
        return replace(self, sample=replace(self.sample, **changes))  # type: ignore[arg-type]
