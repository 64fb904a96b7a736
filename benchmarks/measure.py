"""Clocks, inputs and table rows."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import pyvista as pv

import ectviz

ROWS: list[str] = []


def seconds(work: Callable[[], object], repeats: int = 7) -> float:
    """The median, after a warm-up if it is repeated."""
    times = []
    for _ in range(repeats + (repeats > 1)):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[-repeats:])


def command(*words: object) -> tuple[float, str]:
    """A whole `ectviz` command's seconds, and its peak memory."""
    # The child reads its own peak: the figure that the system keeps includes the parent's.
    script = (
        "import atexit; from ectviz.cli.main import main;"
        "atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1]));"
        "main()"
    )
    started = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", script, *map(str, words)], text=True)
    took = time.perf_counter() - started
    return took, f"{int(printed[: printed.rindex('VmRSS')].split()[-2]) / 1024:,.0f} MB"


def duration(value: float) -> str:
    return f"{value:.3g} s" if value >= 1 else f"{1000 * value:.3g} ms"


def row(work: str, ours: float | str, theirs: float | None = None, peer: str = "") -> None:
    shown = ours if isinstance(ours, str) else duration(ours)
    if theirs:
        cells(work, shown, f"{duration(theirs)} ({peer})", f"{theirs / float(ours):.3g}×")
    else:
        cells(work, shown, peer, "")


def cells(*texts: str) -> None:
    ROWS.append(f"| {' | '.join(texts)} |\n")
    print(end=ROWS[-1], flush=True)


def rough_ball(triangles: int) -> ectviz.Shape:
    """A closed surface as noisy as a scan, with many critical points."""
    side = round((triangles / 2) ** 0.5) + 1
    mesh = pv.Sphere(theta_resolution=side, phi_resolution=side)
    noise = np.random.default_rng(0).normal(1, 1 / side, (mesh.n_points, 1))
    lumps = 1 + 0.2 * np.sin(9 * mesh.points).prod(axis=1, keepdims=True)
    return ectviz.Shape((mesh.points * noise * lumps).astype("f4"), triangles=mesh.regular_faces)
