"""New shapes from a generator, each described by a small record that makes it again."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ectviz.choices import Device
from ectviz.errors import EctvizError
from ectviz.models.card import find_checkpoint, read_card
from ectviz.models.decoding import check_point_count, readable_ect
from ectviz.models.latent_space import LatentSpace, Sample, batch_of
from ectviz.shapes import Shape

if TYPE_CHECKING:
    from ectviz.models.checkpoint import Model

DEFAULT_GENERATOR = "generator"


class Sampler(LatentSpace):
    def __init__(self, model: "Model") -> None:
        super().__init__(model, "prior", "a generator of clouds")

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

    def _looks(self, latents: np.ndarray) -> np.ndarray:
        return self._run(self._network.clouds, latents)[:, :512]


def sampler_for(model: str | Path | None = None, device: Device = "auto") -> Sampler:
    from ectviz.models.checkpoint import load_model  # brings torch

    return _sampler(load_model(model or DEFAULT_GENERATOR, device))


def class_names(model: str) -> list[str]:
    """From the card alone, without torch. Empty if the checkpoint cannot be read."""
    try:
        return read_card(find_checkpoint(model)).classes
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
