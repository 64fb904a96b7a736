"""A generator's latents: seeds, temperature, walks between seeds, sliders and variations."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ectviz.errors import EctvizError

if TYPE_CHECKING:
    from ectviz.models.checkpoint import Model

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


def batch_of(first: Sample, count: int) -> list[Sample]:
    if not 1 <= count <= 100_000:
        raise EctvizError(f"the count must be from 1 to 100,000, not {count}")
    return [replace(first, seed=first.seed + step) for step in range(count)]


class LatentSpace(ABC):
    """A loaded generator, with numpy on both sides."""

    def __init__(self, model: "Model", prior: str, what: str) -> None:
        """`prior` names the network's method that turns noise into latents."""
        if not hasattr(model.network, prior):
            raise EctvizError(f"{model.path.name} is a {model.card.architecture} model, not {what}")
        self.model, self.classes = model, model.card.classes
        self._network: Any = model.network
        self._prior = getattr(model.network, prior)
        self._directions: dict[str, np.ndarray] = {}

    def class_for(self, wanted: str) -> str:
        """A model of one class answers to any name, so that any data can score it."""
        return self.classes[0] if len(self.classes) == 1 else wanted

    def label(self, class_name: str) -> int:
        folded = [name.casefold() for name in self.classes]
        if class_name.casefold() not in folded:
            raise EctvizError(
                f"unknown class {class_name!r}; choose from {', '.join(self.classes)}"
            )
        return folded.index(class_name.casefold())

    def latents(self, samples: list[Sample], *conditions: np.ndarray) -> np.ndarray:
        noise = np.array([self._noise(sample) for sample in samples])
        labels = np.array([self.label(sample.class_name) for sample in samples])
        latents = self._run(self._prior, noise.astype(np.float32), labels, *conditions)
        for row, sample in enumerate(samples):
            if sample.around is not None:
                if len(sample.around) != latents.shape[1]:
                    raise EctvizError("these variations were made with another generator")
                spread = _VARIATION * self.directions(sample.class_name)
                latents[row] = sample.around + noise[row, :SLIDERS] @ spread
            if any(sample.sliders):
                latents[row] += np.array(sample.sliders) @ self.directions(sample.class_name)
        return latents

    def directions(self, class_name: str) -> np.ndarray:
        """(SLIDERS, latent): the moves that change this class's shapes most, largest first."""
        if class_name not in self._directions:
            latents = self._typical(class_name, 192)
            points = self._looks(latents).reshape(len(latents), -1)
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

    @abstractmethod
    def _looks(self, latents: np.ndarray) -> np.ndarray:
        """For each shape, numbers that change as much as its appearance does."""

    def _run(self, function: Any, *arrays: np.ndarray) -> np.ndarray:
        with self._inference():
            return np.asarray(function(*map(self._tensor, arrays)).cpu().numpy())

    def _inference(self) -> AbstractContextManager[object]:
        import torch

        return torch.inference_mode()

    def _tensor(self, array: np.ndarray) -> Any:
        import torch

        return torch.from_numpy(array).to(self.model.device)
