"""Compiled kernels, and the thread pool that spreads them over the cores.

numba's own `parallel=True` is not safe to enter from several threads, and the window does that.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar, cast

import numba
from numba.core import event

Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., object])

CORES: int = numba.config.NUMBA_NUM_THREADS
# Waking a thread costs about as much as this many simple steps of a kernel.
_WORTH_A_THREAD = 150_000


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def loose_kernel(function: Function) -> Function:
    """A kernel that may reorder its arithmetic, which lets sums use vector instructions."""
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
    return cast(Function, compile_(function))


def compiling() -> bool:
    """Whether a kernel is being compiled, which happens once for each on a new installation."""
    return _compilations.depth > 0


class _Compilations(event.Listener):
    depth = 0

    def on_start(self, event: event.Event) -> None:
        self.depth += 1

    def on_end(self, event: event.Event) -> None:
        self.depth -= 1


_compilations = _Compilations()
event.register("numba:compile", _compilations)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    # One a process: a forked child inherits the pool but not its threads.
    return ThreadPoolExecutor(CORES, thread_name_prefix="ectviz-kernel")


def in_parts(work: Callable[[int, int], Result], count: int, cost: int) -> list[Result]:
    """Call `work(start, stop)` on consecutive parts of `range(count)`, one part a core.

    `cost` is the rough number of steps for one item; small jobs stay on the calling thread.
    """
    parts = max(1, min(CORES, count, count * cost // _WORTH_A_THREAD))
    bounds = [count * part // parts for part in range(parts + 1)]
    others = [_pool(os.getpid()).submit(work, *bounds[i : i + 2]) for i in range(1, parts)]
    return [work(0, bounds[1]), *(other.result() for other in others)]
