"""Generate's controls: the sample's own, the pad and the gallery."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from ectviz.gui.gallery import Gallery
from ectviz.gui.inspect_tab import points_box
from ectviz.gui.pad import Pad
from ectviz.gui.sample_controls import SampleControls
from ectviz.gui.store import Store
from ectviz.gui.widgets import button, hint, row
from ectviz.models.generating import DEFAULT_GENERATOR
from ectviz.models.latent_space import Sample
from ectviz.studio.state import State
from ectviz.studio.studio import Report, Studio

InBackground = Callable[[str, Callable[[Report], Sample], Callable[[Sample], None]], None]


class GenerateTab(QWidget):
    def __init__(
        self, store: Store, studio: Studio, keep: Callable[[], None], in_background: InBackground
    ) -> None:
        super().__init__()
        self._store, self._studio, self._in_background = store, studio, in_background
        self.controls = SampleControls(store, self._show)
        self.pad, self.gallery = Pad(store), Gallery(store, studio)
        self.more = button(
            "More like this", "Sample around the shape on screen", self.more_like_this
        )
        self.vary = button(
            "Variations", "Sample around the shape selected in the list", self.variations
        )
        self.reset = button(
            "Reset", "Centre the sliders, and sample from the whole class", self.controls.reset
        )
        keeper = button("Keep", "Add this cloud to the shape list", keep)

        self.controls.top.addLayout(row("Points", points_box(store)))
        buttons = row(self.more, self.vary, self.reset, None, keeper)
        self.controls.grid.addLayout(buttons, 2, 0, 1, 4)
        middle = QHBoxLayout()
        middle.addWidget(self.pad)
        middle.addLayout(self.controls.grid, 1)
        layout = QVBoxLayout(self)
        layout.setSpacing(3)
        layout.addLayout(self.controls.top)
        layout.addLayout(middle)
        turn = button("›", "The next eight seeds", self.gallery.turn_page)
        layout.addLayout(row(self.gallery, turn))
        layout.addWidget(hint("Drag in the square to walk between seeds, or click a thumbnail."))
        store.changed.connect(self._sync)
        self._sync()

    def more_like_this(self) -> None:
        self._sample_around(self._studio.more_like)

    def variations(self) -> None:
        self._sample_around(self._studio.variations_of)

    def _sample_around(self, find: Callable[[State], Sample]) -> None:
        state = self._store.state

        def show(sample: Sample) -> None:
            if self._store.state.generator == state.generator:
                self._show(sample)

        self._in_background("Encoding", lambda report: find(state), show)

    def _show(self, sample: Sample) -> None:
        self._store.change(sample=sample, mode="generate")

    def _sync(self) -> None:
        state = self._store.state
        self.controls.show(state.sample, state.generator or DEFAULT_GENERATOR)
