"""A State in one file, shapes included, so that it opens when their sources have moved."""

import json
from collections.abc import Callable
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ectviz.choices import Kind, MorphBlend, check_choice
from ectviz.errors import EctvizError, about, damaged
from ectviz.formats.arrays import read_archive
from ectviz.formats.atomic import replacing
from ectviz.models.card import find_checkpoint
from ectviz.models.decoding import check_point_count
from ectviz.models.latent_space import Sample
from ectviz.models.solids import Design
from ectviz.shapes import Shape
from ectviz.shapes.cubical import Cubical
from ectviz.studio.state import RESOLUTIONS, Camera, Item, Mode, Probe, Rebuilt, State

SUFFIX = ".ectviz"
FORMAT_VERSION = 1
_RECORDS: dict[str, Callable[..., Any]] = {
    "sample": Sample,
    "design": lambda sample, **rest: Design(Sample(**sample), **rest),
    "probe": Probe,
    "camera": Camera,
}


def is_workspace(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_workspace(state: State, path: Path) -> None:
    settings = {field.name: getattr(state, field.name) for field in fields(state)}
    settings |= {name: settings[name] and asdict(settings[name]) for name in _RECORDS}
    settings["items"] = [
        {"name": item.shape.name, "notes": item.shape.notes, "angles": item.angles}
        for item in state.items
    ]
    text = json.dumps({"format_version": FORMAT_VERSION, **settings})
    arrays: dict[str, Any] = {"state": np.frombuffer(text.encode(), np.uint8)}
    for number, item in enumerate(state.items):
        cubical = isinstance(item.shape, Cubical)
        names = (
            ("mask", "axes", "origin")
            if cubical
            else ("vertices", "edges", "triangles", "tetrahedra")
        )
        arrays |= {f"{number}/{name}": getattr(item.shape, name) for name in names}
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez(file, **arrays)


def load_workspace(path: Path) -> tuple[State, list[str]]:
    """The State, and a warning for each model that is no longer where it was."""
    with about(path):
        arrays = read_archive(path, "workspace")
        with damaged("workspace"):
            settings = json.loads(arrays["state"].tobytes(), object_hook=_with_tuples)
            if settings.pop("format_version") > FORMAT_VERSION:
                raise EctvizError("it was saved by a newer ectviz; upgrade to open it")
            settings["items"] = tuple(
                _item(arrays, n, saved) for n, saved in enumerate(settings["items"])
            )
            settings |= {
                name: make(**settings[name])
                for name, make in _RECORDS.items()
                if settings.get(name)
            }
            state = State(**settings)
            _check(state)
    warnings = []
    if state.decoder and not find_checkpoint(state.decoder).is_file():
        warnings.append(f"{state.decoder}: this decoder has moved; open it in the Models menu")
        state = replace(state, decoder=None)
    for generator in (state.generator, state.solids):
        if generator and not find_checkpoint(generator).is_file():
            warnings.append(f"{generator}: this generator has moved; open it in the Models menu")
    return state, warnings


def _with_tuples(record: dict[str, Any]) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value for name, value in record.items()
    }


def _item(arrays: dict[str, np.ndarray], number: int, saved: dict[str, Any]) -> Item:
    own: dict[str, Any] = {
        name.partition("/")[2]: array
        for name, array in arrays.items()
        if name.startswith(f"{number}/")
    }
    words: dict[str, Any] = {"name": str(saved["name"]), "notes": tuple(map(str, saved["notes"]))}
    shape = (
        Cubical(own["mask"], own["axes"], own["origin"], **words)
        if "mask" in own
        else Shape(**own, **words)
    )
    x, y, z = map(float, saved["angles"])
    return Item(shape, (x, y, z))


def _check(state: State) -> None:
    choices = {
        "mode": Mode,
        "kind": Kind,
        "cloud_kind": Kind,
        "rebuilt": Rebuilt,
        "blend": MorphBlend,
    }
    for name, allowed in choices.items():
        check_choice(getattr(state, name), allowed, name)
    check_point_count(state.points)
    indices = {state.selected, state.compared or 0, *state.route}
    fits = (
        indices <= set(range(len(state.items)))
        and len(state.route) >= 2
        and 0 <= state.position <= 1
    )
    if not (fits and state.resolution in RESOLUTIONS):
        raise ValueError("its settings are out of range")
