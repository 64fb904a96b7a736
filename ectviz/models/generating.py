"""New shapes from a generator, each described by a small record that makes it again."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ectviz.choices import Device
from ectviz.errors import EctvizError
from ectviz.models.card import find_checkpoint, read_card
from ectviz.models.decoding import check_point_count, readable_ect
from ectviz.shapes import Shape

if TYPE_CHECKING:
    from ectviz.models.checkpoint import Model

DEFAULT_GENERATOR = "generator"
SLIDERS = 8
MAX_SEED, MAX_TEMPERATURE = 2**31 - 1, 2.0
_VARIATION = 0.5  # at temperature 1, the share of its class's spread that a variation strays


@dataclass(frozen=True)
class Sample:
    """All that decides a generated shape, besides the model."""

    class_name: str
    seed: int = 0
    temperature: float = 1.0
    walk: tuple[float, float] = (0.0, 0.0)
    """How far toward the next three seeds, which lie at the other corners of a unit square."""
    sliders: tuple[float, ...] = (0.0,) * SLIDERS
    """Steps along the class's main directions of change, in standard deviations."""
    around: tuple[float, ...] | None = None
    """Latents to vary, instead of drawing from the whole class."""

    def __post_init__(self) -> None:
        if not (isinstance(self.seed, int | np.integer) and 0 <= self.seed <= MAX_SEED):
            raise EctvizError(f"the seed must be a whole number from 0 to {MAX_SEED}")
        if len(self.sliders) != SLIDERS or len(self.walk) != 2:
            raise EctvizError(f"a sample has {SLIDERS} sliders and a walk of two numbers")
        if not 0 <= self.temperature <= MAX_TEMPERATURE:
            raise EctvizError(f"the temperature must be from 0 to {MAX_TEMPERATURE:g}")

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Sample":
        tuples = {name: tuple(value) for name, value in saved.items() if isinstance(value, list)}
        fields: dict[str, Any] = saved | tuples
        return cls(**fields)


class Sampler:
    """A loaded generator, with numpy on both sides."""

    def __init__(self, model: "Model") -> None:
        if not hasattr(model.network, "prior"):
            raise EctvizError(
                f"{model.path.name} is a {model.card.architecture} model, not a generator"
            )
        self.model, self.classes = model, model.card.classes
        self._network: Any = model.network
        self._directions: dict[str, np.ndarray] = {}

    def label(self, class_name: str) -> int:
        folded = [name.casefold() for name in self.classes]
        if class_name.casefold() not in folded:
            raise EctvizError(
                f"unknown class {class_name!r}; choose from {', '.join(self.classes)}"
            )
        return folded.index(class_name.casefold())

    def latents(self, samples: list[Sample]) -> np.ndarray:
        noise = np.array([self._noise(sample) for sample in samples])
        labels = np.array([self.label(sample.class_name) for sample in samples])
        latents = self._run(self._network.prior, noise.astype(np.float32), labels)
        for row, sample in enumerate(samples):
            if sample.around is not None:
                if len(sample.around) != latents.shape[1]:
                    raise EctvizError("these variations were made with another generator")
                spread = _VARIATION * self.directions(sample.class_name)
                latents[row] = sample.around + noise[row, :SLIDERS] @ spread
            if any(sample.sliders):
                latents[row] += np.array(sample.sliders) @ self.directions(sample.class_name)
        return latents

    def clouds(self, latents: np.ndarray, points: int = 2048) -> np.ndarray:
        """(shape, point, dimension), about the size of the unit ball."""
        check_point_count(points)
        clouds = self._run(self._network.clouds, latents.astype(np.float32))
        if points <= clouds.shape[1]:
            return clouds[:, :points]
        return np.array([_denser(cloud, points) for cloud in clouds])

    def encode(self, shape: Shape, rotation: np.ndarray | None = None) -> np.ndarray:
        reads = self.model.card.reads
        if reads and reads.dimension != shape.dimension:
            raise EctvizError(
                f"this generator makes {reads.dimension}D shapes, not {shape.dimension}D"
            )
        values = readable_ect(shape, self.model.path, rotation=rotation).values
        return np.asarray(self._run(lambda: self._network.encode(values))[0])

    def nearest_class(self, latents: np.ndarray) -> str:
        def gap(name: str) -> float:
            return float(np.linalg.norm(self._typical(name, 64) - latents, axis=1).min())

        return min(self.classes, key=gap)

    def directions(self, class_name: str) -> np.ndarray:
        """(SLIDERS, latent): the moves that change this class's points most, largest first."""
        if class_name not in self._directions:
            latents = self._typical(class_name, 192)
            points = self._run(self._network.clouds, latents)[:, :512].reshape(len(latents), -1)
            points = (points - points.mean(0)).astype(np.float64)
            scores = np.linalg.eigh(points @ points.T)[1][:, : -SLIDERS - 1 : -1]
            moves = scores.T @ (latents - latents.mean(0)) / np.sqrt(len(latents))
            # An eigenvector's sign is arbitrary; fixing it keeps saved sliders true everywhere.
            signs = np.sign((scores**3).sum(0))
            self._directions[class_name] = moves * signs[:, None]
        return self._directions[class_name]

    def _typical(self, class_name: str, count: int) -> np.ndarray:
        return self.latents([Sample(class_name, seed) for seed in range(count)])

    def _noise(self, sample: Sample) -> np.ndarray:
        across, up = sample.walk
        weights = np.outer([1 - up, up], [1 - across, across]).ravel()
        noise = np.zeros(self._network.latents)
        for corner in np.flatnonzero(weights):
            random = np.random.default_rng(sample.seed + corner)
            noise += weights[corner] * random.normal(size=len(noise))
        return np.asarray(noise * (sample.temperature / np.linalg.norm(weights)))

    def _run(self, function: Any, *arrays: np.ndarray) -> np.ndarray:
        import torch

        with torch.inference_mode():
            result = function(*(torch.from_numpy(a).to(self.model.device) for a in arrays))
        return np.asarray(result.cpu().numpy())


