"""States that change with time, for the Play buttons and for video."""

from dataclasses import replace

import numpy as np

from ectviz.choices import Motion
from ectviz.shapes.poses import turn_matrix, turned_further
from ectviz.studio.state import Camera, Probe, State, Triple

SECONDS: dict[Motion, float] = {
    "morph": 3,
    "threshold": 5,
    "direction": 8,
    "spin": 8,
    "turntable": 6,
}
"""How long one pass takes in the window."""


def advanced(state: State, motion: Motion, phase: float) -> State:
    """`state` as it is `phase` (0 to 1) of the way through the motion."""
    probe = state.probe or Probe()
    if motion == "morph":
        return replace(state, mode="morph", position=phase)
    if motion == "threshold":
        return replace(state, probe=replace(probe, height=2 * phase - 1))
    if motion == "direction":
        return replace(state, probe=replace(probe, degrees=(probe.degrees + 360 * phase) % 360))
    if motion == "spin":
        axis = np.array([0, 1, 0] if state.item.shape.dimension == 3 else [0, 0, 1])
        return replace(state, mode="inspect").turned(
            turned_further(state.item.angles, 360 * phase * axis)
        )
    assert state.camera is not None
    turn, camera = turn_matrix((0, 360 * phase, 0)), state.camera
    position = camera.focus + turn @ np.subtract(camera.position, camera.focus)
    return replace(state, camera=Camera(_triple(position), camera.focus, _triple(turn @ camera.up)))


def there_and_back(phase: float) -> float:
    return 1 - abs(2 * (phase % 1) - 1)


def phases(motion: Motion, frames: int, ping_pong: bool) -> list[float]:
    """One pass in `frames` steps. A full turn leaves out its end, which is its start."""
    ahead = np.linspace(0, 1, frames, endpoint=motion in ("morph", "threshold")).tolist()
    return [*ahead, *ahead[-2:0:-1]] if ping_pong else list(ahead)


def _triple(vector: np.ndarray) -> Triple:
    x, y, z = vector.tolist()
    return x, y, z
