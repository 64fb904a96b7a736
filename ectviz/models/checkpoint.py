"""Weights and their card in one safetensors file."""

import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import nn

from ectviz.choices import Device
from ectviz.errors import EctvizError, about, damaged
from ectviz.formats.atomic import replacing
from ectviz.models.card import Card, find_checkpoint, read_card
from ectviz.models.device import pick_device
from ectviz.models.generator import PointVae
from ectviz.models.implicit import ImplicitGrid
from ectviz.models.paper import EctMlp, EctVae
from ectviz.models.solid_flow import SolidFlow
from ectviz.models.solid_gan import SolidGan
from ectviz.models.tomographic import TomographicDecoder

ARCHITECTURES: dict[str, type[nn.Module]] = {
    "tomographic": TomographicDecoder,
    "point-vae": PointVae,
    "ect-mlp": EctMlp,
    "ect-vae": EctVae,
    "solid-autoencoder": ImplicitGrid,
    "solid-flow": SolidFlow,
    "solid-gan": SolidGan,
}


@dataclass(frozen=True, eq=False)
class Model:
    path: Path
    card: Card
    network: nn.Module
    device: torch.device


def save_checkpoint(path: Path, network: nn.Module, card: Card) -> None:
    tensors = {
        name: tensor.detach().to("cpu", torch.float16).contiguous()
        for name, tensor in network.state_dict().items()
    }
    with replacing(path) as partial:
        # safetensors' own `save_file` makes a file that only its owner can read.
        partial.write_bytes(save(tensors, replace(card, checksum=_checksum(tensors)).as_metadata()))


def load_model(model: str | Path, device: Device = "auto") -> Model:
    """A shipped model by name, or a checkpoint file, ready to run. Loaded once while unchanged."""
    path = find_checkpoint(model)
    with about(path):
        changed = path.stat().st_mtime_ns
    return _load(path.resolve(), changed, pick_device(device))


def read_network(path: Path) -> tuple[Card, nn.Module]:
    card = read_card(path)
    with about(path), damaged("checkpoint"):
        if card.architecture not in ARCHITECTURES:
            raise EctvizError(f"its architecture, {card.architecture!r}, is not one of ectviz's")
        tensors = load_file(path)
        if _checksum(tensors) != card.checksum:
            raise EctvizError("its weights are damaged: they do not match the card's checksum")
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise EctvizError("its weights are not all finite numbers")
        # Built without storage, so that a card cannot ask for more memory than its file holds.
        with torch.device("meta"):
            network = ARCHITECTURES[card.architecture](**card.settings)
        expected = {name: tensor.shape for name, tensor in network.state_dict().items()}
        if expected != {name: tensor.shape for name, tensor in tensors.items()}:
            raise EctvizError(f"its weights do not fit the {card.architecture} that its card names")
        network.load_state_dict({name: t.float() for name, t in tensors.items()}, assign=True)
    return card, network


@lru_cache(maxsize=6)
def _load(path: Path, changed: int, device: torch.device) -> Model:
    card, network = read_network(path)
    return Model(path, card, network.to(device).eval().requires_grad_(False), device)


def _checksum(tensors: dict[str, torch.Tensor]) -> str:
    crc = 0
    for name in sorted(tensors):
        crc = zlib.crc32(tensors[name].reshape(-1).numpy().data, crc)
    return f"crc32:{crc:08x}"
