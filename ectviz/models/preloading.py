"""Loading torch's largest library without stopping the other threads."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path


def preload_torch() -> None:
    """`import torch` holds the GIL while the library starts up, and a call through ctypes does not.

    Builds for a GPU are left alone, since torch picks their libraries in an order of its own.
    """
    if sys.platform == "linux" and (spec := find_spec("torch")) and spec.origin:
        found = {path.name: path for path in Path(spec.origin).parent.glob("lib/libtorch_*.so")}
        for_a_gpu = found.keys() & {"libtorch_cuda.so", "libtorch_hip.so"}
        if "libtorch_cpu.so" in found and not for_a_gpu:
            ctypes.CDLL(None).dlopen(os.fsencode(found["libtorch_cpu.so"]), os.RTLD_NOW)
