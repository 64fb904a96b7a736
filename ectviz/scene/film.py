"""A picture or a video of a State, written to a file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ectviz.choices import Motion
from ectviz.errors import EctvizError
from ectviz.formats.movies import write_frames
from ectviz.scene.offscreen import pictures
from ectviz.scene.scene import home_camera
from ectviz.scene.theme import DARK, LIGHT
from ectviz.studio.animation import advanced, phases
from ectviz.studio.state import State
from ectviz.studio.studio import Report, Studio, unreported

MAX_FRAMES = 3600


@dataclass(frozen=True)
class Shot:
    motion: Motion | None = None
    """None for a still picture."""
    frames: int = 60
    rate: int = 25
    ping_pong: bool = False
    size: tuple[int, int] = (1280, 720)
    panes: bool = True
    dark: bool = False


def film(studio: Studio, state: State, shot: Shot, path: Path, report: Report = unreported) -> None:
    if not (2 <= shot.frames <= MAX_FRAMES and 1 <= shot.rate <= 60):
        raise EctvizError(f"a video has 2 to {MAX_FRAMES:,} frames, at 1 to 60 a second")
    motion = shot.motion
    state = replace(state, mode="morph") if motion == "morph" else state
    state = replace(state, camera=state.camera or home_camera(studio.view(state, report=report)))
    steps = phases(motion, shot.frames, shot.ping_pong) if motion else [0.0]
    states = (advanced(state, motion, phase) if motion else state for phase in steps)

    def frames() -> Iterator[np.ndarray]:
        theme = DARK if shot.dark else LIGHT
        for done, picture in enumerate(pictures(studio, states, theme, shot.size, shot.panes)):
            report("Drawing", done / len(steps))
            yield picture

    write_frames(path, frames(), len(steps), shot.size, shot.rate)
