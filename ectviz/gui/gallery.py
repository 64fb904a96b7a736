"""A strip of generated shapes to pick from."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from ectviz.formats.thumbnail import thumbnail
from ectviz.gui.store import Store
from ectviz.gui.widgets import icon
from ectviz.gui.worker import Job, Worker
from ectviz.models.latent_space import MAX_SEED, Sample
from ectviz.studio.studio import Report, Studio

COUNT, _SIDE = 8, 62


class Gallery(QListWidget):
    """The page of seeds that the present one is on."""

    def __init__(self, store: Store, studio: Studio) -> None:
        super().__init__()
        self.setToolTip("Click a shape to open it")
        self._store, self._studio = store, studio
        self.worker = Worker(newest_only=True)
        self._page: tuple[list[Sample], str | None] = [], None
        self._samples: list[Sample] = []
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setWrapping(False)
        self.setIconSize(QSize(_SIDE, _SIDE))
        self.setFixedHeight(_SIDE + 10)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._open)
        self.itemActivated.connect(self._open)

    def turn_page(self) -> None:
        state = self._store.state
        seed = (state.sample.seed // COUNT + 1) * COUNT % (MAX_SEED + 1)
        self._store.put(replace(state.with_sample(seed=seed, walk=(0.0, 0.0)), mode="generate"))

    def refresh(self) -> None:
        state, now = self._store.state, self._store.state.sample
        if state.mode != "generate":
            return
        first = now.seed // COUNT * COUNT
        samples = [
            Sample(now.class_name, first + k, now.temperature, around=now.around)
            for k in range(COUNT)
        ]

        def draw(report: Report) -> list[np.ndarray]:
            sampler = self._studio.sampler(state)
            return [
                thumbnail(cloud, 2 * _SIDE, 4) for cloud in sampler.clouds(sampler.latents(samples))
            ]

        def show(pictures: list[np.ndarray]) -> None:
            self.clear()
            self._samples = samples
            for sample, picture in zip(samples, pictures, strict=True):
                QListWidgetItem(icon(picture), "", self).setToolTip(f"seed {sample.seed}")
            self.setCurrentRow(self._store.state.sample.seed - first)

        if (samples, state.generator) != self._page:
            self._page = samples, state.generator
            self.worker.submit(Job(draw, show, lambda message: self.clear()))
        self.setCurrentRow(now.seed - first)

    def _open(self, item: QListWidgetItem) -> None:
        self._store.change(sample=self._samples[self.row(item)])
