"""The status bar: the shape's counts, the time that things took, the device, and progress."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from ectviz.compiling import compiling
from ectviz.gui.widgets import button, label
from ectviz.gui.worker import Job, Worker
from ectviz.studio.view import View


class Status(QStatusBar):
    def __init__(self, workers: list[Worker], cancel: Callable[[], None]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workers = workers
        self._seen: Job | None = None
        self.facts, self.timings, self.device = label(shrinks=True), label(), label()
        self.doing = label()
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumSize(140, 12)
        self.cancel = button("Cancel", "Stop what is running", cancel)
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.cancel.sizeHint().height() + 8)  # so that progress moves nothing
        self.addWidget(self.facts, 1)
        for widget in (self.doing, self.progress, self.cancel, self.timings, self.device):
            self.addPermanentWidget(widget)
        self._watch = QTimer(self, interval=120)
        self._watch.timeout.connect(self._show_progress)
        self._watch.start()
        self._show_progress()

    def show_view(self, view: View | None) -> None:
        self.facts.setText(view.facts if view else "")
        timings = view.timings.items() if view else ()
        self.timings.setText(
            "".join(f"{name} {1000 * seconds:.0f} ms   " for name, seconds in timings)
        )

    def _show_progress(self) -> None:
        """Only a job that outlasts one look is worth showing."""
        job = next((worker.current for worker in self._workers if worker.current), None)
        lasting, self._seen = job is not None and job is self._seen, job
        for widget in (self.doing, self.progress, self.cancel):
            widget.setVisible(lasting)
        if job is not None and lasting:
            self.doing.setText(
                "Compiling for this computer (first use only)" if compiling() else job.doing
            )
            self.progress.setMaximum(0 if job.share is None else 1000)
            self.progress.setValue(round(1000 * (job.share or 0)))
