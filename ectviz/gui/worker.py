"""Work off the GUI thread."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from ectviz.errors import EctvizError
from ectviz.studio.studio import Report


class Cancelled(BaseException):
    """Raised inside a job at its next report. Not an Exception, so that nothing mistakes it."""


@dataclass(eq=False)
class Job:
    work: Callable[[Report], Any]
    done: Callable[[Any], None]
    failed: Callable[[str], None]
    doing: str = ""
    share: float | None = None
    cancelled: bool = False


class Worker(QObject):
    """One thread. With `newest_only`, a new job drops those waiting and hurries the one running."""

    _finished = Signal(object, object, object)

    def __init__(self, newest_only: bool) -> None:
        super().__init__()
        self._newest_only = newest_only
        self._waiting: deque[Job] = deque()
        self._unfinished: list[Job] = []
        self._wake = threading.Condition()
        self._stopped = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, name="ectviz-worker", daemon=True)
        self._thread.start()

    @property
    def current(self) -> Job | None:
        """The oldest job whose result has not been handed over."""
        return next((job for job in self._unfinished if not job.cancelled), None)

    def submit(self, job: Job) -> None:
        with self._wake:
            if self._newest_only:
                self._unfinished = [
                    other for other in self._unfinished if other not in self._waiting
                ]
                self._waiting.clear()
            self._waiting.append(job)
            self._unfinished.append(job)
            self._wake.notify()

    def cancel(self) -> None:
        for job in self._unfinished:
            job.cancelled = True

    def stop(self) -> None:
        self.cancel()
        with self._wake:
            self._stopped = True
            self._wake.notify()

    def join(self, seconds: float | None) -> bool:
        """Whether the thread ended in time."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._stopped)
                if self._stopped:
                    return
                job = self._waiting.popleft()
            outcome = self._attempt(job)
            with self._wake:
                if not self._stopped:
                    self._finished.emit(job, *outcome)
            del job, outcome  # an idle thread should not keep a large shape alive

    def _attempt(self, job: Job) -> tuple[Callable[[Any], None] | None, Any]:
        def report(doing: str, share: float | None) -> None:
            if job.cancelled or (self._newest_only and self._waiting):
                raise Cancelled
            job.doing, job.share = doing, share

        try:
            return (None, None) if job.cancelled else (job.done, job.work(report))
        except Cancelled:
            return None, None
        except EctvizError as error:
            return job.failed, str(error)
        except Exception as error:  # a fault of ours must not take the user's work with it
            logging.getLogger("ectviz").exception("unexpected failure")
            return job.failed, f"Unexpected {type(error).__name__}: {error}"

    def _deliver(self, job: Job, receiver: Callable[[Any], None] | None, outcome: Any) -> None:
        self._unfinished.remove(job)
        if receiver is not None and not job.cancelled:
            receiver(outcome)