def sampler_for(model: str | Path | None = None, device: Device = "auto") -> Sampler:
    from ectviz.models.checkpoint import load_model  # brings torch

    return _sampler(load_model(model or DEFAULT_GENERATOR, device))


def class_names(model: str | None) -> list[str]:
    """From the card alone, without torch. Empty if the checkpoint cannot be read."""
    try:
        return read_card(find_checkpoint(model or DEFAULT_GENERATOR)).classes
    except EctvizError:
        return []


def generate(
    class_name: str,
    count: int = 1,
    seed: int = 0,
    *,
    temperature: float = 1.0,
    points: int = 2048,
    model: str | Path | None = None,
    device: Device = "auto",
) -> np.ndarray:
    """(count, points, 3) new clouds. Cloud i is the one that `seed + i` gives alone.

    >>> generate("chair", count=8, seed=0).shape
    (8, 2048, 3)
    """
    samples = batch_of(Sample(class_name, seed, temperature), count)
    sampler = sampler_for(model, device)
    return sampler.clouds(sampler.latents(samples), points)


def batch_of(first: Sample, count: int) -> list[Sample]:
    if not 1 <= count <= 100_000:
        raise EctvizError(f"the count must be from 1 to 100,000, not {count}")
    return [replace(first, seed=first.seed + step) for step in range(count)]


_sampler = lru_cache(maxsize=4)(Sampler)


def _denser(cloud: np.ndarray, count: int) -> np.ndarray:
    """More points on the same surface, each between a point and two of its neighbours."""
    from scipy.spatial import KDTree

    random, extra = np.random.default_rng(0), count - len(cloud)
    neighbours = KDTree(cloud).query(cloud, 7)[1]
    own = np.arange(extra) % len(cloud)
    others = neighbours[own[:, None], random.integers(1, 7, (extra, 2))]
    weights = random.dirichlet([2, 1, 1], extra).astype(cloud.dtype)
    between = np.einsum("pc,pck->pk", weights, cloud[np.column_stack([own, others])])
    return np.concatenate([cloud, between])
