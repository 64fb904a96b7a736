"""The latest result of each step of work, so that a change recomputes only what follows from it."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    def __init__(self) -> None:
        self._latest: dict[str, tuple[Hashable, Any]] = {}
        self._timings: dict[str, float] = {}

    def keep(self, step: str, key: Hashable, make: Callable[[], Value]) -> Value:
        if not self.has(step, key):
            started = time.perf_counter()
            self._latest[step] = key, make()
            self._timings[step] = time.perf_counter() - started
        value: Value = self._latest[step][1]
        return value

    def has(self, step: str, key: Hashable) -> bool:
        return step in self._latest and self._latest[step][0] == key

    def times(self, *steps: str) -> dict[str, float]:
        return {step: self._timings[step] for step in steps if step in self._timings}
