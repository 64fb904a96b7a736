"""What every recipe has: data, a network, optimisers, one step of learning, and scores."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ectviz.errors import EctvizError
from ectviz.evaluation.datasets import Dataset, load_dataset
from ectviz.evaluation.labelled import Labelled
from ectviz.models.card import Card, Reads, Run, find_checkpoint
from ectviz.models.checkpoint import read_network
from ectviz.models.device import has_bfloat16, pick_device
from ectviz.training.options import Options

_WARM_UP, _HOLD = 0.02, 0.3

Data = TypeVar("Data", bound=Labelled)


class Recipe(ABC):
    architecture: str
    default_batch: int
    network: nn.Module
    optimisers: list[torch.optim.Optimizer]
    reads: Reads | None
    data_description: str

    def __init__(self, options: Options) -> None:
        self.options = options
        self.device = pick_device(options.device)
        self.batch = options.batch or self.default_batch
        self.random = np.random.default_rng(options.seed)
        self.settings: dict[str, Any] = {}
        self.classes: list[str] = []
        self.earlier_runs: list[Run] = []
        torch.manual_seed(options.seed)

    @abstractmethod
    def step(self, progress: float) -> dict[str, float]:
        """Learn from one batch, `progress` of the way through the run. Returns the losses."""

    @abstractmethod
    def scores(self) -> dict[str, float]:
        """Figures for the card, from shapes that were held out of training."""

    def card(self, run: Run, scores: dict[str, float]) -> Card:
        runs = [*self.earlier_runs, run]
        return Card(self.architecture, self.settings, self.reads, runs, scores, self.classes)

    def one_source(self, default: str | None = None) -> str:
        sources = self.options.data or ((default,) if default else ())
        if len(sources) != 1:
            raise EctvizError(f"the recipe {self.options.recipe} needs one --data PATH")
        return sources[0]

    def one_dataset(self, default: str | None = None) -> tuple[Dataset, Dataset]:
        """The training and the validation shapes of the recipe's single data set."""
        train, validation = self.splits_of(self.one_source(default))
        self.data_description = describe(train)
        return train, validation

    def splits_of(self, source: str) -> tuple[Dataset, Dataset]:
        data = load_dataset(source).only(self.options.classes)
        splits = train_and_validation(data, source)
        if data.dimension > 3:
            raise EctvizError(f"{source}: models are for 2D and 3D shapes, not {data.dimension}D")
        return splits

    def prior_progress(self, progress: float, vae_share: float) -> float | None:
        """How far a generator's prior has come; None while it is still its VAE's turn."""
        start = 0 if self.options.prior_only else vae_share
        return (progress - start) / (1 - start) if progress >= start else None

    def starting_network(self, architecture: str) -> tuple[Card, nn.Module] | None:
        """The checkpoint named by --start, whose history then leads the new card's."""
        if self.options.start is None:
            return None
        card, network = read_network(find_checkpoint(self.options.start))
        if card.architecture != architecture:
            raise EctvizError(
                f"{self.options.start}: it is a {card.architecture} model, "
                f"and this recipe starts from a {architecture} one"
            )
        self.earlier_runs = card.runs
        return card, network

    def tensor(self, array: np.ndarray | list[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.asarray(array, np.float32)).to(self.device)

    def mixed_precision(self) -> AbstractContextManager[object]:
        """bfloat16, where the hardware has it."""
        return torch.autocast(self.device.type, torch.bfloat16, has_bfloat16(self.device))


def train_and_validation(data: Data, source: str) -> tuple[Data, Data]:
    if "train" not in data.splits:
        raise EctvizError(f"{source}: it has no training shapes")
    return data.split("train"), data.split("validation")


def one_class_name(data: Labelled) -> str:
    """For a generator that is not told the classes apart."""
    return "+".join(data.class_names) if len(data.class_names) <= 3 else data.name


def describe(data: Labelled) -> str:
    names = data.class_names
    classes = ", ".join(names) if len(names) <= 16 else f"{len(names)} classes"
    return f"{len(data):,} training shapes of {data.name} ({classes})"


def descend(loss: Tensor, progress: float, *optimisers: torch.optim.Optimizer) -> None:
    """One step of each optimiser. The rate warms up, holds, then falls to nearly nothing."""
    if not loss.isfinite():
        raise EctvizError("the loss is no longer finite; the last saved checkpoint is kept")
    loss.backward()
    rate = min(0.02 + progress / _WARM_UP, 1, 0.01 + (1 - progress) / (1 - _HOLD))
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = rate * optimiser.defaults["lr"]
        optimiser.step()
        optimiser.zero_grad()
