"""Kernels: functions that numba compiles on first use, and that run without the GIL."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event, runtime

Function = TypeVar("Function", bound=Callable[..., object])

_QUICK_CACHE_CHECKED_ON = [(0, 68)]  # it leans on numba's internals, so other versions go without


def kernel(function: Function, fastmath: bool = False) -> Function:
    """The compiled code is kept on disk. It may use no dict or set: see `_QuickCache`."""
    compiled = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=fastmath)(function)
    if numba.version_info.short in _QUICK_CACHE_CHECKED_ON:
        compiled._cache = _QuickCache(function)
    return cast(Function, compiled)


def loose_kernel(function: Function) -> Function:
    """A kernel that may reorder its arithmetic, which lets sums use vector instructions."""
    return kernel(function, fastmath=True)


def compiling() -> bool:
    """Whether a kernel is being compiled, which happens once for each on a new installation."""
    return _compilations.depth > 0


class _QuickCache(caching.FunctionCache):
    """numba's own cache first imports the whole compiler, which is half of a short command's time.

    Compiled code needs only the memory manager, unless it hashes.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        runtime.rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _Compilations(event.Listener):
    depth = 0

    def on_start(self, event: event.Event) -> None:
        self.depth += 1

    def on_end(self, event: event.Event) -> None:
        self.depth -= 1


_compilations = _Compilations()
event.register("numba:compile", _compilations)
