"""The card inside a checkpoint: what the model is and how it was made."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import safe_open

from ectviz.errors import EctvizError, about, damaged
from ectviz.resources import CHECKPOINTS

FORMAT_VERSION = 1
_KEY = "ectviz"


@dataclass(frozen=True)
class Reads:
    """The smooth axis-pair ECT that a model takes."""

    dimension: int = 3
    resolution: int | None = None
    """None for any."""
    centre: list[float] | None = None
    scale: float | None = None
    """With `centre`, the one frame that all shapes are put in; None for each shape's own."""
    kind: str = "smooth"
    directions: str = "axis-pairs"


@dataclass(frozen=True)
class Run:
    """One stretch of training."""

    recipe: str
    data: str
    terms: str
    steps: int
    seconds: float
    processor_seconds: float
    device: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Card:
    architecture: str
    settings: dict[str, Any]
    reads: Reads | None
    runs: list[Run]
    """Oldest first; each went on from the weights of the one before."""
    scores: dict[str, float]
    classes: list[str] = field(default_factory=list)
    checksum: str = ""
    format_version: int = FORMAT_VERSION

    def as_metadata(self) -> dict[str, str]:
        return {_KEY: json.dumps(asdict(self))}


def find_checkpoint(model: str | Path) -> Path:
    """A shipped checkpoint by its name, or else a file."""
    return shipped_checkpoints().get(model, Path(model)) if isinstance(model, str) else model


def shipped_checkpoints() -> dict[str, Path]:
    return {path.stem: path for path in sorted(CHECKPOINTS.glob("*.safetensors"))}


def read_card(path: Path) -> Card:
    with about(path):
        path.open("rb").close()  # gives the system's own word for a missing or unreadable file
        with damaged("safetensors"), safe_open(path, "numpy") as file:
            text = (file.metadata() or {}).get(_KEY)
        if text is None:
            raise EctvizError("it has no ectviz card, so it is not one of this program's models")
        with damaged("checkpoint"):
            fields = json.loads(text)
            if fields["format_version"] > FORMAT_VERSION:
                raise EctvizError("it was saved by a newer ectviz; upgrade to open it")
            fields["reads"] = fields["reads"] and Reads(**fields["reads"])
            fields["runs"] = [Run(**run) for run in fields["runs"]]
            return Card(**fields)
