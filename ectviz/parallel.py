"""The thread pool that spreads kernels over the cores.

numba's own `parallel=True` is not safe to enter from several threads, and the window does that.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numba

Result = TypeVar("Result")

CORES: int = numba.config.NUMBA_NUM_THREADS
# Waking a thread costs about as much as this many simple steps of a kernel.
_WORTH_A_THREAD = 150_000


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
