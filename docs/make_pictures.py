"""Redraw the manual's pictures, from the real window. Run with `make pictures`."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from PySide6.QtWidgets import QApplication

import ectviz
from ectviz.choices import Kind
from ectviz.gui.launch import open_window
from ectviz.models.latent_space import Sample
from ectviz.models.solids import Design
from ectviz.scene.film import Shot, film
from ectviz.scene.offscreen import pictures
from ectviz.scene.theme import DARK, LIGHT
from ectviz.studio.samples import starting_state
from ectviz.studio.state import Camera, Probe, State
from ectviz.studio.studio import Studio
from ectviz.transforms.colours import colour_scale

FOLDER = Path(__file__).with_name("pictures")


def of_samples(*names: str) -> State:
    return starting_state([ectviz.sample(name) for name in names])


def strip(name: str, states: list[State], titles: list[str]) -> None:
    figure = Figure((2.6 * len(states), 2.8), layout="constrained")
    drawn = pictures(Studio(), states, LIGHT, (420, 420), panes=False)
    for axes, picture, title in zip(figure.subplots(1, len(states)), drawn, titles, strict=True):
        axes.imshow(picture)
        axes.set_title(title)
        axes.axis("off")
    figure.savefig(FOLDER / name, dpi=90)


def explanations() -> None:
    torus = of_samples("torus")
    swept = [replace(torus, probe=Probe(0, 90, height)) for height in (-0.7, 0, 0.7, 1)]
    values = [Studio().view(state).reading.value for state in swept]
    strip("sweep.png", swept, [f"χ = {value}" for value in values])

    pair = replace(of_samples("rabbit", "pretzel"), mode="morph", points=4096)
    stops = [(0, "transport"), (0.5, "transport"), (0.5, "linear"), (1, "transport")]
    states = [replace(pair, position=position, blend=blend) for position, blend in stops]
    strip("blends.png", states, ["start", "transport", "linear", "end"])

    figure = Figure((10.4, 2.5), layout="constrained")
    for axes, kind in zip(figure.subplots(1, 4, sharey=True), get_args(Kind), strict=True):
        ect = ectviz.transform(torus.item.shape, kind=kind)
        scale = colour_scale(ect)
        image = axes.imshow(
            ect.values[2], scale.colour_map, aspect="auto", vmin=scale.low, vmax=scale.high,
            origin="lower", extent=ect.extent,
        )  # fmt: skip
        axes.set(title=kind, xticks=[0, 180], yticks=[-1, 0, 1], xlabel="yz direction (degrees)")
        figure.colorbar(image)
    figure.axes[0].set_ylabel("threshold")
    figure.savefig(FOLDER / "kinds.png", dpi=90)


def animation() -> None:
    state = replace(
        of_samples("rabbit", "pretzel", "knot"),
        route=(0, 1, 2, 0),
        points=4096,
        cloud_kind="density",
        camera=Camera((2.9, 1.9, 5.9)),
    )
    film(Studio(), state, Shot("morph", 43, 10, size=(640, 340), dark=True), FOLDER / "morph.gif")


def screenshots() -> None:
    window = open_window()
    start = window.store.state
    for name, theme, changes in (
        ("inspect", LIGHT, {"probe": Probe(0, 104, 0.1)}),
        ("morph", DARK, {"mode": "morph", "position": 0.3, "points": 4096}),
        ("generate", LIGHT, {"mode": "generate", "sample": Sample("airplane", 1)}),
        (
            "solids",
            DARK,
            {"mode": "solids", "design": Design(Sample("chair", 6), box=(0.8, 1.0, 0.8))},
        ),
    ):
        window.set_theme(theme)
        window.start_over(replace(start, **changes))
        quiet_since = time.monotonic()
        while time.monotonic() < quiet_since + 1:
            QApplication.processEvents()
            time.sleep(0.01)
            if not window.presenter.settled or any(worker.current for worker in window.workers):
                quiet_since = time.monotonic()
        pixels = np.array(Image.fromqpixmap(window.grab()).convert("RGB"))
        Image.fromarray(pixels).save(FOLDER / f"{name}.png", optimize=True)
    window.close_without_asking()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        explanations()
        animation()
        screenshots()
