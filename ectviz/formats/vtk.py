"""Reading VTK's legacy and XML files, and pyvista's objects.

VTK's readers can crash or hang on a damaged file, so they run in a process of their own.
"""

import atexit
import io
import os
import re
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ectviz import limits
from ectviz.errors import EctvizError
from ectviz.shapes import Shape
from ectviz.shapes.polygons import chain, triangulate, unstrip
from ectviz.shapes.welding import clean

_LEGACY_COUNT = re.compile(rb"\n(?:POINTS|CELLS|POLYGONS|LINES|VERTICES|DIMENSIONS) +([\d ]+)")
_XML_COUNT = re.compile(rb'NumberOf\w+="\s*(\d+)')
_SECONDS, _BYTES_A_SECOND = 6, 500_000
_one_file_at_a_time = threading.Lock()


def read(path: Path) -> Shape:
    _check_counts(path.read_bytes(), path.suffix.lower() == ".vtk")
    with _one_file_at_a_time:
        answer = _ask_reader(path)
    with np.load(io.BytesIO(answer)) as arrays:
        if "refusal" in arrays:
            raise EctvizError(str(arrays["refusal"]))
        return _assemble(dict(arrays))


def convert(data: Any) -> Shape:
    from ectviz.formats.vtk_cells import as_arrays

    return _assemble(as_arrays(data.combine() if hasattr(data, "combine") else data))


def _assemble(arrays: dict[str, np.ndarray]) -> Shape:
    points = arrays["points"]
    lines, polygons, strips = (
        (arrays[name], arrays[f"{name} sizes"]) for name in ("lines", "polygons", "strips")
    )
    triangles = np.concatenate([triangulate(points, *polygons), unstrip(*strips)])
    return clean(
        points,
        edges=chain(*lines),
        triangles=triangles,
        tetrahedra=arrays["tetrahedra"].reshape(-1, 4),
    )


@cache
def _reader(parent: int) -> "subprocess.Popen[bytes]":
    """Started once, and once more in a forked child. It ends when its input does."""
    command = [sys.executable, "-P", "-m", "ectviz.formats.vtk_cells"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, pipesize=2**18
    )
    atexit.register(process.kill)
    return process


def _ask_reader(path: Path) -> bytes:
    if _reader(os.getpid()).poll() is not None:
        _reader.cache_clear()
    process = _reader(os.getpid())
    assert process.stdin is not None and process.stdout is not None
    patience = threading.Timer(_SECONDS + path.stat().st_size / _BYTES_A_SECOND, process.kill)
    patience.daemon = True
    patience.start()
    try:
        process.stdin.write(os.fsencode(path.absolute()).hex().encode() + b"\n")
        process.stdin.flush()
        size = int.from_bytes(process.stdout.read(8), "little")
        answer = process.stdout.read(size)
        if not size or len(answer) < size:
            raise EctvizError("VTK's reader gave up on it; it is damaged or cut off")
        return answer
    except BaseException:
        process.kill()  # its next answer could be this file's
        process.wait()
        raise
    finally:
        patience.cancel()


def _check_counts(data: bytes, legacy: bool) -> None:
    """VTK allocates whatever a header promises. zlib packs at most about 1000 to 1."""
    if not legacy and b"</VTKFile>" not in data[-256:]:
        raise EctvizError("it does not end with </VTKFile>; it is cut off or not a VTK file")
    most = len(data) if legacy else min(1000 * len(data), 4 * limits.MAX_CELLS)
    for match in (_LEGACY_COUNT if legacy else _XML_COUNT).finditer(data):
        promised = max((int(number[:20]) for number in match[1].split()), default=0)
        if promised > most:
            raise EctvizError(f"its header promises {promised:,} items, more than it can hold")
