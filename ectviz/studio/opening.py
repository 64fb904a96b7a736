"""Getting files ready to join a State."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ectviz.choices import Device
from ectviz.errors import EctvizError, about
from ectviz.formats.loading import load, shape_files
from ectviz.limits import at_most
from ectviz.models.latent_space import Sample
from ectviz.models.solids import Design
from ectviz.shapes import Shape
from ectviz.studio.samples import starting_state
from ectviz.studio.state import Item, State
from ectviz.studio.studio import Report
from ectviz.studio.workspace import is_workspace, load_workspace

MOST_AT_ONCE = 200


@dataclass
class Opened:
    shapes: list[Shape] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def open_shapes(given: Sequence[Path], report: Report) -> Opened:
    """Files, and the files in folders. One that fails does not stop the others."""
    paths = [path for each in given for path in (shape_files(each) if each.is_dir() else [each])]
    at_most(len(paths), MOST_AT_ONCE, "files opened at once")
    opened = Opened()
    for done, path in enumerate(paths):
        report(f"Opening {path.name}", done / len(paths) or None)
        try:
            with about(path):
                opened.shapes.append(Item(load(path)).shape)
            opened.paths.append(path)
        except EctvizError as error:
            opened.failures.append(str(error))
    return opened


def state_of_file(path: Path) -> State:
    """A workspace as it was saved, or a shape as the window would first show it."""
    if is_workspace(path):
        state, warnings = load_workspace(path)
        if warnings:
            raise EctvizError(warnings[0])
        return state
    with about(path):
        return starting_state([load(path)])


def open_model(model: str, device: Device) -> Callable[[State], State]:
    """Check a checkpoint, and give the change that puts it to use for all that it can do."""
    from ectviz.models.checkpoint import load_model  # brings torch

    loaded = load_model(model, device)
    if loaded.card.architecture == "solid-autoencoder":
        raise EctvizError(f"{model}: an autoencoder makes no shapes; train solid-flow from it")
    name = model if model == loaded.path.stem else str(loaded.path)

    def use(state: State) -> State:
        if hasattr(loaded.network, "decode"):
            state = replace(state, decoder=name)
        if hasattr(loaded.network, "prior"):
            state = replace(state, generator=name, sample=Sample(loaded.card.classes[0]))
        if hasattr(loaded.network, "codes"):
            design = Design(Sample(loaded.card.classes[0]))
            state = replace(state, solids=name, design=design, mode="solids")
        return state

    return use
