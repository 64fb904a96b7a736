"""From an ECT, or from a shape by way of its ECT, to points."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ectviz import limits
from ectviz.choices import Device, Kind
from ectviz.errors import EctvizError
from ectviz.models.card import Reads, find_checkpoint, read_card
from ectviz.models.solver import solve
from ectviz.shapes import Frame, Shape
from ectviz.transforms import Ect, transform
from ectviz.transforms.directions import hemisphere

if TYPE_CHECKING:
    from ectviz.models.checkpoint import Model

DEFAULT_DECODER = "tomographic"
ModelName = str | Path | None
_POLISH_DIRECTIONS, _POLISH_THRESHOLDS = 192, 256


def decode(
    ect: Ect, points: int = 2048, *, model: ModelName = None, device: Device = "auto"
) -> np.ndarray:
    """Turn a smooth ECT back into a (points, dimension) cloud, in the shape's own units.

    3D axis pairs go through a network: the shipped one, or the checkpoint `model`. Sphere
    directions, your own directions and 2D shapes go through the solver, which has no weights.

    >>> import ectviz
    >>> ectviz.decode(ectviz.transform(ectviz.sample("torus"), kind="smooth")).shape
    (2048, 3)
    """
    _check_decodable(ect, points)
    if model is None and (ect.layout != "axis-pairs" or ect.dimension == 2):
        return ect.frame.from_unit(solve(ect, points))

    import torch  # seconds to import, and the solver does without it

    from ectviz.models.checkpoint import load_model

    loaded = load_model(model or DEFAULT_DECODER, device)
    _check_fit(ect, loaded)
    with torch.inference_mode():
        cloud = loaded.network.decode(ect.values, points)  # type: ignore[operator]
    return ect.frame.from_unit(cloud.cpu().numpy())


def readable_ect(
    shape: Shape,
    model: ModelName = None,
    resolution: int = 128,
    rotation: ArrayLike | None = None,
    kind: Kind = "smooth",
) -> Ect:
    """The shape's smooth ECT as the model wants it; `resolution` counts if it takes any."""
    reads = (model and read_card(find_checkpoint(model)).reads) or Reads()
    return transform(
        shape,
        kind=kind,
        resolution=reads.resolution or resolution,
        frame=_fixed_frame(reads),
        rotation=rotation,
    )


def polishing_ect(shape: Shape, rotation: ArrayLike | None = None) -> Ect:
    """The ECT along directions all round the sphere, which fixes what three planes leave open."""
    return transform(
        shape,
        kind="smooth",
        resolution=_POLISH_THRESHOLDS,
        directions=hemisphere(shape.dimension, _POLISH_DIRECTIONS),
        rotation=rotation,
    )


def polish(cloud: np.ndarray, ect: Ect) -> np.ndarray:
    """Slide a cloud, given in the shape's units, until it has this ECT."""
    return ect.frame.from_unit(solve(ect, len(cloud), ect.frame.to_unit(cloud)))


def reconstruct(
    shape: Shape, points: int = 2048, *, model: ModelName = None, device: Device = "auto"
) -> np.ndarray:
    """Rebuild a shape from its ECTs: the network's cloud, polished by the solver."""
    first = decode(readable_ect(shape, model), points, model=model, device=device)
    return polish(first, polishing_ect(shape))


def check_point_count(points: int) -> None:
    if not (
        isinstance(points, int | np.integer) and limits.MIN_POINTS <= points <= limits.MAX_POINTS
    ):
        raise EctvizError(
            f"the number of points must be from {limits.MIN_POINTS} to {limits.MAX_POINTS:,}, "
            f"not {points}"
        )


def _fixed_frame(reads: Reads) -> Frame | None:
    return Frame(reads.centre, reads.scale) if reads.centre and reads.scale else None


def _check_decodable(ect: Ect, points: int) -> None:
    if not isinstance(ect, Ect):
        raise EctvizError("only an ECT can be decoded; transform the shape first")
    if ect.kind != "smooth":
        raise EctvizError(f"decoders read the smooth kind of ECT, and this one is {ect.kind}")
    if ect.dimension > 3:
        raise EctvizError(f"decoders give 2D and 3D shapes, and this ECT is {ect.dimension}D")
    if not np.isfinite(ect.values).all():
        raise EctvizError("the ECT holds values that are not finite")
    if ect.values.shape[1] < 8 or ect.values[:, 0].size < 8:
        raise EctvizError("an ECT needs at least 8 thresholds and 8 directions to be decoded")
    check_point_count(points)


def _check_fit(ect: Ect, model: "Model") -> None:
    name, reads = model.path.name, model.card.reads
    if reads is None or not hasattr(model.network, "decode"):
        raise EctvizError(f"{name} is a {model.card.architecture} model, not a decoder")
    if (ect.layout, ect.dimension) != (reads.directions, reads.dimension):
        raise EctvizError(
            f"{name} reads {reads.dimension}D {reads.directions} ECTs, "
            f"and this one is {ect.dimension}D {ect.layout}"
        )
    frame = _fixed_frame(reads)
    if frame and not np.allclose(
        [*frame.centre, frame.scale], [*ect.frame.centre, ect.frame.scale], 0, 1e-6 * frame.scale
    ):
        raise EctvizError(f"{name} reads ECTs that were made in {frame}")
