"""The shapes that ship with ectviz, and the State that the window starts from."""

from collections.abc import Sequence
from dataclasses import replace

from ectviz.errors import EctvizError
from ectviz.formats.loading import load
from ectviz.formats.ply import read_as_listed
from ectviz.resources import ASSETS
from ectviz.shapes import Shape
from ectviz.studio.state import Item, State

SAMPLES = (
    "pretzel", "rabbit", "knot", "gyroid", "klein", "sphere", "torus", "cube", "moebius",
    "buckyball", "eight", "two",
)  # fmt: skip
_AT_START = 9


def sample(name: str) -> Shape:
    """One of the shipped shapes.

    >>> sample("pretzel").euler
    -4
    """
    if name not in SAMPLES:
        raise EctvizError(f"unknown sample {name!r}; choose from {', '.join(SAMPLES)}")
    path = next((ASSETS / "samples").glob(f"{name}.*"))
    # These need no welding, so the first window opens before any kernel has been compiled.
    return Shape(**read_as_listed(path), name=name) if path.suffix == ".ply" else load(path)


def starting_state(shapes: Sequence[Shape] = ()) -> State:
    """These shapes, with a sample to morph into if there is only one; with none, the samples."""
    if not shapes:
        return State(tuple(Item(sample(name)) for name in SAMPLES[:_AT_START]), route=(1, 0))
    partner = "torus" if shapes[0].dimension == 3 else "eight"
    listed = [*shapes, sample(partner)] if len(shapes) == 1 else shapes
    return replace(State(tuple(map(Item, listed))), route=(0, 1))
